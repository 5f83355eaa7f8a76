package dev.merapi.internal.device;

import org.jspecify.annotations.Nullable;

/** A range of a {@link Block}, either handed out by its {@link MemoryPool} or waiting in it. */
public final class Memory implements Comparable<Memory> {
  /** Every range starts at a multiple of this, and is a multiple of it long. */
  public static final int ALIGNMENT = 256;

  final MemoryPool pool;
  final Block block;
  final long offset;
  long size;
  boolean isFree;
  @Nullable Memory previous;
  @Nullable Memory next;

  Memory(MemoryPool pool, Block block, long offset, long size) {
    this.pool = pool;
    this.block = block;
    this.offset = offset;
    this.size = size;
  }

  /** Rounds up to a multiple of a power of two. */
  public static long align(long size, long alignment) {
    return (size + alignment - 1) & -alignment;
  }

  /** The size in bytes, which may be more than was asked for. */
  public long size() {
    return size;
  }

  /** Where shaders find this memory. */
  public long deviceAddress() {
    return block.deviceAddress() + offset;
  }

  /** Whether the host can reach this memory directly. */
  public boolean isMapped() {
    return block.hostAddress() != 0;
  }

  /** Whether the host reads this memory as fast as its own, rather than word by word over a bus. */
  public boolean isCached() {
    return pool.isCached();
  }

  /** Where the host finds this memory, if it is mapped. */
  public long hostAddress() {
    return block.hostAddress() + offset;
  }

  /** Returns the memory to its pool. No unfinished command may use it. */
  public void free() {
    pool.free(this);
  }

  boolean isWholeBlock() {
    return size == block.size();
  }

  /** Smallest first, so that the pool finds the best fit. */
  @Override
  public int compareTo(Memory other) {
    return size != other.size
        ? Long.compare(size, other.size)
        : Long.compareUnsigned(deviceAddress(), other.deviceAddress());
  }
}
