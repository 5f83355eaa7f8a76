package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * A Gaussian blur: two passes in one launch, with an image between them that stays on the device.
 */
@Command(name = "blur", description = "Blurs a photo.")
final class Blur extends Sample {
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Parameters(paramLabel = "PHOTO", description = "A JPEG, PNG, TIFF, WebP, GIF or BMP file.")
  private Path photo;

  @Option(names = "--radius", description = "In pixels. Default: ${DEFAULT-VALUE}")
  private int radius = 16;

  @Option(
      names = {"-o", "--output"},
      description = "The picture to write. Default: NAME-blurred.png, in this folder.")
  private @Nullable Path output;

  @Kernel
  static int[] blur(int[] pixels, int width, int height, float[] weights) {
    int[] across = new int[pixels.length];
    for (@Parallel int y = 0; y < height; y++) {
      for (@Parallel int x = 0; x < width; x++) {
        across[y * width + x] = average(pixels, y * width, 1, width, x, weights);
      }
    }
    int[] blurred = new int[pixels.length];
    for (@Parallel int y = 0; y < height; y++) {
      for (@Parallel int x = 0; x < width; x++) {
        blurred[y * width + x] = average(across, x, width, height, y, weights);
      }
    }
    return blurred;
  }

  /** Averages around {@code centre} along one row or column, whose end pixels repeat outwards. */
  private static int average(
      int[] pixels, int first, int stride, int length, int centre, float[] weights) {
    float alpha = 0;
    float red = 0;
    float green = 0;
    float blue = 0;
    for (int tap = 0; tap < weights.length; tap++) {
      int position = Math.max(0, Math.min(length - 1, centre + tap - weights.length / 2));
      int pixel = pixels[first + position * stride];
      // Weighing by opacity keeps the hidden colour of a transparent pixel from bleeding out.
      float weight = weights[tap] * (pixel >>> 24);
      alpha += weight;
      red += weight * (pixel >> 16 & 255);
      green += weight * (pixel >> 8 & 255);
      blue += weight * (pixel & 255);
    }
    if (alpha == 0) {
      return 0;
    }
    return Math.round(alpha) << 24
        | Math.round(red / alpha) << 16
        | Math.round(green / alpha) << 8
        | Math.round(blue / alpha);
  }

  /** Returns weights that add up to 1 and end at three standard deviations. */
  static float[] gaussian(int radius) {
    double[] curve = new double[2 * radius + 1];
    Arrays.setAll(curve, tap -> Math.exp(-0.5 * Math.pow(3.0 * (tap - radius) / radius, 2)));
    double total = Arrays.stream(curve).sum();
    float[] weights = new float[curve.length];
    for (int tap = 0; tap < weights.length; tap++) {
      weights[tap] = (float) (curve[tap] / total);
    }
    return weights;
  }

  @Override
  void run() throws IOException {
    requireRange("--radius", radius, 1, 1000);
    Picture picture = Photos.read(photo, warning -> print("Warning", warning));
    Path target = output != null ? output : defaultOutput();
    Picture.checkWritable(target);
    int width = picture.width();
    int height = picture.height();
    float[] weights = gaussian(radius);
    print("Photo", width + " x " + height);
    int[] blurred =
        compare(
            () -> Gpu.launch(Blur::blur, picture.pixels(), width, height, weights),
            () -> blur(picture.pixels(), width, height, weights),
            Arrays::equals);
    new Picture(width, height, blurred).write(target);
    print("Wrote", target);
  }

  private Path defaultOutput() {
    return Path.of(FilenameUtils.getBaseName(photo.toString()) + "-blurred.png");
  }
}
