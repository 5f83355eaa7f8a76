package dev.merapi.samples;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The smallest sample: two parallel loops around an ordinary helper. */
@Command(name = "mandelbrot", description = "Renders the Mandelbrot set.", showDefaultValues = true)
final class Mandelbrot extends Sample {
  private static final int MOST_STEPS = 1000;

  @Option(names = "--size", description = "The picture's width and height.")
  private int size = 1024;

  @Option(
      names = {"-o", "--output"},
      description = "The picture to write.")
  private Path output = Path.of("mandelbrot.png");

  @Kernel
  static int[] render(int size) {
    int[] pixels = new int[size * size];
    for (@Parallel int y = 0; y < size; y++) {
      for (@Parallel int x = 0; x < size; x++) {
        pixels[y * size + x] =
            colour(stepsToEscape(-2.1f + 2.8f * x / size, -1.4f + 2.8f * y / size));
      }
    }
    return pixels;
  }

  private static int stepsToEscape(float startX, float startY) {
    float x = 0;
    float y = 0;
    int steps = 0;
    while (steps < MOST_STEPS && x * x + y * y <= 4) {
      float nextX = x * x - y * y + startX;
      y = 2 * x * y + startY;
      x = nextX;
      steps++;
    }
    return steps;
  }

  /** Black inside the set, and outside from dark red through yellow to white at its edge. */
  private static int colour(int steps) {
    int heat = steps == MOST_STEPS ? 0 : steps;
    return 0xFF000000
        | Math.min(255, 14 * heat) << 16
        | Math.min(255, heat * heat / 6) << 8
        | Math.min(255, heat);
  }

  @Override
  void run() throws IOException {
    requireRange("--size", size, 1, 8192);
    Picture.checkWritable(output);
    int[] pixels =
        compare(() -> Gpu.launch(Mandelbrot::render, size), () -> render(size), Arrays::equals);
    new Picture(size, size, pixels).write(output);
    print("Wrote", output);
  }
}
