package dev.merapi.spark;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.GpuException;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;

/** Finds the GPU that Spark's resource scheduling gave the current task. */
public final class TaskDevice {
  private static final String ALLOW_SOFTWARE = "spark.merapi.allowSoftware";

  private TaskDevice() {}

  /**
   * Returns the device that the first address of the task's resource {@code gpu} names: by its
   * index in {@link Gpu#devices()}, or by its UUID, with or without NVIDIA's prefix. Without that
   * resource, or outside a task, returns {@link Gpu#device()}.
   *
   * @throws GpuException if the address names no GPU. A software driver counts as one only if
   *     {@code spark.merapi.allowSoftware} is true.
   */
  public static Device get() {
    TaskContext task = TaskContext.get();
    ResourceInformation gpus = task == null ? null : task.resourcesJMap().get("gpu");
    if (gpus == null || gpus.addresses().length == 0) {
      return Gpu.device();
    }
    boolean allowSoftware = SparkEnv.get().conf().getBoolean(ALLOW_SOFTWARE, false);
    return at(gpus.addresses()[0], Gpu.devices(), allowSoftware);
  }

  static Device at(String address, List<Device> devices, boolean allowSoftware) {
    for (int index = 0; index < devices.size(); index++) {
      Device device = devices.get(index);
      if ((address.equals(Integer.toString(index)) || hasUuid(device, address))
          && (allowSoftware || device.kind() == Device.Kind.GPU)) {
        return device;
      }
    }
    throw new GpuException(
        ("Spark gave this task the GPU \"%s\", which is not the index or UUID of one of the executor's"
                + " Vulkan devices %s. Install the GPU's Vulkan driver there, or set %s=true to"
                + " accept a software driver.")
            .formatted(address, devices, ALLOW_SOFTWARE));
  }

  private static boolean hasUuid(Device device, String address) {
    String bare = address.replaceFirst("^(GPU|MIG)-", "");
    return device.uuid().filter(uuid -> uuid.toString().equalsIgnoreCase(bare)).isPresent();
  }
}
