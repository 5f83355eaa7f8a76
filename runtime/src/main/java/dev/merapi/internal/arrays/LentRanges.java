package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The {@link BorrowedCopy loans} of one device array. Whoever uses the storage behind them calls
 * {@link #publish} first, and {@link #refresh} after writing to it.
 */
final class LentRanges {
  private final List<BorrowedCopy<?>> loans = new CopyOnWriteArrayList<>();
  private final ArrayStorage storage;

  /** Unlike the list, this shows a loan before its copy is made. */
  private volatile boolean isEmpty = true;

  LentRanges(ArrayStorage storage) {
    this.storage = storage;
  }

  boolean isEmpty() {
    return isEmpty;
  }

  boolean contains(BorrowedCopy<?> loan) {
    return loans.contains(loan);
  }

  /** The loan that holds an element, if there is one. */
  @Nullable BorrowedCopy<?> at(int index) {
    for (BorrowedCopy<?> loan : loans) {
      if (loan.covers(index)) {
        return loan;
      }
    }
    return null;
  }

  /** The loan of a view's range, made if there is none. The caller holds the storage's lock. */
  BorrowedCopy<?> lend(View<?> view) {
    for (BorrowedCopy<?> other : loans) {
      if (other.isOf(view)) {
        return other;
      } else if (other.overlaps(view)) {
        throw new GpuException(
            "The JVM device cannot show overlapping slices as plain arrays: use get and set");
      }
    }
    isEmpty = false;
    storage.pages.hide();
    try {
      BorrowedCopy<?> loan = new BorrowedCopy<>(view);
      loans.add(loan);
      return loan;
    } finally {
      isEmpty = loans.isEmpty();
    }
  }

  /** The caller holds the storage's lock. */
  void remove(BorrowedCopy<?> loan) {
    loans.remove(loan);
    isEmpty = loans.isEmpty();
  }

  /** Stores to the storage what has changed in the loans, within a range. */
  void publish(int from, int to) {
    if (!isEmpty) {
      synchronized (storage) {
        loans.forEach(loan -> loan.publish(from, to));
      }
    }
  }

  /** Stores to the loans what has changed in the storage, within a range. */
  void refresh(int from, int to) {
    if (!isEmpty) {
      synchronized (storage) {
        loans.forEach(loan -> loan.refresh(from, to));
      }
    }
  }
}
