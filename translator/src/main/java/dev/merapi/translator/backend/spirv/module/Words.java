package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvWordCountShift;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A growing sequence of SPIR-V instructions. */
public final class Words {
  private int[] words = new int[4];
  private int size;

  /** Appends an instruction; {@code operands} include its result type and id, if it has them. */
  void add(int opcode, int... operands) {
    append((operands.length + 1) << SpvWordCountShift | opcode);
    append(operands);
  }

  /** Appends an instruction that has a typed result. */
  void addValue(int opcode, int type, int id, int[] operands) {
    append((operands.length + 3) << SpvWordCountShift | opcode);
    append(type);
    append(id);
    append(operands);
  }

  public void append(int word) {
    if (size == words.length) {
      words = Arrays.copyOf(words, 4 * size);
    }
    words[size++] = word;
  }

  public void append(int... more) {
    append(more, more.length);
  }

  void append(Words other) {
    append(other.words, other.size);
  }

  private void append(int[] more, int count) {
    if (size + count > words.length) {
      words = Arrays.copyOf(words, 2 * (size + count));
    }
    System.arraycopy(more, 0, words, size, count);
    size += count;
  }

  public int size() {
    return size;
  }

  void set(int index, int word) {
    words[index] = word;
  }

  public int[] toArray() {
    return Arrays.copyOf(words, size);
  }

  /** Returns {@code head} followed by {@code tail}. */
  public static int[] join(int[] head, int... tail) {
    int[] joined = Arrays.copyOf(head, head.length + tail.length);
    System.arraycopy(tail, 0, joined, head.length, tail.length);
    return joined;
  }

  public static int[] join(int first, int... tail) {
    int[] joined = new int[1 + tail.length];
    joined[0] = first;
    System.arraycopy(tail, 0, joined, 1, tail.length);
    return joined;
  }

  /** Encodes a literal string: UTF-8, ended and padded with zeros. */
  static int[] literal(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    int[] encoded = new int[bytes.length / Integer.BYTES + 1];
    for (int i = 0; i < bytes.length; i++) {
      encoded[i / Integer.BYTES] |= Byte.toUnsignedInt(bytes[i]) << (i % Integer.BYTES * Byte.SIZE);
    }
    return encoded;
  }
}
