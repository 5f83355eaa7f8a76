package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import dev.merapi.translator.interpreter.HeapArrays;

/** A range of a device array whose elements are, for now, those of a plain array. */
final class BorrowedCopy<A> {
  final A array;

  private final View<A> view;
  private final int length;
  private final ThreadLocal<Page> window;
  private int borrowers;

  private BorrowedCopy(View<A> view) {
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
    view.copyElements(false, array);
  }

  /** The loan of a view's range, made if there is none. The caller holds the storage's lock. */
  static BorrowedCopy<?> of(View<?> view) {
    for (BorrowedCopy<?> other : view.storage.loans) {
      if (other.isOf(view)) {
        return other;
      } else if (other.covers(view.offset)
          || (view.offset < other.view.offset && other.view.offset < view.offset + view.length())) {
        throw new GpuException(
            "The JVM device cannot show overlapping slices as plain arrays: use get and set");
      }
    }
    BorrowedCopy<?> loan = new BorrowedCopy<>(view);
    view.storage.loans.add(loan);
    view.storage.pages.hide();
    return loan;
  }

  void addBorrower() {
    borrowers++;
  }

  void giveBack() {
    synchronized (view.storage) {
      if (--borrowers == 0) {
        view.storage.loans.remove(this);
        view.copyElements(true, array);
      }
    }
  }

  boolean isOf(View<?> other) {
    return other.offset == view.offset && other.length() == length;
  }

  boolean covers(int index) {
    return index >= view.offset && index - view.offset < length;
  }

  /** A page of this thread's own that shows one element. */
  Page show(int index) {
    Page page = window.get();
    System.arraycopy(array, index - view.offset, page.data, index & Page.MASK, 1);
    return page;
  }

  /** Takes the element that was stored to a page from {@link #show}. */
  void take(Page page, int index) {
    System.arraycopy(page.data, index & Page.MASK, array, index - view.offset, 1);
  }

  /** Copies the loan's part of a range of the storage to the storage, or from it. */
  void exchange(boolean upward, int from, int to) {
    int start = Math.max(from, view.offset);
    int count = Math.min(to, view.offset + length) - start;
    if (count > 0) {
      Object part = HeapArrays.allocate(view.storage.kind, count);
      if (upward) {
        System.arraycopy(array, start - view.offset, part, 0, count);
      }
      view.storage.copy(upward, part, count, start);
      if (!upward) {
        System.arraycopy(part, 0, array, start - view.offset, count);
      }
    }
  }
}
