package dev.merapi.random;

import dev.merapi.Call;
import dev.merapi.Device;
import dev.merapi.Gpu;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Compares each {@link LoopProgram} with the JVM, on the default device and on {@code Gpu.jvm()}.
 * The arguments are {@code overlaps} or {@code extremes}, the first seed, and a count.
 */
public final class RandomLoops {
  private static final int RUNS = 8;

  private RandomLoops() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    List<String> failures =
        run(
            arguments[0].equals("overlaps") ? OverlappingLoops::new : SpecialExtremes::new,
            Long.parseLong(arguments[1]),
            Integer.parseInt(arguments[2]));
    failures.forEach(System.out::println);
    System.out.println(arguments[2] + " programs, " + failures.size() + " mismatches");
    System.exit(failures.isEmpty() ? 0 : 1);
  }

  /** Gives the source and the first disagreement of each program that has one. */
  static List<String> run(Function<Dice, LoopProgram> generator, long first, int count)
      throws ReflectiveOperationException {
    Map<String, Node> sources = new LinkedHashMap<>();
    List<LoopProgram> programs = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      programs.add(generator.apply(new Dice(first + i)));
      sources.put(Comparison.name(first + i), members(programs.get(i)));
    }
    Classes classes = Classes.compile(sources);
    List<String> failures = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long seed = first + i;
      String mismatch = compare(programs.get(i), classes.loadClass(Comparison.name(seed)), seed);
      if (mismatch != null) {
        failures.add("seed " + seed + ", " + mismatch + "\n" + programs.get(i).body());
      }
    }
    return failures;
  }

  private static Node members(LoopProgram program) {
    List<String> casts = new ArrayList<>();
    for (String parameter : program.parameters().split(", ", -1)) {
      casts.add("(" + parameter.substring(0, parameter.indexOf(' ')) + ") x[" + casts.size() + "]");
    }
    return Node.of(
        null,
        """
        static long kernel(%s) { long result = 0; %s return result; }
        public static long direct(Object[] x) { return kernel(%3$s); }
        public static Call<Long> call(Object[] x) { return Call.of(%4$s::kernel, %3$s); }
        """
            .formatted(
                program.parameters(), program.body(), String.join(", ", casts), Source.CLASS));
  }

  private static String compare(LoopProgram program, Class<?> compiled, long seed)
      throws ReflectiveOperationException {
    Method direct = compiled.getMethod("direct", Object[].class);
    Method call = compiled.getMethod("call", Object[].class);
    for (int run = 0; run < RUNS; run++) {
      Object[] onJvm = program.arguments(new Dice(~seed * RUNS + run));
      Outcome expected = Outcome.of(onJvm, () -> direct.invoke(null, (Object) onJvm));
      for (Device device : List.of(Gpu.device(), Gpu.jvm())) {
        Object[] launched = program.arguments(new Dice(~seed * RUNS + run));
        Outcome actual =
            Outcome.of(launched, () -> device.run((Call<?>) call.invoke(null, (Object) launched)));
        String difference =
            actual.fault() != null
                ? " threw " + actual.fault()
                : Outcome.difference(expected.state(), actual.state());
        if (difference != null) {
          return "run " + run + " on " + device.name() + ": argument" + difference;
        }
      }
    }
    return null;
  }
}
