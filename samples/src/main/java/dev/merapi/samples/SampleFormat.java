package dev.merapi.samples;

import java.awt.image.Raster;

/**
 * How an image stores its samples.
 *
 * @param whiteIsZero whether higher samples are darker
 * @param noData the sample that marks a pixel as not measured, or NaN
 */
record SampleFormat(Kind kind, int bits, boolean whiteIsZero, double noData) {
  /** Beyond this, a number is some program's mark for a pixel that was not measured. */
  private static final double LARGEST_MEASUREMENT = 1e30;

  enum Kind {
    UNSIGNED,
    SIGNED,
    FLOATING
  }

  static SampleFormat unsigned(int bits) {
    return new SampleFormat(Kind.UNSIGNED, bits, false, Double.NaN);
  }

  /** Whether these are a picture's levels in any case, and never measurements. */
  boolean isPlain() {
    return kind == Kind.UNSIGNED && bits <= Byte.SIZE;
  }

  SampleRange nominalRange() {
    int magnitudeBits = kind == Kind.SIGNED ? bits - 1 : bits;
    return new SampleRange(0, kind == Kind.FLOATING ? 1 : Math.pow(2, magnitudeBits) - 1);
  }

  /** Returns a sample, or NaN if it was not measured. Java's rasters do not know the sign. */
  double read(Raster raster, int pixel, int band) {
    int x = pixel % raster.getWidth();
    int y = pixel / raster.getWidth();
    int unused = Long.SIZE - bits;
    double sample =
        switch (kind) {
          case UNSIGNED -> (double) ((long) raster.getSample(x, y, band) << unused >>> unused);
          case SIGNED -> (double) ((long) raster.getSample(x, y, band) << unused >> unused);
          case FLOATING -> raster.getSampleDouble(x, y, band);
        };
    boolean marked = kind == Kind.FLOATING ? (float) sample == (float) noData : sample == noData;
    return marked || Math.abs(sample) > LARGEST_MEASUREMENT ? Double.NaN : sample;
  }
}
