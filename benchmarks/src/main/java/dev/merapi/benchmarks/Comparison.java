package dev.merapi.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.merapi.benchmarks.Workload.Case;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Checks and times cases, and puts them in a table. One that fails does not stop the rest. */
final class Comparison {
  /** For fused and approximate arithmetic: CUDA's, and that of {@code fastMath}. */
  private static final double FAST_TOLERANCE = 1e-2;

  private static final long HEAP_PER_CASE = 1L << 30;

  private final Timer timer;
  private final Map<String, CudaBaseline.Result> cuda;
  private final boolean timesStreams;

  private record Measurement(double micros, Digest digest) {}

  Comparison(Timer timer, Map<String, CudaBaseline.Result> cuda, boolean timesStreams) {
    this.timer = timer;
    this.cuda = cuda;
    this.timesStreams = timesStreams;
  }

  void run(List<Case> cases, Table table) {
    Map<Case, CompletableFuture<Digest>> expected = runOnJvm(cases);
    for (Case each : cases) {
      try {
        compare(each, requireNonNull(expected.get(each)).join(), table);
      } catch (RuntimeException failure) {
        table.addFailure(each.name(), failure);
      }
    }
  }

  /** Runs the cases side by side, and waits for all, so that none disturbs a measurement. */
  private static Map<Case, CompletableFuture<Digest>> runOnJvm(List<Case> cases) {
    Runtime jvm = Runtime.getRuntime();
    long threads = Math.min(jvm.availableProcessors(), jvm.maxMemory() / HEAP_PER_CASE);
    ExecutorService pool = Executors.newFixedThreadPool((int) Math.max(1, threads));
    Map<Case, CompletableFuture<Digest>> digests =
        cases.stream()
            .collect(
                toMap(
                    each -> each,
                    each -> CompletableFuture.supplyAsync(() -> runOnJvm(each), pool)));
    pool.shutdown();
    digests.values().forEach(digest -> digest.exceptionally(failure -> null).join());
    return digests;
  }

  private static Digest runOnJvm(Case each) {
    Data data = Data.onHeap();
    Job job = each.prepare(data);
    Number value = job.runOnJvm();
    return Digest.of(data.results(), value, job.rows());
  }

  private void compare(Case each, Digest expected, Table table) {
    double tolerance = each.workload().tolerance();
    Job job;
    Measurement exact;
    try (Data data = Data.onDevice()) {
      job = each.prepare(data);
      exact = measure(job, data, false);
    }
    check(exact.digest().matches(expected, tolerance), "the result is not the JVM's");
    Table.Times times =
        new Table.Times(
            exact.micros(),
            job.hasFastMath() ? fastMicros(each, expected) : Double.NaN,
            cudaMicros(cuda.get(each.name()), exact.digest()) / job.launches(),
            timesStreams ? each.prepare(Data.onHeap()).streamMicros(timer) : Double.NaN);
    String check = exact.digest().matches(expected, 0) ? "same bits" : "within " + tolerance;
    table.add(each.name(), times, job.rows().stride() > 1 ? check + ", sampled" : check);
  }

  private double fastMicros(Case each, Digest expected) {
    try (Data data = Data.onDevice()) {
      Measurement fast = measure(each.prepare(data), data, true);
      check(fast.digest().matches(expected, FAST_TOLERANCE), "fastMath is far from the JVM");
      return fast.micros();
    }
  }

  private static double cudaMicros(CudaBaseline.@Nullable Result result, Digest merapi) {
    if (result == null) {
      return Double.NaN;
    }
    check(
        Math.abs(result.magnitude() - merapi.magnitude()) <= FAST_TOLERANCE * merapi.magnitude(),
        "CUDA's results add up to " + result.magnitude() + ", not " + merapi.magnitude());
    return result.micros();
  }

  /** Keeps the results of the first run only, since many jobs update their arrays in place. */
  private Measurement measure(Job job, Data data, boolean fastMath) {
    Number value = job.runOnDevice(fastMath);
    Digest digest = Digest.of(data.results(), value, job.rows());
    return new Measurement(job.deviceMicros(timer, fastMath), digest);
  }

  private static void check(boolean condition, String failure) {
    if (!condition) {
      throw new IllegalStateException(failure);
    }
  }
}
