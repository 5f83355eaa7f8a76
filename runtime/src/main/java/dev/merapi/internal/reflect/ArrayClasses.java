package dev.merapi.internal.reflect;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;
import dev.merapi.kernel.ShortArray;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import org.jspecify.annotations.Nullable;

/** Tells which Java objects a plan's array type stands for. */
public final class ArrayClasses {
  private ArrayClasses() {}

  /** Returns an object if it has a type. A kernel's cast keeps it from using any other. */
  public static @Nullable Object orNull(@Nullable Object object, Type type) {
    return object != null && hasType(object.getClass(), type.kind(), type.rank()) ? object : null;
  }

  private static boolean hasType(Class<?> type, Kind kind, int rank) {
    if (rank > (kind == Kind.REF ? 0 : 1)) {
      return Object[].class.isAssignableFrom(type)
          && hasType(type.getComponentType(), kind, rank - 1);
    }
    return switch (kind) {
      case BOOL -> type == boolean[].class;
      case BYTE -> type == byte[].class || ByteArray.class.isAssignableFrom(type);
      case SHORT -> type == short[].class || ShortArray.class.isAssignableFrom(type);
      case CHAR -> type == char[].class;
      case HALF -> HalfArray.class.isAssignableFrom(type);
      case I32 -> type == int[].class || IntArray.class.isAssignableFrom(type);
      case I64 -> type == long[].class || LongArray.class.isAssignableFrom(type);
      case F32 -> type == float[].class || FloatArray.class.isAssignableFrom(type);
      case F64 -> type == double[].class || DoubleArray.class.isAssignableFrom(type);
      default -> true;
    };
  }
}
