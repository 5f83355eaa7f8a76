package dev.merapi.internal.context;

import dev.merapi.GpuException;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.device.MemoryPool;
import dev.merapi.internal.device.MemoryPools;
import dev.merapi.internal.device.OpenDevice;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Decides which of a device's memory pools serves a request, and finds room when there is none.
 *
 * <p>The collector does not feel device memory, so it is asked to run when device arrays have
 * doubled since it was last asked, and before a request is refused.
 */
public final class Allocator {
  /** Up to this size, an array is put where the host can reach it without a command. */
  public static final long SMALL_BYTES = 256 << 10;

  private static final int STAGING_BUDGET_BYTES = 192 << 20;

  /** Frees a device array's memory if the array is dropped without being closed. */
  public final class Lease extends PhantomReference<Object> {
    public final Memory memory;

    private Lease(Object owner, Memory memory) {
      super(owner, dropped);
      this.memory = memory;
    }

    public void end() {
      if (leases.remove(this)) {
        leasedBytes.addAndGet(-memory.size());
        memory.free();
      }
    }
  }

  private final ReferenceQueue<Object> dropped = new ReferenceQueue<>();
  private final Set<Lease> leases = ConcurrentHashMap.newKeySet();
  private final AtomicLong leasedBytes = new AtomicLong();
  private final Semaphore stagingBudget = new Semaphore(STAGING_BUDGET_BYTES, true);
  private final MemoryPools pools;
  private final String deviceName;
  private volatile long collectionThreshold;

  Allocator(OpenDevice device) {
    pools = device.memory();
    deviceName = device.adapter().name();
    collectionThreshold = capacity() / 4;
  }

  public long capacity() {
    return pools.local().capacity();
  }

  public boolean isUnified() {
    return pools.isUnified();
  }

  /** Whether arrays of this total size, none larger than {@code largest}, are likely to fit. */
  public boolean hasRoom(long total, long largest) {
    if (largest > pools.local().largestAllocation() || total > capacity()) {
      return false;
    }
    if (total > capacity() - pools.local().used()) {
      collect();
    }
    return total <= capacity() - pools.local().used();
  }

  /** Memory for an array that shaders use, or null if there is no room even after collecting. */
  public @Nullable Memory tryDevice(long bytes) {
    Memory memory = bytes <= SMALL_BYTES ? pools.shared().allocate(bytes) : null;
    return memory != null ? memory : allocate(pools.local(), bytes);
  }

  /** As {@link #tryDevice}, but throws if there is no room. */
  public Memory device(long bytes) {
    return require(tryDevice(bytes), pools.local(), bytes);
  }

  /** A little memory that the host writes in place, and every invocation reads. */
  public Memory mapped(long bytes) {
    Memory memory = pools.shared().allocate(bytes);
    return memory != null ? memory : host(bytes);
  }

  /** Memory that the host reads in place, and that shaders should touch only once. */
  public Memory host(long bytes) {
    return require(allocate(pools.host(), bytes), pools.host(), bytes);
  }

  /** Host memory from the budget that all threads share, or null if that would mean waiting. */
  public @Nullable Memory tryStaging(long bytes) {
    return !stagingBudget.hasQueuedThreads() && stagingBudget.tryAcquire(permits(bytes))
        ? grantedStaging(bytes)
        : null;
  }

  /** As {@link #tryStaging}, but waits its turn. */
  public Memory staging(long bytes) {
    stagingBudget.acquireUninterruptibly(permits(bytes));
    return grantedStaging(bytes);
  }

  private Memory grantedStaging(long bytes) {
    try {
      return host(bytes);
    } catch (GpuException e) {
      stagingBudget.release(permits(bytes));
      throw e;
    }
  }

  public void freeStaging(Memory memory) {
    int permits = permits(memory.size());
    memory.free();
    stagingBudget.release(permits);
  }

  private static int permits(long bytes) {
    return (int) Math.min(Memory.align(bytes, Memory.ALIGNMENT), STAGING_BUDGET_BYTES);
  }

  /** Memory for a device array, which is freed once its owner is unreachable. */
  public Lease lease(Object owner, long bytes) {
    reclaim();
    if (leasedBytes.get() > collectionThreshold) {
      collect();
      collectionThreshold = Math.max(capacity() / 4, 2 * leasedBytes.get());
    }
    Lease lease = new Lease(owner, device(bytes));
    leases.add(lease);
    leasedBytes.addAndGet(lease.memory.size());
    return lease;
  }

  private @Nullable Memory allocate(MemoryPool pool, long bytes) {
    Memory memory = pool.allocate(bytes);
    if (memory == null && bytes <= pool.largestAllocation()) {
      collect();
      pools.trim();
      memory = pool.allocate(bytes);
    }
    return memory;
  }

  private void reclaim() {
    for (Reference<?> lease = dropped.poll(); lease != null; lease = dropped.poll()) {
      ((Lease) lease).end();
    }
  }

  private void collect() {
    if (leases.isEmpty()) {
      return;
    }
    System.gc();
    // The collector has cleared the references by now, but queues them later, on another thread.
    for (Lease lease : leases) {
      if (lease.refersTo(null)) {
        lease.end();
      }
    }
  }

  private Memory require(@Nullable Memory memory, MemoryPool pool, long bytes) {
    if (memory != null) {
      return memory;
    }
    String reason =
        bytes > pool.largestAllocation()
            ? "the limit for one allocation is " + size(pool.largestAllocation())
            : size(pool.used()) + " of its " + size(pool.capacity()) + " are in use";
    throw new GpuException(
        deviceName + " is out of memory: " + size(bytes) + " were asked for, and " + reason);
  }

  private static String size(long bytes) {
    return bytes + " bytes (" + (bytes >> 20) + " MiB)";
  }
}
