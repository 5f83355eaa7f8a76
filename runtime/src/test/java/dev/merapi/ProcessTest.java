package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The first launch and the exit, which only a fresh JVM shows. */
@Timeout(60)
class ProcessTest {
  @TempDir Path folder;

  /** Sixteen threads make the first launch at once and end, and then the main thread launches. */
  static final class Race {
    public static void main(String[] arguments) throws InterruptedException {
      int[][] arrays = new int[16][100];
      List<Thread> threads =
          Arrays.stream(arrays).map(array -> new Thread(() -> increment(array))).toList();
      threads.forEach(Thread::start);
      for (Thread thread : threads) {
        thread.join();
      }
      increment(arrays[0]);
      System.out.println("sum " + Arrays.stream(arrays).flatMapToInt(IntStream::of).sum());
    }

    static void increment(int[] array) {
      Gpu.forEach(array.length, i -> array[i]++);
    }
  }

  static final class Busy {
    public static void main(String[] arguments) {
      Race.increment(new int[1]);
      var unused = Gpu.device().submit(StoppingTest.longLoopOfLoops());
      System.out.println("running");
      CompletableFuture.runAsync(() -> Gpu.device().run(StoppingTest.longLoopOfLoops())).join();
    }
  }

  private ProcessBuilder java(Class<?> main) {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+SuppressFatalErrorMessage",
            "--enable-native-access=ALL-UNNAMED",
            "-Dmerapi.cache=" + folder,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName())
        .redirectErrorStream(true);
  }

  private static String output(Process process) {
    return String.join("\n", process.inputReader().lines().toList());
  }

  @Test
  void racesToTheFirstLaunchAndExitsSilently() throws Exception {
    Process process = java(Race.class).start();
    List<String> lines = new ArrayList<>(output(process).lines().toList());
    if (Gpu.device().kind() == Device.Kind.SOFTWARE) {
      // The logger puts a line of its own before the one warning.
      assertThat(lines.remove(1)).contains("software");
      lines.remove(0);
    }
    assertThat(lines).containsExactly("sum 1700");
    assertThat(process.waitFor()).isZero();
  }

  @Test
  void aSignalEndsRunningKernels() throws Exception {
    Process process = java(Busy.class).start();
    BufferedReader lines = process.inputReader();
    assertThat(lines.lines().anyMatch("running"::equals)).isTrue();
    Thread.sleep(200);
    process.toHandle().destroy();
    // 128 + SIGTERM, or 1 from the exception in main if that comes first; a crash gives neither.
    assertThat(process.waitFor()).isIn(143, 1);
  }

  @Test
  void withoutADriverALaunchSaysWhatToInstall() throws Exception {
    ProcessBuilder builder = java(Busy.class);
    for (String variable : List.of("VK_ICD_FILENAMES", "VK_DRIVER_FILES")) {
      builder.environment().put(variable, folder.resolve("none.json").toString());
    }
    builder.environment().remove("MERAPI_DEVICE");
    builder.environment().remove("VK_INSTANCE_LAYERS");
    Process process = builder.start();
    assertThat(output(process))
        .contains("GpuException", "Install", "mesa-vulkan-drivers")
        .doesNotContain("running");
    assertThat(process.waitFor()).isOne();
  }
}
