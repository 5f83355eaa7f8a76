package dev.merapi.samples.llama;

import dev.merapi.kernel.Half;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Models of random weights, for trying and timing inference with nothing to download. */
public enum GeneratedModel {
  /** A few hundred kilobytes, which any device runs at once. */
  TINY(TensorType.F16, 2, 64, 96, 4, 2, 384),
  /** The shape of Llama 3.2 1B: 2.5 GB. */
  ONE_BILLION(TensorType.F16, 16, 2048, 8192, 32, 8, 128_256),
  /** The same in Q8_0: 1.3 GB. */
  ONE_BILLION_Q8(TensorType.Q8_0, 16, 2048, 8192, 32, 8, 128_256);

  private static final List<String> WORDS =
      List.of(
          " the", " a", " time", " upon", " and", " there", " was", " in", "Once", "ing", "12",
          "\n\n", "  ");

  /** How many weights are drawn for a tensor, in blocks, before they repeat. */
  private static final int PATTERN_BLOCKS = 4099;

  private final TensorType type;
  private final int layers;
  private final int width;
  private final int hidden;
  private final int heads;
  private final int keyHeads;
  private final int vocabulary;

  GeneratedModel(
      TensorType type, int layers, int width, int hidden, int heads, int keyHeads, int vocabulary) {
    this.type = type;
    this.layers = layers;
    this.width = width;
    this.hidden = hidden;
    this.heads = heads;
    this.keyHeads = keyHeads;
    this.vocabulary = vocabulary;
  }

  /** Writes this model as a GGUF file, the same every time. */
  public void write(Path file) throws IOException {
    describe(type).writeTo(file);
  }

  GgufWriter describe(TensorType matrices) {
    GgufWriter out =
        new GgufWriter()
            .put("general.architecture", "llama")
            .put("llama.context_length", 8192)
            .put("llama.block_count", layers)
            .put("llama.embedding_length", width)
            .put("llama.feed_forward_length", hidden)
            .put("llama.attention.head_count", heads)
            .put("llama.attention.head_count_kv", keyHeads)
            .put("llama.attention.layer_norm_rms_epsilon", 1e-5f)
            .put("llama.rope.freq_base", 500_000f);
    addVocabulary(out);
    addWeights(new RandomTensors(out, matrices, new Random(1)));
    return out;
  }

  /** Every byte, then the words built up a byte at a time, then fillers, then the two markers. */
  private void addVocabulary(GgufWriter out) {
    List<String> tokens = new ArrayList<>(BytePairs.BYTE_SYMBOLS);
    List<String> merges = new ArrayList<>();
    for (String word : WORDS) {
      String spelled = String.join("", BytePairs.symbols(word));
      for (int end = 2; end <= spelled.length(); end++) {
        if (!tokens.contains(spelled.substring(0, end))) {
          tokens.add(spelled.substring(0, end));
          merges.add(spelled.substring(0, end - 1) + ' ' + spelled.charAt(end - 1));
        }
      }
    }
    IntStream.range(tokens.size(), vocabulary - 2).forEach(token -> tokens.add("[" + token + "]"));
    tokens.addAll(List.of("<|begin_of_text|>", "<|end_of_text|>"));
    out.put("tokenizer.ggml.model", "gpt2")
        .put("tokenizer.ggml.pre", "llama-bpe")
        .put("tokenizer.ggml.tokens", tokens)
        .put(
            "tokenizer.ggml.token_type",
            tokens.stream()
                .map(token -> token.startsWith("<|") ? Tokenizer.CONTROL : Tokenizer.NORMAL)
                .toList())
        .put("tokenizer.ggml.merges", merges)
        .put("tokenizer.ggml.bos_token_id", vocabulary - 2)
        .put("tokenizer.ggml.eos_token_id", vocabulary - 1);
  }

  private void addWeights(RandomTensors tensors) {
    int keyWidth = width / heads * keyHeads;
    tensors.addMatrix("token_embd", vocabulary, width);
    tensors.addFactors("rope_freqs", width / heads / 2);
    for (int layer = 0; layer < layers; layer++) {
      String prefix = "blk." + layer + '.';
      tensors.addFactors(prefix + "attn_norm", width);
      tensors.addMatrix(prefix + "attn_q", width, width);
      tensors.addMatrix(prefix + "attn_k", keyWidth, width);
      tensors.addMatrix(prefix + "attn_v", keyWidth, width);
      tensors.addMatrix(prefix + "attn_output", width, width);
      tensors.addFactors(prefix + "ffn_norm", width);
      tensors.addMatrix(prefix + "ffn_gate", hidden, width);
      tensors.addMatrix(prefix + "ffn_up", hidden, width);
      tensors.addMatrix(prefix + "ffn_down", width, hidden);
    }
    tensors.addFactors("output_norm", width);
  }

  private record RandomTensors(GgufWriter out, TensorType type, Random random) {
    void addFactors(String name, int length) {
      ByteBuffer bytes = allocate(TensorType.F32.bytes(length));
      while (bytes.hasRemaining()) {
        bytes.putFloat(0.5f + random.nextFloat());
      }
      out.addTensor(name + ".weight", TensorType.F32, 1, length, bytes.flip());
    }

    /** Scales the weights so that a product is about as large as its input. */
    void addMatrix(String name, int rows, int columns) {
      float scale = 1 / (64 * (float) Math.sqrt(columns));
      ByteBuffer bytes = allocate(type.bytes(PATTERN_BLOCKS * 32));
      for (int i = 0; bytes.hasRemaining(); i++) {
        int level = random.nextInt(255) - 127;
        if (type == TensorType.Q8_0 && i % type.blockLength == 0) {
          bytes.putShort(Half.fromFloat(scale * (0.5f + random.nextFloat())));
        }
        switch (type) {
          case F32 -> bytes.putFloat(level * scale);
          case F16 -> bytes.putShort(Half.fromFloat(level * scale));
          case Q8_0 -> bytes.put((byte) level);
        }
      }
      out.addTensor(name + ".weight", type, rows, columns, bytes.flip());
    }

    private static ByteBuffer allocate(long bytes) {
      return ByteBuffer.allocate((int) bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
  }
}
