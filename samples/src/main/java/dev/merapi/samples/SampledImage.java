package dev.merapi.samples;

import java.awt.Color;
import java.awt.color.ColorSpace;
import java.awt.image.ColorModel;
import java.awt.image.Raster;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * A grey or RGB image as its file stores it. Java's own conversion takes grey for linear light, and
 * knows neither signs nor ranges.
 */
record SampledImage(Raster raster, ColorModel colours, SampleFormat format) {
  /** Enough pixels to choose a range by. */
  private static final int SURVEYED = 1 << 20;

  private static final double HIGHEST_FILL = -999;

  /** Converts to 8 bits a channel. Pixels that were not measured become transparent. */
  Picture toPicture(Consumer<String> warnings) {
    return withNoData().convert(warnings);
  }

  /** Many programs fill gaps with a number such as -9999, and write no tag that says so. */
  private SampledImage withNoData() {
    if (format.kind() == SampleFormat.Kind.UNSIGNED || !Double.isNaN(format.noData())) {
      return this;
    }
    double lowest = survey().min().orElse(0);
    boolean marks =
        lowest <= HIGHEST_FILL
            && Placeholders.looksLikeOne(lowest)
            && new Placeholders(survey().toArray()).test(lowest);
    return marks
        ? new SampledImage(
            raster,
            colours,
            new SampleFormat(format.kind(), format.bits(), format.whiteIsZero(), lowest))
        : this;
  }

  private Picture convert(Consumer<String> warnings) {
    SampleRange nominal = format.nominalRange();
    SampleRange range = format.isPlain() ? nominal : SampleRange.showing(survey(), nominal);
    if (!range.equals(nominal)) {
      warnings.accept(
          "The samples do not suit their format's range, so %.6g to %.6g is shown"
              .formatted(range.black(), range.white()));
    }
    int[] pixels = new int[raster.getWidth() * raster.getHeight()];
    float[] levels = new float[colours.getNumColorComponents()];
    int unmeasured = 0;
    for (int pixel = 0; pixel < pixels.length; pixel++) {
      float alpha =
          colours.hasAlpha() ? nominal.level(format.read(raster, pixel, levels.length)) : 1;
      boolean measured = !Float.isNaN(alpha);
      for (int band = 0; band < levels.length; band++) {
        float level = range.level(format.read(raster, pixel, band));
        measured &= !Float.isNaN(level);
        level = colours.isAlphaPremultiplied() && alpha > 0 ? Math.min(1, level / alpha) : level;
        levels[band] = format.whiteIsZero() ? 1 - level : level;
      }
      if (measured) {
        pixels[pixel] = argb(levels, alpha);
      } else {
        unmeasured++;
      }
    }
    if (unmeasured > 0) {
      warnings.accept("Pixels with no value, which are left transparent: " + unmeasured);
    }
    return new Picture(raster.getWidth(), raster.getHeight(), pixels);
  }

  private DoubleStream survey() {
    int pixels = raster.getWidth() * raster.getHeight();
    int surveyed = Math.min(pixels, SURVEYED);
    int bands = colours.getNumColorComponents();
    return IntStream.range(0, surveyed * bands)
        .mapToDouble(
            i -> format.read(raster, (int) ((long) (i / bands) * pixels / surveyed), i % bands))
        .filter(Double::isFinite);
  }

  private int argb(float[] levels, float alpha) {
    if (levels.length == 1) {
      return new Color(levels[0], levels[0], levels[0], alpha).getRGB();
    }
    ColorSpace space = colours.getColorSpace();
    float[] rgb = space.isCS_sRGB() ? levels : space.toRGB(levels);
    return new Color(rgb[0], rgb[1], rgb[2], alpha).getRGB();
  }
}
