package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Writes a GGUF file. */
final class GgufWriter {
  private final ByteArrayOutputStream metadata = new ByteArrayOutputStream();
  private final ByteArrayOutputStream directory = new ByteArrayOutputStream();
  private final List<Contents> tensors = new ArrayList<>();
  private int pairs;
  private long dataBytes;

  /** A tensor's bytes, as a pattern that repeats. */
  private record Contents(long bytes, byte[] pattern) {}

  /** Adds an Integer, a Float, a Boolean, a String, or a list of one of these. */
  GgufWriter put(String key, Object value) {
    pairs++;
    write(metadata, key);
    // llama.cpp wants single integers unsigned, and those in a list signed.
    write(metadata, (value instanceof Integer ? ValueType.UINT32 : typeOf(value)).ordinal());
    write(metadata, value);
    return this;
  }

  void addTensor(String name, TensorType type, int rows, int columns, ByteBuffer pattern) {
    write(directory, name);
    write(directory, 2);
    Stream.of((long) columns, (long) rows, type.code, dataBytes)
        .forEach(field -> write(directory, field));
    long bytes = type.bytes((long) rows * columns);
    byte[] copy = new byte[pattern.remaining()];
    pattern.get(copy);
    tensors.add(new Contents(bytes, copy));
    dataBytes += bytes + padding(bytes);
  }

  void writeTo(Path file) throws IOException {
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    Stream.of(GgufFile.MAGIC, 3, (long) tensors.size(), (long) pairs)
        .forEach(field -> write(header, field));
    metadata.writeTo(header);
    directory.writeTo(header);
    header.write(new byte[padding(header.size())]);
    try (OutputStream out = Files.newOutputStream(file)) {
      header.writeTo(out);
      for (Contents tensor : tensors) {
        for (long left = tensor.bytes(); left > 0; left -= tensor.pattern().length) {
          out.write(tensor.pattern(), 0, (int) Math.min(left, tensor.pattern().length));
        }
        out.write(new byte[padding(tensor.bytes())]);
      }
    }
  }

  private static int padding(long bytes) {
    return Math.floorMod(-bytes, GgufFile.DEFAULT_ALIGNMENT);
  }

  private static ValueType typeOf(Object value) {
    if (value instanceof Number) {
      return value instanceof Float ? ValueType.FLOAT32 : ValueType.INT32;
    }
    return value instanceof String
        ? ValueType.STRING
        : value instanceof Boolean ? ValueType.BOOL : ValueType.ARRAY;
  }

  private static void write(ByteArrayOutputStream out, Object value) {
    if (value instanceof List<?> list) {
      write(out, typeOf(list.get(0)).ordinal());
      write(out, (long) list.size());
      list.forEach(element -> write(out, element));
    } else if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      write(out, (long) bytes.length);
      out.writeBytes(bytes);
    } else if (value instanceof Boolean flag) {
      out.write(flag ? 1 : 0);
    } else {
      long bits =
          value instanceof Float real ? Float.floatToIntBits(real) : ((Number) value).longValue();
      byte[] bytes =
          ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN).putLong(bits).array();
      out.write(bytes, 0, value instanceof Long ? Long.BYTES : Integer.BYTES);
    }
  }
}
