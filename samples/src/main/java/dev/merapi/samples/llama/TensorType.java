package dev.merapi.samples.llama;

/** The ways to store a tensor that can be run, with their numbers in GGUF. */
enum TensorType {
  F32(0, 1, 4),
  F16(1, 1, 2),
  /** Blocks of a half, and the 32 signed bytes that it scales. */
  Q8_0(8, 32, 34);

  final int code;
  final int blockLength;
  final int blockBytes;

  TensorType(int code, int blockLength, int blockBytes) {
    this.code = code;
    this.blockLength = blockLength;
    this.blockBytes = blockBytes;
  }

  long bytes(long elements) {
    return elements / blockLength * blockBytes;
  }
}
