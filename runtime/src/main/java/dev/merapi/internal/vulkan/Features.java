package dev.merapi.internal.vulkan;

import static org.lwjgl.vulkan.EXTShaderAtomicFloat.VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRPipelineExecutableProperties.VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRPortabilitySubset.VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRShaderBfloat16.VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRShaderBfloat16.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR;
import static org.lwjgl.vulkan.KHRShaderMaximalReconvergence.VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRShaderMaximalReconvergence.VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR;

import dev.merapi.translator.hardware.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK11;
import org.lwjgl.vulkan.VK13;
import org.lwjgl.vulkan.VkBaseOutStructure;
import org.lwjgl.vulkan.VkDeviceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceCooperativeMatrixFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
import org.lwjgl.vulkan.VkPhysicalDeviceShaderAtomicFloatFeaturesEXT;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;

/**
 * A chain of Vulkan's feature structures, on the stack, used first to ask and then to enable.
 *
 * <p>Only what shaders use is enabled, because features such as robust access cost speed.
 */
final class Features {
  /** A structure of flags, in their order, for which an application's LWJGL may have no class. */
  private static final class Flags {
    private final long address;

    Flags(int type, int count, MemoryStack stack) {
      int size = VkBaseOutStructure.SIZEOF + count * Integer.BYTES;
      address = stack.ncalloc(VkBaseOutStructure.ALIGNOF, 1, size);
      VkBaseOutStructure.nsType(address, type);
    }

    void addTo(VkPhysicalDeviceFeatures2 chain) {
      MemoryUtil.memPutAddress(address + VkBaseOutStructure.PNEXT, chain.pNext());
      chain.pNext(address);
    }

    long flag(int index) {
      return address + VkBaseOutStructure.SIZEOF + (long) index * Integer.BYTES;
    }
  }

  private final List<String> extensions = new ArrayList<>();
  private final MemoryStack stack;
  private final VkPhysicalDeviceFeatures2 chain;
  private final VkPhysicalDeviceVulkan11Features version11;
  private final VkPhysicalDeviceVulkan12Features version12;
  private final VkPhysicalDeviceVulkan13Features version13;
  private final VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floatAtomics;
  private final Flags bfloat16;
  private final VkPhysicalDeviceCooperativeMatrixFeaturesKHR matrices;
  private final Flags reconvergence;

  /** A chain of the structures that such a device knows, with every flag clear. */
  Features(int version, Set<String> offered, MemoryStack stack) {
    this.stack = stack;
    version11 = VkPhysicalDeviceVulkan11Features.calloc(stack).sType$Default();
    version12 = VkPhysicalDeviceVulkan12Features.calloc(stack).sType$Default();
    version13 = VkPhysicalDeviceVulkan13Features.calloc(stack).sType$Default();
    floatAtomics = VkPhysicalDeviceShaderAtomicFloatFeaturesEXT.calloc(stack).sType$Default();
    reconvergence =
        new Flags(
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR, 1, stack);
    matrices = VkPhysicalDeviceCooperativeMatrixFeaturesKHR.calloc(stack).sType$Default();
    bfloat16 = new Flags(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_BFLOAT16_FEATURES_KHR, 3, stack);
    chain = VkPhysicalDeviceFeatures2.calloc(stack).sType$Default();
    chain.pNext(version11).pNext(version12);
    if (version >= VK13.VK_API_VERSION_1_3) {
      chain.pNext(version13);
    }
    if (use(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME, offered)) {
      chain.pNext(floatAtomics);
    }
    if (use(VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME, offered)) {
      reconvergence.addTo(chain);
    }
    if (use(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, offered)) {
      chain.pNext(matrices);
    }
    if (use(VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME, offered)) {
      bfloat16.addTo(chain);
    }
    if (Boolean.getBoolean(Statistics.PROPERTY)
        && use(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, offered)) {
      chain.pNext(
          VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR.calloc(stack)
              .sType$Default()
              .pipelineExecutableInfo(true));
    }
    use(VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME, offered);
  }

  private boolean use(String extension, Set<String> offered) {
    return offered.contains(extension) && extensions.add(extension);
  }

  /** Sets the flags of what a device offers. */
  void query(VkPhysicalDevice device) {
    VK11.vkGetPhysicalDeviceFeatures2(device, chain);
  }

  /** Whether the flags that every kernel needs are set. */
  boolean hasRequired() {
    return chain.features().shaderInt64()
        && version12.bufferDeviceAddress()
        && version12.timelineSemaphore();
  }

  /** Whether a device with these flags and properties has a feature. */
  boolean has(
      Feature feature,
      VkPhysicalDeviceVulkan11Properties subgroups,
      VkPhysicalDeviceVulkan12Properties properties) {
    return switch (feature) {
      case SUBGROUP_CLUSTERS ->
          (subgroups.subgroupSupportedOperations() & VK11.VK_SUBGROUP_FEATURE_CLUSTERED_BIT) != 0;
      case ROUND_TO_EVEN_32 -> properties.shaderRoundingModeRTEFloat32();
      case ROUND_TO_EVEN_64 -> properties.shaderRoundingModeRTEFloat64();
      case PRESERVE_SPECIALS_32 -> properties.shaderSignedZeroInfNanPreserveFloat32();
      case PRESERVE_SPECIALS_64 -> properties.shaderSignedZeroInfNanPreserveFloat64();
      default -> flag(feature) != 0 && MemoryUtil.memGetInt(flag(feature)) != VK10.VK_FALSE;
    };
  }

  /** Asks for the required features and these, in the creation of a device. */
  void enable(Set<Feature> features, VkDeviceCreateInfo info) {
    chain.features().shaderInt64(true);
    version12.bufferDeviceAddress(true).timelineSemaphore(true);
    for (Feature feature : features) {
      if (flag(feature) != 0) {
        MemoryUtil.memPutInt(flag(feature), VK10.VK_TRUE);
      }
    }
    PointerBuffer names = stack.mallocPointer(extensions.size());
    for (String extension : extensions) {
      names.put(stack.UTF8(extension));
    }
    info.pNext(chain.address()).ppEnabledExtensionNames(names.flip());
  }

  /** The address of a feature's flag, or 0 for a property, which needs no enabling. */
  private long flag(Feature feature) {
    return switch (feature) {
      case FLOAT64 -> chain.features().address() + VkPhysicalDeviceFeatures.SHADERFLOAT64;
      case STORAGE_8_BIT ->
          version12.address() + VkPhysicalDeviceVulkan12Features.STORAGEBUFFER8BITACCESS;
      case STORAGE_16_BIT ->
          version11.address() + VkPhysicalDeviceVulkan11Features.STORAGEBUFFER16BITACCESS;
      case BUFFER_INT64_ATOMICS ->
          version12.address() + VkPhysicalDeviceVulkan12Features.SHADERBUFFERINT64ATOMICS;
      case SHARED_INT64_ATOMICS ->
          version12.address() + VkPhysicalDeviceVulkan12Features.SHADERSHAREDINT64ATOMICS;
      case BUFFER_FLOAT32_ATOMIC_ADD ->
          floatAtomics.address()
              + VkPhysicalDeviceShaderAtomicFloatFeaturesEXT.SHADERBUFFERFLOAT32ATOMICADD;
      case SHARED_FLOAT32_ATOMIC_ADD ->
          floatAtomics.address()
              + VkPhysicalDeviceShaderAtomicFloatFeaturesEXT.SHADERSHAREDFLOAT32ATOMICADD;
      case SUBGROUP_INT64 ->
          version12.address() + VkPhysicalDeviceVulkan12Features.SHADERSUBGROUPEXTENDEDTYPES;
      case SUBGROUP_SIZE_CONTROL ->
          version13.address() + VkPhysicalDeviceVulkan13Features.SUBGROUPSIZECONTROL;
      case FULL_SUBGROUPS ->
          version13.address() + VkPhysicalDeviceVulkan13Features.COMPUTEFULLSUBGROUPS;
      case MAXIMAL_RECONVERGENCE -> reconvergence.flag(0);
      case MEMORY_MODEL -> version12.address() + VkPhysicalDeviceVulkan12Features.VULKANMEMORYMODEL;
      case MEMORY_MODEL_DEVICE_SCOPE ->
          version12.address() + VkPhysicalDeviceVulkan12Features.VULKANMEMORYMODELDEVICESCOPE;
      case INTEGER_DOT_PRODUCT ->
          version13.address() + VkPhysicalDeviceVulkan13Features.SHADERINTEGERDOTPRODUCT;
      case FLOAT16 -> version12.address() + VkPhysicalDeviceVulkan12Features.SHADERFLOAT16;
      case INT16 -> chain.features().address() + VkPhysicalDeviceFeatures.SHADERINT16;
      case INT8 -> version12.address() + VkPhysicalDeviceVulkan12Features.SHADERINT8;
      case COOPERATIVE_MATRIX ->
          matrices.address() + VkPhysicalDeviceCooperativeMatrixFeaturesKHR.COOPERATIVEMATRIX;
      case BFLOAT16 -> bfloat16.flag(0);
      case BFLOAT16_MATRIX -> bfloat16.flag(2);
      default -> 0;
    };
  }
}
