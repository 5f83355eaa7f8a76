package dev.merapi.internal;

import dev.merapi.GpuException;
import dev.merapi.translator.hardware.Feature;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The system properties that the runtime obeys, checked. docs/settings.md describes each. */
public final class Settings {
  private static final String SIZE_SUFFIXES = "kmg";
  private static final double NANOS_PER_SECOND = 1e9;

  private static final double DEFAULT_TOLERANCE = 1e-3;

  private Settings() {}

  /** {@code merapi.timeout} in nanoseconds, or 0 for no limit. */
  public static long timeoutNanos() {
    String setting = System.getProperty("merapi.timeout");
    if (setting == null) {
      return 0;
    }
    double seconds = number(setting);
    if (!(seconds >= 0)) {
      throw invalid("merapi.timeout", setting, "a number of seconds");
    }
    return (long) Math.ceil(seconds * NANOS_PER_SECOND);
  }

  /** {@code merapi.memory}: the most bytes of a device's memory that arrays may take. */
  public static long memoryLimit() {
    String setting = System.getProperty("merapi.memory");
    if (setting == null) {
      return Long.MAX_VALUE;
    }
    String text = setting.strip().toLowerCase(Locale.ROOT);
    int power = text.isEmpty() ? 0 : SIZE_SUFFIXES.indexOf(text.charAt(text.length() - 1)) + 1;
    double size = number(power == 0 ? text : text.substring(0, text.length() - 1));
    if (!(size > 0)) {
      throw invalid("merapi.memory", setting, "a size such as 512m or 8g");
    }
    return (long) Math.scalb(size, 10 * power);
  }

  /** {@code merapi.queues}: the most queues on which a device runs kernels side by side. */
  public static int computeQueues() {
    String setting = System.getProperty("merapi.queues", "1");
    double count = number(setting);
    if (!(count >= 1) || count != Math.rint(count)) {
      throw invalid("merapi.queues", setting, "a whole number from 1");
    }
    return (int) count;
  }

  /** Whether {@code merapi.target} holds devices to the least that Vulkan promises. */
  public static boolean isMinimalTarget() {
    String setting = System.getProperty("merapi.target", "device");
    if (!setting.equals("minimal") && !setting.equals("device")) {
      throw invalid("merapi.target", setting, "\"device\" or \"minimal\"");
    }
    return setting.equals("minimal");
  }

  /** Whether {@code merapi.verify} asks for each launch to be checked against the JVM. */
  public static boolean isVerifying() {
    return !System.getProperty("merapi.verify", "false").equals("false");
  }

  /** The relative error that {@code merapi.verify} allows a kernel whose rounding is not fixed. */
  public static double verifyTolerance() {
    String setting = System.getProperty("merapi.verify", "");
    double tolerance =
        setting.isEmpty() || setting.equals("true") ? DEFAULT_TOLERANCE : number(setting);
    if (!(tolerance >= 0)) {
      throw invalid("merapi.verify", setting, "\"true\", \"false\" or a tolerance such as 1e-5");
    }
    return tolerance;
  }

  /** Whether {@code merapi.warmUp} allows launches in the background, for the JIT's sake. */
  public static boolean warmsUp() {
    return !"false".equals(System.getProperty("merapi.warmUp"));
  }

  /** The features that {@code merapi.without} hides from kernels. */
  public static Set<Feature> hiddenFeatures() {
    Set<Feature> hidden = EnumSet.noneOf(Feature.class);
    for (String name : System.getProperty("merapi.without", "").split(",", -1)) {
      if (!name.isBlank()) {
        hidden.addAll(featuresNamed(name.strip()));
      }
    }
    return hidden;
  }

  private static List<Feature> featuresNamed(String name) {
    List<Feature> named =
        Arrays.stream(Feature.values()).filter(each -> each.vulkanName().equals(name)).toList();
    if (named.isEmpty()) {
      List<String> names = Arrays.stream(Feature.values()).map(Feature::vulkanName).toList();
      throw invalid("merapi.without", name, "a list of some of " + names);
    }
    return named;
  }

  private static double number(String text) {
    try {
      return Double.parseDouble(text);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static GpuException invalid(String property, String setting, String expected) {
    return new GpuException(property + " is \"" + setting + "\", but must be " + expected);
  }
}
