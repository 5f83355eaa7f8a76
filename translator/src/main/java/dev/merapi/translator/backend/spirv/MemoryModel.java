package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityVulkanMemoryModel;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityVulkanMemoryModelDeviceScope;
import static org.lwjgl.util.spvc.Spv.SpvMemoryModelGLSL450;
import static org.lwjgl.util.spvc.Spv.SpvMemoryModelVulkan;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsAcquireMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsAcquireReleaseMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMakeAvailableMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsMakeVisibleMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsReleaseMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsUniformMemoryMask;
import static org.lwjgl.util.spvc.Spv.SpvMemorySemanticsWorkgroupMemoryMask;
import static org.lwjgl.util.spvc.Spv.SpvOpControlBarrier;
import static org.lwjgl.util.spvc.Spv.SpvOpMemoryBarrier;
import static org.lwjgl.util.spvc.Spv.SpvScopeDevice;

import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.attribute.Fence;

/**
 * Chooses a shader's memory model, and emits its barriers and fences. Vulkan's own is for the
 * shaders that need it: matrices demand it, and it is what defines fences between groups.
 */
final class MemoryModel {
  final boolean isVulkan;

  private final ModuleBuilder module;

  MemoryModel(ShaderEmitter shader) {
    module = shader.module;
    boolean offered =
        shader.has(Feature.MEMORY_MODEL) && shader.has(Feature.MEMORY_MODEL_DEVICE_SCOPE);
    Region body = shader.body.body();
    isVulkan = body.contains(Opcode.MATRIX) || (offered && body.contains(Opcode.FENCE));
    if (isVulkan) {
      shader.require(Feature.MEMORY_MODEL, SpvCapabilityVulkanMemoryModel);
      shader.require(Feature.MEMORY_MODEL_DEVICE_SCOPE, SpvCapabilityVulkanMemoryModelDeviceScope);
      module.useVulkanMemoryModel();
    }
  }

  int number() {
    return isVulkan ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450;
  }

  /** Waits for the invocations of a scope, and orders their accesses to shared arrays at least. */
  void barrier(FunctionBuilder code, int scope, boolean ordersGlobalMemory) {
    int within = module.intConstant(scope);
    code.effect(SpvOpControlBarrier, within, within, semantics(Fence.BOTH, ordersGlobalMemory));
  }

  void fence(FunctionBuilder code, Fence fence) {
    code.effect(SpvOpMemoryBarrier, module.intConstant(SpvScopeDevice), semantics(fence, true));
  }

  private int semantics(Fence fence, boolean ordersGlobalMemory) {
    int order =
        switch (fence) {
          case ACQUIRE -> SpvMemorySemanticsAcquireMask;
          case RELEASE -> SpvMemorySemanticsReleaseMask;
          case BOTH -> SpvMemorySemanticsAcquireReleaseMask;
        };
    int available = isVulkan && fence != Fence.ACQUIRE ? SpvMemorySemanticsMakeAvailableMask : 0;
    int visible = isVulkan && fence != Fence.RELEASE ? SpvMemorySemanticsMakeVisibleMask : 0;
    int global = ordersGlobalMemory ? SpvMemorySemanticsUniformMemoryMask : 0;
    return module.intConstant(
        order | available | visible | SpvMemorySemanticsWorkgroupMemoryMask | global);
  }
}
