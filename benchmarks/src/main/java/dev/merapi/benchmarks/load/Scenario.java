package dev.merapi.benchmarks.load;

import java.util.List;
import java.util.Locale;

/** Each scenario, with the options of the JVM that runs it. A failed check throws. */
enum Scenario {
  THREADS(Crowds::threads),
  // A heap that is resident from the start lets the process's size show native memory.
  LAUNCHES(Crowds::launches, "-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"),
  ARRAYS(Crowds::arrays),
  CACHE(SharedCache::run),
  STOPPING(Stopping::run),
  SHARING(Sharing::run, "-Xmx2g"),
  SPLITTING(Splitting::run, "-Dmerapi.profile=jfr"),
  STREAMING(HugeArrays::stream, "-Xmx9g", "-Dmerapi.memory=256m"),
  HUGE(HugeArrays::keepOnDevice, "-Dmerapi.memory=9g");

  @FunctionalInterface
  private interface Body {
    void run(Trial trial) throws Exception;
  }

  @SuppressWarnings("ImmutableEnumChecker") // A static method.
  private final Body body;

  private final String options;

  Scenario(Body body, String... options) {
    this.body = body;
    this.options = String.join(" ", options);
  }

  /** Runs the scenario that the first argument names, at small sizes if the second is true. */
  public static void main(String[] arguments) throws Exception {
    valueOf(arguments[0]).run(new Trial(Boolean.parseBoolean(arguments[1]), System.out::println));
  }

  void run(Trial trial) throws Exception {
    body.run(trial);
  }

  List<String> options() {
    return options.isEmpty() ? List.of() : List.of(options.split(" "));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
