package dev.merapi.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.translator.input.ClassSource;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
  static void clocked(int[] a) {
    for (@Parallel int i = 0; i < a.length; i++) {
      a[i] = (int) System.nanoTime();
    }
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
  void withoutADeviceItSaysWhatToInstall() throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Merapi.class.getName(),
            "devices");
    builder.environment().keySet().removeIf(name -> name.startsWith("VK_"));
    builder.environment().put("VK_ICD_FILENAMES", folder.resolve("none.json").toString());
    Process process = builder.start();
    assertThat(process.getErrorStream())
        .asString(ISO_8859_1)
        .contains("mesa-vulkan-drivers")
        .doesNotContain("\tat ");
    assertThat(process.waitFor()).isOne();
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

  static void thirds(double[] values) {
    Gpu.forEach(values.length, i -> values[i] /= 3);
  }

  @Test
  void explainNamesTheLinesWhoseDoublesRunOnIntegers() {
    String thirds = MerapiTest.class.getName() + "#thirds";
    assertThat(run("explain", thirds)).isZero();
    assertThat(out.toString()).doesNotContain("doubles on integers");
    assertThat(run("explain", "--target", "minimal", thirds)).isZero();
    assertThat(out.toString()).containsPattern("doubles on integers: MerapiTest.java:\\d+\\R");
  }

  static final class Scaling {
    @Kernel(localSize = 64)
    static void scale(Grid g, int factor, int[] values) {
      values[g.x()] *= factor;
    }
  }

  /** Compiles a jar of one class, and returns the folder of one of its kernels. */
  private Path compile(Class<?> type, String kernel) throws IOException {
    Path jar = folder.resolve("kernels.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry(type.getName().replace('.', '/') + ".class"));
      zip.write(classFile(type));
    }
    assertThat(run("compile", jar, "-o", folder)).isZero();
    return folder.resolve(type.getName() + "." + kernel);
  }

  private static JsonObject firstShader(Path kernel) throws IOException {
    JsonObject description =
        JsonParser.parseString(Files.readString(kernel.resolve("kernel.json"))).getAsJsonObject();
    return description.getAsJsonArray("shaders").get(0).getAsJsonObject();
  }

  @Test
  void compileSaysWhereGroupsAndArgumentsComeFrom() throws IOException {
    JsonObject shader = firstShader(compile(Good.class, "gather"));
    assertThat(shader.get("groups").toString()).contains("length of parameter 2");
    assertThat(shader.get("arguments").toString())
        .contains("\"type\":\"f32[]\",\"value\":\"parameter 2\"");
  }

  @Test
  void anotherHostLaunchesWhatCompileWrote() throws IOException {
    Path kernel = compile(Scaling.class, "scale");
    JsonObject shader = firstShader(kernel);
    int array = 256;
    int length = 100;
    try (OtherHost host = new OtherHost()) {
      ByteBuffer pushed =
          ByteBuffer.allocate(shader.get("parameterBytes").getAsInt())
              .order(ByteOrder.nativeOrder());
      pushed.putLong(0, host.address);
      for (JsonElement each : shader.getAsJsonArray("arguments")) {
        int offset = each.getAsJsonObject().get("offset").getAsInt();
        switch (each.getAsJsonObject().get("value").getAsString()) {
          case "parameter 1" -> pushed.putInt(offset, 3);
          case "parameter 2" -> pushed.putLong(offset, host.address + array);
          case "length of parameter 2" -> pushed.putInt(offset, length);
          case "not(is_null(parameter 2))" -> pushed.putInt(offset, 1);
          // The grid's width, which is one too many.
          default -> pushed.putInt(offset, length + 1);
        }
      }
      host.memory.putInt(array + 99 * Integer.BYTES, 14);
      byte[] spirv = Files.readAllBytes(kernel.resolve(shader.get("file").getAsString()));
      host.dispatch(spirv, shader.get("entryPoint").getAsString(), pushed.array(), 2);
      assertThat(host.memory.getInt(array + 99 * Integer.BYTES)).isEqualTo(42);
      assertThat(shader.getAsJsonArray("faultSites").get(host.memory.getInt(0) - 1).toString())
          .contains("ArrayIndexOutOfBounds");
      assertThat(host.memory.getInt(8)).isEqualTo(length);
    }
  }

  static void twoLoops(float[] a, float[] b) {
    Gpu.forEach(a.length, i -> a[i] = 1);
    Gpu.forEach(a.length, i -> b[i] = a[i / 2]);
  }

  @Test
  void explainFindsEachForEachAtItsCall() {
    assertThat(run("explain", MerapiTest.class.getName() + "::twoLoops")).isZero();
    assertThat(out.toString()).contains("not fused with the loop before").doesNotContain("ForEach");
    assertThat(out.toString().lines())
        .filteredOn(line -> line.startsWith("loop at MerapiTest"))
        .hasSize(2);
  }

  @Test
  void explainTakesWildcardsAndTheSourceNameOfANestedClass() {
    assertThat(run("explain", "-cp", folder + "/*", GATHER.replace('$', '.'))).isZero();
  }

  static void map(int[] a, IntUnaryOperator function) {
    Gpu.forEach(a.length, i -> a[i] = function.applyAsInt(i));
  }

  @ParameterizedTest
  @CsvSource({
    "explain nothing, CLASS#METHOD",
    "explain #, CLASS#METHOD",
    "explain no.Such#kernel, no class no.Such",
    "explain TEST$Good#scatter, no method scatter. Its kernels are gather",
    "explain TEST#clocked, MERAPI011",
    "explain TEST#map, needs a kernel that passes it an object of a known class",
    "explain -cp HERE/missing TEST#map, no file or folder HERE/missing",
    "explain -cp HERE/notes.txt TEST#map, notes.txt is neither a jar",
    "compile HERE/cut.jar -o HERE, cut.jar is neither a jar",
    "compile HERE/broken -o HERE, A.class cannot be read",
    "compile HERE/empty -o HERE, is marked @Kernel",
    "compile HERE/misplaced -o HERE, at the root of its packages",
    "compile HERE/empty -o HERE/notes.txt, notes.txt is not a folder"
  })
  void aMistakeGetsAMessageAndNoStackTrace(String command, String message) throws IOException {
    Files.writeString(folder.resolve("notes.txt"), "no jar");
    Files.writeString(folder.resolve("cut.jar"), "PK");
    Files.createDirectory(folder.resolve("empty"));
    Files.writeString(
        Files.createDirectory(folder.resolve("broken")).resolve("A.class"), "no class");
    String renamed = new String(classFile(Good.class), ISO_8859_1).replace("$Good", "$Lost");
    Files.writeString(
        Files.createDirectory(folder.resolve("misplaced")).resolve("A.class"), renamed, ISO_8859_1);
    Stream<String> words =
        Stream.of(command.split(" "))
            .map(
                word ->
                    word.replace("TEST", MerapiTest.class.getName())
                        .replace("HERE", folder.toString()));
    assertThat(run(words.toArray())).isNotZero();
    assertThat(err.toString())
        .contains(message.replace("HERE", folder.toString()))
        .doesNotContain("\tat ");
  }

  private static byte[] classFile(Class<?> type) {
    return ClassSource.of(type.getClassLoader()).read(type.getName().replace('.', '/'));
  }
}
