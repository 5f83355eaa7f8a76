package dev.merapi.internal.reflect;

import dev.merapi.translator.ir.type.Kind;
import java.lang.reflect.Field;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Converts between Java's primitives and the bits in which a plan holds them. */
public final class Scalars {
  private Scalars() {}

  /** Unboxes a value and widens it to a primitive type, as a method call does. */
  public static long unbox(@Nullable Object boxed, Class<?> type) {
    Objects.requireNonNull(boxed, "A kernel was given null where it takes a primitive");
    if (boxed instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    Number number = boxed instanceof Character letter ? Integer.valueOf(letter) : (Number) boxed;
    if (type == float.class) {
      return Float.floatToRawIntBits(number.floatValue());
    }
    return type == double.class
        ? Double.doubleToRawLongBits(number.doubleValue())
        : number.longValue();
  }

  /** Boxes bits as a primitive type, narrowing them as a store to a field of that type does. */
  public static Object box(long bits, Class<?> type) {
    if (type == int.class) {
      return (int) bits;
    } else if (type == float.class) {
      return Float.intBitsToFloat((int) bits);
    } else if (type == long.class) {
      return bits;
    } else if (type == double.class) {
      return Double.longBitsToDouble(bits);
    } else if (type == boolean.class) {
      return (bits & 1) != 0;
    } else if (type == char.class) {
      return (char) bits;
    } else if (type == short.class) {
      return (short) bits;
    }
    return (byte) bits;
  }

  /** Returns the type to which a box is widened for a value of a kind. */
  public static Class<?> javaType(Kind kind) {
    return switch (kind) {
      case F32 -> float.class;
      case F64 -> double.class;
      default -> long.class;
    };
  }

  /** Reads an opened field of a primitive type, without boxing it. */
  public static long read(Field field, @Nullable Object object) {
    Class<?> type = field.getType();
    try {
      if (type == float.class) {
        return Float.floatToRawIntBits(field.getFloat(object));
      } else if (type == double.class) {
        return Double.doubleToRawLongBits(field.getDouble(object));
      } else if (type == boolean.class) {
        return field.getBoolean(object) ? 1 : 0;
      }
      return field.getLong(object);
    } catch (IllegalAccessException e) {
      throw Members.inaccessible(field, e);
    }
  }
}
