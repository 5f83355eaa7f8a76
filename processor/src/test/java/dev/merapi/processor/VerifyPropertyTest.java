package dev.merapi.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Verify mode is set for a whole process, so its switch is tested on a project of its own. */
class VerifyPropertyTest {
  @Test
  void itsValueIsTheToleranceAndTheFirstElementBeyondItIsNamed(@TempDir Path folder)
      throws Exception {
    Project project = new Project(folder);
    project.writeMain(
        """
        @Kernel static void fill(float[] x, float[] y) {
          for (@Parallel int i = 0; i < y.length; i++) y[i] = (float) Math.exp(x[i]);
        }
        """,
        """
        float[] x = new float[1000];
        for (int i = 100; i < x.length; i++) x[i] = i / 999f;
        try {
          Gpu.device().run(Call.of(Main::fill, x, new float[x.length]).fastMath());
          return "passed";
        } catch (GpuException e) {
          return e.getMessage();
        }
        """);
    assertThat(project.build(null).runInNewJvm("-Dmerapi.verify=1e-12"))
        .containsPattern(
            "Verifying Main.fill: argument2\\[1\\d\\d] is .* and should be .* now 1.0E-12");
  }
}
