package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reductions inside a parallel loop: a maximum and a sum for each row. */
@Command(
    name = "softmax",
    description = "Turns each row of generated scores into probabilities.",
    showDefaultValues = true)
public final class Softmax extends Sample {
  @Option(names = "--rows", description = "How many rows.")
  private int rows = 2048;

  @Option(names = "--columns", description = "The length of a row.")
  private int columns = 2048;

  Softmax() {}

  /** Writes the softmax of each row of {@code scores} to that row of {@code probabilities}. */
  @Kernel
  public static void softmax(float[] scores, float[] probabilities, int rows, int columns) {
    for (@Parallel int row = 0; row < rows; row++) {
      int start = row * columns;
      @Reduce float highest = Float.NEGATIVE_INFINITY;
      for (@Parallel int column = 0; column < columns; column++) {
        highest = Math.max(highest, scores[start + column]);
      }
      @Reduce float total = 0;
      for (@Parallel int column = 0; column < columns; column++) {
        total += (float) Math.exp(scores[start + column] - highest);
      }
      for (@Parallel int column = 0; column < columns; column++) {
        probabilities[start + column] = (float) Math.exp(scores[start + column] - highest) / total;
      }
    }
  }

  @Override
  void run() {
    requireRange("--columns", columns, 1, 1 << 20);
    requireRange("--rows", rows, 1, MOST_ELEMENTS / columns);
    Random random = new Random(1);
    float[] scores = new float[rows * columns];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (float) random.nextGaussian();
    }
    float[] probabilities = new float[scores.length];
    float[] expected = new float[scores.length];
    compare(
        () -> {
          Gpu.launch(Softmax::softmax, scores, probabilities, rows, columns);
          return probabilities;
        },
        () -> {
          softmax(scores, expected, rows, columns);
          return expected;
        },
        new Tolerance(1e-3)::allows);
  }
}
