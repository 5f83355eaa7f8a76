package dev.merapi.samples.llama;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A GGUF file: its metadata, read at once, and its tensors, mapped when they are asked for. */
public final class GgufFile implements Closeable {
  /** "GGUF", in little-endian order. */
  static final int MAGIC = 0x46554747;

  static final int DEFAULT_ALIGNMENT = 32;

  /** A tensor's bytes, in rows. */
  record Tensor(TensorType type, ByteBuffer bytes) {}

  /** The shape has the length of a row first. */
  private record Entry(List<Long> shape, int type, long offset) {}

  private final Path path;
  private final FileChannel channel;
  private final Map<String, Object> metadata = new HashMap<>();
  private final Map<String, Entry> unread = new LinkedHashMap<>();
  private long dataStart;

  private GgufFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  /** Opens a file, and reads all that comes before its tensors. */
  public static GgufFile open(Path path) throws IOException {
    if (!Files.isRegularFile(path)) {
      throw new IOException("there is no file " + path);
    }
    GgufFile file = new GgufFile(path, FileChannel.open(path));
    try {
      file.readHeader();
      return file;
    } catch (IOException | BufferUnderflowException e) {
      file.close();
      throw e instanceof IOException known
          ? known
          : file.problem("is cut short or damaged in its header");
    }
  }

  private void readHeader() throws IOException {
    ByteBuffer in = map(0, Math.min(channel.size(), Integer.MAX_VALUE));
    if (in.remaining() < Integer.BYTES || in.getInt() != MAGIC) {
      throw problem("is not a GGUF file");
    }
    int version = in.getInt();
    if (version != 2 && version != 3) {
      throw problem("has GGUF version " + version + "; only 2 and 3, little-endian, are supported");
    }
    int tensors = count(in, in.getLong());
    for (int pairs = count(in, in.getLong()); pairs > 0; pairs--) {
      metadata.put(string(in), value(in, valueType(in)));
    }
    for (; tensors > 0; tensors--) {
      String name = string(in);
      List<Long> shape =
          LongStream.generate(in::getLong).limit(count(in, in.getInt())).boxed().toList();
      unread.put(name, new Entry(shape, in.getInt(), in.getLong()));
    }
    long alignment = size("general.alignment", DEFAULT_ALIGNMENT);
    dataStart = (in.position() + alignment - 1) / alignment * alignment;
  }

  /** Checks a count of things that each take a byte or more, before anything is allocated. */
  private static int count(ByteBuffer in, long count) {
    if (count < 0 || count > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return (int) count;
  }

  private static String string(ByteBuffer in) {
    byte[] bytes = new byte[count(in, in.getLong())];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private ValueType valueType(ByteBuffer in) throws IOException {
    int code = in.getInt();
    if (code < 0 || code >= ValueType.values().length) {
      throw problem("is damaged: its metadata has a value of type " + code);
    }
    return ValueType.values()[code];
  }

  /** Reads a Long, a Double, a Boolean, a String, or a list of one of these. */
  private Object value(ByteBuffer in, ValueType type) throws IOException {
    return switch (type) {
      case UINT8 -> Byte.toUnsignedLong(in.get());
      case INT8 -> (long) in.get();
      case UINT16 -> (long) in.getChar();
      case INT16 -> (long) in.getShort();
      case UINT32 -> Integer.toUnsignedLong(in.getInt());
      case INT32 -> (long) in.getInt();
      case UINT64, INT64 -> in.getLong();
      case FLOAT32 -> (double) in.getFloat();
      case FLOAT64 -> in.getDouble();
      case BOOL -> in.get() != 0;
      case STRING -> string(in);
      case ARRAY -> array(in);
    };
  }

  private List<Object> array(ByteBuffer in) throws IOException {
    ValueType type = valueType(in);
    if (type == ValueType.ARRAY) {
      throw problem("has nested arrays in its metadata, which are not supported");
    }
    List<Object> values = new ArrayList<>();
    for (int left = count(in, in.getLong()); left > 0; left--) {
      values.add(value(in, type));
    }
    return values;
  }

  boolean has(String key) {
    return metadata.containsKey(key);
  }

  <T> T get(String key, Class<T> type) throws IOException {
    return cast(key, metadata.get(key), type);
  }

  <T> T get(String key, Class<T> type, T otherwise) throws IOException {
    return has(key) ? get(key, type) : otherwise;
  }

  <T> List<T> list(String key, Class<T> type) throws IOException {
    List<T> values = new ArrayList<>();
    for (Object value : get(key, List.class)) {
      values.add(cast(key, value, type));
    }
    return values;
  }

  private <T> T cast(String key, @Nullable Object value, Class<T> type) throws IOException {
    if (value == null || !type.isInstance(value)) {
      throw problem(value == null ? "lacks " + key : "has a value of the wrong type for " + key);
    }
    return type.cast(value);
  }

  /** Returns a number that must be positive. */
  int size(String key) throws IOException {
    long size = get(key, Long.class);
    if (size < 1 || size > Integer.MAX_VALUE) {
      throw problem("is damaged: " + key + " is " + size);
    }
    return (int) size;
  }

  int size(String key, int otherwise) throws IOException {
    return has(key) ? size(key) : otherwise;
  }

  /** Returns the names of the tensors that {@link #take} has not yet been asked for. */
  Set<String> unreadTensors() {
    return unread.keySet();
  }

  /** Maps a tensor, which must have this shape. */
  Tensor take(String name, int rows, int columns) throws IOException {
    Entry entry = unread.remove(name);
    if (entry == null) {
      throw problem("lacks the tensor " + name);
    }
    List<Long> shape = List.of((long) columns, (long) rows);
    if (!entry.shape().equals(shape) && !(rows == 1 && entry.shape().equals(shape.subList(0, 1)))) {
      throw problem(
          "has " + name + " of shape " + entry.shape() + ", where " + shape + " is needed");
    }
    TensorType type =
        Stream.of(TensorType.values())
            .filter(known -> known.code == entry.type() && columns % known.blockLength == 0)
            .findFirst()
            .orElseThrow(
                () ->
                    problem(
                        "stores "
                            + name
                            + " as "
                            + TensorType.nameOfUnsupported(entry.type())
                            + "; only F32, F16 and Q8_0 are supported"));
    long bytes = type.bytes(Math.min((long) rows * columns, 1L << 32));
    if (bytes > Integer.MAX_VALUE) {
      throw problem("has more than 2 GiB in " + name + ", which is not supported");
    }
    if (entry.offset() < 0 || entry.offset() > channel.size() - dataStart - bytes) {
      throw problem("is cut short: it ends before " + name + " does");
    }
    return new Tensor(type, map(dataStart + entry.offset(), bytes));
  }

  private ByteBuffer map(long start, long bytes) throws IOException {
    return channel.map(MapMode.READ_ONLY, start, bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns an error whose message is this file's name, followed by what is wrong with it. */
  IOException problem(String what) {
    return new IOException(path + " " + what);
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
