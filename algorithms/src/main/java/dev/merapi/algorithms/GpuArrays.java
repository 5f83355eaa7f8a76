package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.LoopBody;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;

/**
 * Reductions, scans, sorts, selections and moves on arrays of {@code int}, {@code long}, {@code
 * float} and {@code double}.
 *
 * <p>Arrays whose lengths do not match, or an output that overlaps an input, get an {@link
 * IllegalArgumentException}.
 */
public final class GpuArrays {
  private GpuArrays() {}

  /** Returns the sum, added in any order. Integers wrap around. */
  public static int sum(int[] values) {
    return Gpu.launch(() -> Reductions.<Integer>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static long sum(long[] values) {
    return Gpu.launch(() -> Reductions.<Long>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static float sum(float[] values) {
    return Gpu.launch(() -> Reductions.<Float>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static double sum(double[] values) {
    return Gpu.launch(() -> Reductions.<Double>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static int sum(IntArray values) {
    return Gpu.launch(() -> Reductions.<Integer>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static long sum(LongArray values) {
    return Gpu.launch(() -> Reductions.<Long>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static float sum(FloatArray values) {
    return Gpu.launch(() -> Reductions.<Float>sum(Numbers.of(values)));
  }

  /** As {@link #sum(int[])}. */
  public static double sum(DoubleArray values) {
    return Gpu.launch(() -> Reductions.<Double>sum(Numbers.of(values)));
  }

  /**
   * Returns the least element, as {@code Math.min} finds it.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static int min(int[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Integer.MAX_VALUE, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static long min(long[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Long.MAX_VALUE, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static float min(float[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Float.POSITIVE_INFINITY, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static double min(double[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Double.POSITIVE_INFINITY, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static int min(IntArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Integer.MAX_VALUE, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static long min(LongArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Long.MAX_VALUE, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static float min(FloatArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Float.POSITIVE_INFINITY, Math::min));
  }

  /** As {@link #min(int[])}. */
  public static double min(DoubleArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Double.POSITIVE_INFINITY, Math::min));
  }

  /**
   * Returns the greatest element, as {@code Math.max} finds it.
   *
   * @throws IllegalArgumentException if there is none
   */
  public static int max(int[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Integer.MIN_VALUE, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static long max(long[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Long.MIN_VALUE, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static float max(float[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Float.NEGATIVE_INFINITY, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static double max(double[] values) {
    return Gpu.launch(() -> Reductions.pick(values, Double.NEGATIVE_INFINITY, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static int max(IntArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Integer.MIN_VALUE, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static long max(LongArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Long.MIN_VALUE, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static float max(FloatArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Float.NEGATIVE_INFINITY, Math::max));
  }

  /** As {@link #max(int[])}. */
  public static double max(DoubleArray values) {
    return Gpu.launch(() -> Reductions.pick(values, Double.NEGATIVE_INFINITY, Math::max));
  }

  /**
   * Returns the first index of the least element in the order of {@code Arrays.sort}, or -1 if
   * there is none.
   */
  public static int indexOfMin(int[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, false));
  }

  /** As {@link #indexOfMin(int[])}. */
  public static int indexOfMin(long[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, false));
  }

  /** As {@link #indexOfMin(int[])}. */
  public static int indexOfMin(float[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, false));
  }

  /** As {@link #indexOfMin(int[])}. */
  public static int indexOfMin(double[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, false));
  }

  /** As {@link #indexOfMin(int[])}, on the device. */
  public static int indexOfMin(DeviceArray<?> values) {
    Arguments.checkElementType(values);
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, false));
  }

  /**
   * Returns the first index of the greatest element in the order of {@code Arrays.sort}, or -1 if
   * there is none.
   */
  public static int indexOfMax(int[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, true));
  }

  /** As {@link #indexOfMax(int[])}. */
  public static int indexOfMax(long[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, true));
  }

  /** As {@link #indexOfMax(int[])}. */
  public static int indexOfMax(float[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, true));
  }

  /** As {@link #indexOfMax(int[])}. */
  public static int indexOfMax(double[] values) {
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, true));
  }

  /** As {@link #indexOfMax(int[])}, on the device. */
  public static int indexOfMax(DeviceArray<?> values) {
    Arguments.checkElementType(values);
    return Gpu.launch(() -> Reductions.indexOfExtreme(values, true));
  }

  /**
   * Combines {@code initial} with each element in turn. The operator must be associative, but need
   * not be commutative.
   */
  public static int reduce(int[] values, int initial, LoopBody.IntCombiner operator) {
    return Gpu.launch(
        () -> Scans.<Integer>reduce(values, initial, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static long reduce(long[] values, long initial, LoopBody.LongCombiner operator) {
    return Gpu.launch(
        () -> Scans.<Long>reduce(values, initial, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static float reduce(float[] values, float initial, LoopBody.FloatCombiner operator) {
    return Gpu.launch(() -> Scans.<Float>reduce(values, initial, operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static double reduce(double[] values, double initial, LoopBody.DoubleCombiner operator) {
    return Gpu.launch(() -> Scans.<Double>reduce(values, initial, operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static int reduce(IntArray values, int initial, LoopBody.IntCombiner operator) {
    return Gpu.launch(
        () -> Scans.<Integer>reduce(values, initial, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static long reduce(LongArray values, long initial, LoopBody.LongCombiner operator) {
    return Gpu.launch(
        () -> Scans.<Long>reduce(values, initial, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static float reduce(FloatArray values, float initial, LoopBody.FloatCombiner operator) {
    return Gpu.launch(() -> Scans.<Float>reduce(values, initial, operator::combine));
  }

  /** As {@link #reduce(int[], int, LoopBody.IntCombiner)}. */
  public static double reduce(
      DoubleArray values, double initial, LoopBody.DoubleCombiner operator) {
    return Gpu.launch(() -> Scans.<Double>reduce(values, initial, operator::combine));
  }

  /** Replaces each element by the sum of those up to and including it, added in any order. */
  public static void prefixSum(int[] values) {
    Gpu.launch(() -> Scans.prefixSum(values));
  }

  /** As {@link #prefixSum(int[])}. */
  public static void prefixSum(long[] values) {
    Gpu.launch(() -> Scans.prefixSum(values));
  }

  /** As {@link #prefixSum(int[])}. */
  public static void prefixSum(float[] values) {
    Gpu.launch(() -> Scans.prefixSum(values));
  }

  /** As {@link #prefixSum(int[])}. */
  public static void prefixSum(double[] values) {
    Gpu.launch(() -> Scans.prefixSum(values));
  }

  /** As {@link #prefixSum(int[])}, on the device. */
  public static void prefixSum(DeviceArray<?> values) {
    Arguments.checkElementType(values);
    Gpu.launch(() -> Scans.prefixSum(values));
  }

  /**
   * As {@link #prefixSum(int[])} with an operator that is associative, but need not be commutative.
   */
  public static void scan(int[] values, LoopBody.IntCombiner operator) {
    Gpu.launch(() -> Scans.<Integer>scan(values, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(long[] values, LoopBody.LongCombiner operator) {
    Gpu.launch(() -> Scans.<Long>scan(values, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(float[] values, LoopBody.FloatCombiner operator) {
    Gpu.launch(() -> Scans.<Float>scan(values, operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(double[] values, LoopBody.DoubleCombiner operator) {
    Gpu.launch(() -> Scans.<Double>scan(values, operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(IntArray values, LoopBody.IntCombiner operator) {
    Gpu.launch(() -> Scans.<Integer>scan(values, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(LongArray values, LoopBody.LongCombiner operator) {
    Gpu.launch(() -> Scans.<Long>scan(values, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(FloatArray values, LoopBody.FloatCombiner operator) {
    Gpu.launch(() -> Scans.<Float>scan(values, operator::combine));
  }

  /** As {@link #scan(int[], LoopBody.IntCombiner)}. */
  public static void scan(DoubleArray values, LoopBody.DoubleCombiner operator) {
    Gpu.launch(() -> Scans.<Double>scan(values, operator::combine));
  }

  /** Sorts in place, in the order of {@code Arrays.sort}: -0.0 before 0.0, and NaN last. */
  public static void sort(int[] keys) {
    Gpu.launch(() -> Sorts.ofKeys(keys));
  }

  /** As {@link #sort(int[])}. */
  public static void sort(long[] keys) {
    Gpu.launch(() -> Sorts.ofKeys(keys));
  }

  /** As {@link #sort(int[])}. */
  public static void sort(float[] keys) {
    Gpu.launch(() -> Sorts.ofKeys(keys));
  }

  /** As {@link #sort(int[])}. */
  public static void sort(double[] keys) {
    Gpu.launch(() -> Sorts.ofKeys(keys));
  }

  /** As {@link #sort(int[])}, on the device. */
  public static void sort(DeviceArray<?> keys) {
    Arguments.checkElementType(keys);
    Gpu.launch(() -> Sorts.ofKeys(keys));
  }

  /** Sorts the keys, and moves each value with its key. Equal keys keep their order. */
  public static void sort(int[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairs(keys, values));
  }

  /** As {@link #sort(int[], int[])}. */
  public static void sort(long[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairs(keys, values));
  }

  /** As {@link #sort(int[], int[])}. */
  public static void sort(float[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairs(keys, values));
  }

  /** As {@link #sort(int[], int[])}. */
  public static void sort(double[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairs(keys, values));
  }

  /** As {@link #sort(int[], int[])}, on the device. */
  public static void sort(DeviceArray<?> keys, DeviceArray<?> values) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(values);
    Gpu.launch(() -> Sorts.ofPairs(keys, values));
  }

  /** Sorts in place, in the reverse of the order of {@code Arrays.sort}. */
  public static void sortDescending(int[] keys) {
    Gpu.launch(() -> Sorts.ofKeysDescending(keys));
  }

  /** As {@link #sortDescending(int[])}. */
  public static void sortDescending(long[] keys) {
    Gpu.launch(() -> Sorts.ofKeysDescending(keys));
  }

  /** As {@link #sortDescending(int[])}. */
  public static void sortDescending(float[] keys) {
    Gpu.launch(() -> Sorts.ofKeysDescending(keys));
  }

  /** As {@link #sortDescending(int[])}. */
  public static void sortDescending(double[] keys) {
    Gpu.launch(() -> Sorts.ofKeysDescending(keys));
  }

  /** As {@link #sortDescending(int[])}, on the device. */
  public static void sortDescending(DeviceArray<?> keys) {
    Arguments.checkElementType(keys);
    Gpu.launch(() -> Sorts.ofKeysDescending(keys));
  }

  /** As {@link #sort(int[], int[])}, with the greatest key first. Equal keys keep their order. */
  public static void sortDescending(int[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairsDescending(keys, values));
  }

  /** As {@link #sortDescending(int[], int[])}. */
  public static void sortDescending(long[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairsDescending(keys, values));
  }

  /** As {@link #sortDescending(int[], int[])}. */
  public static void sortDescending(float[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairsDescending(keys, values));
  }

  /** As {@link #sortDescending(int[], int[])}. */
  public static void sortDescending(double[] keys, int[] values) {
    Gpu.launch(() -> Sorts.ofPairsDescending(keys, values));
  }

  /** As {@link #sortDescending(int[], int[])}, on the device. */
  public static void sortDescending(DeviceArray<?> keys, DeviceArray<?> values) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(values);
    Gpu.launch(() -> Sorts.ofPairsDescending(keys, values));
  }

  /**
   * Fills {@code indices} with those of the keys, in the order that {@link #sort(int[], int[])}
   * would give them. The keys stay as they are.
   */
  public static void argSort(int[] keys, int[] indices) {
    Gpu.launch(() -> Sorts.ofIndices(keys, indices));
  }

  /** As {@link #argSort(int[], int[])}. */
  public static void argSort(long[] keys, int[] indices) {
    Gpu.launch(() -> Sorts.ofIndices(keys, indices));
  }

  /** As {@link #argSort(int[], int[])}. */
  public static void argSort(float[] keys, int[] indices) {
    Gpu.launch(() -> Sorts.ofIndices(keys, indices));
  }

  /** As {@link #argSort(int[], int[])}. */
  public static void argSort(double[] keys, int[] indices) {
    Gpu.launch(() -> Sorts.ofIndices(keys, indices));
  }

  /** As {@link #argSort(int[], int[])}, on the device. */
  public static void argSort(DeviceArray<?> keys, IntArray indices) {
    Arguments.checkElementType(keys);
    Gpu.launch(() -> Sorts.ofIndices(keys, indices));
  }

  /**
   * Copies the k greatest elements to the start of {@code top}, the greatest first, and their
   * indices to that of {@code indices}. The order is that of {@code Arrays.sort}, so NaN is the
   * greatest. Of equal elements, the earlier comes first.
   *
   * @throws IllegalArgumentException if there are fewer than k
   */
  public static void topK(int[] values, int[] top, int[] indices, int k) {
    topK(values, top, indices, 1, values.length, k);
  }

  /** As {@link #topK(int[], int[], int[], int)}. */
  public static void topK(long[] values, long[] top, int[] indices, int k) {
    topK(values, top, indices, 1, values.length, k);
  }

  /** As {@link #topK(int[], int[], int[], int)}. */
  public static void topK(float[] values, float[] top, int[] indices, int k) {
    topK(values, top, indices, 1, values.length, k);
  }

  /** As {@link #topK(int[], int[], int[], int)}. */
  public static void topK(double[] values, double[] top, int[] indices, int k) {
    topK(values, top, indices, 1, values.length, k);
  }

  /** As {@link #topK(int[], int[], int[], int)}, on the device. */
  public static <A> void topK(DeviceArray<A> values, DeviceArray<A> top, IntArray indices, int k) {
    topK(values, top, indices, 1, values.length(), k);
  }

  /**
   * As {@link #topK(int[], int[], int[], int)} for each row of a row-major matrix. The results have
   * a row of k for each, and the indices are columns.
   */
  public static void topK(int[] values, int[] top, int[] indices, int rows, int columns, int k) {
    TopK.launch(values, top, indices, rows, columns, k);
  }

  /** As {@link #topK(int[], int[], int[], int, int, int)}. */
  public static void topK(long[] values, long[] top, int[] indices, int rows, int columns, int k) {
    TopK.launch(values, top, indices, rows, columns, k);
  }

  /** As {@link #topK(int[], int[], int[], int, int, int)}. */
  public static void topK(
      float[] values, float[] top, int[] indices, int rows, int columns, int k) {
    TopK.launch(values, top, indices, rows, columns, k);
  }

  /** As {@link #topK(int[], int[], int[], int, int, int)}. */
  public static void topK(
      double[] values, double[] top, int[] indices, int rows, int columns, int k) {
    TopK.launch(values, top, indices, rows, columns, k);
  }

  /** As {@link #topK(int[], int[], int[], int, int, int)}, on the device. */
  public static <A> void topK(
      DeviceArray<A> values, DeviceArray<A> top, IntArray indices, int rows, int columns, int k) {
    Arguments.checkElementType(values);
    Arguments.checkElementType(top);
    TopK.launch(values, top, indices, rows, columns, k);
  }

  /**
   * Returns the element that {@link #sort(int[])} would put at an index, and leaves all in place.
   *
   * @throws IllegalArgumentException if there is no such index
   */
  public static int select(int[] values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Integer>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static long select(long[] values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Long>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static float select(float[] values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Float>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static double select(double[] values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Double>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static int select(IntArray values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Integer>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static long select(LongArray values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Long>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static float select(FloatArray values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Float>run(Numbers.of(values), rank));
  }

  /** As {@link #select(int[], int)}. */
  public static double select(DoubleArray values, int rank) {
    return Gpu.launch(() -> RadixSelect.<Double>run(Numbers.of(values), rank));
  }

  /**
   * Returns the element whose {@linkplain #select(int[], int) rank} is {@code fraction * (length -
   * 1)}, rounded down. So 0.5 gives the median, or the lower of two.
   *
   * @throws IllegalArgumentException if there is no element, or the fraction is not from 0 to 1
   */
  public static int quantile(int[] values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length));
  }

  /** As {@link #quantile(int[], double)}. */
  public static long quantile(long[] values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length));
  }

  /** As {@link #quantile(int[], double)}. */
  public static float quantile(float[] values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length));
  }

  /** As {@link #quantile(int[], double)}. */
  public static double quantile(double[] values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length));
  }

  /** As {@link #quantile(int[], double)}. */
  public static int quantile(IntArray values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length()));
  }

  /** As {@link #quantile(int[], double)}. */
  public static long quantile(LongArray values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length()));
  }

  /** As {@link #quantile(int[], double)}. */
  public static float quantile(FloatArray values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length()));
  }

  /** As {@link #quantile(int[], double)}. */
  public static double quantile(DoubleArray values, double fraction) {
    return select(values, RadixSelect.rank(fraction, values.length()));
  }

  /**
   * Copies the elements that meet a condition, in their order, to the start of {@code kept}, and
   * returns how many they are.
   *
   * @throws IllegalArgumentException if they do not fit
   */
  public static int filter(int[] values, int[] kept, Condition.OfInt condition) {
    return Gpu.launch(() -> Filter.<Integer>run(values, kept, (Unboxed.IntTest) condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(long[] values, long[] kept, Condition.OfLong condition) {
    return Gpu.launch(() -> Filter.<Long>run(values, kept, (Unboxed.LongTest) condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(float[] values, float[] kept, Condition.OfFloat condition) {
    return Gpu.launch(() -> Filter.<Float>run(values, kept, condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(double[] values, double[] kept, Condition.OfDouble condition) {
    return Gpu.launch(() -> Filter.<Double>run(values, kept, condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(IntArray values, IntArray kept, Condition.OfInt condition) {
    return Gpu.launch(() -> Filter.<Integer>run(values, kept, (Unboxed.IntTest) condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(LongArray values, LongArray kept, Condition.OfLong condition) {
    return Gpu.launch(() -> Filter.<Long>run(values, kept, (Unboxed.LongTest) condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(FloatArray values, FloatArray kept, Condition.OfFloat condition) {
    return Gpu.launch(() -> Filter.<Float>run(values, kept, condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}. */
  public static int filter(DoubleArray values, DoubleArray kept, Condition.OfDouble condition) {
    return Gpu.launch(() -> Filter.<Double>run(values, kept, condition::holds));
  }

  /** As {@link #filter(int[], int[], Condition.OfInt)}, but gives the indices of the elements. */
  public static int filterIndices(int[] values, int[] indices, Condition.OfInt condition) {
    return Gpu.launch(
        () -> Filter.<Integer>indices(values, indices, (Unboxed.IntTest) condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(long[] values, int[] indices, Condition.OfLong condition) {
    return Gpu.launch(
        () -> Filter.<Long>indices(values, indices, (Unboxed.LongTest) condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(float[] values, int[] indices, Condition.OfFloat condition) {
    return Gpu.launch(() -> Filter.<Float>indices(values, indices, condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(double[] values, int[] indices, Condition.OfDouble condition) {
    return Gpu.launch(() -> Filter.<Double>indices(values, indices, condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(IntArray values, IntArray indices, Condition.OfInt condition) {
    return Gpu.launch(
        () -> Filter.<Integer>indices(values, indices, (Unboxed.IntTest) condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(LongArray values, IntArray indices, Condition.OfLong condition) {
    return Gpu.launch(
        () -> Filter.<Long>indices(values, indices, (Unboxed.LongTest) condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(
      FloatArray values, IntArray indices, Condition.OfFloat condition) {
    return Gpu.launch(() -> Filter.<Float>indices(values, indices, condition::holds));
  }

  /** As {@link #filterIndices(int[], int[], Condition.OfInt)}. */
  public static int filterIndices(
      DoubleArray values, IntArray indices, Condition.OfDouble condition) {
    return Gpu.launch(() -> Filter.<Double>indices(values, indices, condition::holds));
  }

  /**
   * Copies each value once to the start of {@code kept}, sorted, and returns how many they are. All
   * NaNs are one value, and -0.0 and 0.0 are two.
   *
   * @throws IllegalArgumentException if they do not fit
   */
  public static int distinct(int[] values, int[] kept) {
    return Gpu.launch(() -> Grouping.distinct(values, kept));
  }

  /** As {@link #distinct(int[], int[])}. */
  public static int distinct(long[] values, long[] kept) {
    return Gpu.launch(() -> Grouping.distinct(values, kept));
  }

  /** As {@link #distinct(int[], int[])}. */
  public static int distinct(float[] values, float[] kept) {
    return Gpu.launch(() -> Grouping.distinct(values, kept));
  }

  /** As {@link #distinct(int[], int[])}. */
  public static int distinct(double[] values, double[] kept) {
    return Gpu.launch(() -> Grouping.distinct(values, kept));
  }

  /** As {@link #distinct(int[], int[])}, on the device. */
  public static <A> int distinct(DeviceArray<A> values, DeviceArray<A> kept) {
    Arguments.checkElementType(values);
    Arguments.checkElementType(kept);
    return Gpu.launch(() -> Grouping.distinct(values, kept));
  }

  /**
   * Combines the values of each key, in their order, with an associative operator. Puts the
   * {@linkplain #distinct(int[], int[]) distinct} keys and their totals at the start of the
   * outputs, and returns how many they are. The keys may come in any order, and sorted ones are
   * fastest.
   *
   * @throws IllegalArgumentException if they do not fit
   */
  public static int reduceByKey(
      int[] keys, int[] values, int[] distinctKeys, int[] totals, LoopBody.IntCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Integer, Integer>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      int[] keys,
      long[] values,
      int[] distinctKeys,
      long[] totals,
      LoopBody.LongCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Integer, Long>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      int[] keys,
      float[] values,
      int[] distinctKeys,
      float[] totals,
      LoopBody.FloatCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Integer, Float>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      int[] keys,
      double[] values,
      int[] distinctKeys,
      double[] totals,
      LoopBody.DoubleCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Integer, Double>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      long[] keys, int[] values, long[] distinctKeys, int[] totals, LoopBody.IntCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Long, Integer>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      long[] keys,
      long[] values,
      long[] distinctKeys,
      long[] totals,
      LoopBody.LongCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Long, Long>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      long[] keys,
      float[] values,
      long[] distinctKeys,
      float[] totals,
      LoopBody.FloatCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Long, Float>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}. */
  public static int reduceByKey(
      long[] keys,
      double[] values,
      long[] distinctKeys,
      double[] totals,
      LoopBody.DoubleCombiner operator) {
    return Gpu.launch(
        () ->
            Grouping.<Long, Double>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}, on the device. */
  public static <A> int reduceByKey(
      DeviceArray<A> keys,
      IntArray values,
      DeviceArray<A> distinctKeys,
      IntArray totals,
      LoopBody.IntCombiner operator) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(distinctKeys);
    return Gpu.launch(
        () ->
            Grouping.<Object, Integer>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.IntOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}, on the device. */
  public static <A> int reduceByKey(
      DeviceArray<A> keys,
      LongArray values,
      DeviceArray<A> distinctKeys,
      LongArray totals,
      LoopBody.LongCombiner operator) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(distinctKeys);
    return Gpu.launch(
        () ->
            Grouping.<Object, Long>reduceByKey(
                keys, values, distinctKeys, totals, (Unboxed.LongOperator) operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}, on the device. */
  public static <A> int reduceByKey(
      DeviceArray<A> keys,
      FloatArray values,
      DeviceArray<A> distinctKeys,
      FloatArray totals,
      LoopBody.FloatCombiner operator) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(distinctKeys);
    return Gpu.launch(
        () ->
            Grouping.<Object, Float>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** As {@link #reduceByKey(int[], int[], int[], int[], LoopBody.IntCombiner)}, on the device. */
  public static <A> int reduceByKey(
      DeviceArray<A> keys,
      DoubleArray values,
      DeviceArray<A> distinctKeys,
      DoubleArray totals,
      LoopBody.DoubleCombiner operator) {
    Arguments.checkElementType(keys);
    Arguments.checkElementType(distinctKeys);
    return Gpu.launch(
        () ->
            Grouping.<Object, Double>reduceByKey(
                keys, values, distinctKeys, totals, operator::combine));
  }

  /** Sets every element. */
  public static void fill(int[] values, int value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(long[] values, long value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(float[] values, float value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(double[] values, double value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(IntArray values, int value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(LongArray values, long value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(FloatArray values, float value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** As {@link #fill(int[], int)}. */
  public static void fill(DoubleArray values, double value) {
    Gpu.launch(() -> Moves.fill(values, value));
  }

  /** Sets each {@code to[i]} to {@code from[indices[i]]}. */
  public static void gather(int[] from, int[] indices, int[] to) {
    Gpu.launch(() -> Moves.gather(from, indices, to));
  }

  /** As {@link #gather(int[], int[], int[])}. */
  public static void gather(long[] from, int[] indices, long[] to) {
    Gpu.launch(() -> Moves.gather(from, indices, to));
  }

  /** As {@link #gather(int[], int[], int[])}. */
  public static void gather(float[] from, int[] indices, float[] to) {
    Gpu.launch(() -> Moves.gather(from, indices, to));
  }

  /** As {@link #gather(int[], int[], int[])}. */
  public static void gather(double[] from, int[] indices, double[] to) {
    Gpu.launch(() -> Moves.gather(from, indices, to));
  }

  /** As {@link #gather(int[], int[], int[])}, on the device. */
  public static <A> void gather(DeviceArray<A> from, IntArray indices, DeviceArray<A> to) {
    Arguments.checkElementType(from);
    Gpu.launch(() -> Moves.gather(from, indices, to));
  }

  /**
   * Sets each {@code to[indices[i]]} to {@code from[i]}. The indices must differ from each other.
   */
  public static void scatter(int[] from, int[] indices, int[] to) {
    Gpu.launch(() -> Moves.scatter(from, indices, to));
  }

  /** As {@link #scatter(int[], int[], int[])}. */
  public static void scatter(long[] from, int[] indices, long[] to) {
    Gpu.launch(() -> Moves.scatter(from, indices, to));
  }

  /** As {@link #scatter(int[], int[], int[])}. */
  public static void scatter(float[] from, int[] indices, float[] to) {
    Gpu.launch(() -> Moves.scatter(from, indices, to));
  }

  /** As {@link #scatter(int[], int[], int[])}. */
  public static void scatter(double[] from, int[] indices, double[] to) {
    Gpu.launch(() -> Moves.scatter(from, indices, to));
  }

  /** As {@link #scatter(int[], int[], int[])}, on the device. */
  public static <A> void scatter(DeviceArray<A> from, IntArray indices, DeviceArray<A> to) {
    Arguments.checkElementType(from);
    Gpu.launch(() -> Moves.scatter(from, indices, to));
  }

  /** Adds 1 to {@code bins[value]} for each value. */
  public static void histogram(int[] values, int[] bins) {
    Gpu.launch(Histograms::ofInts, values, bins);
  }

  /** As {@link #histogram(int[], int[])}. */
  public static void histogram(IntArray values, IntArray bins) {
    Gpu.launch(() -> histogram(values.asArray(), bins.asArray()));
  }

  /** As {@link #histogram(int[], int[])}, with each byte taken as 0 to 255. */
  public static void histogram(byte[] values, int[] bins) {
    Gpu.launch(Histograms::ofBytes, values, bins);
  }

  /** As {@link #histogram(byte[], int[])}. */
  public static void histogram(ByteArray values, IntArray bins) {
    Gpu.launch(() -> histogram(values.asArray(), bins.asArray()));
  }

  /**
   * Adds 1 to the bin of each value, where the bins divide the range from {@code low} up to, but
   * not including, {@code high} evenly. Values outside it are not counted.
   */
  public static void histogram(float[] values, float low, float high, int[] bins) {
    Gpu.launch(Histograms::ofFloats, values, low, high, bins);
  }

  /** As {@link #histogram(float[], float, float, int[])}. */
  public static void histogram(FloatArray values, float low, float high, IntArray bins) {
    Gpu.launch(() -> histogram(values.asArray(), low, high, bins.asArray()));
  }
}
