package dev.merapi.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.samples.tracer.Scenes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SamplesTest {
  @TempDir Path folder;

  @Test
  void helpListsEverySampleAndEachHasItsOwn() {
    for (String name : Samples.commandLine().getSubcommands().keySet()) {
      assertThat(Run.of("--help").output()).contains(name);
      assertThat(Run.of(name, "--help").output()).contains("Usage: ./run.sh " + name);
    }
  }

  @Test
  void mandelbrotIsBlackInsideTheSet() throws IOException {
    Path file = folder.resolve("set.png");
    Run.of("mandelbrot", "--size", 56, "-o", file).assertAgrees();
    int[] pixels = Photos.read(file, Assertions::fail).pixels();
    assertThat(pixels[28 * 56 + 42]).isEqualTo(0xFF000000);
    assertThat(pixels[0]).isNotEqualTo(0xFF000000);
  }

  @Test
  void blurSpreadsOpacityButNotAHiddenColour() throws IOException {
    Path photo = folder.resolve("half transparent.png");
    Path blurred = folder.resolve("blurred.png");
    int[] pixels = new int[20 * 3];
    Arrays.setAll(pixels, i -> i % 20 < 10 ? 0xFFFF0000 : 0x0000FF00);
    new Picture(20, 3, pixels).write(photo);
    Run.of("blur", photo, "--radius", 4, "-o", blurred).assertAgrees();
    int edge = Photos.read(blurred, Assertions::fail).pixels()[10];
    assertThat(edge & 0xFFFFFF).isEqualTo(0xFF0000);
    assertThat(edge >>> 24).isBetween(64, 128);
  }

  @Test
  void conjugateGradientsApproachesTheKnownSolution() {
    assertThat(Run.of("conjugate-gradients", "--side", 31).assertAgrees())
        .containsPattern("At the centre +0.0736");
  }

  @Test
  void kMeansAgreesWithTheJvm() {
    Run.of("k-means", "--points", 1001, "--dimensions", 3, "--clusters", 5).assertAgrees();
  }

  @Test
  void softmaxAgreesWithTheJvm() {
    Run.of("softmax", "--rows", 5, "--columns", 1001).assertAgrees();
  }

  @Test
  void periodSearchFindsTheGeneratedPeriod() {
    Path plot = folder.resolve("plot.svg");
    String output = Run.of("period-search", "--shortest", 0.7, "-o", plot).assertAgrees();
    assertThat(output.substring(output.indexOf("Period"))).matches("(?s)Period +0.739.*");
    assertThat(plot).content().startsWith("<svg");
  }

  @Test
  void llamaContinuesThePrompt() {
    assertThat(Run.of("llama", "-p", "In Java", "-n", 20).assertAgrees())
        .containsPattern("(?s)In Java.+Tokens a second");
  }

  @Test
  void pathTracerShowsAModel() throws IOException {
    Path wall = folder.resolve("wall.obj");
    Path picture = folder.resolve("wall.png");
    Files.writeString(wall, "v 0 0 0\nv 90 0 0\nv 90 90 0\nv 0 90 0\nf 1 2 3 4\n");
    Run.of("path-tracer", wall, "--width", 32, "--samples", 5, "-o", picture).assertAgrees();
    int centre = Photos.read(picture, Assertions::fail).pixels()[9 * 32 + 16];
    assertThat(centre >> 16 & 255).as("the red of clay").isGreaterThan(2 * (centre & 255));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# a/b\r\nv\t0\t0\t0\r\nv 1 0 0 # right\r\nv 0 1 0\r\nf\t1\t2\t3 # one\r\n",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn nan nan nan\nvt -1.#IND 0\nf 1/1/1 2//1 3//\n",
        "mtllib a b.mtl\no é\nv 0 0 0 1 1 1\nv 1e+000 0 0\nv 0 1 0\ns off\nf -3 -2 \\\n -1\nl 1 2"
      })
  void readsAModelAsExportersWriteIt(String text) throws IOException {
    assertThat(Scenes.aroundModel(text).size())
        .isEqualTo(Scenes.aroundModel("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").size());
  }

  @Test
  void pathTracerGivesTheJvmsPicture() {
    Run.of("path-tracer", "--width", 32, "--samples", 1, "-o", folder.resolve("a.png"))
        .assertAgrees();
  }

  @ParameterizedTest
  @CsvSource({
    "v 0 0 0, no faces",
    "v 0 0 0|f 1 2 3, missing",
    "v 0 0 0|f 1 1 1, its size is 0",
    "v 0 -1.#IND 0, '\"-1.#IND\"'"
  })
  void refusesABadModel(String lines, String cause) throws IOException {
    Path model = Files.writeString(folder.resolve("bad.obj"), lines.replace('|', '\n'));
    Run.of("path-tracer", model).assertRefused(cause);
  }

  @ParameterizedTest
  @CsvSource({
    "mandelbrot --size 0, --size must be from 1",
    "mandelbrot -o set.xyz, end its name in .png",
    "mandelbrot -o nowhere/set.png, folder does not exist",
    "blur missing.jpg, there is no file missing.jpg",
    "k-means --points 3, --clusters must be from 1 to 3",
    "period-search --shortest 1000, below the time span"
  })
  void refusesBadArguments(String arguments, String cause) {
    Run.of((Object[]) arguments.split(" ")).assertRefused(cause);
  }
}
