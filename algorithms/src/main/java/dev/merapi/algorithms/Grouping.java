package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Scratch;
import java.util.function.BinaryOperator;

/** Brings equal keys together by sorting a copy, unless they are sorted, and finds their runs. */
final class Grouping {
  private Grouping() {}

  @Kernel
  static <T> int distinct(Object array, Object keptArray) {
    Arguments.checkApart(array, keptArray);
    Numbers<T> kept = Numbers.of(keptArray);
    Numbers<T> values = Numbers.of(array);
    if (!isSorted(values)) {
      values = values.copy();
      Sorts.sort(new Entries<>(values, null));
    }
    int count = findRuns(values, (run, index, value) -> kept.set(run, value), kept.length());
    return Arguments.checkRoom(count, " values differ, and kept holds only ", kept.length());
  }

  /** It is unchecked so that its own arrays are not cleared. */
  @Kernel(checked = false)
  static <K, V> int reduceByKey(
      Object keyArray,
      Object valueArray,
      Object distinctArray,
      Object totalArray,
      BinaryOperator<V> operator) {
    Arguments.checkApart(keyArray, distinctArray, totalArray);
    Arguments.checkApart(valueArray, distinctArray, totalArray);
    Numbers<K> keys = Numbers.of(keyArray);
    Numbers<V> values = Numbers.of(valueArray);
    Numbers<K> distinct = Numbers.of(distinctArray);
    Numbers<V> totals = Numbers.of(totalArray);
    Arguments.checkSameLength("keys and values", keys.length(), values.length());
    Arguments.checkSameLength("distinctKeys and totals", distinct.length(), totals.length());
    if (!isSorted(keys)) {
      keys = keys.copy();
      values = values.copy();
      Sorts.sort(new Entries<>(keys, values));
    }
    int[] starts = Scratch.ints(Math.min(keys.length(), distinct.length()));
    Filter.Keeper<K> keeper =
        (run, index, key) -> {
          distinct.set(run, key);
          starts[run] = index;
        };
    int count = findRuns(keys, keeper, starts.length);
    Arguments.checkRoom(count, " keys differ, and distinctKeys holds only ", distinct.length());
    RunTotals.run(keys, new Combiner<>(values, operator), starts, count, totals);
    return count;
  }

  private static <K> boolean isSorted(Numbers<K> keys) {
    if (Fallback.applies()) {
      int sorted = 1;
      while (sorted < keys.length() && keys.sortKeyAt(sorted - 1) <= keys.sortKeyAt(sorted)) {
        sorted++;
      }
      return sorted >= keys.length();
    }
    int descents =
        Gpu.reduceInts(
            Math.max(keys.length() - 1, 0),
            0,
            i -> keys.sortKeyAt(i) > keys.sortKeyAt(i + 1) ? 1 : 0,
            Integer::sum);
    return descents == 0;
  }

  /** Hands on the first key of each run that there is room for, and returns the number of runs. */
  private static <K> int findRuns(Numbers<K> keys, Filter.Keeper<K> keeper, int room) {
    if (!Fallback.applies()) {
      return Filter.select(
          keys,
          (index, key) -> keys.sortKeyAt(Math.max(index - 1, 0)) != keys.sortKey(key) || index == 0,
          keeper,
          room);
    }
    JvmLoops<K> loops = JvmLoops.of(keys);
    int count = 0;
    for (int i = 0;
        i < keys.length();
        i = loops.findBelow(i + 1, keys.length(), -1, ~keys.sortKeyAt(i))) {
      if (count++ < room) {
        keeper.keep(count - 1, i, keys.get(i));
      }
    }
    return count;
  }
}
