package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A program that prints the microseconds from the start of {@code main} to its first result. */
public final class ColdStart {
  static final String NAME = "cold-start";

  private ColdStart() {}

  @Kernel
  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = a * x[i] + y[i];
    }
  }

  /** Launches one small kernel, and fails if its result is wrong. */
  public static void main(String[] arguments) {
    long start = System.nanoTime();
    float[] x = new float[1024];
    float[] y = new float[1024];
    Arrays.fill(x, 3);
    Gpu.launch(ColdStart::saxpy, 0.5f, x, y);
    long micros = (System.nanoTime() - start) / 1000;
    for (float value : y) {
      if (value != 1.5f) {
        throw new AssertionError("saxpy gave " + value);
      }
    }
    System.out.println(micros);
  }

  /** Returns the command that runs this program in a JVM like this one. */
  static List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    System.getProperties().stringPropertyNames().stream()
        .filter(name -> name.startsWith("merapi."))
        .forEach(name -> command.add("-D" + name + "=" + System.getProperty(name)));
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), ColdStart.class.getName()));
    return command;
  }

  /** Returns the median of what some runs of a command print. */
  static double medianMicros(List<String> command, int runs) throws IOException {
    double[] micros = new double[runs];
    for (int run = 0; run < runs; run++) {
      micros[run] = Double.parseDouble(Processes.output(command));
    }
    return Timer.median(micros);
  }
}
