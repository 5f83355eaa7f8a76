package dev.merapi.random;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.transform.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.jar.JarOutputStream;

/**
 * Compares random kernels with the JVM, and shrinks those that disagree.
 *
 * <pre>
 * run FIRST COUNT        the interpreter and the default device
 * interpret FIRST COUNT  the interpreter only
 * shrink SEED...         failing programs, made small
 * show SEED              a program's source, and its IR after the passes
 * write FIRST COUNT JAR  compiles programs, for a machine with no compiler
 * replay JAR PART PARTS  runs a share of them, from part 0, once each on the default device
 * </pre>
 */
public final class RandomPrograms {
  private static final int BATCH = 50;

  private RandomPrograms() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    String mode = arguments.length < 2 ? "" : arguments[0];
    List<String> failures = new ArrayList<>();
    switch (mode) {
      case "run", "interpret" ->
          failures =
              run(
                  Long.parseLong(arguments[1]),
                  Integer.parseInt(arguments[2]),
                  mode.equals("run") ? Gpu.device() : null);
      case "shrink" -> {
        for (String seed : List.of(arguments).subList(1, arguments.length)) {
          System.out.println(shrink(Long.parseLong(seed)));
        }
      }
      case "show" -> show(Long.parseLong(arguments[1]));
      case "write" ->
          write(
              Long.parseLong(arguments[1]), Integer.parseInt(arguments[2]), Path.of(arguments[3]));
      case "replay" ->
          failures =
              replay(
                  Path.of(arguments[1]),
                  Integer.parseInt(arguments[2]),
                  Integer.parseInt(arguments[3]));
      default ->
          throw new IllegalArgumentException("Use run, interpret, shrink, show, write or replay");
    }
    System.exit(failures.isEmpty() ? 0 : 1);
  }

  /** Gives a line for each program that disagrees, and prints it at once. */
  static List<String> run(long first, int count, Device device)
      throws ReflectiveOperationException {
    List<String> failures = new ArrayList<>();
    for (int done = 0; done < count; done += BATCH) {
      int size = Math.min(BATCH, count - done);
      Classes classes = compile(first + done, size);
      for (long seed = first + done; seed < first + done + size; seed++) {
        report(seed, new Comparison(classes, seed).run(device), failures);
      }
      System.out.println((done + size) + " programs, " + failures.size() + " mismatches");
    }
    return failures;
  }

  private static void report(long seed, Comparison.Mismatch mismatch, List<String> failures) {
    if (mismatch != null) {
      String cause =
          mismatch.detail().isEmpty() ? String.valueOf(mismatch.cause()) : mismatch.detail();
      String line =
          "seed " + seed + ": " + mismatch.stage() + ": " + cause.lines().findFirst().orElse("");
      failures.add(line);
      System.out.println(line);
    }
  }

  private static Classes compile(long first, int count) {
    Map<String, Node> programs = new LinkedHashMap<>();
    for (long seed = first; seed < first + count; seed++) {
      programs.put(Comparison.name(seed), Programs.generate(seed));
    }
    return Classes.compile(programs);
  }

  private static void show(long seed) throws ReflectiveOperationException {
    System.out.println(Source.program(Comparison.name(seed), Programs.generate(seed)));
    System.out.println(
        Pipeline.run(
            new Comparison(compile(seed, 1), seed).read(),
            Target.BASELINE,
            TranslationObserver.NONE));
  }

  /** Takes every simplification that keeps the same kind of mismatch, and reports what is left. */
  static String shrink(long seed) throws ReflectiveOperationException {
    Node program = Programs.generate(seed);
    Comparison.Mismatch mismatch = attempt(seed, program, null);
    Device device = mismatch == null ? Gpu.device() : null;
    mismatch = mismatch == null ? attempt(seed, program, device) : mismatch;
    if (mismatch == null) {
      return "seed " + seed + " agrees";
    }
    for (boolean shrank = true; shrank; ) {
      shrank = false;
      List<Node> candidates = program.simplifications();
      for (int i = 0; i < candidates.size(); i++) {
        Comparison.Mismatch next = attempt(seed, candidates.get(i), device);
        if (next != null && next.stage().equals(mismatch.stage())) {
          program = candidates.get(i--);
          candidates = program.simplifications();
          mismatch = next;
          shrank = true;
        }
      }
    }
    String trace =
        mismatch.cause() == null
            ? ""
            : mismatch.cause()
                + "\n"
                + Arrays.toString(Arrays.copyOf(mismatch.cause().getStackTrace(), 8));
    return Source.program(Comparison.name(seed), program)
        + mismatch.stage()
        + ": "
        + mismatch.detail()
        + "\n"
        + trace;
  }

  private static Comparison.Mismatch attempt(long seed, Node program, Device device)
      throws ReflectiveOperationException {
    Classes classes;
    try {
      classes = Classes.compile(Map.of(Comparison.name(seed), program));
    } catch (IllegalArgumentException notJava) {
      return null;
    }
    return new Comparison(classes, seed).run(device);
  }

  private static void write(long first, int count, Path jar) throws IOException {
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (int done = 0; done < count; done += BATCH) {
        for (Map.Entry<String, byte[]> file :
            compile(first + done, Math.min(BATCH, count - done)).files.entrySet()) {
          out.putNextEntry(new JarEntry(file.getKey()));
          out.write(file.getValue());
        }
      }
    }
  }

  private static List<String> replay(Path jar, int part, int parts)
      throws IOException, ReflectiveOperationException {
    Map<String, byte[]> files = new HashMap<>();
    try (JarInputStream in = new JarInputStream(Files.newInputStream(jar))) {
      for (JarEntry entry = in.getNextJarEntry(); entry != null; entry = in.getNextJarEntry()) {
        files.put(entry.getName(), in.readAllBytes());
      }
    }
    List<Long> seeds =
        files.keySet().stream()
            .filter(name -> name.matches("Program\\d+\\.class"))
            .map(name -> Long.valueOf(name.replaceAll("\\D", "")))
            .sorted()
            .toList();
    List<String> failures = new ArrayList<>();
    Classes classes = new Classes(files);
    int done = 0;
    for (int i = part; i < seeds.size(); i += parts) {
      report(seeds.get(i), new Comparison(classes, seeds.get(i)).runOnce(Gpu.device()), failures);
      if (++done % 10 == 0 || i + parts >= seeds.size()) {
        System.out.println(
            "part " + part + ": " + done + " programs, " + failures.size() + " mismatches");
      }
    }
    return failures;
  }
}
