package dev.merapi.internal.vulkan;

import dev.merapi.internal.Preload;
import dev.merapi.internal.device.Block;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.MemoryPool;
import dev.merapi.internal.device.MemoryPools;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK11;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VKCapabilitiesDevice;
import org.lwjgl.vulkan.VKCapabilitiesInstance;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkComputePipelineCreateInfo;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkDeviceQueueCreateInfo;
import org.lwjgl.vulkan.VkExtensionProperties;
import org.lwjgl.vulkan.VkMemoryAllocateInfo;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Properties;
import org.lwjgl.vulkan.VkPipelineLayoutCreateInfo;
import org.lwjgl.vulkan.VkQueueFamilyProperties;
import org.lwjgl.vulkan.VkSpecializationMapEntry;
import org.lwjgl.vulkan.VkSubmitInfo;

/**
 * Does the JVM's share of the first launch while a GPU's driver takes a third of a second to start.
 * Nothing depends on it but speed.
 */
final class WarmUp {

  private WarmUp() {}

  /** Starts loading what this package needs once there is an instance. */
  static void start() {
    if (Lwjgl.USES_FOREIGN_API) {
      Preload.inBackground(WarmUp::linkCalls);
    }
    Preload.inBackground(WarmUp::loadBinding);
  }

  private static void loadBinding() {
    Preload.initialize(
        VK10.class,
        VK11.class,
        VK12.class,
        VKCapabilitiesInstance.class,
        VkExtensionProperties.Buffer.class,
        VkPhysicalDeviceProperties2.class,
        VkPhysicalDeviceVulkan11Properties.class,
        VkPhysicalDeviceVulkan12Properties.class,
        VkPhysicalDeviceVulkan13Properties.class,
        VkQueueFamilyProperties.Buffer.class,
        VkPhysicalDeviceFeatures2.class,
        VkPhysicalDeviceVulkan11Features.class,
        VkPhysicalDeviceVulkan12Features.class,
        VkPhysicalDeviceVulkan13Features.class,
        VulkanAdapter.class,
        Features.class,
        VulkanDevice.class,
        Family.class,
        VkDeviceCreateInfo.class,
        VkDeviceQueueCreateInfo.Buffer.class,
        VKCapabilitiesDevice.class,
        VkPhysicalDeviceMemoryProperties.class,
        VkBufferCreateInfo.class,
        VkMemoryAllocateInfo.class,
        VkPipelineLayoutCreateInfo.class,
        VkComputePipelineCreateInfo.Buffer.class,
        VkSpecializationMapEntry.Buffer.class,
        VkSubmitInfo.class,
        MemoryPools.class,
        MemoryPool.class,
        Block.class,
        VulkanMemory.class,
        CommandWriter.class,
        VulkanPipelines.class,
        VulkanLane.class,
        VulkanBatch.class,
        Commands.class);
  }

  /**
   * The foreign function API takes milliseconds to link each shape of call. These are the shapes of
   * the functions that this package calls, in the order of their first use, tried on {@code
   * free(NULL)}: it does nothing, and a C function ignores further arguments.
   */
  private static void linkCalls() {
    Preload.initialize(JNI.class);
    long free = MemoryUtil.getAllocator().getFree();
    JNI.callPPP(0L, 0L, free);
    JNI.callPPPI(0L, 0L, 0L, free);
    JNI.callPPPPI(0L, 0L, 0L, 0L, free);
    JNI.callPPV(0L, 0L, free);
    JNI.callPPPV(0L, 0L, 0L, free);
    JNI.callPPV(0L, 0, 0, 0L, free);
    JNI.callPJPV(0L, 0L, 0L, free);
    JNI.callPJJJI(0L, 0L, 0L, 0L, free);
    JNI.callPJJJPI(0L, 0L, 0L, 0L, 0, 0L, free);
    JNI.callPPJ(0L, 0L, free);
    JNI.callPJPPPI(0L, 0L, 0, 0L, 0L, 0L, free);
    JNI.callPJPPI(0L, 0L, 0L, 0L, free);
    JNI.callPJI(0L, 0L, 0, free);
    JNI.callPPI(0L, 0L, free);
    JNI.callPJV(0L, 0, 0L, free);
    JNI.callPJPV(0L, 0L, 0, 0, 0, 0L, free);
    JNI.callPV(0L, 0, 0, 0, free);
    JNI.callPPPPV(0L, 0, 0, 0, 0, 0L, 0, 0L, 0, 0L, free);
    JNI.callPJJPV(0L, 0L, 0L, 0, 0L, free);
    JNI.callPJJJV(0L, 0L, 0L, 0L, 0, free);
    JNI.callPI(0L, free);
    JNI.callPPJI(0L, 0, 0L, 0L, free);
    JNI.callPJPI(0L, 0L, 0L, free);
    JNI.callPPJI(0L, 0L, 0L, free);
  }
}
