package dev.merapi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.translator.input.ClassSource;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MerapiTest {
  static final class Good {
    @Kernel
    static void gather(int[] indices, float[] from, float[] to) {
      for (@Parallel int i = 0; i < to.length; i++) {
        to[i] = from[indices[i]];
      }
    }
  }

  /** Not marked as a kernel, so that it can be compiled with the processor. */
  static void recursive(int[] a) {
    for (@Parallel int i = 0; i < a.length; i++) {
      a[i] = depth(a[i]);
    }
  }

  private static int depth(int n) {
    return n == 0 ? 0 : 1 + depth(n / 2);
  }

  private static final String GATHER = Good.class.getName() + "#gather";

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir Path folder;

  private int run(Object... arguments) {
    return Merapi.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
  }

  @Test
  void devicesListsLimitsFeaturesAndTheSelfTest() {
    assertThat(run("devices")).isZero();
    assertThat(out.toString())
        .contains("0: ", "bytes of shared memory", "shaderFloat64", "exact float division");
  }

  @Test
  void explainFollowsALoopToItsShaders() {
    assertThat(run("explain", "--ir", "--spirv", "--target", "device", GATHER)).isZero();
    assertThat(out.toString())
        .containsPattern("loop at MerapiTest.java:\\d+\\R  as read: marked @Parallel")
        .contains(
            "simplified: parallel",
            "checks on the device: MerapiTest.java:",
            "launch 0(",
            "OpEntryPoint GLCompute");
  }

  @Test
  void compileWritesModulesAndTheirDescription() throws IOException {
    Path jar = folder.resolve("kernels.jar");
    String name = Good.class.getName().replace('.', '/');
    try (OutputStream file = Files.newOutputStream(jar);
        ZipOutputStream zip = new ZipOutputStream(file)) {
      zip.putNextEntry(new ZipEntry(name + ".class"));
      zip.write(ClassSource.of(Good.class.getClassLoader()).read(name));
    }
    assertThat(run("compile", jar, "-o", folder)).isZero();
    Path kernel = folder.resolve(Good.class.getName() + ".gather");
    JsonObject shader =
        JsonParser.parseString(Files.readString(kernel.resolve("kernel.json")))
            .getAsJsonObject()
            .getAsJsonArray("shaders")
            .get(0)
            .getAsJsonObject();
    assertThat(shader.get("arguments").toString())
        .contains("\"type\":\"f32[]\",\"value\":\"parameter 2\"");
    assertThat(Files.readAllBytes(kernel.resolve(shader.get("file").getAsString())))
        .startsWith(3, 2, 0x23, 7);
  }

  @Test
  void mistakesGetAMessageAndNoStackTrace() throws IOException {
    Path text = Files.writeString(folder.resolve("notes.txt"), "no jar");
    Path broken = Files.createDirectory(folder.resolve("broken"));
    Files.writeString(broken.resolve("A.class"), "no class");
    assertThat(
            List.of(
                run("explain", "nothing"),
                run("explain", "no.Such#kernel"),
                run("explain", GATHER + "s"),
                run("explain", MerapiTest.class.getName() + "#recursive"),
                run("explain", "-cp", folder.resolve("missing"), GATHER),
                run("compile", text, "-o", folder),
                run("compile", broken, "-o", folder),
                run("compile", Files.createDirectory(folder.resolve("empty")), "-o", folder)))
        .doesNotContain(0);
    assertThat(err.toString())
        .contains(
            "CLASS#METHOD",
            "no class no.Such",
            "no method gathers",
            "MERAPI010",
            "missing",
            "neither a jar",
            "A.class cannot be read",
            "is marked @Kernel")
        .doesNotContain("\tat ");
  }
}
