package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A whole iterative solver as one kernel: its vectors stay on the device until it converges. */
@Command(
    name = "conjugate-gradients",
    description = "Solves Poisson's equation on a square, as a sparse system.",
    showDefaultValues = true)
public final class ConjugateGradients extends Sample {
  private static final double TOLERANCE = 1e-8;

  @Option(names = "--side", description = "The grid's points along one side.")
  private int side = 256;

  ConjugateGradients() {}

  /**
   * Solves {@code a x = b} for a symmetric positive definite matrix, until the residual's length is
   * at most {@code tolerance}.
   *
   * @return the iterations taken
   */
  @Kernel
  public static int solve(
      SparseMatrix a, double[] b, double[] x, double tolerance, int mostIterations) {
    int n = b.length;
    double[] residual = new double[n];
    double[] direction = new double[n];
    double[] product = new double[n];
    @Reduce double initialError = 0;
    for (@Parallel int i = 0; i < n; i++) {
      x[i] = 0;
      residual[i] = b[i];
      direction[i] = b[i];
      initialError += b[i] * b[i];
    }
    double error = initialError;
    int iterations = 0;
    for (; iterations < mostIterations && error > tolerance * tolerance; iterations++) {
      @Reduce double curvature = 0;
      for (@Parallel int i = 0; i < n; i++) {
        product[i] = a.rowTimes(i, direction);
        curvature += direction[i] * product[i];
      }
      double step = error / curvature;
      @Reduce double nextError = 0;
      for (@Parallel int i = 0; i < n; i++) {
        x[i] += step * direction[i];
        residual[i] -= step * product[i];
        nextError += residual[i] * residual[i];
      }
      double turn = nextError / error;
      for (@Parallel int i = 0; i < n; i++) {
        direction[i] = residual[i] + turn * direction[i];
      }
      error = nextError;
    }
    return iterations;
  }

  @Override
  void run() {
    requireRange("--side", side, 1, 2048);
    SparseMatrix a = SparseMatrix.poisson(side);
    double[] b = new double[side * side];
    Arrays.fill(b, 1.0 / ((side + 1) * (side + 1)));
    double[] x = new double[b.length];
    double[] expected = new double[b.length];
    int iterations =
        compare(
            () -> Gpu.launch(ConjugateGradients::solve, a, b, x, TOLERANCE, b.length),
            () -> solve(a, b, expected, TOLERANCE, b.length),
            (onDevice, onJvm) -> new Tolerance(1e-6).allows(x, expected));
    print("Iterations", iterations);
    print("At the centre", "%.6f".formatted(x[side / 2 * side + side / 2]));
  }
}
