package dev.merapi;

import dev.merapi.internal.jvm.JvmBackend;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The devices of this process, and the choice of the default among them. */
final class Devices {
  private static final String DEFAULT_PREFERENCES = "gpu,software";

  private static final Device JVM = new Device(new JvmBackend(JvmBackend.DEFAULT_SUBGROUP_SIZE));

  private static volatile @Nullable Device preferred;

  private Devices() {}

  static List<Device> vulkan() {
    return List.of();
  }

  static Device jvm() {
    return JVM;
  }

  static Device preferred() {
    Device device = preferred;
    return device != null ? device : chooseOnce();
  }

  private static synchronized Device chooseOnce() {
    Device device = preferred;
    if (device == null) {
      device = choose(preferences());
      if (device.kind() == Device.Kind.SOFTWARE) {
        System.getLogger("dev.merapi")
            .log(
                Level.WARNING,
                "Kernels run on " + device + ", a software Vulkan driver, and not on a GPU");
      }
      preferred = device;
    }
    return device;
  }

  private static String preferences() {
    String setting = System.getProperty("merapi.device", System.getenv("MERAPI_DEVICE"));
    return setting == null || setting.isBlank() ? DEFAULT_PREFERENCES : setting;
  }

  /** Returns the first device that one of a comma-separated list of preferences names. */
  static Device choose(String preferences) {
    for (String item : preferences.split(",", -1)) {
      String preference = item.strip().toLowerCase(Locale.ROOT);
      // Asking for the JVM first must work without loading a driver.
      if (preference.equals("jvm")) {
        return jvm();
      }
      List<Device> devices = vulkan();
      for (int index = 0; index < devices.size(); index++) {
        if (matches(preference, index, devices.get(index))) {
          return devices.get(index);
        }
      }
    }
    throw new GpuException(
        "No device matches \""
            + preferences
            + "\". Set merapi.device or MERAPI_DEVICE to a list of kinds (gpu, software, jvm),"
            + " or of indices or names from "
            + vulkan());
  }

  private static boolean matches(String preference, int index, Device device) {
    return switch (preference) {
      case "" -> false;
      case "gpu" -> device.kind() == Device.Kind.GPU;
      case "software" -> device.kind() == Device.Kind.SOFTWARE;
      // One or two digits are an index. More are part of a name, such as 4090.
      default ->
          preference.length() <= 2 && Character.isDigit(preference.charAt(0))
              ? preference.equals(Integer.toString(index))
              : device.name().toLowerCase(Locale.ROOT).contains(preference);
    };
  }
}
