package dev.merapi.internal.vulkan;

import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.device.Pipelines;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.KHRPipelineExecutableProperties;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK13;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkPipelineCacheCreateInfo;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageCreateInfo;
import org.lwjgl.vulkan.VkPipelineShaderStageRequiredSubgroupSizeCreateInfo;
import org.lwjgl.vulkan.VkPushConstantRange;
import org.lwjgl.vulkan.VkShaderModuleCreateInfo;
import org.lwjgl.vulkan.VkSpecializationInfo;
import org.lwjgl.vulkan.VkSpecializationMapEntry;

/**
 * Makes a device's compute pipelines, which share one layout: push constants and nothing else.
 *
 * <p>Each pipeline has its own entry in the disk cache. Processes then never merge or overwrite
 * each other's work, and a launch reads only what it needs.
 */
final class VulkanPipelines implements Pipelines {
  /** The most bytes of push constants that any dispatch passes. */
  static final int LARGEST_PUSH_BYTES = 256;

  private final Set<Long> live = ConcurrentHashMap.newKeySet();
  private final DiskCache disk = DiskCache.standard();
  private final VulkanDevice device;
  private final long layout;

  VulkanPipelines(VulkanDevice device) {
    this.device = device;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPushConstantRange.Buffer range =
          VkPushConstantRange.calloc(1, stack)
              .stageFlags(VK10.VK_SHADER_STAGE_COMPUTE_BIT)
              .size(device.adapter().target().pushBytes());
      VkPipelineLayoutCreateInfo info =
          VkPipelineLayoutCreateInfo.calloc(stack).sType$Default().pPushConstantRanges(range);
      LongBuffer created = stack.mallocLong(1);
      device.check(
          VK10.vkCreatePipelineLayout(device.handle(), info, null, created),
          "vkCreatePipelineLayout");
      layout = created.get(0);
    }
  }

  long layout() {
    return layout;
  }

  @Override
  public long create(int[] spirv, int[] constants, int subgroupSize, boolean fullSubgroups) {
    int hash = 31 * (31 * Arrays.hashCode(spirv) + Arrays.hashCode(constants)) + subgroupSize;
    // The driver looks a pipeline up by its contents, so two that share a name only cost time.
    String name = device.adapter().identity().concat(Integer.toHexString(hash));
    byte[] stored = disk.read(name);
    long module = createModule(spirv);
    long cache = VK10.VK_NULL_HANDLE;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      cache = createCache(stored == null ? new byte[0] : stored);
      VkComputePipelineCreateInfo.Buffer info =
          VkComputePipelineCreateInfo.calloc(1, stack).sType$Default().layout(layout);
      if (Statistics.areKept(device)) {
        info.flags(KHRPipelineExecutableProperties.VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
      }
      VkPipelineShaderStageCreateInfo stage =
          info.stage()
              .sType$Default()
              .flags(
                  fullSubgroups
                      ? VK13.VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
                      : 0)
              .stage(VK10.VK_SHADER_STAGE_COMPUTE_BIT)
              .module(module)
              .pName(stack.UTF8("main"))
              .pSpecializationInfo(specialization(constants, stack));
      if (subgroupSize != 0) {
        VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required =
            VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.calloc(stack).sType$Default();
        // LWJGL 3.3 has no setter for it.
        MemoryUtil.memPutInt(
            required.address()
                + VkPipelineShaderStageRequiredSubgroupSizeCreateInfo.REQUIREDSUBGROUPSIZE,
            subgroupSize);
        stage.pNext(required);
      }
      LongBuffer created = stack.mallocLong(1);
      device.check(
          VK10.vkCreateComputePipelines(device.handle(), cache, info, null, created),
          "vkCreateComputePipelines");
      live.add(created.get(0));
      save(name, cache, stored == null ? 0 : stored.length);
      return created.get(0);
    } finally {
      VK10.vkDestroyPipelineCache(device.handle(), cache, null);
      VK10.vkDestroyShaderModule(device.handle(), module, null);
    }
  }

  private static VkSpecializationInfo specialization(int[] constants, MemoryStack stack) {
    VkSpecializationMapEntry.Buffer entries =
        VkSpecializationMapEntry.calloc(constants.length, stack);
    for (int id = 0; id < constants.length; id++) {
      entries.get(id).set(id, id * Integer.BYTES, Integer.BYTES);
    }
    return VkSpecializationInfo.calloc(stack)
        .pMapEntries(entries)
        .pData(MemoryUtil.memByteBuffer(stack.ints(constants)));
  }

  private long createModule(int[] spirv) {
    ByteBuffer code = MemoryUtil.memAlloc(spirv.length * Integer.BYTES);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      code.asIntBuffer().put(spirv);
      VkShaderModuleCreateInfo info =
          VkShaderModuleCreateInfo.calloc(stack).sType$Default().pCode(code);
      LongBuffer created = stack.mallocLong(1);
      device.check(
          VK10.vkCreateShaderModule(device.handle(), info, null, created), "vkCreateShaderModule");
      return created.get(0);
    } finally {
      free(code);
    }
  }

  /** A cache with these contents, or the null handle: a pipeline can do without one. */
  private long createCache(byte[] contents) {
    ByteBuffer data = MemoryUtil.memAlloc(contents.length);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPipelineCacheCreateInfo info =
          VkPipelineCacheCreateInfo.calloc(stack)
              .sType$Default()
              .pInitialData(contents.length == 0 ? null : data.put(0, contents));
      LongBuffer created = stack.mallocLong(1);
      int result = VK10.vkCreatePipelineCache(device.handle(), info, null, created);
      return result == VK10.VK_SUCCESS ? created.get(0) : VK10.VK_NULL_HANDLE;
    } finally {
      free(data);
    }
  }

  /** Writes a cache out in the background, if compiling added to it. */
  private void save(String name, long cache, int storedSize) {
    PointerBuffer size = MemoryStack.stackCallocPointer(1);
    if (cache == VK10.VK_NULL_HANDLE
        || VK10.vkGetPipelineCacheData(device.handle(), cache, size, null) != VK10.VK_SUCCESS
        || size.get(0) <= storedSize) {
      return;
    }
    ByteBuffer data = MemoryUtil.memAlloc((int) size.get(0));
    try {
      if (VK10.vkGetPipelineCacheData(device.handle(), cache, size, data) == VK10.VK_SUCCESS) {
        byte[] contents = new byte[(int) size.get(0)];
        data.get(0, contents);
        Driver.get().execute(() -> disk.write(name, contents));
      }
    } finally {
      free(data);
    }
  }

  @Override
  public void destroy(long pipeline) {
    if (live.remove(pipeline)) {
      device.invalidateRecordings();
      VK10.vkDestroyPipeline(device.handle(), pipeline, null);
    }
  }

  @Override
  public Map<String, String> statistics(long pipeline) {
    return Statistics.of(device, pipeline);
  }

  void destroyAll() {
    for (long pipeline : live) {
      destroy(pipeline);
    }
    VK10.vkDestroyPipelineLayout(device.handle(), layout, null);
  }

  /** Takes any buffer, because LWJGL 3.3.3 has no overload for bytes. */
  private static void free(Buffer buffer) {
    MemoryUtil.memFree(buffer);
  }
}
