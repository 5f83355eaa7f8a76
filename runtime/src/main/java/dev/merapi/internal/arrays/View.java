package dev.merapi.internal.arrays;

import dev.merapi.internal.copy.BufferData;
import dev.merapi.internal.copy.Buffers;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.spi.AtomicElements;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.Fault;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;

/**
 * A device array: a range of a {@link ArrayStorage}. Subclasses add the typed access to elements.
 *
 * @param <A> the plain array type that holds the same elements
 */
public abstract class View<A> implements DeviceArray<A>, AtomicElements {
  /** How many elements at a time go through the heap when they must be converted. */
  static final int CONVERSION_STEP = 1 << 18;

  public final ArrayStorage storage;
  public final int offset;

  private final PageCache pages;
  private final int length;
  private final boolean isSlice;
  private boolean isClosed;

  /** All of a storage. */
  View(ArrayStorage storage) {
    this(storage, 0, storage.length, false);
  }

  /** A slice of another view. */
  View(View<A> whole, int from, int to) {
    this(
        whole.storage,
        whole.offset + Objects.checkFromToIndex(from, to, whole.length()),
        to - from,
        true);
  }

  private View(ArrayStorage storage, int offset, int length, boolean isSlice) {
    this.storage = storage;
    this.pages = storage.pages;
    this.offset = offset;
    this.length = length;
    this.isSlice = isSlice;
  }

  @Override
  public final int length() {
    if (isClosed) {
      throw new IllegalStateException("The device array is closed");
    }
    storage.checkOpen();
    return length;
  }

  @Override
  public final boolean overlaps(DeviceArray<?> other) {
    return other instanceof View<?> view
        && storage == view.storage
        && Math.max(offset, view.offset) < Math.min(offset + length(), view.offset + view.length());
  }

  /** The page that holds an element. */
  final Page page(int index) {
    Page page = index >= 0 && index < length && !isClosed ? pages.findShown(offset + index) : null;
    return page != null ? page : missingPage(index);
  }

  private Page missingPage(int index) {
    checkIndex(index);
    storage.awaitQueued();
    BorrowedCopy<?> loan = storage.loans.at(offset + index);
    if (loan != null) {
      return loan.show(offset + index);
    }
    Page page = storage.page(offset + index);
    // A loan may have begun while this thread waited for the page.
    return storage.loans.at(offset + index) == null ? page : missingPage(index);
  }

  private void checkIndex(int index) {
    if (index >= length() || index < 0) {
      throw new ArrayIndexOutOfBoundsException(Fault.INDEX.format(index, length));
    }
  }

  /** Where an element is in its page. */
  final int slot(int index) {
    return (offset + index) & Page.MASK;
  }

  /** Completes a store to a page, or returns false if it must be repeated. */
  final boolean commit(Page page, int index) {
    if (page.mark(slot(index))) {
      // A loan that began meanwhile may have been copied without this store.
      storage.loans.refresh(offset + index, offset + index + 1);
      return true;
    }
    BorrowedCopy<?> loan = storage.loans.at(offset + index);
    if (loan != null) {
      loan.take(page, offset + index);
      // A loan that ended meanwhile may have been copied back without this store.
      VarHandle.fullFence();
      return storage.loans.contains(loan);
    }
    storage.awaitRetirement(page);
    return false;
  }

  @Override
  public final Number update(int index, PlainUpdate update) {
    checkIndex(index);
    return storage.update(offset + index, update);
  }

  @Override
  public final A asArray() {
    return BorrowedCopies.borrow(this);
  }

  /** A plain array of this one's length. */
  abstract A newArray();

  @Override
  public final A toArray() {
    A array = newArray();
    copyTo(array);
    return array;
  }

  @Override
  public final void copyFrom(A source) {
    copyArray(true, source);
  }

  @Override
  public final void copyFrom(Buffer source) {
    copyBuffer(true, source);
  }

  @Override
  public final void copyTo(A destination) {
    copyArray(false, destination);
  }

  @Override
  public final void copyTo(Buffer destination) {
    copyBuffer(false, destination);
  }

  private void copyArray(boolean upward, A array) {
    if (length() != Array.getLength(array)) {
      throw new IllegalArgumentException(
          "The array has " + Array.getLength(array) + " elements, and the device array " + length);
    }
    copyInBulk(upward, () -> copyElements(upward, array));
  }

  private void copyInBulk(boolean upward, Runnable copy) {
    storage.awaitQueued();
    storage.loans.publish(offset, offset + length);
    copy.run();
    if (upward) {
      storage.loans.refresh(offset, offset + length);
    }
  }

  /** Copies all elements from or to an array of the right length. */
  void copyElements(boolean upward, A array) {
    storage.copy(upward, array, length, offset);
  }

  private void copyBuffer(boolean upward, Buffer buffer) {
    Buffer typed = Buffers.view(buffer, storage.kind, length());
    if (!upward && buffer.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    Buffers.checkAccess(typed, storage.kind);
    copyInBulk(upward, () -> copyView(upward, typed));
    Buffers.skip(buffer, storage.kind, length);
  }

  private void copyView(boolean upward, Buffer typed) {
    if (Buffers.isNative(typed) && storage.hasDevice()) {
      storage.copy(upward, new BufferData(typed, storage.kind), length, offset);
    } else {
      copyThroughHeap(upward, typed);
    }
  }

  private void copyThroughHeap(boolean upward, Buffer typed) {
    Object step = HeapArrays.allocate(storage.kind, Math.min(length, CONVERSION_STEP));
    for (long done = 0; done < length; done += CONVERSION_STEP) {
      int count = (int) Math.min(CONVERSION_STEP, length - done);
      if (upward) {
        Buffers.get(typed, step, count);
      }
      storage.copy(upward, step, count, offset + (int) done);
      if (!upward) {
        Buffers.put(typed, step, count);
      }
    }
  }

  @Override
  public final void close() {
    storage.awaitBeforeClosing();
    isClosed = true;
    if (!isSlice) {
      storage.close();
    }
  }

  @Override
  public final String toString() {
    return getClass().getInterfaces()[0].getSimpleName() + "[" + length + "]";
  }
}
