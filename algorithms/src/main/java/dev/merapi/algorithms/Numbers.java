package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Scratch;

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
    return (Numbers<T>) wrap(array instanceof DeviceArray<?> device ? device.asArray() : array);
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

  T zero();

  T add(T a, T b);

  T multiply(T a, T b);

  /** Adds up terms in a parallel loop. */
  T sum(int count, Elements<T> terms);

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
    public Integer sum(int count, Elements<Integer> terms) {
      return Gpu.reduceInts(count, 0, terms::get, Integer::sum);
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
    public Long sum(int count, Elements<Long> terms) {
      return Gpu.reduceLongs(count, 0, terms::get, Long::sum);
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
      int bits = Float.floatToIntBits(value);
      return bits ^ (bits >> 31 >>> 1);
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
    public Float sum(int count, Elements<Float> terms) {
      return Gpu.reduceFloats(count, 0, terms::get, Float::sum);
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
      long bits = Double.doubleToLongBits(value);
      return bits ^ (bits >> 63 >>> 1);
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
    public Double sum(int count, Elements<Double> terms) {
      return Gpu.reduceDoubles(count, 0, terms::get, Double::sum);
    }
  }
}
