package dev.merapi.internal.engine;

import dev.merapi.internal.arrays.ArrayStorage;
import dev.merapi.internal.arrays.ByteView;
import dev.merapi.internal.arrays.DoubleView;
import dev.merapi.internal.arrays.FloatView;
import dev.merapi.internal.arrays.HalfView;
import dev.merapi.internal.arrays.IntView;
import dev.merapi.internal.arrays.LongView;
import dev.merapi.internal.arrays.ShortView;
import dev.merapi.internal.arrays.View;
import dev.merapi.internal.failure.Failure;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;
import dev.merapi.kernel.ShortArray;
import dev.merapi.translator.ir.type.Kind;
import org.jspecify.annotations.Nullable;

/** Makes device arrays. Without an engine, an array stays on the host until a device needs it. */
public final class DeviceArrays {
  private DeviceArrays() {}

  /** Zeros. */
  public static FloatArray floats(@Nullable Engine engine, int length) {
    return new FloatView(storage(engine, Kind.F32, length, true));
  }

  /** A copy. */
  public static FloatArray floats(@Nullable Engine engine, float[] values) {
    return filled(new FloatView(storage(engine, Kind.F32, values.length, false)), values);
  }

  /** Zeros. */
  public static DoubleArray doubles(@Nullable Engine engine, int length) {
    return new DoubleView(storage(engine, Kind.F64, length, true));
  }

  /** A copy. */
  public static DoubleArray doubles(@Nullable Engine engine, double[] values) {
    return filled(new DoubleView(storage(engine, Kind.F64, values.length, false)), values);
  }

  /** Zeros. */
  public static IntArray ints(@Nullable Engine engine, int length) {
    return new IntView(storage(engine, Kind.I32, length, true));
  }

  /** A copy. */
  public static IntArray ints(@Nullable Engine engine, int[] values) {
    return filled(new IntView(storage(engine, Kind.I32, values.length, false)), values);
  }

  /** Zeros. */
  public static LongArray longs(@Nullable Engine engine, int length) {
    return new LongView(storage(engine, Kind.I64, length, true));
  }

  /** A copy. */
  public static LongArray longs(@Nullable Engine engine, long[] values) {
    return filled(new LongView(storage(engine, Kind.I64, values.length, false)), values);
  }

  /** Zeros. */
  public static ShortArray shorts(@Nullable Engine engine, int length) {
    return new ShortView(storage(engine, Kind.SHORT, length, true));
  }

  /** A copy. */
  public static ShortArray shorts(@Nullable Engine engine, short[] values) {
    return filled(new ShortView(storage(engine, Kind.SHORT, values.length, false)), values);
  }

  /** Zeros. */
  public static ByteArray bytes(@Nullable Engine engine, int length) {
    return new ByteView(storage(engine, Kind.BYTE, length, true));
  }

  /** A copy. */
  public static ByteArray bytes(@Nullable Engine engine, byte[] values) {
    return filled(new ByteView(storage(engine, Kind.BYTE, values.length, false)), values);
  }

  /** Zeros. */
  public static HalfArray halves(@Nullable Engine engine, int length) {
    return new HalfView(storage(engine, Kind.HALF, length, true));
  }

  /** A copy. */
  public static HalfArray halves(@Nullable Engine engine, float[] values) {
    return filled(new HalfView(storage(engine, Kind.HALF, values.length, false)), values);
  }

  /** A copy of an array of primitives, or null if no device array has their type. */
  public static @Nullable DeviceArray<?> copyOf(Engine engine, Object array) {
    return switch (Operands.kind(array)) {
      case F32 -> floats(engine, (float[]) array);
      case F64 -> doubles(engine, (double[]) array);
      case I32 -> ints(engine, (int[]) array);
      case I64 -> longs(engine, (long[]) array);
      case SHORT -> shorts(engine, (short[]) array);
      case BYTE -> bytes(engine, (byte[]) array);
      default -> null;
    };
  }

  /** Waits for the queued calls that use an array, and returns an unreported failure or null. */
  public static @Nullable Failure settle(Object deviceArray) {
    return deviceArray instanceof View<?> view ? view.storage.settle() : null;
  }

  /** Makes every use of an array fail, until a failure is reported. */
  public static void spoil(Object deviceArray, Failure failure) {
    if (deviceArray instanceof View<?> view) {
      view.storage.spoil(failure);
    }
  }

  private static ArrayStorage storage(
      @Nullable Engine engine, Kind kind, int length, boolean zeroed) {
    if (length < 0) {
      throw new NegativeArraySizeException(Integer.toString(length));
    }
    ArrayStorage storage = new ArrayStorage(kind, length);
    if (engine != null) {
      storage.allocate(engine.workspaces().arrayTransfers, zeroed);
    }
    return storage;
  }

  private static <A, V extends View<A>> V filled(V view, A values) {
    try {
      view.copyFrom(values);
      return view;
    } catch (RuntimeException e) {
      view.close();
      throw e;
    }
  }
}
