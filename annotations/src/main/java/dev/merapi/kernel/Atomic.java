package dev.merapi.kernel;

import dev.merapi.kernel.spi.AtomicElements;
import dev.merapi.kernel.spi.ElementLocks;
import java.lang.invoke.VarHandle;
import java.util.function.UnaryOperator;

/**
 * Indivisible operations on an element of a plain, device or shared array, in kernels and on the
 * host alike. Each update returns the old value.
 *
 * <p>They order no other access unless their name says so. To publish data to another group, write
 * it and then call {@link #releaseFence()} before the atomic that announces it; the reader calls
 * {@link #acquireFence()} after the atomic that sees the announcement. No invocation may wait for
 * another without a bound, since a device need not run both at once.
 */
public final class Atomic {
  private Atomic() {}

  /** Keeps later accesses after the atomic reads that came before. */
  public static void acquireFence() {
    VarHandle.acquireFence();
  }

  /** Keeps earlier accesses before the atomic writes that come after. */
  public static void releaseFence() {
    VarHandle.releaseFence();
  }

  /** Acts as both {@link #acquireFence()} and {@link #releaseFence()}. */
  public static void fence() {
    VarHandle.fullFence();
  }

  /** {@return an element that others may be replacing} */
  public static int get(int[] array, int index) {
    return getAcquire(array, index);
  }

  /** {@return as {@link #get(int[], int)}} */
  public static int get(IntArray array, int index) {
    return getAcquire(array, index);
  }

  /** {@return as {@link #get(int[], int)}} */
  public static long get(long[] array, int index) {
    return getAcquire(array, index);
  }

  /** {@return as {@link #get(int[], int)}} */
  public static long get(LongArray array, int index) {
    return getAcquire(array, index);
  }

  /** {@return as {@link #get(int[], int)}} */
  public static float get(float[] array, int index) {
    return getAcquire(array, index);
  }

  /** {@return as {@link #get(int[], int)}} */
  public static float get(FloatArray array, int index) {
    return getAcquire(array, index);
  }

  /** {@return an element, before adding to it} */
  public static int add(int[] array, int index, int value) {
    return update(array, index, Op.ADD, value).intValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static int add(IntArray array, int index, int value) {
    return update(array, index, Op.ADD, value).intValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static long add(long[] array, int index, long value) {
    return update(array, index, Op.ADD, value).longValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static long add(LongArray array, int index, long value) {
    return update(array, index, Op.ADD, value).longValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static float add(float[] array, int index, float value) {
    return update(array, index, Op.ADD, value).floatValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static float add(FloatArray array, int index, float value) {
    return update(array, index, Op.ADD, value).floatValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static double add(double[] array, int index, double value) {
    return update(array, index, Op.ADD, value).doubleValue();
  }

  /** {@return as {@link #add(int[], int, int)}} */
  public static double add(DoubleArray array, int index, double value) {
    return update(array, index, Op.ADD, value).doubleValue();
  }

  /** {@return an element, before lowering it to at most {@code value}} */
  public static int min(int[] array, int index, int value) {
    return update(array, index, Op.MIN, value).intValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static int min(IntArray array, int index, int value) {
    return update(array, index, Op.MIN, value).intValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static long min(long[] array, int index, long value) {
    return update(array, index, Op.MIN, value).longValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static long min(LongArray array, int index, long value) {
    return update(array, index, Op.MIN, value).longValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static float min(float[] array, int index, float value) {
    return update(array, index, Op.MIN, value).floatValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static float min(FloatArray array, int index, float value) {
    return update(array, index, Op.MIN, value).floatValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static double min(double[] array, int index, double value) {
    return update(array, index, Op.MIN, value).doubleValue();
  }

  /** {@return as {@link #min(int[], int, int)}} */
  public static double min(DoubleArray array, int index, double value) {
    return update(array, index, Op.MIN, value).doubleValue();
  }

  /** {@return an element, before raising it to at least {@code value}} */
  public static int max(int[] array, int index, int value) {
    return update(array, index, Op.MAX, value).intValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static int max(IntArray array, int index, int value) {
    return update(array, index, Op.MAX, value).intValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static long max(long[] array, int index, long value) {
    return update(array, index, Op.MAX, value).longValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static long max(LongArray array, int index, long value) {
    return update(array, index, Op.MAX, value).longValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static float max(float[] array, int index, float value) {
    return update(array, index, Op.MAX, value).floatValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static float max(FloatArray array, int index, float value) {
    return update(array, index, Op.MAX, value).floatValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static double max(double[] array, int index, double value) {
    return update(array, index, Op.MAX, value).doubleValue();
  }

  /** {@return as {@link #max(int[], int, int)}} */
  public static double max(DoubleArray array, int index, double value) {
    return update(array, index, Op.MAX, value).doubleValue();
  }

  /** {@return an element, before clearing the bits that {@code value} lacks} */
  public static int and(int[] array, int index, int value) {
    return update(array, index, Op.AND, value).intValue();
  }

  /** {@return as {@link #and(int[], int, int)}} */
  public static int and(IntArray array, int index, int value) {
    return update(array, index, Op.AND, value).intValue();
  }

  /** {@return as {@link #and(int[], int, int)}} */
  public static long and(long[] array, int index, long value) {
    return update(array, index, Op.AND, value).longValue();
  }

  /** {@return as {@link #and(int[], int, int)}} */
  public static long and(LongArray array, int index, long value) {
    return update(array, index, Op.AND, value).longValue();
  }

  /** {@return an element, before setting the bits that {@code value} has} */
  public static int or(int[] array, int index, int value) {
    return update(array, index, Op.OR, value).intValue();
  }

  /** {@return as {@link #or(int[], int, int)}} */
  public static int or(IntArray array, int index, int value) {
    return update(array, index, Op.OR, value).intValue();
  }

  /** {@return as {@link #or(int[], int, int)}} */
  public static long or(long[] array, int index, long value) {
    return update(array, index, Op.OR, value).longValue();
  }

  /** {@return as {@link #or(int[], int, int)}} */
  public static long or(LongArray array, int index, long value) {
    return update(array, index, Op.OR, value).longValue();
  }

  /** {@return an element, before flipping the bits that {@code value} has} */
  public static int xor(int[] array, int index, int value) {
    return update(array, index, Op.XOR, value).intValue();
  }

  /** {@return as {@link #xor(int[], int, int)}} */
  public static int xor(IntArray array, int index, int value) {
    return update(array, index, Op.XOR, value).intValue();
  }

  /** {@return as {@link #xor(int[], int, int)}} */
  public static long xor(long[] array, int index, long value) {
    return update(array, index, Op.XOR, value).longValue();
  }

  /** {@return as {@link #xor(int[], int, int)}} */
  public static long xor(LongArray array, int index, long value) {
    return update(array, index, Op.XOR, value).longValue();
  }

  /** {@return an element, before replacing it} */
  public static int exchange(int[] array, int index, int value) {
    return replace(array, index, old -> value).intValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static int exchange(IntArray array, int index, int value) {
    return replace(array, index, old -> value).intValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static long exchange(long[] array, int index, long value) {
    return replace(array, index, old -> value).longValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static long exchange(LongArray array, int index, long value) {
    return replace(array, index, old -> value).longValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static float exchange(float[] array, int index, float value) {
    return replace(array, index, old -> value).floatValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static float exchange(FloatArray array, int index, float value) {
    return replace(array, index, old -> value).floatValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static double exchange(double[] array, int index, double value) {
    return replace(array, index, old -> value).doubleValue();
  }

  /** {@return as {@link #exchange(int[], int, int)}} */
  public static double exchange(DoubleArray array, int index, double value) {
    return replace(array, index, old -> value).doubleValue();
  }

  /** {@return an element, before replacing it if it has the bits of {@code expected}} */
  public static int compareAndExchange(int[] array, int index, int expected, int value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).intValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static int compareAndExchange(IntArray array, int index, int expected, int value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).intValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static long compareAndExchange(long[] array, int index, long expected, long value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).longValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static long compareAndExchange(LongArray array, int index, long expected, long value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).longValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static float compareAndExchange(float[] array, int index, float expected, float value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).floatValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static float compareAndExchange(FloatArray array, int index, float expected, float value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).floatValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static double compareAndExchange(
      double[] array, int index, double expected, double value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).doubleValue();
  }

  /** {@return as {@link #compareAndExchange(int[], int, int, int)}} */
  public static double compareAndExchange(
      DoubleArray array, int index, double expected, double value) {
    return replace(array, index, old -> old.equals(expected) ? value : old).doubleValue();
  }

  /** {@return an element} Later accesses stay after this one. */
  public static int getAcquire(int[] array, int index) {
    return read(array, index).intValue();
  }

  /** {@return as {@link #getAcquire(int[], int)}} */
  public static int getAcquire(IntArray array, int index) {
    return read(array, index).intValue();
  }

  /** {@return as {@link #getAcquire(int[], int)}} */
  public static long getAcquire(long[] array, int index) {
    return read(array, index).longValue();
  }

  /** {@return as {@link #getAcquire(int[], int)}} */
  public static long getAcquire(LongArray array, int index) {
    return read(array, index).longValue();
  }

  /** {@return as {@link #getAcquire(int[], int)}} */
  public static float getAcquire(float[] array, int index) {
    return read(array, index).floatValue();
  }

  /** {@return as {@link #getAcquire(int[], int)}} */
  public static float getAcquire(FloatArray array, int index) {
    return read(array, index).floatValue();
  }

  /** Replaces an element. Earlier accesses stay before this one. */
  public static void setRelease(int[] array, int index, int value) {
    replace(array, index, old -> value);
  }

  /** As {@link #setRelease(int[], int, int)}. */
  public static void setRelease(IntArray array, int index, int value) {
    replace(array, index, old -> value);
  }

  /** As {@link #setRelease(int[], int, int)}. */
  public static void setRelease(long[] array, int index, long value) {
    replace(array, index, old -> value);
  }

  /** As {@link #setRelease(int[], int, int)}. */
  public static void setRelease(LongArray array, int index, long value) {
    replace(array, index, old -> value);
  }

  /** As {@link #setRelease(int[], int, int)}. */
  public static void setRelease(float[] array, int index, float value) {
    replace(array, index, old -> value);
  }

  /** As {@link #setRelease(int[], int, int)}. */
  public static void setRelease(FloatArray array, int index, float value) {
    replace(array, index, old -> value);
  }

  private static Number update(Object array, int index, Op op, Number value) {
    return replace(array, index, old -> op.apply(old, value));
  }

  private static Number read(Object array, int index) {
    if (array instanceof DeviceArray) {
      Number value = Elements.get(array, index);
      acquireFence();
      return value;
    }
    synchronized (ElementLocks.of(index)) {
      return Elements.get(array, index);
    }
  }

  private static Number replace(Object array, int index, UnaryOperator<Number> change) {
    if (array instanceof AtomicElements elements) {
      return elements.update(index, (plain, at) -> replace(plain, at, change));
    }
    synchronized (ElementLocks.of(index)) {
      Number old = Elements.get(array, index);
      Elements.set(array, index, change.apply(old));
      return old;
    }
  }
}
