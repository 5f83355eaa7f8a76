package dev.merapi.internal.copy;

import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** NIO buffers of any element type, alike. */
public final class Buffers {
  private Buffers() {}

  /**
   * An independent buffer of this kind over what remains of another.
   *
   * @throws IllegalArgumentException if it is of another kind, or has fewer elements than this
   */
  public static Buffer view(Buffer buffer, Kind kind, int length) {
    Buffer view = buffer instanceof ByteBuffer bytes ? viewBytes(bytes, kind) : buffer.slice();
    boolean matches =
        switch (kind) {
          case SHORT, HALF -> view instanceof ShortBuffer;
          case I32 -> view instanceof IntBuffer;
          case I64 -> view instanceof LongBuffer;
          case F32 -> view instanceof FloatBuffer;
          case F64 -> view instanceof DoubleBuffer;
          default -> view instanceof ByteBuffer;
        };
    if (!matches) {
      throw new IllegalArgumentException(
          "The buffer is of neither bytes nor the device array's type: "
              + buffer.getClass().getSimpleName());
    }
    if (view.remaining() < length) {
      throw new IllegalArgumentException(
          "The buffer has " + view.remaining() + " elements left, and the device array " + length);
    }
    return view;
  }

  private static Buffer viewBytes(ByteBuffer bytes, Kind kind) {
    return switch (kind) {
      case SHORT, HALF -> bytes.asShortBuffer();
      case I32 -> bytes.asIntBuffer();
      case I64 -> bytes.asLongBuffer();
      case F32 -> bytes.asFloatBuffer();
      case F64 -> bytes.asDoubleBuffer();
      default -> bytes.slice();
    };
  }

  /** Whether a view's memory is laid out as the device's. */
  public static boolean isNative(Buffer view) {
    ByteOrder order = ByteOrder.nativeOrder();
    if (view instanceof ShortBuffer shorts) {
      order = shorts.order();
    } else if (view instanceof IntBuffer ints) {
      order = ints.order();
    } else if (view instanceof LongBuffer longs) {
      order = longs.order();
    } else if (view instanceof FloatBuffer floats) {
      order = floats.order();
    } else if (view instanceof DoubleBuffer doubles) {
      order = doubles.order();
    }
    return view.isDirect() && order == ByteOrder.nativeOrder();
  }

  /** Advances a buffer past some elements. */
  public static void skip(Buffer buffer, Kind kind, int count) {
    buffer.position(buffer.position() + count * (buffer instanceof ByteBuffer ? kind.bytes() : 1));
  }

  /** Throws as NIO does if a view's arena is closed, or is confined to another thread. */
  public static void checkAccess(Buffer view, Kind kind) {
    get(view.duplicate(), HeapArrays.allocate(kind, 1), Math.min(view.remaining(), 1));
  }

  /** Copies what remains of one view to another of the same kind. */
  static void copy(Buffer source, Buffer destination) {
    if (destination instanceof ShortBuffer shorts) {
      shorts.put((ShortBuffer) source);
    } else if (destination instanceof IntBuffer ints) {
      ints.put((IntBuffer) source);
    } else if (destination instanceof LongBuffer longs) {
      longs.put((LongBuffer) source);
    } else if (destination instanceof FloatBuffer floats) {
      floats.put((FloatBuffer) source);
    } else if (destination instanceof DoubleBuffer doubles) {
      doubles.put((DoubleBuffer) source);
    } else {
      ((ByteBuffer) destination).put((ByteBuffer) source);
    }
  }

  public static void get(Buffer view, Object array, int count) {
    if (view instanceof ShortBuffer shorts) {
      shorts.get((short[]) array, 0, count);
    } else if (view instanceof IntBuffer ints) {
      ints.get((int[]) array, 0, count);
    } else if (view instanceof LongBuffer longs) {
      longs.get((long[]) array, 0, count);
    } else if (view instanceof FloatBuffer floats) {
      floats.get((float[]) array, 0, count);
    } else if (view instanceof DoubleBuffer doubles) {
      doubles.get((double[]) array, 0, count);
    } else {
      ((ByteBuffer) view).get((byte[]) array, 0, count);
    }
  }

  public static void put(Buffer view, Object array, int count) {
    if (view instanceof ShortBuffer shorts) {
      shorts.put((short[]) array, 0, count);
    } else if (view instanceof IntBuffer ints) {
      ints.put((int[]) array, 0, count);
    } else if (view instanceof LongBuffer longs) {
      longs.put((long[]) array, 0, count);
    } else if (view instanceof FloatBuffer floats) {
      floats.put((float[]) array, 0, count);
    } else if (view instanceof DoubleBuffer doubles) {
      doubles.put((double[]) array, 0, count);
    } else {
      ((ByteBuffer) view).put((byte[]) array, 0, count);
    }
  }
}
