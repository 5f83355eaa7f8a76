package dev.merapi.internal.vulkan;

import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.OpenDevice;
import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicInteger;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCallbackEXT;

/** Makes one Vulkan function of a device return an error, instead of running, until closed. */
public final class FailingCall implements AutoCloseable {
  private final AtomicInteger calls = new AtomicInteger();
  private final Object table;
  private final Field entry;
  private final long original;

  /** Any callback that returns an int will do, since C lets a function ignore its arguments. */
  private final VkDebugUtilsMessengerCallbackEXT stub;

  public FailingCall(OpenDevice device, String function, int result)
      throws ReflectiveOperationException {
    this(((VulkanDevice) device).handle().getCapabilities(), function, result);
  }

  /** Fails a function of the instance, such as one that opens a device. */
  public FailingCall(Adapter adapter, String function, int result)
      throws ReflectiveOperationException {
    this(((VulkanAdapter) adapter).handle().getCapabilities(), function, result);
  }

  private FailingCall(Object table, String function, int result)
      throws ReflectiveOperationException {
    this.table = table;
    entry = table.getClass().getField(function);
    entry.setAccessible(true);
    original = entry.getLong(table);
    stub =
        VkDebugUtilsMessengerCallbackEXT.create(
            (a, b, c, d) -> {
              calls.incrementAndGet();
              return result;
            });
    entry.setLong(table, stub.address());
  }

  public boolean wasCalled() {
    return calls.get() > 0;
  }

  @Override
  public void close() throws IllegalAccessException {
    entry.setLong(table, original);
  }
}
