package dev.merapi.internal.engine;

import dev.merapi.internal.device.Adapter;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What decides a driver's results besides its version, and so must not share a stored answer. */
final class DriverEnvironment {
  /** How the variables start that change the code which Mesa or MoltenVK generates. */
  private static final List<String> VARIABLES =
      List.of("GALLI", "LP_", "LVP_", "NIR_", "RADV_", "ACO_", "ANV_", "INTEL_", "NVK_", "MVK_");

  /** The lines of Linux's description of a processor that list its instructions. */
  private static final List<String> PROCESSOR_LINES = List.of("flags", "Features", "isa", "cpu\t");

  private DriverEnvironment() {}

  static String of(Adapter adapter) {
    // A software driver's name gives its compiler's version, and the width of its vectors.
    return String.join(
        "\n", adapter.name(), variables(System.getenv()), adapter.isSoftware() ? processor() : "");
  }

  static String variables(Map<String, String> environment) {
    Map<String, String> relevant = new TreeMap<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      if (startsWithAny(variable.getKey(), VARIABLES)) {
        relevant.put(variable.getKey(), variable.getValue());
      }
    }
    return relevant.toString();
  }

  /** The host's instruction sets or, where those are not known, a text that no other run has. */
  private static String processor() {
    try (BufferedReader lines =
        new BufferedReader(new FileReader("/proc/cpuinfo", StandardCharsets.UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (startsWithAny(line, PROCESSOR_LINES)) {
          return line;
        }
      }
    } catch (IOException | SecurityException e) {
      // Only Linux has the file.
    }
    return System.getenv().getOrDefault("PROCESSOR_IDENTIFIER", Long.toString(System.nanoTime()));
  }

  private static boolean startsWithAny(String text, List<String> prefixes) {
    for (String prefix : prefixes) {
      if (text.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }
}
