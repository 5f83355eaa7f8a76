package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.merapi.Gpu;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The expected tokens are those of llama.cpp b9222 on the CPU, for the files that are written here.
 */
class LlamaTest {
  static final String PROMPT = "Once upon a time";
  static final String TEXT = "Once there's  a\n\n thing in 12345 été 火山<|end_of_text|> and  ";

  @TempDir Path folder;

  static GgufWriter sentencePieces() {
    List<String> tokens = new ArrayList<>(List.of("<unk>", "<s>", "<|end_of_text|>"));
    IntStream.range(0, 256).forEach(value -> tokens.add("<0x%02X>".formatted(value)));
    tokens.addAll(
        List.of("▁▁ he ▁t re ▁the in ▁a th ▁there nd ing ▁and ▁ e t a n h r i g d é".split(" ")));
    return new GgufWriter()
        .put("general.architecture", "llama")
        .put("tokenizer.ggml.model", "llama")
        .put("tokenizer.ggml.tokens", tokens)
        .put(
            "tokenizer.ggml.scores",
            IntStream.range(0, tokens.size()).mapToObj(i -> (float) -i).toList())
        .put(
            "tokenizer.ggml.token_type",
            IntStream.range(0, tokens.size()).mapToObj(i -> i < 3 ? 3 : i < 259 ? 6 : 1).toList())
        .put("tokenizer.ggml.bos_token_id", 1)
        .put("tokenizer.ggml.eos_token_id", 2);
  }

  private static GgufWriter tiny() {
    return GeneratedModel.TINY.describe(TensorType.F16);
  }

  private Path write(GgufWriter model) throws IOException {
    Path path = folder.resolve("model.gguf");
    model.writeTo(path);
    return path;
  }

  @Test
  void bytePairsAreLlamaCpps() throws IOException {
    assertTokens(
        tiny(),
        "",
        "[382, 278, 270, 39, 115, 32, 259, 282, 257, 280, 275, 32, 281, 51, 52, 53, 32, 195, 169, 116, 195, 169, 32, 231, 129, 171, 229, 177, 177, 383, 268, 283]");
  }

  @Test
  void sentencePiecesAreLlamaCpps() throws IOException {
    assertTokens(
        sentencePieces(),
        " ",
        "[1, 271, 82, 275, 102, 272, 267, 42, 118, 259, 274, 13, 13, 261, 276, 269, 271, 264, 271, 52, 53, 54, 55, 56, 271, 281, 273, 281, 271, 234, 132, 174, 232, 180, 180, 2, 259, 274, 268, 259]");
  }

  private void assertTokens(GgufWriter model, String prefix, String expected) throws IOException {
    try (GgufFile file = GgufFile.open(write(model))) {
      Tokenizer tokenizer = Tokenizer.of(file);
      int[] tokens = tokenizer.encode(TEXT);
      assertThat(Arrays.toString(tokens)).isEqualTo(expected);
      ByteArrayOutputStream text = new ByteArrayOutputStream();
      IntStream.of(tokens).forEach(token -> text.writeBytes(tokenizer.decode(token)));
      assertThat(text.toString(UTF_8)).isEqualTo(prefix + TEXT.replace("<|end_of_text|>", prefix));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "F16, '[67, 48, 369, 369, 303, 303, 108, 324, 89, 370, 201, 14, 51, 51, 51, 51]'",
    "Q8_0, '[356, 356, 132, 132, 132, 180, 194, 242, 356, 304, 194, 203, 194, 308, 308, 308]'"
  })
  void greedyOutputIsLlamaCpps(TensorType type, String expected) throws IOException {
    assertThat(continuePrompt(write(GeneratedModel.TINY.describe(type)), 0).toString())
        .isEqualTo(expected);
  }

  @Test
  void samplingRepeatsWithItsSeedAndDiffersFromGreedy() throws IOException {
    Path model = write(tiny());
    assertThat(continuePrompt(model, 1))
        .isEqualTo(continuePrompt(model, 1))
        .isNotEqualTo(continuePrompt(model, 0));
  }

  static List<Integer> continuePrompt(Path model, float temperature) throws IOException {
    try (GgufFile file = GgufFile.open(model)) {
      Tokenizer tokenizer = Tokenizer.of(file);
      List<Integer> tokens =
          new ArrayList<>(IntStream.of(tokenizer.encode(PROMPT)).boxed().toList());
      int start = tokens.size();
      try (Transformer transformer =
          Transformer.load(file, tokenizer.size(), 32, (done, total) -> {})) {
        for (int position = 0; tokens.size() < start + 16; position++) {
          int next =
              Gpu.launch(
                  transformer::next, tokens.get(position), position, temperature, 1000L * position);
          if (position == tokens.size() - 1) {
            tokens.add(next);
          }
        }
      }
      return tokens.subList(start, tokens.size());
    }
  }

  @Test
  void namesWhatIsUnsupported() throws IOException {
    assertRefused(write(tiny().put("general.architecture", "mamba")), "the architecture mamba");
    assertRefused(write(tiny().put("tokenizer.ggml.pre", "qwen2")), "the qwen2 way");
    assertRefused(write(tiny().put("llama.rope.scaling.type", "yarn")), "scaled or partial");
    byte[] bytes = Files.readAllBytes(write(tiny()));
    // A tensor's name is followed by its rank, two extents and its type.
    bytes[new String(bytes, ISO_8859_1).indexOf("token_embd.weight") + 17 + 4 + 16] = 12;
    assertRefused(Files.write(folder.resolve("small.gguf"), bytes), "token_embd.weight as Q4_K");
    GgufWriter biased = tiny();
    biased.addTensor("blk.0.attn_q.bias", TensorType.F32, 1, 64, ByteBuffer.allocate(4));
    assertRefused(write(biased), "blk.0.attn_q.bias, which is not supported");
  }

  @Test
  void namesWhatIsDamaged() throws IOException {
    assertRefused(
        write(tiny().put("llama.block_count", 3)), "lacks the tensor blk.2.attn_norm.weight");
    assertRefused(
        write(tiny().put("llama.embedding_length", 32)), "token_embd.weight of shape [64, 384]");
    assertRefused(
        write(tiny().put("llama.block_count", "two")), "wrong type for llama.block_count");
    assertRefused(write(tiny().put("llama.attention.head_count_kv", 3)), "heads do not fit");
  }

  @ParameterizedTest
  @CsvSource({
    "0, not a GGUF file",
    "1000, cut short or damaged in its header",
    "100000, it ends before blk."
  })
  void namesAFileThatIsCutShort(int length, String cause) throws IOException {
    byte[] start = Arrays.copyOf(Files.readAllBytes(write(tiny())), length);
    assertRefused(Files.write(folder.resolve("short.gguf"), start), cause);
  }

  private static void assertRefused(Path model, String cause) {
    assertThatIOException().isThrownBy(() -> continuePrompt(model, 0)).withMessageContaining(cause);
  }
}
