package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Finds the size from which each ready-made algorithm beats the plain Java way. It halves the size
 * until Java wins, so that the long runs come first and warm the JIT.
 */
final class BreakEven {
  private static final String LAYOUT = "| %-32s | %-24s | %13s | %13s |%n";
  private static final int SMALL_SIZE = 16;

  /** The same work in three ways, with what restores their inputs. */
  record Ways(Runnable java, Runnable onPlainArrays, Runnable onDeviceArrays, Runnable reset) {
    Ways(Runnable java, Runnable onPlainArrays, Runnable onDeviceArrays) {
      this(java, onPlainArrays, onDeviceArrays, () -> {});
    }
  }

  /** Makes the arrays for one size. */
  @FunctionalInterface
  interface Setup {
    Ways prepare(Data data, int size);
  }

  /**
   * One row of the table.
   *
   * @param rival names the plain Java way
   * @param largest the size to start from
   */
  record Contest(String name, String rival, int largest, Setup setup) {}

  private BreakEven() {}

  /** Prints the contests whose names contain a word. */
  static void run(String word, Timer timer, boolean small, PrintWriter out) {
    out.printf(LAYOUT, "algorithm", "against", "device arrays", "plain arrays");
    out.printf(LAYOUT, "--", "--", "--:", "--:");
    Stream.of(ArrayContests.ALL, MatrixContests.ALL, Transforms.CONTESTS)
        .flatMap(List::stream)
        .filter(contest -> contest.name().contains(word))
        .forEach(contest -> hold(contest, small ? SMALL_SIZE : contest.largest(), timer, out));
    out.printf("%nThe least size from which %s is faster, by powers of two.%n", Gpu.device());
  }

  private static void hold(Contest contest, int largest, Timer timer, PrintWriter out) {
    int onDevice = 2 * largest;
    int onPlain = 2 * largest;
    for (int size = largest; size > 1 && Math.min(onDevice, onPlain) == 2 * size; size /= 2) {
      try (Data data = Data.onDevice()) {
        Ways ways = contest.setup().prepare(data, size);
        double java = timer.medianMicros(ways.reset(), ways.java());
        if (onDevice == 2 * size
            && timer.medianMicros(ways.reset(), ways.onDeviceArrays()) < java) {
          onDevice = size;
        }
        if (onPlain == 2 * size && timer.medianMicros(ways.reset(), ways.onPlainArrays()) < java) {
          onPlain = size;
        }
      }
    }
    out.printf(
        LAYOUT, contest.name(), contest.rival(), cell(onDevice, largest), cell(onPlain, largest));
  }

  private static String cell(int size, int largest) {
    return String.format(
        Locale.ROOT, size > largest ? "not by %,d" : "%,d", Math.min(size, largest));
  }
}
