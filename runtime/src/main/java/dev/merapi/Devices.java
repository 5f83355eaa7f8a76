package dev.merapi;

import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.engine.Engines;
import dev.merapi.internal.jvm.JvmBackend;
import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.launch.HeadStart;
import dev.merapi.internal.program.Invocation;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The devices of this process, and the choice of the default among them. */
final class Devices {
  private static final String DEFAULT_PREFERENCES = "gpu,software";

  private static final Device JVM = new Device(new JvmBackend(JvmBackend.DEFAULT_SUBGROUP_SIZE));

  private static volatile @Nullable Device preferred;

  /** Holds the list, so that no driver is loaded before it is asked for. */
  private static final class Vulkan {
    static final List<Device> BEST_FIRST = find();

    private static List<Device> find() {
      Engines.start();
      List<Engine> engines = new ArrayList<>(Engines.all());
      engines.sort((a, b) -> Integer.compare(b.rank(), a.rank()));
      List<Device> devices = new ArrayList<>();
      for (Engine engine : engines) {
        devices.add(new Device(new EngineBackend(engine)));
      }
      return List.copyOf(devices);
    }
  }

  /** Makes the choice in the background. */
  private static final class Chooser extends Thread {
    Chooser() {
      super("merapi-choose-device");
      setDaemon(true);
    }

    @Override
    public void run() {
      try {
        Engines.start();
        chosen();
      } catch (GpuException e) {
        // The launching thread chooses again, and gets this for itself.
      }
    }
  }

  private Devices() {}

  static List<Device> vulkan() {
    return Vulkan.BEST_FIRST;
  }

  static Device jvm() {
    return JVM;
  }

  /** Returns the default device. */
  static Device preferred() {
    if (preferred == null && mayLoadDriver()) {
      Engines.start();
    }
    return chosen();
  }

  /** Returns the default device. The first time, a kernel is translated while the driver loads. */
  static Device preferredFor(Invocation invocation) {
    if (preferred == null && mayLoadDriver()) {
      new Chooser().start();
      HeadStart.prepare(invocation);
    }
    return chosen();
  }

  private static boolean mayLoadDriver() {
    return !preferences().strip().regionMatches(true, 0, "jvm", 0, 3);
  }

  private static Device chosen() {
    Device device = preferred;
    return device != null ? device : chooseOnce();
  }

  private static synchronized Device chooseOnce() {
    Device device = preferred;
    if (device == null) {
      device = choose(preferences());
      Engine engine = device.engine();
      if (engine != null) {
        engine.open();
        Rehearsal.start(engine);
      }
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
    if (vulkan().isEmpty()) {
      throw new GpuException(Engines.whyNone());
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
