package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.Gpu;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second process finds what the first translated, and never trusts it blindly. */
class CachedProgramsTest {
  @TempDir Path cache;

  interface Scale {
    int of(int value);
  }

  record Twice() implements Scale {
    @Override
    public int of(int value) {
      return 2 * value;
    }
  }

  record Thrice() implements Scale {
    @Override
    public int of(int value) {
      return 3 * value;
    }
  }

  static final class Application {
    public static void main(String[] arguments) {
      int length = Integer.parseInt(arguments[0]);
      for (Scale scale : List.of(new Twice(), new Thrice())) {
        int[] values = new int[length];
        Gpu.forEach(length, i -> values[i] = scale.of(length - i));
        GpuArrays.sort(values);
        System.out.println(
            "sorted "
                + Arrays.equals(values, IntStream.rangeClosed(1, length).map(scale::of).toArray()));
      }
    }
  }

  private String run(int length) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:class+load",
                "-Dmerapi.cache=" + cache,
                "-Dmerapi.warmUp=false", // It would translate kernels of its own.
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName(),
                Integer.toString(length))
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    assertThat(output.lines().filter(line -> line.startsWith("sorted")))
        .containsExactly("sorted true", "sorted true");
    return output
        .lines()
        .filter(line -> line.contains(" dev.merapi.translator."))
        .collect(Collectors.joining("\n"));
  }

  @Test
  void aSecondRunTranslatesNothing() throws IOException, InterruptedException {
    assertThat(run(100)).contains(".Frontend ", ".ShaderEmitter ");
    assertThat(run(100)).doesNotContain(".Frontend ", ".ShaderEmitter ");

    // Another size needs other variants, which are built from the stored program.
    assertThat(run(3000)).contains(".ShaderEmitter ").doesNotContain(".Scheduler ");
    assertThat(run(3000)).doesNotContain(".ShaderEmitter ");

    try (Stream<Path> files = Files.walk(cache)) {
      for (Path file : files.filter(path -> path.toString().contains(".program")).toList()) {
        byte[] damaged = Files.readAllBytes(file);
        damaged[damaged.length / 2] ^= 1;
        Files.write(file, damaged);
      }
    }
    assertThat(run(100)).contains(".Scheduler ");
  }
}
