package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Code that cannot be translated blocks only the launches that reach it. */
class TrapsTest {
  private static final double[] GOOD = {1, 2, 3, 4};
  private static final double[] BAD = {1, 2, -3.5, 4};

  enum Problem {
    NEGATIVE,
    HUGE
  }

  record Sample(int index, double value) {}

  static final class Detailed extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient List<Object> details = new ArrayList<>();

    Detailed(Problem problem, Object... values) {
      super(problem.name().toLowerCase(Locale.ROOT) + Arrays.toString(values));
      details.addAll(Arrays.asList(values));
    }
  }

  static final class Located extends RuntimeException {
    private static final long serialVersionUID = 1;
    final transient Sample sample;
    final int[] pair;

    Located(Sample sample, Throwable cause) {
      super("at " + sample.index(), cause);
      this.sample = sample;
      this.pair = new int[] {sample.index(), 7};
    }
  }

  static final class Column {
    final String name;
    final List<String> errors = new ArrayList<>();
    double[] limits;
    int misses;

    Column(String name) {
      this.name = name;
    }

    double[] limits() {
      if (limits == null) {
        misses++;
        limits = new double[] {0, 10};
      }
      return limits;
    }

    Detailed complaint() {
      return new Detailed(Problem.NEGATIVE, name);
    }

    @Override
    public String toString() {
      return "column " + name;
    }
  }

  interface Check extends java.io.Serializable {
    void apply(int i, double value);
  }

  @Kernel
  static void checkAll(double[] x, double[] y, Check check) {
    for (@Parallel int i = 0; i < x.length; i++) {
      y[i] = 2 * x[i];
      check.apply(i, y[i]);
    }
  }

  private static void require(boolean holds, String template, Object first, long second) {
    if (!holds) {
      throw new IllegalArgumentException(template.replace("{}", first + "/" + second));
    }
  }

  private static void fail(String message) {
    throw new IllegalStateException(message.toUpperCase(Locale.ROOT));
  }

  private static RuntimeException problem(double value) {
    return new ArithmeticException(Double.toHexString(value));
  }

  private static int converge(double value) {
    for (int step = 0; step < 9; step++) {
      if (value * step > 5) {
        return step;
      }
    }
    throw new Detailed(Problem.HUGE, 9, value);
  }

  @TestFactory
  // Older libraries use StringBuffer, and only the exceptions matter here.
  @SuppressWarnings({"JdkObsolete", "ReturnValueIgnored"})
  Stream<DynamicTest> aThrowingPathThrowsWhatTheJvmDoes() {
    Column[] columns = {new Column("a"), new Column("b"), new Column("c"), new Column("d")};
    int[] shape = {2, 2};
    List<Check> checks =
        List.of(
            (i, v) -> {
              if (v < 0) throw new Detailed(Problem.NEGATIVE, i, v, v < -5, (char) ('a' + i));
            },
            (i, v) -> {
              if (v < 0) throw new Error(new StringBuffer("bad ").append(i).append(v).toString());
            },
            (i, v) -> {
              if (v < 0) throw new Error(String.format(Locale.GERMANY, "%8.3f at %03d", v, i));
            },
            (i, v) -> {
              if (v < 0)
                throw new Detailed(i > 1 ? Problem.HUGE : Problem.NEGATIVE, new Sample(i, v));
            },
            (i, v) -> {
              if (v < 0)
                throw new Error(columns[i].name + " of " + columns[i] + Arrays.toString(shape));
            },
            (i, v) -> {
              if (v < 0) {
                List<Integer> seen = new ArrayList<>();
                for (int k = 0; k <= i; k++) seen.add(k);
                throw new Error(seen.size() + " in " + seen);
              }
            },
            (i, v) -> {
              if (v < 0) throw problem(v);
            },
            (i, v) -> {
              if (v < 0) fail(String.format(Locale.ROOT, "bad %.1f", v));
            },
            (i, v) -> {
              if (v < 0) throw new Error("clock " + System.getProperty("java.version").length());
            },
            (i, v) -> require(v >= 0, "found {}", i % 2 == 0 ? (Object) v : "odd", i),
            (i, v) ->
                (v < 0 ? Optional.empty() : Optional.of(v))
                    .orElseThrow(() -> new Detailed(Problem.NEGATIVE, i, v)),
            (i, v) -> Objects.requireNonNull(v < 0 ? null : shape, () -> String.format("%4d", i)),
            (i, v) ->
                (v < 0 ? Optional.empty() : Optional.of(v)).orElseThrow(columns[i]::complaint),
            (i, v) -> converge(v));
    return checks.stream()
        .map(
            check ->
                DynamicTest.dynamicTest(
                    "check " + checks.indexOf(check),
                    () -> {
                      Oracle.check(Call.of(TrapsTest::checkAll, GOOD, new double[4], check));
                      Call<?> bad = Call.of(TrapsTest::checkAll, BAD, new double[4], check);
                      assertThat(catchThrowable(() -> Gpu.device().run(bad)))
                          .hasToString(
                              catchThrowable(() -> checkAll(BAD, new double[4], check)).toString());
                    }));
  }

  @Test
  void anExceptionKeepsItsFieldsAndItsLine() {
    Check check =
        (i, v) -> {
          if (v < 0) throw new Detailed(Problem.NEGATIVE, i, v);
        };
    Throwable thrown = Oracle.checkThrows(Call.of(TrapsTest::checkAll, BAD, new double[4], check));
    assertThat(((Detailed) thrown).details).containsExactly(2, -7.0);
  }

  @Test
  void anExceptionKeepsItsCauseAndTheObjectsThatTheKernelMade() {
    Check check =
        (i, v) -> {
          try {
            int unused = 1 / (i - 2);
          } catch (ArithmeticException e) {
            throw new Located(new Sample(i, v), e);
          }
        };
    Located thrown =
        (Located) Oracle.checkThrows(Call.of(TrapsTest::checkAll, BAD, new double[4], check));
    assertThat(thrown.sample).isEqualTo(new Sample(2, -7));
    assertThat(thrown.pair).containsExactly(2, 7);
    assertThat(thrown.getCause()).isInstanceOf(ArithmeticException.class).hasMessage("/ by zero");
  }

  @Test
  void anExceptionThatTheLaunchPassesIsThrownItself() {
    RuntimeException stop = new IllegalStateException();
    StackTraceElement[] trace = stop.getStackTrace();
    Check check =
        (i, v) -> {
          if (v < 0) throw stop;
        };
    assertThatThrownBy(() -> Gpu.launch(TrapsTest::checkAll, BAD, new double[4], check))
        .isSameAs(stop);
    assertThat(stop.getStackTrace()).isEqualTo(trace);
  }

  @Test
  void makingAnExceptionChangesNoObjectOfTheLaunch() {
    Column column = new Column("a");
    Check check =
        (i, v) -> {
          if (v < 0) {
            column.errors.add("row " + i);
            throw new Detailed(Problem.NEGATIVE, column);
          }
        };
    assertThatThrownBy(() -> Gpu.launch(TrapsTest::checkAll, BAD, new double[4], check))
        .isInstanceOf(Detailed.class)
        .hasMessage("negative[column a]");
    assertThat(column.errors).isEmpty();
  }

  @Test
  void aSubmittedCallFailsWithTheSameException() {
    Check check = (i, v) -> converge(v);
    assertThatThrownBy(
            () ->
                Gpu.device().submit(Call.of(TrapsTest::checkAll, BAD, new double[4], check)).join())
        .cause()
        .isInstanceOf(Detailed.class)
        .hasMessage("huge[9, -7.0]");
  }

  @Test
  void anExceptionNeverTellsOfStaleData() {
    double[] y = new double[4];
    Check check =
        (i, v) -> {
          if (v < 0) throw new Error(Arrays.toString(y));
        };
    assertThat(Oracle.refusal(Call.of(TrapsTest::checkAll, BAD, y, check)))
        .contains("MERAPI017", "double[] that the kernel may have changed");
  }

  @Test
  void anExceptionNeverTellsOfStaleDataInAContainer() {
    double[] y = new double[4];
    for (Object holder :
        List.of(List.of(y), Map.of("y", y), Optional.of(y), DoubleBuffer.wrap(y))) {
      Check check =
          (i, v) -> {
            if (v < 0) throw new Detailed(Problem.NEGATIVE, holder);
          };
      assertThat(Oracle.refusal(Call.of(TrapsTest::checkAll, BAD, y, check)))
          .contains("MERAPI017", "that the kernel may have changed");
    }
  }

  @Test
  void whatACallOfTheHostThrowsNeverBypassesAHandlerInTheKernel() {
    Check check =
        (i, v) -> {
          try {
            if (v < 0) throw new Detailed(Problem.NEGATIVE, Integer.parseInt("row " + i));
          } catch (NumberFormatException expected) {
            // The JVM goes on.
          }
        };
    assertThat(Oracle.refusal(Call.of(TrapsTest::checkAll, BAD, new double[4], check)))
        .contains("MERAPI017", "NumberFormatException", "inside a try");
  }

  @Test
  void anExceptionOfTheHostIsNeverLostToAHandlerInTheKernel() {
    Check check =
        (i, v) -> {
          try {
            converge(v);
          } catch (Detailed expected) {
            // The JVM goes on.
          }
        };
    Oracle.check(Call.of(TrapsTest::checkAll, GOOD, new double[4], check));
    assertThat(Oracle.refusal(Call.of(TrapsTest::checkAll, BAD, new double[4], check)))
        .contains("MERAPI017", "to be caught");
  }

  @Kernel
  static void scale(double[] y, Column column, double[] log) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = i * column.limits()[1];
      if (log != null) {
        log[i] = System.nanoTime();
      }
    }
  }

  @Test
  void aFilledCacheAndAnIdleTimerBlockNothing() {
    Column column = new Column("a");
    column.limits();
    Oracle.check(Call.of(TrapsTest::scale, new double[100], column, (double[]) null));
  }

  @Test
  void aTrapThatIsReachedThrowsItsDiagnosticAndChangesNothing() {
    Column column = new Column("a");
    double[] y = new double[100];
    assertThat(Oracle.refusal(Call.of(TrapsTest::scale, y, column, (double[]) null)))
        .contains("MERAPI018", "Column.limits");
    column.limits();
    assertThat(Oracle.refusal(Call.of(TrapsTest::scale, y, column, new double[100])))
        .contains("MERAPI011", "System.nanoTime");
    assertThat(y).containsOnly(0);
    assertThat(column.misses).isOne();
  }

  @Test
  void theJvmDeviceRunsTheCodeBehindATrap() {
    Column column = new Column("a");
    column.limits();
    double[] log = new double[100];
    Gpu.jvm().run(Call.of(TrapsTest::scale, new double[100], column, log));
    assertThat(log).doesNotContain(0);
  }

  @Kernel
  static void timedPrefix(int[] a, boolean timing) {
    for (@Parallel int i = 1; i < a.length; i++) {
      a[i] += a[i - 1];
      if (timing) {
        System.nanoTime();
      }
    }
  }

  @Test
  void theJvmDeviceFindsARaceBesideATrap() {
    assertThatThrownBy(() -> Gpu.jvm().run(Call.of(TrapsTest::timedPrefix, new int[9], false)))
        .isInstanceOf(KernelCompileException.class)
        .hasMessageContaining("MERAPI038");
  }

  @Kernel(localSize = 8)
  static void reverse(Grid grid, double[] x, double[] y) {
    double[] tile = grid.sharedDoubles(8);
    tile[grid.localX()] = x[grid.x()];
    if (tile[grid.localX()] < 0) {
      throw new Detailed(Problem.NEGATIVE, grid.x());
    }
    grid.barrier();
    y[grid.x()] = tile[7 - grid.localX()];
  }

  @Test
  void aGridKernelThrowsBeforeABarrier() {
    double[] x = {0, 1, 2, 3, 4, 5, 6, 7};
    double[] y = new double[8];
    Gpu.launch(TrapsTest::reverse, Grid.of(8), x, y);
    assertThat(y).containsExactly(7, 6, 5, 4, 3, 2, 1, 0);
    x[5] = -1;
    assertThatThrownBy(() -> Gpu.launch(TrapsTest::reverse, Grid.of(8), x, y))
        .hasMessage("negative[5]");
  }

  @Kernel
  static void stamp(long[] times, boolean wanted) {
    if (wanted) {
      for (@Parallel int i = 0; i < times.length; i++) {
        times[i] = System.nanoTime();
      }
    }
  }

  @Test
  void aKernelWhoseOnlyLoopCannotRunIsRefusedAtOnce() {
    assertThat(Oracle.refusal(Call.of(TrapsTest::stamp, new long[0], false))).contains("MERAPI011");
  }
}
