package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.type.Kind;

/** Elements of plain Java arrays of primitives, as the bits that the IR loads and stores. */
public final class HeapArrays {
  private HeapArrays() {}

  /** A new array of this kind; halves are held in shorts. */
  public static Object allocate(Kind kind, int length) {
    return switch (kind) {
      case BOOL -> new boolean[length];
      case BYTE -> new byte[length];
      case SHORT, HALF -> new short[length];
      case CHAR -> new char[length];
      case I32 -> new int[length];
      case I64 -> new long[length];
      case F32 -> new float[length];
      case F64 -> new double[length];
      case REF -> new Object[length];
    };
  }

  public static long load(Object array, int index) {
    if (array instanceof float[] floats) {
      return Float.floatToRawIntBits(floats[index]);
    } else if (array instanceof double[] doubles) {
      return Double.doubleToRawLongBits(doubles[index]);
    } else if (array instanceof int[] ints) {
      return ints[index];
    } else if (array instanceof long[] longs) {
      return longs[index];
    } else if (array instanceof byte[] bytes) {
      return bytes[index];
    } else if (array instanceof short[] shorts) {
      return shorts[index];
    } else if (array instanceof char[] chars) {
      return chars[index];
    }
    return ((boolean[]) array)[index] ? 1 : 0;
  }

  public static void store(Object array, int index, long bits) {
    if (array instanceof int[] ints) {
      ints[index] = (int) bits;
    } else if (array instanceof float[] floats) {
      floats[index] = Float.intBitsToFloat((int) bits);
    } else if (array instanceof long[] longs) {
      longs[index] = bits;
    } else if (array instanceof double[] doubles) {
      doubles[index] = Double.longBitsToDouble(bits);
    } else if (array instanceof byte[] bytes) {
      bytes[index] = (byte) bits;
    } else if (array instanceof short[] shorts) {
      shorts[index] = (short) bits;
    } else if (array instanceof char[] chars) {
      chars[index] = (char) bits;
    } else {
      ((boolean[]) array)[index] = (bits & 1) != 0;
    }
  }
}
