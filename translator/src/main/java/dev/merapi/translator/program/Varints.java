package dev.merapi.translator.program;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** Unsigned numbers in seven bits to a byte, the lowest first. */
final class Varints {
  private static final int MORE = 0x80;
  private static final int BITS = 7;

  private Varints() {}

  static void write(long number, ByteArrayOutputStream out) {
    long rest = number;
    for (; rest >= MORE; rest >>>= BITS) {
      out.write((int) rest | MORE);
    }
    out.write((int) rest);
  }

  static long read(ByteBuffer in) {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE - 1; shift += BITS) {
      int next = in.get();
      number |= (long) (next & (MORE - 1)) << shift;
      if ((next & MORE) == 0) {
        return number;
      }
    }
    throw new IllegalArgumentException("a number does not end");
  }

  /** Reads the number of things that follow, which take at least a byte each. */
  static int readCount(ByteBuffer in) {
    long count = read(in);
    if (count > in.remaining()) {
      throw new IllegalArgumentException(
          count + " things cannot fit in " + in.remaining() + " bytes");
    }
    return (int) count;
  }
}
