package dev.merapi.random;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.verify.Snapshot;
import dev.merapi.internal.verify.Tolerance;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compares {@link ObjectKernels} with the JVM on the default device, each on a few graphs of
 * objects.
 *
 * <pre>
 * run FIRST COUNT  a line for each program that disagrees
 * shrink SEED...   failing programs, made small
 * </pre>
 */
public final class RandomObjects {
  private static final int BATCH = 25;
  private static final int GRAPHS = 2;

  /** The launches that agreed and that were refused as documented, and the others' descriptions. */
  static final class Tally {
    int agreed;
    int refused;
    final List<String> mismatches = new ArrayList<>();
  }

  private RandomObjects() {}

  public static void main(String[] arguments) throws ReflectiveOperationException {
    if (arguments.length == 3 && arguments[0].equals("run")) {
      Tally tally = run(Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]));
      tally.mismatches.forEach(System.out::println);
      System.out.printf(
          "%d agreed, %d refused, %d mismatches%n",
          tally.agreed, tally.refused, tally.mismatches.size());
      System.exit(tally.mismatches.isEmpty() ? 0 : 1);
    } else if (arguments.length < 2 || !arguments[0].equals("shrink")) {
      throw new IllegalArgumentException("Use run FIRST COUNT or shrink SEED...");
    }
    for (String seed : List.of(arguments).subList(1, arguments.length)) {
      System.out.println(shrink(Long.parseLong(seed)));
    }
  }

  static Tally run(long first, int count) throws ReflectiveOperationException {
    Tally tally = new Tally();
    for (long start = first; start < first + count; start += BATCH) {
      long end = Math.min(start + BATCH, first + count);
      Map<String, Node> programs = new LinkedHashMap<>();
      for (long seed = start; seed < end; seed++) {
        programs.put(name(seed), ObjectKernels.generate(seed));
      }
      Classes classes = Classes.compile(programs);
      for (long seed = start; seed < end; seed++) {
        compare(classes, seed, tally);
      }
    }
    return tally;
  }

  private static String name(long seed) {
    return "Objects" + seed;
  }

  private static String shrink(long seed) throws ReflectiveOperationException {
    Node program = ObjectKernels.generate(seed);
    List<String> mismatches = attempt(seed, program);
    List<Node> candidates = mismatches.isEmpty() ? List.of() : program.simplifications();
    for (int index = 0; index < candidates.size(); index++) {
      List<String> next = attempt(seed, candidates.get(index));
      if (!next.isEmpty()) {
        mismatches = next;
        program = candidates.get(index--);
        candidates = program.simplifications();
      }
    }
    return Source.program(name(seed), program) + mismatches;
  }

  private static List<String> attempt(long seed, Node program) throws ReflectiveOperationException {
    Classes classes;
    try {
      classes = Classes.compile(Map.of(name(seed), program));
    } catch (IllegalArgumentException notJava) {
      return List.of();
    }
    Tally tally = new Tally();
    compare(classes, seed, tally);
    return tally.mismatches;
  }

  private static void compare(Classes classes, long seed, Tally tally)
      throws ReflectiveOperationException {
    Class<?> program = classes.loadClass(name(seed));
    for (int graph = 0; graph < GRAPHS; graph++) {
      Object[] expected = ObjectModel.arguments(seed * GRAPHS + graph);
      Object[] actual = ObjectModel.arguments(seed * GRAPHS + graph);
      Snapshot before = snapshot(actual);
      Throwable fault = callOnJvm(program, expected);
      Call<?> call =
          (Call<?>) program.getMethod("call", Object[].class).invoke(null, (Object) actual);
      String mismatch;
      boolean refused = false;
      try {
        Gpu.device().run(call);
        mismatch =
            fault != null
                ? "the launch misses " + fault
                : snapshot(expected).difference(snapshot(actual), Tolerance.NONE);
      } catch (RuntimeException | AssertionError thrown) {
        refused = isRefusal(thrown);
        // Which iteration's fault is reported is open, but it comes from the kernel's own lines.
        mismatch =
            refused || fault != null && isFaultOf(program, thrown)
                ? before.plainDifference(snapshot(actual))
                : thrown + " at " + Arrays.stream(thrown.getStackTrace()).limit(4).toList();
      }
      if (mismatch != null) {
        tally.mismatches.add("seed " + seed + ", graph " + graph + ": " + mismatch);
      } else if (refused) {
        tally.refused++;
      } else {
        tally.agreed++;
      }
    }
  }

  private static Throwable callOnJvm(Class<?> program, Object[] arguments)
      throws IllegalAccessException {
    Method kernel =
        Arrays.stream(program.getDeclaredMethods())
            .filter(method -> method.getName().equals("kernel"))
            .findFirst()
            .orElseThrow();
    kernel.setAccessible(true);
    try {
      kernel.invoke(null, arguments);
      return null;
    } catch (InvocationTargetException e) {
      return e.getCause();
    }
  }

  private static boolean isFaultOf(Class<?> program, Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals(program.getName()));
  }

  private static boolean isRefusal(Throwable thrown) {
    String message = String.valueOf(thrown.getMessage());
    if (thrown instanceof KernelCompileException) {
      return Stream.of(Diagnostic.IDENTITY, Diagnostic.REFERENCE_STORE)
          .anyMatch(diagnostic -> message.contains(diagnostic.code()));
    }
    return thrown instanceof IllegalArgumentException && message.contains(" twice. ");
  }

  private static Snapshot snapshot(Object[] arguments) {
    return new Snapshot(Map.of("arguments", arguments), field -> true);
  }
}
