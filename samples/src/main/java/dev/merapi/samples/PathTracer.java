package dev.merapi.samples;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.kernel.FloatArray;
import dev.merapi.samples.tracer.Camera;
import dev.merapi.samples.tracer.Scene;
import dev.merapi.samples.tracer.Scenes;
import dev.merapi.samples.tracer.Tracer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@link Tracer}. */
@Command(
    name = "path-tracer",
    description = "Renders a scene by following rays of light.",
    showDefaultValues = true)
final class PathTracer extends Sample {
  @Parameters(paramLabel = "OBJ", arity = "0..1", description = "A model to show, with Y up.")
  private @Nullable Path model;

  @Option(names = "--width", description = "The picture's width. It is 16 by 9.")
  private int width = 640;

  @Option(names = "--samples", description = "The rays through each pixel.")
  private int samples = 32;

  @Option(names = "--seed", description = "One seed gives one picture, on any device.")
  private int seed = 1;

  @Option(
      names = {"-o", "--output"},
      description = "The picture to write.")
  private Path output = Path.of("path-tracer.png");

  @Override
  void run() throws IOException {
    requireRange("--width", width, 16, 4096);
    requireRange("--samples", samples, 1, 1 << 20);
    Picture.checkWritable(output);
    Scene scene = model == null ? Scenes.spheres() : readModel(model);
    Camera camera = Scenes.camera(width, width * 9 / 16);
    Tracer tracer = new Tracer(scene, camera, seed);
    int length = 3 * camera.width() * camera.height();
    print("Triangles", scene.size());
    print("Compared on", "one ray a pixel");
    compare(
        () -> {
          float[] light = new float[length];
          Gpu.launch(tracer::trace, light, 0, 1);
          return light;
        },
        () -> {
          float[] light = new float[length];
          tracer.trace(light, 0, 1);
          return light;
        },
        Arrays::equals);
    float[] light = time("All the rays", () -> render(tracer, length));
    new Picture(camera.width(), camera.height(), develop(light)).write(output);
    print("Wrote", output);
  }

  private static Scene readModel(Path file) throws IOException {
    String text = TextFiles.read(file);
    try {
      return Scenes.aroundModel(text);
    } catch (IOException e) {
      throw new IOException("cannot read " + file + " as an OBJ model: " + e.getMessage(), e);
    }
  }

  private float[] render(Tracer tracer, int length) {
    // Each launch uploads the scene again, so a GPU gets much to do in one.
    int atOnce = Gpu.device().kind() == Device.Kind.GPU ? 256 : 4;
    try (FloatArray light = Gpu.floats(length)) {
      for (int done = 0; done < samples; done += atOnce) {
        int from = done;
        int to = Math.min(samples, done + atOnce);
        Gpu.launch(() -> tracer.trace(light.asArray(), from, to));
        showProgress(to, samples);
      }
      return light.toArray();
    }
  }

  private int[] develop(float[] light) {
    int[] pixels = new int[light.length / 3];
    Arrays.setAll(
        pixels,
        i ->
            0xFF000000
                | level(light[3 * i]) << 16
                | level(light[3 * i + 1]) << 8
                | level(light[3 * i + 2]));
    return pixels;
  }

  private int level(float light) {
    return (int) Math.round(255 * Math.sqrt(Math.min(1, light / samples)));
  }
}
