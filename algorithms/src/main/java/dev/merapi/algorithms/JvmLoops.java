package dev.merapi.algorithms;

import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/**
 * The inner loops of the {@link Fallback}. Each type has its own, because the JVM cannot remove the
 * boxes from a loop that has met several kinds of {@link Numbers}. Operators and conditions on
 * integers must be {@link Unboxed}.
 */
interface JvmLoops<T> {
  @SuppressWarnings("unchecked")
  static <T> JvmLoops<T> of(Numbers<T> numbers) {
    Object any = numbers;
    if (any instanceof Numbers.Ints ints) {
      return (JvmLoops<T>) new OfInts(ints.array());
    } else if (any instanceof Numbers.Longs longs) {
      return (JvmLoops<T>) new OfLongs(longs.array());
    } else if (any instanceof Numbers.Floats floats) {
      return (JvmLoops<T>) new OfFloats(floats.array());
    }
    return (JvmLoops<T>) new OfDoubles(((Numbers.Doubles) any).array());
  }

  T sum();

  /** Returns what {@code Math.max} or {@code Math.min} leaves of at least one element. */
  T extreme(boolean greatest);

  /**
   * Returns the first index in a range whose sort key XOR the reversal is below a bound, or else
   * the end.
   */
  int findBelow(int from, int to, long reversal, long bound);

  T reduce(T initial, int from, int to, BinaryOperator<T> operator);

  void prefixSum();

  void scan(BinaryOperator<T> operator);

  /** Returns how many elements pass, and copies those that fit. */
  int filter(Numbers<T> kept, Predicate<T> condition);

  /** As {@link #filter}, for their indices. */
  int filterIndices(int[] indices, Predicate<T> condition);

  void sort();

  void reverse();

  void fill(T value);

  void gather(int[] indices, Numbers<T> to);

  void scatter(int[] indices, Numbers<T> to);

  void transpose(Numbers<T> to, int rows, int columns);

  record OfInts(int[] values) implements JvmLoops<Integer> {
    @Override
    public Integer sum() {
      int sum = 0;
      for (int value : values) {
        sum += value;
      }
      return sum;
    }

    @Override
    public Integer extreme(boolean greatest) {
      int extreme = values[0];
      for (int value : values) {
        extreme = greatest ? Math.max(extreme, value) : Math.min(extreme, value);
      }
      return extreme;
    }

    @Override
    public int findBelow(int from, int to, long reversal, long bound) {
      Numbers.Ints type = new Numbers.Ints(values);
      int index = from;
      while (index < to && (type.sortKeyAt(index) ^ reversal) >= bound) {
        index++;
      }
      return index;
    }

    @Override
    public Integer reduce(Integer initial, int from, int to, BinaryOperator<Integer> operator) {
      int total = initial;
      for (int i = from; i < to; i++) {
        total = ((Unboxed.IntOperator) operator).combine(total, values[i]);
      }
      return total;
    }

    @Override
    public void prefixSum() {
      int sum = 0;
      for (int i = 0; i < values.length; i++) {
        sum += values[i];
        values[i] = sum;
      }
    }

    @Override
    public void scan(BinaryOperator<Integer> operator) {
      for (int i = 1; i < values.length; i++) {
        values[i] = ((Unboxed.IntOperator) operator).combine(values[i - 1], values[i]);
      }
    }

    @Override
    public int filter(Numbers<Integer> kept, Predicate<Integer> condition) {
      int[] to = ((Numbers.Ints) kept).array();
      int count = 0;
      for (int value : values) {
        if (((Unboxed.IntTest) condition).holds(value) && count++ < to.length) {
          to[count - 1] = value;
        }
      }
      return count;
    }

    @Override
    public int filterIndices(int[] indices, Predicate<Integer> condition) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (((Unboxed.IntTest) condition).holds(values[i]) && count++ < indices.length) {
          indices[count - 1] = i;
        }
      }
      return count;
    }

    @Override
    public void reverse() {
      for (int i = 0; i < values.length / 2; i++) {
        int first = values[i];
        values[i] = values[values.length - 1 - i];
        values[values.length - 1 - i] = first;
      }
    }

    @Override
    public void sort() {
      Arrays.sort(values);
    }

    @Override
    public void fill(Integer value) {
      Arrays.fill(values, value);
    }

    @Override
    public void gather(int[] indices, Numbers<Integer> to) {
      int[] target = ((Numbers.Ints) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[i] = values[indices[i]];
      }
    }

    @Override
    public void scatter(int[] indices, Numbers<Integer> to) {
      int[] target = ((Numbers.Ints) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[indices[i]] = values[i];
      }
    }

    @Override
    public void transpose(Numbers<Integer> to, int rows, int columns) {
      int[] target = ((Numbers.Ints) to).array();
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          target[column * rows + row] = values[row * columns + column];
        }
      }
    }
  }

  record OfLongs(long[] values) implements JvmLoops<Long> {
    @Override
    public Long sum() {
      long sum = 0;
      for (long value : values) {
        sum += value;
      }
      return sum;
    }

    @Override
    public Long extreme(boolean greatest) {
      long extreme = values[0];
      for (long value : values) {
        extreme = greatest ? Math.max(extreme, value) : Math.min(extreme, value);
      }
      return extreme;
    }

    @Override
    public int findBelow(int from, int to, long reversal, long bound) {
      Numbers.Longs type = new Numbers.Longs(values);
      int index = from;
      while (index < to && (type.sortKeyAt(index) ^ reversal) >= bound) {
        index++;
      }
      return index;
    }

    @Override
    public Long reduce(Long initial, int from, int to, BinaryOperator<Long> operator) {
      long total = initial;
      for (int i = from; i < to; i++) {
        total = ((Unboxed.LongOperator) operator).combine(total, values[i]);
      }
      return total;
    }

    @Override
    public void prefixSum() {
      long sum = 0;
      for (int i = 0; i < values.length; i++) {
        sum += values[i];
        values[i] = sum;
      }
    }

    @Override
    public void scan(BinaryOperator<Long> operator) {
      for (int i = 1; i < values.length; i++) {
        values[i] = ((Unboxed.LongOperator) operator).combine(values[i - 1], values[i]);
      }
    }

    @Override
    public int filter(Numbers<Long> kept, Predicate<Long> condition) {
      long[] to = ((Numbers.Longs) kept).array();
      int count = 0;
      for (long value : values) {
        if (((Unboxed.LongTest) condition).holds(value) && count++ < to.length) {
          to[count - 1] = value;
        }
      }
      return count;
    }

    @Override
    public int filterIndices(int[] indices, Predicate<Long> condition) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (((Unboxed.LongTest) condition).holds(values[i]) && count++ < indices.length) {
          indices[count - 1] = i;
        }
      }
      return count;
    }

    @Override
    public void reverse() {
      for (int i = 0; i < values.length / 2; i++) {
        long first = values[i];
        values[i] = values[values.length - 1 - i];
        values[values.length - 1 - i] = first;
      }
    }

    @Override
    public void sort() {
      Arrays.sort(values);
    }

    @Override
    public void fill(Long value) {
      Arrays.fill(values, value);
    }

    @Override
    public void gather(int[] indices, Numbers<Long> to) {
      long[] target = ((Numbers.Longs) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[i] = values[indices[i]];
      }
    }

    @Override
    public void scatter(int[] indices, Numbers<Long> to) {
      long[] target = ((Numbers.Longs) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[indices[i]] = values[i];
      }
    }

    @Override
    public void transpose(Numbers<Long> to, int rows, int columns) {
      long[] target = ((Numbers.Longs) to).array();
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          target[column * rows + row] = values[row * columns + column];
        }
      }
    }
  }

  record OfFloats(float[] values) implements JvmLoops<Float> {
    @Override
    public Float sum() {
      float sum = 0;
      for (float value : values) {
        sum += value;
      }
      return sum;
    }

    @Override
    public Float extreme(boolean greatest) {
      float extreme = values[0];
      for (float value : values) {
        extreme = greatest ? Math.max(extreme, value) : Math.min(extreme, value);
      }
      return extreme;
    }

    @Override
    public int findBelow(int from, int to, long reversal, long bound) {
      Numbers.Floats type = new Numbers.Floats(values);
      int index = from;
      while (index < to && (type.sortKeyAt(index) ^ reversal) >= bound) {
        index++;
      }
      return index;
    }

    @Override
    public Float reduce(Float initial, int from, int to, BinaryOperator<Float> operator) {
      float total = initial;
      for (int i = from; i < to; i++) {
        total = operator.apply(total, values[i]);
      }
      return total;
    }

    @Override
    public void prefixSum() {
      float sum = -0f;
      for (int i = 0; i < values.length; i++) {
        sum += values[i];
        values[i] = sum;
      }
    }

    @Override
    public void scan(BinaryOperator<Float> operator) {
      for (int i = 1; i < values.length; i++) {
        values[i] = operator.apply(values[i - 1], values[i]);
      }
    }

    @Override
    public int filter(Numbers<Float> kept, Predicate<Float> condition) {
      float[] to = ((Numbers.Floats) kept).array();
      int count = 0;
      for (float value : values) {
        if (condition.test(value) && count++ < to.length) {
          to[count - 1] = value;
        }
      }
      return count;
    }

    @Override
    public int filterIndices(int[] indices, Predicate<Float> condition) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (condition.test(values[i]) && count++ < indices.length) {
          indices[count - 1] = i;
        }
      }
      return count;
    }

    @Override
    public void reverse() {
      for (int i = 0; i < values.length / 2; i++) {
        float first = values[i];
        values[i] = values[values.length - 1 - i];
        values[values.length - 1 - i] = first;
      }
    }

    @Override
    public void sort() {
      Arrays.sort(values);
    }

    @Override
    public void fill(Float value) {
      Arrays.fill(values, value);
    }

    @Override
    public void gather(int[] indices, Numbers<Float> to) {
      float[] target = ((Numbers.Floats) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[i] = values[indices[i]];
      }
    }

    @Override
    public void scatter(int[] indices, Numbers<Float> to) {
      float[] target = ((Numbers.Floats) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[indices[i]] = values[i];
      }
    }

    @Override
    public void transpose(Numbers<Float> to, int rows, int columns) {
      float[] target = ((Numbers.Floats) to).array();
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          target[column * rows + row] = values[row * columns + column];
        }
      }
    }
  }

  record OfDoubles(double[] values) implements JvmLoops<Double> {
    @Override
    public Double sum() {
      double sum = 0;
      for (double value : values) {
        sum += value;
      }
      return sum;
    }

    @Override
    public Double extreme(boolean greatest) {
      double extreme = values[0];
      for (double value : values) {
        extreme = greatest ? Math.max(extreme, value) : Math.min(extreme, value);
      }
      return extreme;
    }

    @Override
    public int findBelow(int from, int to, long reversal, long bound) {
      Numbers.Doubles type = new Numbers.Doubles(values);
      int index = from;
      while (index < to && (type.sortKeyAt(index) ^ reversal) >= bound) {
        index++;
      }
      return index;
    }

    @Override
    public Double reduce(Double initial, int from, int to, BinaryOperator<Double> operator) {
      double total = initial;
      for (int i = from; i < to; i++) {
        total = operator.apply(total, values[i]);
      }
      return total;
    }

    @Override
    public void prefixSum() {
      double sum = -0.0;
      for (int i = 0; i < values.length; i++) {
        sum += values[i];
        values[i] = sum;
      }
    }

    @Override
    public void scan(BinaryOperator<Double> operator) {
      for (int i = 1; i < values.length; i++) {
        values[i] = operator.apply(values[i - 1], values[i]);
      }
    }

    @Override
    public int filter(Numbers<Double> kept, Predicate<Double> condition) {
      double[] to = ((Numbers.Doubles) kept).array();
      int count = 0;
      for (double value : values) {
        if (condition.test(value) && count++ < to.length) {
          to[count - 1] = value;
        }
      }
      return count;
    }

    @Override
    public int filterIndices(int[] indices, Predicate<Double> condition) {
      int count = 0;
      for (int i = 0; i < values.length; i++) {
        if (condition.test(values[i]) && count++ < indices.length) {
          indices[count - 1] = i;
        }
      }
      return count;
    }

    @Override
    public void reverse() {
      for (int i = 0; i < values.length / 2; i++) {
        double first = values[i];
        values[i] = values[values.length - 1 - i];
        values[values.length - 1 - i] = first;
      }
    }

    @Override
    public void sort() {
      Arrays.sort(values);
    }

    @Override
    public void fill(Double value) {
      Arrays.fill(values, value);
    }

    @Override
    public void gather(int[] indices, Numbers<Double> to) {
      double[] target = ((Numbers.Doubles) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[i] = values[indices[i]];
      }
    }

    @Override
    public void scatter(int[] indices, Numbers<Double> to) {
      double[] target = ((Numbers.Doubles) to).array();
      for (int i = 0; i < indices.length; i++) {
        target[indices[i]] = values[i];
      }
    }

    @Override
    public void transpose(Numbers<Double> to, int rows, int columns) {
      double[] target = ((Numbers.Doubles) to).array();
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
          target[column * rows + row] = values[row * columns + column];
        }
      }
    }
  }
}
