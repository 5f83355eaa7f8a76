package dev.merapi.internal.vulkan;

import dev.merapi.internal.Settings;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.program.ShaderSize;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.AMDShaderCoreProperties;
import org.lwjgl.vulkan.NVShaderSmBuiltins;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK11;
import org.lwjgl.vulkan.VK12;
import org.lwjgl.vulkan.VK13;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkExtensionProperties;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderCorePropertiesAMD;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderSMBuiltinsPropertiesNV;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Properties;
import org.lwjgl.vulkan.VkQueueFamilyProperties;

/** A Vulkan physical device, with its properties and features read once. */
public final class VulkanAdapter implements Adapter {
  private static final int MINIMAL_GROUP_COUNT = 65_535;
  private static final int MINIMAL_GROUP_DEPTH = 64;
  private static final long MINIMAL_ALLOCATION = 1L << 30;

  private final boolean isMinimal = Settings.isMinimalTarget();
  private final int[] groupCounts = {MINIMAL_GROUP_COUNT, MINIMAL_GROUP_COUNT, MINIMAL_GROUP_COUNT};
  private final int[] groupSizes = {
    Target.MINIMAL.groupSize(), Target.MINIMAL.groupSize(), MINIMAL_GROUP_DEPTH
  };
  private final Set<String> extensions = new HashSet<>();
  private final VkPhysicalDevice handle;
  private final String name;
  private final String identity;
  private final int type;
  private final int version;
  private final double nanosPerTick;
  private Target target = Target.MINIMAL;
  private long largestAllocation = MINIMAL_ALLOCATION;
  private int computeFamily = -1;
  private int computeQueues;
  private int transferFamily = -1;
  private UUID uuid = new UUID(0, 0);
  private int processors;
  private boolean isUsable;

  VulkanAdapter(VkPhysicalDevice handle) {
    this.handle = handle;
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkPhysicalDeviceProperties properties = VkPhysicalDeviceProperties.malloc(stack);
      VK10.vkGetPhysicalDeviceProperties(handle, properties);
      name = properties.deviceNameString();
      type = properties.deviceType();
      version = Math.min(properties.apiVersion(), VK13.VK_API_VERSION_1_3);
      identity = identity(properties);
      VkPhysicalDeviceLimits limits = properties.limits();
      nanosPerTick = limits.timestampComputeAndGraphics() ? limits.timestampPeriod() : 0;
      if (version >= VK12.VK_API_VERSION_1_2) {
        readExtensions(stack);
        readQueueFamilies(stack);
        readAbilities(stack);
      }
    }
  }

  private static String identity(VkPhysicalDeviceProperties properties) {
    return String.join(
        "-",
        Integer.toHexString(properties.vendorID()),
        Integer.toHexString(properties.deviceID()),
        Integer.toHexString(properties.driverVersion()),
        Integer.toHexString(properties.pipelineCacheUUID().hashCode()),
        "");
  }

  private void readExtensions(MemoryStack stack) {
    String call = "vkEnumerateDeviceExtensionProperties";
    IntBuffer count = stack.callocInt(1);
    Results.check(
        VK10.vkEnumerateDeviceExtensionProperties(handle, (String) null, count, null), call);
    // Hundreds of them do not fit on the stack.
    try (VkExtensionProperties.Buffer all = VkExtensionProperties.malloc(count.get(0))) {
      Results.check(
          VK10.vkEnumerateDeviceExtensionProperties(handle, (String) null, count, all), call);
      for (int i = 0; i < count.get(0); i++) {
        extensions.add(all.get(i).extensionNameString());
      }
    }
  }

  private void readQueueFamilies(MemoryStack stack) {
    IntBuffer count = stack.callocInt(1);
    VK10.vkGetPhysicalDeviceQueueFamilyProperties(handle, count, null);
    VkQueueFamilyProperties.Buffer families = VkQueueFamilyProperties.malloc(count.get(0), stack);
    VK10.vkGetPhysicalDeviceQueueFamilyProperties(handle, count, families);
    for (int family = 0; family < count.get(0); family++) {
      int flags = families.get(family).queueFlags() & ~VK10.VK_QUEUE_SPARSE_BINDING_BIT;
      // A family without graphics has the shorter way to the hardware.
      if ((flags & VK10.VK_QUEUE_COMPUTE_BIT) != 0
          && (computeFamily < 0 || (flags & VK10.VK_QUEUE_GRAPHICS_BIT) == 0)) {
        computeFamily = family;
        computeQueues = Math.min(families.get(family).queueCount(), Settings.computeQueues());
      } else if (transferFamily < 0 && flags == VK10.VK_QUEUE_TRANSFER_BIT) {
        transferFamily = family;
      }
    }
    transferFamily = transferFamily < 0 ? computeFamily : transferFamily;
  }

  private void readAbilities(MemoryStack stack) {
    var version11 = VkPhysicalDeviceVulkan11Properties.calloc(stack).sType$Default();
    var version12 = VkPhysicalDeviceVulkan12Properties.calloc(stack).sType$Default();
    var version13 = VkPhysicalDeviceVulkan13Properties.calloc(stack).sType$Default();
    var all = VkPhysicalDeviceProperties2.calloc(stack).sType$Default();
    all.pNext(version11).pNext(version12);
    if (version == VK13.VK_API_VERSION_1_3) {
      all.pNext(version13);
    }
    var nvidia = VkPhysicalDeviceShaderSMBuiltinsPropertiesNV.calloc(stack).sType$Default();
    if (extensions.contains(NVShaderSmBuiltins.VK_NV_SHADER_SM_BUILTINS_EXTENSION_NAME)) {
      all.pNext(nvidia);
    }
    var amd = VkPhysicalDeviceShaderCorePropertiesAMD.calloc(stack).sType$Default();
    if (extensions.contains(AMDShaderCoreProperties.VK_AMD_SHADER_CORE_PROPERTIES_EXTENSION_NAME)) {
      all.pNext(amd);
    }
    VK11.vkGetPhysicalDeviceProperties2(handle, all);
    ByteBuffer id = version11.deviceUUID().order(ByteOrder.BIG_ENDIAN);
    uuid = new UUID(id.getLong(0), id.getLong(Long.BYTES));
    processors =
        nvidia.shaderSMCount()
            + amd.shaderEngineCount()
                * amd.shaderArraysPerEngineCount()
                * amd.computeUnitsPerShaderArray();
    Features offered = new Features(version, extensions, stack);
    offered.query(handle);
    isUsable = offered.hasRequired() && computeFamily >= 0;
    if (isMinimal) {
      return;
    }
    Set<Feature> features = EnumSet.noneOf(Feature.class);
    for (Feature feature : Feature.values()) {
      if (offered.has(feature, version11, version12)) {
        features.add(feature);
      }
    }
    features.removeAll(Settings.hiddenFeatures());
    readLimits(
        features,
        SubgroupQuery.read(handle, features, version11, version13),
        all.properties().limits());
    largestAllocation = signed(version11.maxMemoryAllocationSize());
    if (version == VK13.VK_API_VERSION_1_3) {
      // A larger allocation than the driver promises may still succeed, and else fails cleanly.
      long buffer = signed(version13.maxBufferSize());
      largestAllocation = isSoftware() ? Math.min(largestAllocation, buffer) : buffer;
    }
  }

  private void readLimits(
      Set<Feature> features, Subgroups subgroups, VkPhysicalDeviceLimits limits) {
    target =
        new Target(
            features,
            limits.maxComputeWorkGroupInvocations(),
            limits.maxComputeSharedMemorySize(),
            Math.min(limits.maxPushConstantsSize(), VulkanPipelines.LARGEST_PUSH_BYTES),
            subgroups);
    for (int axis = 0; axis < groupCounts.length; axis++) {
      groupCounts[axis] =
          (int) Math.min(signed(limits.maxComputeWorkGroupCount(axis)), Integer.MAX_VALUE);
      groupSizes[axis] = limits.maxComputeWorkGroupSize(axis);
    }
  }

  /** Clamps an unsigned limit. */
  private static long signed(long limit) {
    return limit < 0 ? Long.MAX_VALUE : limit;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public UUID uuid() {
    return uuid;
  }

  @Override
  public String identity() {
    return identity;
  }

  @Override
  public boolean isUsable() {
    return isUsable;
  }

  @Override
  public ShaderSize shaderLimit() {
    return isSoftware() ? ShaderSize.SOFTWARE_LIMIT : ShaderSize.GPU_LIMIT;
  }

  @Override
  public boolean isSoftware() {
    return type == VK10.VK_PHYSICAL_DEVICE_TYPE_CPU;
  }

  @Override
  public int rank() {
    return switch (type) {
      case VK10.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU -> 3;
      case VK10.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU -> 2;
      case VK10.VK_PHYSICAL_DEVICE_TYPE_CPU -> 0;
      default -> 1;
    };
  }

  @Override
  public int processors() {
    if (processors > 0) {
      return processors;
    }
    return switch (type) {
      case VK10.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU -> 32;
      case VK10.VK_PHYSICAL_DEVICE_TYPE_CPU -> 1;
      default -> 8;
    };
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public double nanosPerTick() {
    return nanosPerTick;
  }

  @Override
  public int groupCountLimit(int axis) {
    return groupCounts[axis];
  }

  @Override
  public int groupSizeLimit(int axis) {
    return groupSizes[axis];
  }

  @Override
  public Supplier<OpenDevice> startOpening() {
    CompletableFuture<VulkanDevice> opening = Driver.get().open(this);
    return () -> Driver.join(opening);
  }

  /** Vulkan does not promise unified memory, so the minimal target goes without. */
  boolean mayUnifyMemory() {
    return !isMinimal && type != VK10.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  }

  long largestAllocation() {
    return largestAllocation;
  }

  int computeFamily() {
    return computeFamily;
  }

  /** How many queues of the compute family to open. */
  int computeQueues() {
    return computeQueues;
  }

  /** The family of the copy engines, or the compute family if there are none. */
  int transferFamily() {
    return transferFamily;
  }

  int version() {
    return version;
  }

  VkPhysicalDevice handle() {
    return handle;
  }

  void enableFeatures(VkDeviceCreateInfo info, MemoryStack stack) {
    new Features(version, extensions, stack).enable(target.features(), info);
  }
}
