package dev.merapi.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Profiling is set for a whole process, so it is tested on a project of its own. */
class ProfilingTest {
  @Test
  void oneRunGivesASummaryATraceAndEvents(@TempDir Path folder) throws Exception {
    Path trace = folder.resolve("trace.json");
    Path recording = folder.resolve("events.jfr");
    Project project = new Project(folder);
    project.writeMain(
        """
        @Kernel static void grow(int[] a) {
          for (@Parallel int i = 0; i < a.length; i++) a[i]++;
        }
        """,
        """
        try (var recording = new jdk.jfr.Recording()) {
          recording.start();
          int[] a = new int[100];
          for (int round = 0; round < 12; round++) Gpu.launch(Main::grow, a);
          Gpu.forEach(2, i -> a[i + 1] = 7);
          recording.dump(java.nio.file.Path.of(System.getProperty("recording")));
          return a[0];
        }
        """);
    String output =
        project
            .build(null)
            .runInNewJvm("-Dmerapi.profile=summary,jfr," + trace, "-Drecording=" + recording);
    assertThat(output)
        .containsPattern("translate +\\d .* Main.grow")
        .containsPattern("launch +12 .* Main.grow")
        .containsPattern("dispatch +12 .* grow#\\d+ at Main.java:3")
        .containsPattern("dispatch +1 .* at Main.java:10")
        .contains("One int[100] was copied to the device 12 times", "Gpu.floats");
    assertThat(Files.readString(trace))
        .startsWith("[")
        .contains("\"name\":\"Main.grow\"")
        .endsWith("}]\n");
    assertThat(RecordingFile.readAllEvents(recording))
        .extracting(event -> event.getEventType().getName())
        .contains(
            "dev.merapi.Translation",
            "dev.merapi.Launch",
            "dev.merapi.Dispatch",
            "dev.merapi.Copy");
  }

  @Test
  void offItLoadsNothingButTheSwitch(@TempDir Path folder) throws Exception {
    Project project =
        new Project(folder).writeMain("", "return Gpu.reduceInts(4, 0, i -> i, Integer::sum);");
    assertThat(project.build(null).runInNewJvm("-verbose:class"))
        .contains("result 6", "profile.Profiler ")
        .doesNotContain("profile.Span", "Profiler$", "VulkanTimestamps", "jdk.jfr.Event");
  }
}
