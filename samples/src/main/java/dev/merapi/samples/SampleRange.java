package dev.merapi.samples;

import java.util.Arrays;
import java.util.stream.DoubleStream;

/** The samples that stand for black and for white. Files of measurements do not say. */
record SampleRange(double black, double white) {
  /** One in this many of the samples, at each end, may be a hot pixel or a highlight. */
  private static final int OUTLIERS = 1000;

  /** Filters leave some samples beyond black and white, by up to this part of the range. */
  private static final double OVERSHOOT = 0.1;

  /** A picture looks black if no sample reaches this part of the range. */
  private static final double DARK = 1.0 / 16;

  /** Returns the format's own range if the samples suit it, and else one that shows them. */
  static SampleRange showing(DoubleStream samples, SampleRange nominal) {
    double[] sorted = samples.toArray();
    Arrays.sort(sorted);
    if (sorted.length == 0) {
      return nominal;
    }
    int last = sorted.length - 1;
    int ignored = sorted[last / OUTLIERS] < sorted[last - last / OUTLIERS] ? last / OUTLIERS : 0;
    double low = sorted[ignored];
    double high = sorted[last - ignored];
    double full = nominal.white();
    if (low >= -OVERSHOOT * high && high <= (1 + OVERSHOOT) * full && sorted[last] >= DARK * full) {
      return nominal;
    }
    // Programs often store 8-bit or 16-bit levels in a wider format as they are.
    for (double white : new double[] {0xFF, 0xFFFF}) {
      if (low >= 0 && high > white / 2 && high <= white) {
        return new SampleRange(0, white);
      }
    }
    return low < high ? new SampleRange(low, high) : nominal;
  }

  /** Returns a sample's place in this range, from 0 to 1. */
  float level(double sample) {
    return (float) Math.max(0, Math.min(1, (sample - black) / (white - black)));
  }
}
