package dev.merapi.internal.vulkan;

import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_FLOAT16_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_FLOAT32_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_SINT32_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_SINT8_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_UINT32_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_COMPONENT_TYPE_UINT8_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.VK_SCOPE_SUBGROUP_KHR;
import static org.lwjgl.vulkan.KHRCooperativeMatrix.vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR;

import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Subgroups;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.KHRShaderBfloat16;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK11;
import org.lwjgl.vulkan.VkCooperativeMatrixPropertiesKHR;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Properties;

/** Asks a device about its subgroups and its matrix hardware. */
final class SubgroupQuery {
  private static final int OPERATIONS =
      VK11.VK_SUBGROUP_FEATURE_VOTE_BIT
          | VK11.VK_SUBGROUP_FEATURE_BALLOT_BIT
          | VK11.VK_SUBGROUP_FEATURE_SHUFFLE_BIT
          | VK11.VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;

  private SubgroupQuery() {}

  static Subgroups read(
      VkPhysicalDevice device,
      Set<Feature> features,
      VkPhysicalDeviceVulkan11Properties version11,
      VkPhysicalDeviceVulkan13Properties version13) {
    if ((version11.subgroupSupportedOperations() & OPERATIONS) != OPERATIONS) {
      return Subgroups.of(1);
    }
    int size = version11.subgroupSize();
    boolean varies =
        features.contains(Feature.SUBGROUP_SIZE_CONTROL)
            && (version13.requiredSubgroupSizeStages() & VK10.VK_SHADER_STAGE_COMPUTE_BIT) != 0;
    boolean hasMatrices =
        features.contains(Feature.COOPERATIVE_MATRIX)
            && features.contains(Feature.MEMORY_MODEL_DEVICE_SCOPE)
            && features.contains(Feature.FULL_SUBGROUPS);
    return new Subgroups(
        size,
        varies ? version13.minSubgroupSize() : size,
        varies ? version13.maxSubgroupSize() : size,
        hasMatrices ? matrixShapes(device, features) : List.of());
  }

  private static List<MatrixShape> matrixShapes(VkPhysicalDevice device, Set<Feature> features) {
    String call = "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR";
    List<MatrixShape> shapes = new ArrayList<>();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.callocInt(1);
      Results.check(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, count, null), call);
      VkCooperativeMatrixPropertiesKHR.Buffer all =
          VkCooperativeMatrixPropertiesKHR.calloc(count.get(0), stack);
      for (int i = 0; i < count.get(0); i++) {
        all.get(i).sType$Default();
      }
      Results.check(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, count, all), call);
      for (int i = 0; i < count.get(0); i++) {
        VkCooperativeMatrixPropertiesKHR each = all.get(i);
        MatrixShape.Input input = input(each, features);
        if (input != null
            && MatrixShape.isSide(each.MSize())
            && MatrixShape.isSide(each.NSize())
            && MatrixShape.isSide(each.KSize())) {
          shapes.add(new MatrixShape(input, each.MSize(), each.NSize(), each.KSize()));
        }
      }
    }
    return List.copyOf(shapes);
  }

  /** What a kind of product multiplies, or null if kernels have no use for it. */
  private static MatrixShape.@Nullable Input input(
      VkCooperativeMatrixPropertiesKHR product, Set<Feature> features) {
    if (product.scope() != VK_SCOPE_SUBGROUP_KHR
        || product.saturatingAccumulation()
        || product.AType() != product.BType()
        || product.CType() != product.ResultType()) {
      return null;
    }
    boolean floats =
        product.CType() == VK_COMPONENT_TYPE_FLOAT32_KHR
            && features.contains(Feature.STORAGE_16_BIT);
    boolean bytes = features.contains(Feature.INT8) && features.contains(Feature.STORAGE_8_BIT);
    return switch (product.AType()) {
      case VK_COMPONENT_TYPE_FLOAT16_KHR ->
          floats && features.contains(Feature.FLOAT16) ? MatrixShape.Input.HALF : null;
      case KHRShaderBfloat16.VK_COMPONENT_TYPE_BFLOAT16_KHR ->
          floats && features.contains(Feature.BFLOAT16_MATRIX) ? MatrixShape.Input.BFLOAT16 : null;
      case VK_COMPONENT_TYPE_SINT8_KHR ->
          bytes && product.CType() == VK_COMPONENT_TYPE_SINT32_KHR ? MatrixShape.Input.BYTE : null;
      case VK_COMPONENT_TYPE_UINT8_KHR ->
          bytes && product.CType() == VK_COMPONENT_TYPE_UINT32_KHR
              ? MatrixShape.Input.UNSIGNED_BYTE
              : null;
      default -> null;
    };
  }
}
