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
   * Returns the device whose index in {@link Gpu#devices()} is the first address of the task's
   * resource {@code gpu}. Without that resource, or outside a task, returns {@link Gpu#device()}.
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
      if (address.equals(Integer.toString(index))
          && (allowSoftware || device.kind() == Device.Kind.GPU)) {
        return device;
      }
    }
    throw new GpuException(
        ("Spark gave this task the GPU \"%s\", which is not the index of a GPU among the executor's"
                + " Vulkan devices %s. Install the GPU's Vulkan driver there, or set %s=true to"
                + " accept a software driver.")
            .formatted(address, devices, ALLOW_SOFTWARE));
  }
}
