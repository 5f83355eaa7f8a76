package dev.merapi.internal.vulkan;

import java.util.Arrays;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkMemoryBarrier;

/**
 * A list of commands as plain numbers.
 *
 * <p>Comparing two lists is much cheaper than recording one, so a {@link Batch} that is given the
 * same commands again resubmits its command buffer as it is.
 */
public final class Commands {
  /** The native memory that {@link #record} needs for the structures that it passes. */
  static final int SCRATCH_BYTES = Pipelines.LARGEST_PUSH_BYTES;

  /** Buffers of several gibibytes are rare enough that a driver may count a fill in 32 bits. */
  private static final long LARGEST_FILL = 1 << 30;

  private static final int DISPATCH = 0;
  private static final int COPY = 1;
  private static final int FILL = 2;
  private static final int TIMESTAMP = 3;
  private static final int BARRIER = 4;

  private long[] words = new long[64];
  private int size;

  /** Whether there is nothing to run. */
  public boolean isEmpty() {
    return size == 0;
  }

  /** Forgets every command. */
  public void clear() {
    size = 0;
  }

  /** Runs a grid of groups, with the first {@code count} words of {@code push} as constants. */
  public void dispatch(long pipeline, long[] push, int count, int x, int y, int z) {
    add(DISPATCH, pipeline, x, y, z, count);
    reserve(count);
    System.arraycopy(push, 0, words, size, count);
    size += count;
  }

  /** Copies bytes between ranges that do not overlap. */
  public void copy(Memory source, long from, Memory destination, long to, long bytes) {
    add(
        COPY,
        source.block.buffer(),
        source.offset + from,
        destination.block.buffer(),
        destination.offset + to,
        bytes);
  }

  /** Repeats a 32-bit word. The offset and the size are multiples of four. */
  public void fill(Memory destination, long to, long bytes, int word) {
    for (long done = 0; done < bytes; done += LARGEST_FILL) {
      long part = Math.min(bytes - done, LARGEST_FILL);
      add(FILL, destination.block.buffer(), destination.offset + to + done, part, word, 0);
    }
  }

  /** Writes the time at which all earlier commands have ended. */
  public void timestamp(Timestamps stamps, int index) {
    add(TIMESTAMP, stamps.pool, index, 0, 0, 0);
  }

  /** Makes later commands wait for the earlier ones, and see what they wrote. */
  public void barrier() {
    add(BARRIER, 0, 0, 0, 0, 0);
  }

  private void add(int command, long a, long b, long c, long d, long e) {
    reserve(6);
    words[size++] = command;
    words[size++] = a;
    words[size++] = b;
    words[size++] = c;
    words[size++] = d;
    words[size++] = e;
  }

  private void reserve(int count) {
    if (size + count > words.length) {
      words = Arrays.copyOf(words, 2 * (size + count));
    }
  }

  boolean isSameAs(Commands other) {
    return Arrays.equals(words, 0, size, other.words, 0, other.size);
  }

  /** Adds another list's commands. */
  public void addAll(Commands other) {
    reserve(other.size);
    System.arraycopy(other.words, 0, words, size, other.size);
    size += other.size;
  }

  /**
   * Records the list, and then a barrier that shows its writes to the host and to later batches.
   *
   * @param hasShaders whether the buffer's queue can run dispatches
   */
  void record(VkCommandBuffer buffer, long layout, boolean hasShaders, long scratch) {
    long bound = VK10.VK_NULL_HANDLE;
    int at = 0;
    while (at < size) {
      int command = (int) words[at++];
      long a = words[at++];
      long b = words[at++];
      long c = words[at++];
      long d = words[at++];
      long e = words[at++];
      switch (command) {
        case DISPATCH -> {
          if (a != bound) {
            VK10.vkCmdBindPipeline(buffer, VK10.VK_PIPELINE_BIND_POINT_COMPUTE, a);
            bound = a;
          }
          for (int i = 0; i < e; i++) {
            MemoryUtil.memPutLong(scratch + (long) i * Long.BYTES, words[at++]);
          }
          VK10.nvkCmdPushConstants(
              buffer, layout, VK10.VK_SHADER_STAGE_COMPUTE_BIT, 0, (int) e * Long.BYTES, scratch);
          VK10.vkCmdDispatch(buffer, (int) b, (int) c, (int) d);
        }
        case COPY -> {
          VkBufferCopy.nsrcOffset(scratch, b);
          VkBufferCopy.ndstOffset(scratch, d);
          VkBufferCopy.nsize(scratch, e);
          VK10.nvkCmdCopyBuffer(buffer, a, c, 1, scratch);
        }
        case FILL -> VK10.vkCmdFillBuffer(buffer, a, b, c, (int) d);
        case TIMESTAMP -> {
          VK10.vkCmdResetQueryPool(buffer, a, (int) b, 1);
          VK10.vkCmdWriteTimestamp(buffer, VK10.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, a, (int) b);
        }
        default -> recordBarrier(buffer, hasShaders, false, scratch);
      }
    }
    recordBarrier(buffer, hasShaders, true, scratch);
  }

  private static void recordBarrier(
      VkCommandBuffer buffer, boolean hasShaders, boolean toHost, long barrier) {
    int stages = VK10.VK_PIPELINE_STAGE_TRANSFER_BIT;
    int writes = VK10.VK_ACCESS_TRANSFER_WRITE_BIT;
    int reads = VK10.VK_ACCESS_TRANSFER_READ_BIT;
    if (hasShaders) {
      stages |= VK10.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
      writes |= VK10.VK_ACCESS_SHADER_WRITE_BIT;
      reads |= VK10.VK_ACCESS_SHADER_READ_BIT;
    }
    VkMemoryBarrier.nsType(barrier, VK10.VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    VkMemoryBarrier.npNext(barrier, MemoryUtil.NULL);
    VkMemoryBarrier.nsrcAccessMask(barrier, writes);
    VkMemoryBarrier.ndstAccessMask(
        barrier, writes | reads | (toHost ? VK10.VK_ACCESS_HOST_READ_BIT : 0));
    int later = stages | (toHost ? VK10.VK_PIPELINE_STAGE_HOST_BIT : 0);
    VK10.nvkCmdPipelineBarrier(
        buffer, stages, later, 0, 1, barrier, 0, MemoryUtil.NULL, 0, MemoryUtil.NULL);
  }
}
