package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/** Counts, as plain loops: the translator keeps few bins in shared memory by itself. */
final class Histograms {
  private Histograms() {}

  @Kernel
  static void ofInts(int[] values, @Reduce int[] bins) {
    Arguments.checkApart(values, bins);
    for (@Parallel int i = 0; i < values.length; i++) {
      bins[values[i]]++;
    }
  }

  @Kernel
  static void ofBytes(byte[] values, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < values.length; i++) {
      bins[values[i] & 255]++;
    }
  }

  @Kernel
  static void ofFloats(float[] values, float low, float high, @Reduce int[] bins) {
    float scale = bins.length / (high - low);
    if (!(scale > 0 && Float.isFinite(scale))) {
      throw new IllegalArgumentException(
          bins.length + " bins cannot divide the range from " + low + " to " + high);
    }
    for (@Parallel int i = 0; i < values.length; i++) {
      if (values[i] >= low && values[i] < high) {
        // Rounding can take a value just under the top to the top.
        bins[Math.min((int) ((values[i] - low) * scale), bins.length - 1)]++;
      }
    }
  }
}
