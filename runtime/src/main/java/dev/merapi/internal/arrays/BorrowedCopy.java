package dev.merapi.internal.arrays;

import dev.merapi.translator.interpreter.HeapArrays;
import java.lang.invoke.VarHandle;
import java.util.stream.IntStream;

/**
 * A range of a device array whose elements are, for now, those of a plain array. Other devices may
 * be writing to the storage meanwhile, so only changed elements move between the two.
 */
final class BorrowedCopy<A> {
  final A array;

  /** What each element held when the array and the storage last agreed on it. */
  private final A agreed;

  private final View<A> view;
  private final int length;
  private final ThreadLocal<Page> window;
  private int borrowers;

  BorrowedCopy(View<A> view) {
    this.view = view;
    this.length = view.length();
    this.array = view.newArray();
    this.window =
        ThreadLocal.withInitial(
            () -> {
              Page page = new Page(HeapArrays.allocate(view.storage.kind, Page.LENGTH), 0, false);
              // Every store to a retired page takes the slow path, which passes it on to the loan.
              page.retire();
              return page;
            });
    this.agreed = view.newArray();
    // Either the copy sees a store to a page, or the thread that made it sees that there is a loan.
    VarHandle.fullFence();
    view.copyElements(false, agreed);
    System.arraycopy(agreed, 0, array, 0, length);
  }

  void addBorrower() {
    borrowers++;
  }

  void giveBack() {
    synchronized (view.storage) {
      if (--borrowers == 0) {
        view.storage.loans.remove(this);
        VarHandle.fullFence();
        publish(view.offset, view.offset + length);
      }
    }
  }

  boolean isOf(View<?> other) {
    return other.offset == view.offset && other.length() == length;
  }

  boolean overlaps(View<?> other) {
    return other.offset < view.offset + length && view.offset < other.offset + other.length();
  }

  /** Where an element of the storage is in the array. */
  int slot(int index) {
    return index - view.offset;
  }

  boolean covers(int index) {
    return index >= view.offset && index - view.offset < length;
  }

  /** A page of this thread's own that shows one element. */
  Page show(int index) {
    Page page = window.get();
    System.arraycopy(array, slot(index), page.data, index & Page.MASK, 1);
    return page;
  }

  /** Takes the element that was stored to a page from {@link #show}. */
  void take(Page page, int index) {
    System.arraycopy(page.data, index & Page.MASK, array, slot(index), 1);
  }

  /** As {@link LentRanges#publish}. */
  void publish(int from, int to) {
    int end = Math.min(slot(to), length);
    for (int start = Math.max(slot(from), 0); start < end; ) {
      int stop = start + Math.min(end - start, View.CONVERSION_STEP);
      int[] runs = agreeOnChanges(start, stop);
      if (runs.length > 0) {
        view.storage.copyRuns(true, agreed, runs, view.offset);
      }
      start = stop;
    }
  }

  /** Returns the start and the end of each run of elements that the array has changed. */
  private int[] agreeOnChanges(int from, int to) {
    IntStream.Builder bounds = IntStream.builder();
    boolean isInRun = false;
    for (int i = from; i < to; i++) {
      long bits = HeapArrays.load(array, i);
      boolean isChanged = bits != HeapArrays.load(agreed, i);
      if (isChanged) {
        HeapArrays.store(agreed, i, bits);
      }
      if (isChanged != isInRun) {
        bounds.add(i);
        isInRun = isChanged;
      }
    }
    return (isInRun ? bounds.add(to) : bounds).build().toArray();
  }

  /** As {@link LentRanges#refresh}. */
  void refresh(int from, int to) {
    int start = Math.max(slot(from), 0);
    int end = Math.min(slot(to), length);
    if (start < end) {
      Object stored = HeapArrays.allocate(view.storage.kind, end - start);
      view.storage.copy(false, stored, end - start, view.offset + start);
      for (int i = start; i < end; i++) {
        long bits = HeapArrays.load(stored, i - start);
        if (bits != HeapArrays.load(agreed, i)) {
          HeapArrays.store(agreed, i, bits);
          HeapArrays.store(array, i, bits);
        }
      }
    }
  }
}
