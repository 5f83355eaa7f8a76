package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Commands;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkBufferCopy;
import org.lwjgl.vulkan.VkCommandBuffer;
import org.lwjgl.vulkan.VkMemoryBarrier;

/** Writes {@link Commands} into one command buffer, without allocating. */
final class CommandWriter implements Commands.Sink {
  /** The native memory needed for the structures that it passes. */
  static final int SCRATCH_BYTES = VulkanPipelines.LARGEST_PUSH_BYTES;

  private final VkCommandBuffer buffer;
  private final long layout;
  private final boolean hasShaders;
  private final long scratch;
  private long bound;

  /**
   * Makes the writer of a buffer.
   *
   * @param hasShaders whether the buffer's queue can run dispatches
   */
  CommandWriter(VkCommandBuffer buffer, long layout, boolean hasShaders, long scratch) {
    this.buffer = buffer;
    this.layout = layout;
    this.hasShaders = hasShaders;
    this.scratch = scratch;
  }

  /** Records a list, and then a barrier that shows its writes to the host and to later batches. */
  void write(Commands commands) {
    bound = VK10.VK_NULL_HANDLE;
    commands.replay(this);
    recordBarrier(true);
  }

  @Override
  public void dispatch(long pipeline, long[] words, int first, int count, int x, int y, int z) {
    if (pipeline != bound) {
      VK10.vkCmdBindPipeline(buffer, VK10.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
      bound = pipeline;
    }
    for (int i = 0; i < count; i++) {
      MemoryUtil.memPutLong(scratch + (long) i * Long.BYTES, words[first + i]);
    }
    VK10.nvkCmdPushConstants(
        buffer, layout, VK10.VK_SHADER_STAGE_COMPUTE_BIT, 0, count * Long.BYTES, scratch);
    VK10.vkCmdDispatch(buffer, x, y, z);
  }

  @Override
  public void copy(long source, long from, long destination, long to, long bytes) {
    VkBufferCopy.nsrcOffset(scratch, from);
    VkBufferCopy.ndstOffset(scratch, to);
    VkBufferCopy.nsize(scratch, bytes);
    VK10.nvkCmdCopyBuffer(buffer, source, destination, 1, scratch);
  }

  @Override
  public void fill(long destination, long to, long bytes, int word) {
    VK10.vkCmdFillBuffer(buffer, destination, to, bytes, word);
  }

  @Override
  public void timestamp(long stamps, int index) {
    VK10.vkCmdResetQueryPool(buffer, stamps, index, 1);
    VK10.vkCmdWriteTimestamp(buffer, VK10.VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, stamps, index);
  }

  @Override
  public void barrier() {
    recordBarrier(false);
  }

  private void recordBarrier(boolean toHost) {
    int stages = VK10.VK_PIPELINE_STAGE_TRANSFER_BIT;
    int writes = VK10.VK_ACCESS_TRANSFER_WRITE_BIT;
    int reads = VK10.VK_ACCESS_TRANSFER_READ_BIT;
    if (hasShaders) {
      stages |= VK10.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
      writes |= VK10.VK_ACCESS_SHADER_WRITE_BIT;
      reads |= VK10.VK_ACCESS_SHADER_READ_BIT;
    }
    VkMemoryBarrier.nsType(scratch, VK10.VK_STRUCTURE_TYPE_MEMORY_BARRIER);
    VkMemoryBarrier.npNext(scratch, MemoryUtil.NULL);
    VkMemoryBarrier.nsrcAccessMask(scratch, writes);
    VkMemoryBarrier.ndstAccessMask(
        scratch, writes | reads | (toHost ? VK10.VK_ACCESS_HOST_READ_BIT : 0));
    int later = stages | (toHost ? VK10.VK_PIPELINE_STAGE_HOST_BIT : 0);
    VK10.nvkCmdPipelineBarrier(
        buffer, stages, later, 0, 1, scratch, 0, MemoryUtil.NULL, 0, MemoryUtil.NULL);
  }
}
