package dev.merapi.internal.arrays;

import dev.merapi.GpuException;
import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.transfer.TransferPool;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.kernel.spi.AtomicElements;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.lang.ref.WeakReference;
import java.util.Objects;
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
  final LentRanges loans = new LentRanges(this);

  private final WeakReference<ArrayStorage> weakSelf = new WeakReference<>(this);
  private final WriterCount writers = new WriterCount(this);
  private @Nullable TransferPool device;
  private Allocator.@Nullable Lease lease;
  private int users;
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

  void checkOpen() {
    if (isClosed) {
      throw new IllegalStateException("The device array is closed");
    }
  }

  /** The page that holds an element, up to date with every call queued so far. */
  Page page(int index) {
    awaitQueued();
    PageBudget.makeRoom();
    return loadPage(index);
  }

  private synchronized Page loadPage(int index) {
    checkOpen();
    if (device != null && pages.find(index) == null) {
      Transfers transfers = device.borrow();
      try {
        PageBudget.add(weakSelf, pages.load(index, memory(), transfers, !writers.isZero()));
      } finally {
        device.giveBack(transfers);
      }
    }
    Page page = pages.findOrZero(index);
    if (loans.isEmpty() && !hasQueuedCalls() && unreportedFailure() == null) {
      pages.show();
    }
    return page;
  }

  private boolean hasQueuedCalls() {
    QueuedUse call = lastQueued;
    return call != null && !call.isSettled();
  }

  /** As {@link AtomicElements#update}. */
  Number update(int index, AtomicElements.PlainUpdate update) {
    awaitQueued();
    PageBudget.makeRoom();
    synchronized (this) {
      writers.awaitZero();
      BorrowedCopy<?> loan = loans.at(index);
      if (loan != null) {
        return update.apply(loan.array, loan.slot(index));
      }
      Page page = loadPage(index);
      Number old = update.apply(page.data, index - page.start);
      page.mark(index - page.start);
      return old;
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
    copyRuns(upward, data, new int[] {0, count}, index);
  }

  /** As {@link #copy}, for the runs of the data whose starts and ends are given in turn. */
  void copyRuns(boolean upward, Object data, int[] runs, int index) {
    TransferPool owner = acquireForCopy(upward, data, runs, index);
    if (owner == null) {
      return;
    }
    try {
      Transfers transfers = owner.borrow();
      try {
        Memory memory = memory();
        for (int i = 0; i < runs.length; i += 2) {
          long offset = (long) (index + runs[i]) * kind.bytes();
          if (upward) {
            transfers.upload(data, runs[i], runs[i + 1] - runs[i], kind, memory, offset);
          } else {
            transfers.download(data, runs[i], runs[i + 1] - runs[i], kind, memory, offset);
          }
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
      boolean upward, Object data, int[] runs, int index) {
    checkOpen();
    if (device != null) {
      acquire(device);
      if (upward) {
        writers.add();
      }
      return device;
    }
    for (int i = 0; i < runs.length; i += 2) {
      copyPages(upward, data, runs[i], runs[i + 1], index);
    }
    return null;
  }

  private void copyPages(boolean upward, Object data, int start, int end, int index) {
    for (int done = start; done < end; ) {
      Page page = pages.findOrZero(index + done);
      int from = index + done - page.start;
      int part = Math.min(end - done, page.length - from);
      if (upward) {
        System.arraycopy(data, done, page.data, from, part);
      } else {
        System.arraycopy(page.data, from, data, done, part);
      }
      done += part;
    }
  }

  /** Whether the elements are in a device's memory, as they stay once they are. */
  synchronized boolean hasDevice() {
    return device != null;
  }

  /** Brings the elements to a device, and keeps them there, even if closed, until released. */
  public synchronized Memory acquireForLaunch(TransferPool target) {
    loans.publish(0, length);
    return acquire(target);
  }

  private synchronized Memory acquire(TransferPool target) {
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

  /** Declares that a launch which acquired the array may write to it. */
  public synchronized void addWriter() {
    // The queue cannot wait here for the end of the earlier calls in its own batch.
    if (!hasQueuedCalls()) {
      writers.giveWay();
    }
    loans.publish(0, isClosed ? 0 : length);
    dropPages();
    writers.add();
  }

  /** Ends {@link #acquireForLaunch}. */
  public synchronized void releaseAfterLaunch(boolean wasWriter) {
    try {
      if (wasWriter && !isClosed && device != null && !device.context.device.isClosed()) {
        loans.refresh(0, length);
      }
    } finally {
      release(wasWriter);
    }
  }

  private synchronized void release(boolean wasWriter) {
    try {
      if (wasWriter) {
        writers.remove();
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
