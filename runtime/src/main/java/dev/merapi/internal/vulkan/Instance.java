package dev.merapi.internal.vulkan;

import static dev.merapi.internal.vulkan.Results.check;
import static org.lwjgl.vulkan.KHRPortabilityEnumeration.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
import static org.lwjgl.vulkan.KHRPortabilityEnumeration.VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.Platform;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VK13;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;

/** The Vulkan instance. Only the {@link Driver}'s thread makes and destroys it. */
final class Instance {
  private final VkInstance handle;

  Instance() {
    Lwjgl.load();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      VkApplicationInfo application =
          VkApplicationInfo.calloc(stack)
              .sType$Default()
              .pEngineName(stack.UTF8("Merapi"))
              .apiVersion(VK13.VK_API_VERSION_1_3);
      VkInstanceCreateInfo info =
          VkInstanceCreateInfo.calloc(stack).sType$Default().pApplicationInfo(application);
      PointerBuffer created = stack.mallocPointer(1);
      if (Platform.get() != Platform.MACOSX || !createPortable(info, created, stack)) {
        check(Lwjgl.createInstance(info, created), "vkCreateInstance");
      }
      handle = new VkInstance(created.get(0), info);
    }
  }

  /** The loader hides MoltenVK unless asked; MoltenVK without a loader may refuse the question. */
  private static boolean createPortable(
      VkInstanceCreateInfo info, PointerBuffer created, MemoryStack stack) {
    info.flags(VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR)
        .ppEnabledExtensionNames(
            stack.pointers(stack.UTF8(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)));
    if (VK10.vkCreateInstance(info, null, created) == VK10.VK_SUCCESS) {
      return true;
    }
    info.flags(0).ppEnabledExtensionNames(null);
    return false;
  }

  List<VulkanAdapter> adapters() {
    return adapters(handle);
  }

  static List<VulkanAdapter> adapters(VkInstance handle) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.callocInt(1);
      check(VK10.vkEnumeratePhysicalDevices(handle, count, null), "vkEnumeratePhysicalDevices");
      PointerBuffer devices = stack.mallocPointer(count.get(0));
      check(VK10.vkEnumeratePhysicalDevices(handle, count, devices), "vkEnumeratePhysicalDevices");
      List<VulkanAdapter> adapters = new ArrayList<>();
      for (int i = 0; i < count.get(0); i++) {
        adapters.add(new VulkanAdapter(new VkPhysicalDevice(devices.get(i), handle)));
      }
      return List.copyOf(adapters);
    }
  }

  void destroy() {
    VK10.vkDestroyInstance(handle, null);
  }
}
