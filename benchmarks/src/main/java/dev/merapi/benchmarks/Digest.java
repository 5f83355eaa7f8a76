package dev.merapi.benchmarks;

import dev.merapi.samples.Tolerance;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of a run's results to compare them, so that the arrays themselves can go.
 *
 * @param hash of every element of the rows that are checked
 * @param samples evenly spaced elements of those rows
 * @param magnitude the sum of all elements' absolute values, which the CUDA baseline also reports
 */
record Digest(long hash, double[] samples, double magnitude) {
  private static final int MOST_SAMPLES = 1 << 18;

  static Digest of(List<Object> arrays, @Nullable Number value, Job.Rows rows) {
    List<Object> results = new ArrayList<>(arrays);
    if (value != null) {
      results.add(new double[] {value.doubleValue()});
    }
    long hash = 0;
    double magnitude = 0;
    DoubleStream.Builder samples = DoubleStream.builder();
    for (Object array : results) {
      IntToDoubleFunction element = elementsOf(array);
      int length = Array.getLength(array);
      int width = length / rows.count();
      int spacing = length / rows.stride() / MOST_SAMPLES | 1;
      for (int row : rows.chosen()) {
        int start = row * width;
        hash = 31 * hash + indices(start, start + width).mapToLong(i -> hash(element, i)).sum();
        for (int i = start; i < start + width; i += spacing) {
          samples.add(element.applyAsDouble(i));
        }
      }
      magnitude += indices(0, length).mapToDouble(i -> Math.abs(element.applyAsDouble(i))).sum();
    }
    return new Digest(hash, samples.build().toArray(), magnitude);
  }

  /** Returns whether this has the expected bits, or, if there is a tolerance, is within it. */
  boolean matches(Digest expected, double tolerance) {
    return hash == expected.hash
        || tolerance > 0 && new Tolerance(tolerance).allows(samples, expected.samples);
  }

  private static IntStream indices(int from, int to) {
    return IntStream.range(from, to).parallel();
  }

  /** Mixes an element with its index, so that a sum of these can be taken in any order. */
  private static long hash(IntToDoubleFunction element, int index) {
    long bits = Double.doubleToLongBits(element.applyAsDouble(index)) + index * 0x9E3779B97F4A7C15L;
    bits = (bits ^ bits >>> 32) * 0xBF58476D1CE4E5B9L;
    return bits ^ bits >>> 29;
  }

  private static IntToDoubleFunction elementsOf(Object array) {
    if (array instanceof float[] floats) {
      return i -> floats[i];
    }
    if (array instanceof int[] ints) {
      return i -> ints[i];
    }
    double[] doubles = (double[]) array;
    return i -> doubles[i];
  }
}
