package dev.merapi.internal.copy;

import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.lwjgl.system.MemoryUtil;

/**
 * An arena for {@link Baseline}s, which one thread uses at a time. It is off the heap, which may
 * have no room for a second copy of an array.
 */
public final class BaselineArena {
  /** The longest baseline. A longer range takes several. */
  private static final int MOST_BYTES = 256 << 10;

  private static final int CHUNK_BYTES = 1 << 20;

  /** Chunks are reused, because the first touch of new memory takes longer than copying to it. */
  private static final ArrayDeque<Long> IDLE_CHUNKS = new ArrayDeque<>();

  private static final long MOST_IDLE_CHUNKS = Runtime.getRuntime().maxMemory() / 8 / CHUNK_BYTES;

  private final List<Long> chunks = new ArrayList<>();
  private int used;

  /** A baseline, with its copy yet to be made, for as much of [from, to) as one can cover. */
  public Baseline take(Object array, Kind kind, int from, int to) {
    int count = Math.min(to - from, MOST_BYTES / kind.bytes());
    int bytes = (count * kind.bytes() + Long.BYTES - 1) & -Long.BYTES;
    if (chunks.isEmpty() || used + bytes > CHUNK_BYTES) {
      chunks.add(takeChunk());
      used = 0;
    }
    long address = chunks.get(chunks.size() - 1) + used;
    used += bytes;
    return new Baseline(array, kind, from, from + count, address);
  }

  /** Ends every baseline. No copy may be unfinished. */
  public void clear() {
    while (!chunks.isEmpty()) {
      giveBack(chunks.remove(chunks.size() - 1));
    }
  }

  private static Long takeChunk() {
    Long idle;
    synchronized (IDLE_CHUNKS) {
      idle = IDLE_CHUNKS.pollLast();
    }
    return idle != null ? idle : Long.valueOf(MemoryUtil.nmemAllocChecked(CHUNK_BYTES));
  }

  private static void giveBack(Long chunk) {
    synchronized (IDLE_CHUNKS) {
      if (IDLE_CHUNKS.size() < MOST_IDLE_CHUNKS) {
        IDLE_CHUNKS.addLast(chunk);
        return;
      }
    }
    MemoryUtil.nmemFree(chunk);
  }
}
