package dev.merapi.samples.llama;

import java.util.Map;

/** The ways to store a tensor that can be run, with their numbers in GGUF. */
enum TensorType {
  F32(0, 1, 4),
  F16(1, 1, 2),
  /** Blocks of a half, and the 32 signed bytes that it scales. */
  Q8_0(8, 32, 34);

  /** The names of the common types that cannot be run. */
  private static final Map<Integer, String> OTHERS =
      Map.of(
          2, "Q4_0", 3, "Q4_1", 6, "Q5_0", 7, "Q5_1", 10, "Q2_K", 11, "Q3_K", 12, "Q4_K", 13,
          "Q5_K", 14, "Q6_K", 30, "BF16");

  final int code;
  final int blockLength;
  final int blockBytes;

  TensorType(int code, int blockLength, int blockBytes) {
    this.code = code;
    this.blockLength = blockLength;
    this.blockBytes = blockBytes;
  }

  static String nameOfUnsupported(int code) {
    return OTHERS.getOrDefault(code, "type " + code);
  }

  long bytes(long elements) {
    return elements / blockLength * blockBytes;
  }
}
