package dev.merapi.benchmarks;

import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.samples.ConjugateGradients;
import dev.merapi.samples.KMeans;
import dev.merapi.samples.PeriodSearch;
import dev.merapi.samples.Softmax;
import dev.merapi.samples.SparseMatrix;
import dev.merapi.samples.tracer.FlatTracer;
import dev.merapi.samples.tracer.Scenes;
import dev.merapi.samples.tracer.Tracer;
import java.util.List;

/** The samples' kernels, for a fixed number of iterations and with their data on the device. */
final class SampleKernels {
  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("conjugate-gradients", SampleKernels::conjugateGradients, 19, 128, 1024)
              .within(1e-6),
          Workload.of("k-means", SampleKernels::kMeans, 1001, 10_000, 1_000_000).within(1e-2),
          Workload.of("softmax", SampleKernels::softmax, 67, 256, 4096, 5003).within(1e-4),
          Workload.of("lomb-scargle", SampleKernels::lombScargle, 101, 100_000).within(1e-9),
          Workload.of("path-tracer", SampleKernels::pathTracer, 32, 1024).withoutCuda(),
          Workload.of("path-tracer-flat", SampleKernels::flatPathTracer, 32, 1024).withoutCuda());

  private SampleKernels() {}

  private static Job conjugateGradients(Data data, int side) {
    SparseMatrix a = SparseMatrix.poisson(side);
    IntArray rowStarts = data.of(a.rowStarts());
    IntArray columns = data.of(a.columns());
    DoubleArray values = data.of(a.values());
    DoubleArray b = data.doubles(side * side);
    DoubleArray x = data.result(data.of(new double[side * side]));
    return Job.of(
        () ->
            ConjugateGradients.solve(
                new SparseMatrix(rowStarts.asArray(), columns.asArray(), values.asArray()),
                b.asArray(),
                x.asArray(),
                0,
                50));
  }

  private static Job kMeans(Data data, int n) {
    FloatArray points = data.floats(8 * n);
    FloatArray centres = data.result(data.of(new float[8 * 16]));
    return Job.of(() -> KMeans.cluster(points.asArray(), 8, centres.asArray(), 10));
  }

  private static Job softmax(Data data, int n) {
    FloatArray scores = data.floats(n * n);
    FloatArray probabilities = data.result(data.of(new float[n * n]));
    return Job.of(() -> Softmax.softmax(scores.asArray(), probabilities.asArray(), n, n));
  }

  private static Tracer tracer(int width) {
    return new Tracer(Scenes.spheres(), Scenes.camera(width, width * 9 / 16), 1);
  }

  private static int raysForEachPixel(int width) {
    return Math.max(2, width / 64);
  }

  /** Each launch gathers and uploads the scene. */
  private static Job pathTracer(Data data, int width) {
    Tracer tracer = tracer(width);
    int height = tracer.camera().height();
    int rays = raysForEachPixel(width);
    FloatArray light = data.result(data.of(new float[3 * width * height]));
    return Job.of(() -> tracer.trace(light.asArray(), 0, rays))
        .besideSampledRows(height, y -> tracer.traceRow(light.asArray(), y, 0, rays));
  }

  /** The JVM runs the records, so the check shows that the two are one kernel. */
  private static Job flatPathTracer(Data data, int width) {
    Tracer tracer = tracer(width);
    FlatTracer flat = new FlatTracer(tracer);
    int height = tracer.camera().height();
    int rays = raysForEachPixel(width);
    FloatArray light = data.result(data.of(new float[3 * width * height]));
    return Job.of(() -> flat.trace(light.asArray(), 0, rays))
        .besideSampledRows(height, y -> tracer.traceRow(light.asArray(), y, 0, rays));
  }

  private static Job lombScargle(Data data, int frequencies) {
    DoubleArray times = data.doubles(500);
    DoubleArray values = data.doubles(500);
    DoubleArray powers = data.result(data.of(new double[frequencies]));
    return Job.of(
        () ->
            PeriodSearch.periodogram(times.asArray(), values.asArray(), 1, 0.1, powers.asArray()));
  }
}
