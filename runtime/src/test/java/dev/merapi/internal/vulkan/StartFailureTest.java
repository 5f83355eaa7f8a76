package dev.merapi.internal.vulkan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;

import dev.merapi.GpuException;
import dev.merapi.internal.device.Timestamps;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** The calls that are made once, before any launch. {@code ProcessTest} fails the instance's. */
class StartFailureTest {
  private final VulkanAdapter adapter = (VulkanAdapter) Driver.get().adapters().get(0);

  @Test
  void findingDevices() throws ReflectiveOperationException {
    assertFails(
        "vkEnumeratePhysicalDevices", () -> Instance.adapters(adapter.handle().getInstance()));
    assertFails("vkEnumerateDeviceExtensionProperties", () -> new VulkanAdapter(adapter.handle()));
  }

  private void assertFails(String function, ThrowingCallable use)
      throws ReflectiveOperationException {
    assertFails(new FailingCall(adapter, function, VK_ERROR_OUT_OF_HOST_MEMORY), function, use);
  }

  @Test
  void settingUpADevice() throws ReflectiveOperationException {
    VulkanDevice device = Driver.join(Driver.get().open(adapter));
    try {
      assertFails(device, "vkCreateBuffer", () -> VulkanMemory.pools(device));
      assertFails(device, "vkCreatePipelineLayout", () -> new VulkanPipelines(device));
      assertFails(device, "vkCreateQueryPool", device::newTimestamps);
      Timestamps stamps = device.newTimestamps();
      assertFails(device, "vkGetQueryPoolResults", () -> stamps.nanos(0));
    } finally {
      device.close(new GpuException("The test is over"));
    }
  }

  private static void assertFails(VulkanDevice device, String function, ThrowingCallable use)
      throws ReflectiveOperationException {
    assertFails(new FailingCall(device, function, VK_ERROR_OUT_OF_HOST_MEMORY), function, use);
  }

  private static void assertFails(FailingCall call, String function, ThrowingCallable use)
      throws IllegalAccessException {
    try (call) {
      assertThatThrownBy(use)
          .isInstanceOf(GpuException.class)
          .hasMessageContainingAll("host memory", function);
    }
  }
}
