package dev.merapi.internal.device;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Hands out ranges of a few large blocks of one memory type, by best fit.
 *
 * <p>Vulkan promises only 4,096 live allocations, and each takes the driver up to milliseconds.
 * Blocks start small, for the first launch's sake, and empty ones are kept up to a limit.
 */
public final class MemoryPool {
  private static final long SMALLEST_BLOCK = 1L << 20;
  private static final long LARGEST_SHARED_BLOCK = 64L << 20;

  private static final long LARGEST_RECENT = 8L << 20;
  private static final int MOST_RECENT = 32;

  /**
   * The ranges freed last, not yet merged with their neighbours. A launch that is repeated finds
   * its own here, so it makes no garbage, and its recorded commands stay right.
   */
  private final List<Memory> recent = new ArrayList<>();

  /** Stands in a search for "the first range of at least this size". */
  private final Memory probe = new Memory(this, new Block(0, 0, 0, 0, 0), 0, 0);

  private final TreeSet<Memory> freeRanges = new TreeSet<>();
  private final List<Block> blocks = new ArrayList<>();
  private final OpenDevice device;
  private final Block.Source source;
  private final long capacity;
  private final long idleLimit;
  private long reserved;
  private long used;
  private long idle;

  /**
   * Makes an empty pool.
   *
   * @param capacity the most that it takes from the driver
   * @param idleLimit the most that it keeps in empty blocks
   */
  public MemoryPool(OpenDevice device, Block.Source source, long capacity, long idleLimit) {
    this.device = device;
    this.source = source;
    this.capacity = capacity;
    this.idleLimit = idleLimit;
  }

  /** The most bytes that the pool may hold. */
  public long capacity() {
    return capacity;
  }

  /** The largest size that could ever be allocated. */
  public long largestAllocation() {
    return Math.min(capacity, source.largestBlock()) & -Memory.ALIGNMENT;
  }

  /** The bytes that are handed out. */
  public synchronized long used() {
    return used;
  }

  /** The bytes that the pool holds of the driver's. */
  public synchronized long reserved() {
    return reserved;
  }

  boolean isCached() {
    return source.isCached();
  }

  /** Memory with undefined contents, or null if there is no room. */
  public @Nullable Memory allocate(long bytes) {
    long size = Memory.align(Math.max(bytes, 1), Memory.ALIGNMENT);
    if (size > largestAllocation()) {
      return null;
    }
    Memory memory = takeFree(size);
    if (memory == null) {
      memory = grow(size, blockSize(size));
    }
    if (memory == null) {
      trim();
      memory = takeFree(size);
    }
    return memory != null ? memory : grow(size, size);
  }

  private synchronized @Nullable Memory takeFree(long size) {
    Memory same = null;
    for (int i = 0; i < recent.size(); i++) {
      Memory range = recent.get(i);
      if (range.size == size && (same == null || range.compareTo(same) < 0)) {
        same = range;
      }
    }
    if (same != null) {
      recent.remove(same);
      used += size;
      return same;
    }
    probe.size = size;
    Memory range = freeRanges.ceiling(probe);
    // A small range would keep a huge block from ever going back to the driver.
    while (range != null && range.block.size() > Math.max(LARGEST_SHARED_BLOCK, 2 * size)) {
      range = freeRanges.higher(range);
    }
    if (range == null) {
      return null;
    }
    removeFree(range);
    return split(range, size);
  }

  private synchronized long blockSize(long size) {
    long shared = Math.min(Math.max(reserved, SMALLEST_BLOCK), LARGEST_SHARED_BLOCK);
    return Math.min(Memory.align(Math.max(size, shared), SMALLEST_BLOCK), largestAllocation());
  }

  /** Calls the driver outside the lock, so that small allocations do not wait for a large one. */
  private @Nullable Memory grow(long size, long blockSize) {
    if (!reserve(blockSize)) {
      return null;
    }
    Block block = null;
    try {
      block = source.allocate(blockSize);
      return block == null ? null : adopt(block, size);
    } finally {
      if (block == null) {
        reserve(-blockSize);
      }
    }
  }

  private synchronized boolean reserve(long bytes) {
    if (reserved + bytes > capacity) {
      return false;
    }
    reserved += bytes;
    return true;
  }

  private synchronized Memory adopt(Block block, long size) {
    blocks.add(block);
    return split(new Memory(this, block, 0, block.size()), size);
  }

  private Memory split(Memory range, long size) {
    if (range.size > size) {
      Memory rest = new Memory(this, range.block, range.offset + size, range.size - size);
      link(rest, range.next);
      link(range, rest);
      range.size = size;
      addFree(rest);
    }
    used += size;
    return range;
  }

  synchronized void free(Memory memory) {
    if (memory.isFree || recent.contains(memory)) {
      throw new IllegalStateException("Device memory was freed twice");
    }
    used -= memory.size;
    if (memory.size > LARGEST_RECENT) {
      merge(memory);
      return;
    }
    recent.add(memory);
    if (recent.size() > MOST_RECENT) {
      merge(recent.remove(0));
    }
  }

  private void merge(Memory memory) {
    memory.isFree = true;
    Memory range = memory;
    Memory next = range.next;
    if (next != null && next.isFree) {
      removeFree(next);
      range.size += next.size;
      link(range, next.next);
    }
    Memory previous = range.previous;
    if (previous != null && previous.isFree) {
      removeFree(previous);
      previous.size += range.size;
      link(previous, range.next);
      range = previous;
    }
    addFree(range);
    if (idle > idleLimit) {
      release(range);
    }
  }

  private static void link(Memory range, @Nullable Memory next) {
    range.next = next;
    if (next != null) {
      next.previous = range;
    }
  }

  private void addFree(Memory range) {
    range.isFree = true;
    freeRanges.add(range);
    idle += range.isWholeBlock() ? range.size : 0;
  }

  private void removeFree(Memory range) {
    range.isFree = false;
    freeRanges.remove(range);
    idle -= range.isWholeBlock() ? range.size : 0;
  }

  /** Gives every empty block back to the driver. */
  public synchronized void trim() {
    while (!recent.isEmpty()) {
      merge(recent.remove(0));
    }
    for (Memory range : new ArrayList<>(freeRanges)) {
      release(range);
    }
  }

  private void release(Memory range) {
    // A closed device destroys all of its blocks by itself.
    if (range.isWholeBlock() && device.tryEnter()) {
      removeFree(range);
      blocks.removeIf(block -> block == range.block);
      reserved -= range.size;
      source.destroy(range.block);
      device.leave();
    }
  }

  synchronized void destroy() {
    for (Block block : blocks) {
      source.destroy(block);
    }
    blocks.clear();
  }
}
