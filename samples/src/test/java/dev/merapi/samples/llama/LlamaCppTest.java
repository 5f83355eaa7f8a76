package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares with llama.cpp itself, whose programs are in the folder that LLAMA_CPP_BIN names. */
class LlamaCppTest {
  private static final String PROGRAMS = System.getenv("LLAMA_CPP_BIN");

  private static final List<String> TEXTS =
      List.of(
          LlamaTest.TEXT,
          "  WE'LL see,\r\n\tin 1212 thing's... \uD83C\uDF0B\u00A0 a\n \n\n\n",
          "<|end_of_text|><|end_of_text|>the<| and e\u0301");

  @TempDir Path folder;

  @BeforeAll
  static void needsLlamaCpp() {
    assumeTrue(PROGRAMS != null, "set LLAMA_CPP_BIN to the folder of llama.cpp's programs");
  }

  @Test
  void bytePairs() throws Exception {
    assertSameTokens(GeneratedModel.TINY.describe(TensorType.F16));
  }

  @Test
  void sentencePieces() throws Exception {
    assertSameTokens(LlamaTest.sentencePieces());
  }

  private void assertSameTokens(GgufWriter writer) throws Exception {
    Path model = write(writer);
    try (GgufFile file = GgufFile.open(model)) {
      for (String text : TEXTS) {
        Path prompt = Files.writeString(folder.resolve("prompt.txt"), text);
        byte[] expected = run("llama-tokenize", "-m", model, "-f", prompt, "--ids", "--no-escape");
        assertThat(Arrays.toString(Tokenizer.of(file).encode(text)))
            .as(text)
            .isEqualTo(new String(expected, UTF_8).strip());
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"F16", "Q8_0"})
  void greedyOutput(TensorType type) throws Exception {
    Path model = write(GeneratedModel.TINY.describe(type));
    List<Integer> tokens = LlamaTest.continuePrompt(model, 0);
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    text.writeBytes(("<|begin_of_text|>" + LlamaTest.PROMPT).getBytes(UTF_8));
    try (GgufFile file = GgufFile.open(model)) {
      Tokenizer tokenizer = Tokenizer.of(file);
      tokens.forEach(token -> text.writeBytes(tokenizer.decode(token)));
    }
    text.write('\n');
    assertThat(text.toByteArray())
        .isEqualTo(run("llama-simple", "-m", model, "-n", tokens.size(), LlamaTest.PROMPT));
  }

  private Path write(GgufWriter model) throws IOException {
    Path path = folder.resolve("model.gguf");
    model.writeTo(path);
    return path;
  }

  /** Runs a program on the CPU, away from the tests' drivers and layers, and gives its output. */
  private byte[] run(String program, Object... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(Path.of(PROGRAMS, program).toString()));
    Arrays.stream(arguments).map(String::valueOf).forEach(command::add);
    Path log = folder.resolve("log.txt");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(log.toFile());
    builder.environment().clear();
    builder.environment().put("GGML_VK_VISIBLE_DEVICES", "");
    Process process = builder.start();
    byte[] output = process.getInputStream().readAllBytes();
    assertThat(process.waitFor()).as(new String(Files.readAllBytes(log), UTF_8)).isZero();
    return output;
  }
}
