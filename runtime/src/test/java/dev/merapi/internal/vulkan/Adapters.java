package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Adapter;

/** Lets tests see a device under other settings than the process started with. */
public final class Adapters {
  private Adapters() {}

  public static Adapter askAgain(Adapter adapter) {
    return new VulkanAdapter(((VulkanAdapter) adapter).handle());
  }
}
