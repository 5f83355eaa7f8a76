package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.transfer.TransferPool;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * The elements behind a device array and its slices.
 *
 * <p>They live in one device's memory, and move when another device launches on them. The host
 * reads and writes single elements through {@link PageCache}, which are written back and dropped
 * when the device may touch the elements. An array without a device lives in its pages alone.
 */
public final class ArrayStorage {
  private static final int MOVE_STEP = 1 << 22;

  public final Kind kind;
  public final int length;
  final PageCache pages;
  final List<BorrowedCopy<?>> loans = new CopyOnWriteArrayList<>();

  private final WeakReference<ArrayStorage> weakSelf = new WeakReference<>(this);
  private @Nullable TransferPool device;
  private Allocator.@Nullable Lease lease;
  private int users;
  private int writers;
  private volatile boolean isClosed;
  private volatile @Nullable QueuedUse lastQueued;
  private volatile @Nullable QueuedUse lastWriter;

  /** The failure of a call that wrote the array without being queued. */
  private volatile @Nullable Failure spoiledBy;

  public ArrayStorage(Kind kind, int length) {
    this.kind = kind;
    this.length = length;
    pages = new PageCache(kind, length);
  }

  /** Gives a new array its memory, which is left undefined unless {@code zeroed}. */
  public synchronized void allocate(TransferPool target, boolean zeroed) {
    Transfers transfers = target.borrow();
    Allocator.Lease fresh = null;
    try {
      fresh = target.context.allocator.lease(this, (long) length * kind.bytes());
      fillNew(fresh.memory, transfers, zeroed);
      free();
      device = target;
      lease = fresh;
    } finally {
      target.giveBack(transfers);
      if (fresh != null && fresh != lease) {
        fresh.end();
      }
    }
  }

  private void fillNew(Memory memory, Transfers transfers, boolean zeroed) {
    if (device != null) {
      Object buffer = HeapArrays.allocate(kind, Math.min(length, MOVE_STEP));
      for (long from = 0; from < length; from += MOVE_STEP) {
        int count = (int) Math.min(MOVE_STEP, length - from);
        copy(false, buffer, count, (int) from);
        transfers.upload(buffer, 0, count, kind, memory, from * kind.bytes());
        transfers.finish();
      }
    } else if (zeroed) {
      transfers.zero(memory);
      transfers.finish();
      pages.writeBack(memory, transfers, true);
    }
  }

  /** The loan that holds an element, if there is one. */
  @Nullable BorrowedCopy<?> loanAt(int index) {
    for (BorrowedCopy<?> loan : loans) {
      if (loan.covers(index)) {
        return loan;
      }
    }
    return null;
  }

  /**
   * Runs a bulk copy of a range, some of which may be on loan. It leaves the rest of each loan
   * alone, since kernels are storing to that.
   */
  void copyAroundLoans(boolean upward, int from, int to, Runnable copy) {
    if (!upward) {
      exchangeWithLoans(true, from, to);
      copy.run();
    } else if (loans.isEmpty()) {
      copy.run();
      exchangeWithLoans(false, from, to);
    } else {
      // A loan that ended between the two would be copied back over the new elements.
      synchronized (this) {
        copy.run();
        exchangeWithLoans(false, from, to);
      }
    }
  }

  private void exchangeWithLoans(boolean upward, int from, int to) {
    for (BorrowedCopy<?> loan : loans) {
      loan.exchange(upward, from, to);
    }
  }

  void checkOpen() {
    if (isClosed) {
      throw new IllegalStateException("The device array is closed");
    }
  }

  /** The page that holds an element, up to date with every call queued so far. */
  Page page(int index) {
    awaitQueued();
    PageBudget.makeRoom();
    synchronized (this) {
      checkOpen();
      if (device != null && pages.find(index) == null) {
        Transfers transfers = device.borrow();
        try {
          PageBudget.add(weakSelf, pages.load(index, memory(), transfers, writers > 0));
        } finally {
          device.giveBack(transfers);
        }
      }
      Page page = pages.findOrZero(index);
      if (loans.isEmpty()
          && (lastQueued == null || lastQueued.isSettled())
          && unreportedFailure() == null) {
        pages.show();
      }
      return page;
    }
  }

  /** Waits for whoever is retiring a page, and takes it back into use if they failed. */
  synchronized void awaitRetirement(Page page) {
    if (pages.find(page.start) == page) {
      page.revive();
    }
  }

  /** Drops the pages to make room for another array's, so a lost device is no error here. */
  synchronized void evictPages() {
    if (device != null && device.context.device.isClosed()) {
      pages.clear();
    }
    dropPages();
  }

  private void dropPages() {
    if (device != null && !pages.isEmpty()) {
      Transfers transfers = device.borrow();
      try {
        pages.writeBack(memory(), transfers, false);
        PageBudget.remove(weakSelf);
      } finally {
        device.giveBack(transfers);
      }
    }
  }

  /**
   * Copies {@code count} elements between the start of {@link dev.merapi.internal.copy.HostCopy
   * data} and an index.
   */
  void copy(boolean upward, Object data, int count, int index) {
    TransferPool owner = acquireForCopy(upward, data, count, index);
    if (owner == null) {
      return;
    }
    try {
      Transfers transfers = owner.borrow();
      try {
        long offset = (long) index * kind.bytes();
        if (upward) {
          transfers.upload(data, 0, count, kind, memory(), offset);
        } else {
          transfers.download(data, 0, count, kind, memory(), offset);
        }
        transfers.finish();
      } finally {
        owner.giveBack(transfers);
      }
    } finally {
      release(upward);
    }
  }

  /** Acquires the array's device, or makes the copy at once and returns null if it has none. */
  private synchronized @Nullable TransferPool acquireForCopy(
      boolean upward, Object data, int count, int index) {
    checkOpen();
    if (device != null) {
      acquire(device);
      if (upward) {
        addWriter();
      }
      return device;
    }
    for (int done = 0; done < count; ) {
      Page page = pages.findOrZero(index + done);
      int from = index + done - page.start;
      int part = Math.min(count - done, page.length - from);
      if (upward) {
        System.arraycopy(data, done, page.data, from, part);
      } else {
        System.arraycopy(page.data, from, data, done, part);
      }
      done += part;
    }
    return null;
  }

  /** Whether the elements are in a device's memory, as they stay once they are. */
  synchronized boolean hasDevice() {
    return device != null;
  }

  /** Brings the elements to a device, and keeps them there, even if closed, until released. */
  public synchronized Memory acquire(TransferPool target) {
    checkOpen();
    if (device != target) {
      if (users > 0 && device != null && !device.context.device.isClosed()) {
        throw new GpuException(
            "A device array cannot move to "
                + target.context.name()
                + " while "
                + device.context.name()
                + " is using it");
      }
      allocate(target, true);
    }
    dropPages();
    users++;
    return memory();
  }

  /** Declares that one who acquired the array may write to it. */
  public synchronized void addWriter() {
    dropPages();
    writers++;
  }

  public synchronized void release(boolean wasWriter) {
    try {
      if (wasWriter) {
        writers--;
        evictPages();
      }
    } finally {
      if (--users == 0 && isClosed) {
        free();
      }
    }
  }

  /** Puts a call behind those that use the array, and makes the host and launches wait for it. */
  public synchronized void enqueue(QueuedUse call, boolean writes) {
    call.followOnDevice(lastQueued, lastWriter);
    Failure failure = spoiledBy;
    if (failure != null && !failure.isReported()) {
      call.inherit(failure);
    }
    lastQueued = call;
    if (writes) {
      lastWriter = call;
    }
    pages.hide();
  }

  /** Makes every use of the array fail, until a failure is reported. */
  public synchronized void spoil(Failure failure) {
    spoiledBy = failure;
    pages.hide();
  }

  /** Waits for the queued calls that use the array, and throws if the one that wrote it failed. */
  public void awaitQueued() {
    Failure failure = settle();
    if (failure != null) {
      throw failure.raise();
    }
  }

  /** Waits for the queued calls that use the array, and returns an unreported failure or null. */
  public @Nullable Failure settle() {
    QueuedUse call = lastQueued;
    if (call != null) {
      call.awaitSettled();
    }
    return unreportedFailure();
  }

  /** Lets the calls that were submitted before a view is closed have its elements. */
  void awaitBeforeClosing() {
    QueuedUse call = lastQueued;
    if (call != null) {
      try {
        call.awaitSettled();
      } catch (GpuException interrupted) {
        // The array must be closed all the same, and calls that have yet to run then say so.
      }
    }
  }

  private @Nullable Failure unreportedFailure() {
    Failure failure = spoiledBy;
    if (failure != null && !failure.isReported()) {
      return failure;
    }
    QueuedUse writer = lastWriter;
    return writer == null ? null : writer.unreportedFailure();
  }

  synchronized void close() {
    isClosed = true;
    pages.clear();
    PageBudget.remove(weakSelf);
    if (users == 0) {
      free();
    }
  }

  private synchronized Memory memory() {
    return Objects.requireNonNull(lease).memory;
  }

  private void free() {
    if (lease != null) {
      lease.end();
      lease = null;
    }
  }
}
