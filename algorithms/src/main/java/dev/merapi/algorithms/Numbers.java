package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.Double2;
import dev.merapi.kernel.Float4;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Long2;
import dev.merapi.kernel.Scratch;
import java.util.function.BinaryOperator;

/**
 * An array of numbers with their arithmetic, so that an algorithm is written once for every type.
 *
 * <p>It costs nothing on a device: the translator knows the class, inlines each method and removes
 * the boxes.
 *
 * @param <T> the boxed type of an element
 */
interface Numbers<T> extends Elements<T> {
  /** Inside a launch, wraps a plain or device array whose elements the caller knows to be T. */
  @SuppressWarnings("unchecked")
  static <T> Numbers<T> of(Object array) {
    // Were the two to meet before they are wrapped, the device would test each use for null.
    return (Numbers<T>)
        (array instanceof DeviceArray<?> device ? wrap(device.asArray()) : wrap(array));
  }

  /** Inside a launch, returns the elements of a plain or device array of ints. */
  static int[] ints(Object array) {
    return ((Ints) Numbers.<Integer>of(array)).array();
  }

  private static Numbers<?> wrap(Object array) {
    if (array instanceof int[] ints) {
      return new Ints(ints);
    } else if (array instanceof long[] longs) {
      return new Longs(longs);
    } else if (array instanceof float[] floats) {
      return new Floats(floats);
    } else if (array instanceof double[] doubles) {
      return new Doubles(doubles);
    }
    // Were null to fall into the last case, every kernel would have a path that needs doubles.
    throw new NullPointerException();
  }

  int length();

  void set(int index, T value);

  /** Returns a new array of this type. */
  Numbers<T> allocate(int length);

  /** Returns a new array of these elements. */
  Numbers<T> copy();

  /** Returns an array of this type that a group shares. */
  Numbers<T> share(Grid grid, int length);

  /** As {@link #allocate}, but not cleared. */
  Numbers<T> scratch(int length);

  /** As {@link #share}, but not cleared. */
  Numbers<T> shareScratch(Grid grid, int length);

  /** Returns the size of an element in bits. */
  int width();

  /** Returns a signed number of {@link #width} bits, in the order of {@code Arrays.sort}. */
  long sortKey(T value);

  /** Returns the {@link #sortKey} of an element. The JVM needs no box for it. */
  long sortKeyAt(int index);

  /** As {@link #sortKeyAt}, but unsigned. */
  default long unsignedKeyAt(int index) {
    return sortKeyAt(index) + (1L << width() - 1);
  }

  /** Returns the value with the greatest sort key, which is the greatest number of its width. */
  T last();

  long toBits(T value);

  /** Returns the value that the low {@link #width} bits stand for. */
  T fromBits(long bits);

  /** Returns how many elements one wide access moves. */
  default int vectorLength() {
    return 128 / width();
  }

  /** Copies a vector from an array of this type, with wide accesses where they are aligned. */
  void setVector(int index, Numbers<T> from, int fromIndex);

  /** Returns the value that has this {@linkplain #unsignedKeyAt unsigned key}. */
  default T fromUnsignedKey(long key) {
    return fromBits(key - (1L << width() - 1));
  }

  T zero();

  T add(T a, T b);

  T multiply(T a, T b);

  /** Combines terms in a parallel loop, with an operator that {@code @Reduce} allows. */
  T reduce(int count, T initial, Elements<T> terms, BinaryOperator<T> operator);

  /** Adds up terms in a parallel loop. */
  default T sum(int count, Elements<T> terms) {
    return reduce(count, zero(), terms, this::add);
  }

  record Ints(int[] array) implements Numbers<Integer> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public Integer get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, Integer value) {
      array[index] = value;
    }

    @Override
    public Ints allocate(int length) {
      return new Ints(new int[length]);
    }

    @Override
    public Ints copy() {
      return new Ints(array.clone());
    }

    @Override
    public Ints share(Grid grid, int length) {
      return new Ints(grid.sharedInts(length));
    }

    @Override
    public Ints scratch(int length) {
      return new Ints(Scratch.ints(length));
    }

    @Override
    public Ints shareScratch(Grid grid, int length) {
      return new Ints(Scratch.sharedInts(grid, length));
    }

    @Override
    public int width() {
      return Integer.SIZE;
    }

    @Override
    public long sortKey(Integer value) {
      return value;
    }

    @Override
    public long sortKeyAt(int index) {
      return sortKey(array[index]);
    }

    @Override
    public Integer last() {
      return Integer.MAX_VALUE;
    }

    @Override
    public long toBits(Integer value) {
      return value;
    }

    @Override
    public Integer fromBits(long bits) {
      return (int) bits;
    }

    @Override
    public void setVector(int index, Numbers<Integer> from, int fromIndex) {
      Int4.load(((Ints) from).array, fromIndex).store(array, index);
    }

    @Override
    public Integer zero() {
      return 0;
    }

    @Override
    public Integer add(Integer a, Integer b) {
      return a + b;
    }

    @Override
    public Integer multiply(Integer a, Integer b) {
      return a * b;
    }

    @Override
    public Integer reduce(
        int count, Integer initial, Elements<Integer> terms, BinaryOperator<Integer> operator) {
      return Gpu.reduceInts(count, initial, terms::get, operator::apply);
    }
  }

  record Longs(long[] array) implements Numbers<Long> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public Long get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, Long value) {
      array[index] = value;
    }

    @Override
    public Longs allocate(int length) {
      return new Longs(new long[length]);
    }

    @Override
    public Longs copy() {
      return new Longs(array.clone());
    }

    @Override
    public Longs share(Grid grid, int length) {
      return new Longs(grid.sharedLongs(length));
    }

    @Override
    public Longs scratch(int length) {
      return new Longs(Scratch.longs(length));
    }

    @Override
    public Longs shareScratch(Grid grid, int length) {
      return new Longs(Scratch.sharedLongs(grid, length));
    }

    @Override
    public int width() {
      return Long.SIZE;
    }

    @Override
    public long sortKey(Long value) {
      return value;
    }

    @Override
    public long sortKeyAt(int index) {
      return sortKey(array[index]);
    }

    @Override
    public Long last() {
      return Long.MAX_VALUE;
    }

    @Override
    public long toBits(Long value) {
      return value;
    }

    @Override
    public Long fromBits(long bits) {
      return bits;
    }

    @Override
    public void setVector(int index, Numbers<Long> from, int fromIndex) {
      Long2.load(((Longs) from).array, fromIndex).store(array, index);
    }

    @Override
    public Long zero() {
      return 0L;
    }

    @Override
    public Long add(Long a, Long b) {
      return a + b;
    }

    @Override
    public Long multiply(Long a, Long b) {
      return a * b;
    }

    @Override
    public Long reduce(
        int count, Long initial, Elements<Long> terms, BinaryOperator<Long> operator) {
      return Gpu.reduceLongs(count, initial, terms::get, operator::apply);
    }
  }

  record Floats(float[] array) implements Numbers<Float> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public Float get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, Float value) {
      array[index] = value;
    }

    @Override
    public Floats allocate(int length) {
      return new Floats(new float[length]);
    }

    @Override
    public Floats copy() {
      return new Floats(array.clone());
    }

    @Override
    public Floats share(Grid grid, int length) {
      return new Floats(grid.sharedFloats(length));
    }

    @Override
    public Floats scratch(int length) {
      return new Floats(Scratch.floats(length));
    }

    @Override
    public Floats shareScratch(Grid grid, int length) {
      return new Floats(Scratch.sharedFloats(grid, length));
    }

    @Override
    public int width() {
      return Float.SIZE;
    }

    @Override
    public long sortKey(Float value) {
      int bits = Float.floatToRawIntBits(value);
      return Float.isNaN(value) ? Integer.MAX_VALUE : bits ^ (bits >> 31 >>> 1);
    }

    @Override
    public Float fromUnsignedKey(long key) {
      int signed = (int) key ^ Integer.MIN_VALUE;
      return Float.intBitsToFloat(signed ^ (signed >> 31 >>> 1));
    }

    @Override
    public long sortKeyAt(int index) {
      return sortKey(array[index]);
    }

    @Override
    public Float last() {
      return Float.NaN;
    }

    @Override
    public long toBits(Float value) {
      return Float.floatToRawIntBits(value);
    }

    @Override
    public Float fromBits(long bits) {
      return Float.intBitsToFloat((int) bits);
    }

    @Override
    public void setVector(int index, Numbers<Float> from, int fromIndex) {
      Float4.load(((Floats) from).array, fromIndex).store(array, index);
    }

    @Override
    public Float zero() {
      return 0f;
    }

    @Override
    public Float add(Float a, Float b) {
      return a + b;
    }

    @Override
    public Float multiply(Float a, Float b) {
      return a * b;
    }

    @Override
    public Float reduce(
        int count, Float initial, Elements<Float> terms, BinaryOperator<Float> operator) {
      return Gpu.reduceFloats(count, initial, terms::get, operator::apply);
    }
  }

  record Doubles(double[] array) implements Numbers<Double> {
    @Override
    public int length() {
      return array.length;
    }

    @Override
    public Double get(int index) {
      return array[index];
    }

    @Override
    public void set(int index, Double value) {
      array[index] = value;
    }

    @Override
    public Doubles allocate(int length) {
      return new Doubles(new double[length]);
    }

    @Override
    public Doubles copy() {
      return new Doubles(array.clone());
    }

    @Override
    public Doubles share(Grid grid, int length) {
      return new Doubles(grid.sharedDoubles(length));
    }

    @Override
    public Doubles scratch(int length) {
      return new Doubles(Scratch.doubles(length));
    }

    @Override
    public Doubles shareScratch(Grid grid, int length) {
      return new Doubles(Scratch.sharedDoubles(grid, length));
    }

    @Override
    public int width() {
      return Double.SIZE;
    }

    @Override
    public long sortKey(Double value) {
      long bits = Double.doubleToRawLongBits(value);
      return Double.isNaN(value) ? Long.MAX_VALUE : bits ^ (bits >> 63 >>> 1);
    }

    @Override
    public Double fromUnsignedKey(long key) {
      long signed = key ^ Long.MIN_VALUE;
      return Double.longBitsToDouble(signed ^ (signed >> 63 >>> 1));
    }

    @Override
    public long sortKeyAt(int index) {
      return sortKey(array[index]);
    }

    @Override
    public Double last() {
      return Double.NaN;
    }

    @Override
    public long toBits(Double value) {
      return Double.doubleToRawLongBits(value);
    }

    @Override
    public Double fromBits(long bits) {
      return Double.longBitsToDouble(bits);
    }

    @Override
    public void setVector(int index, Numbers<Double> from, int fromIndex) {
      Double2.load(((Doubles) from).array, fromIndex).store(array, index);
    }

    @Override
    public Double zero() {
      return 0.0;
    }

    @Override
    public Double add(Double a, Double b) {
      return a + b;
    }

    @Override
    public Double multiply(Double a, Double b) {
      return a * b;
    }

    @Override
    public Double reduce(
        int count, Double initial, Elements<Double> terms, BinaryOperator<Double> operator) {
      return Gpu.reduceDoubles(count, initial, terms::get, operator::apply);
    }
  }
}
