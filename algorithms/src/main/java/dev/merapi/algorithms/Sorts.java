package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.Objects;

/** Stable sorts, in the order of {@link Numbers#sortKey}. */
final class Sorts {
  private Sorts() {}

  @Kernel
  static void ofKeys(Object array) {
    sort(new Entries<>(Numbers.of(array), null));
  }

  @Kernel
  static void ofPairs(Object keyArray, Object valueArray) {
    sort(pairs(keyArray, valueArray));
  }

  @Kernel
  static void ofKeysDescending(Object array) {
    ofKeys(array);
    reverse(Numbers.of(array));
  }

  @Kernel
  static void ofPairsDescending(Object keyArray, Object valueArray) {
    sortDescending(pairs(keyArray, valueArray));
  }

  @Kernel
  static void ofIndices(Object keyArray, Object indexArray) {
    Arguments.checkApart(keyArray, indexArray);
    Numbers<?> keys = Numbers.of(keyArray);
    int[] indices = Numbers.ints(indexArray);
    Arguments.checkSameLength("keys and indices", keys.length(), indices.length);
    if (Fallback.applies()) {
      JvmSort.order(keys, indices);
      return;
    }
    for (@Parallel int i = 0; i < indices.length; i++) {
      indices[i] = i;
    }
    sort(new Entries<>(keys.copy(), Numbers.of(indices)));
  }

  private static Entries<?, ?> pairs(Object keyArray, Object valueArray) {
    Arguments.checkApart(keyArray, valueArray);
    Numbers<?> keys = Numbers.of(keyArray);
    Numbers<?> values = Numbers.of(valueArray);
    Arguments.checkSameLength("keys and values", keys.length(), values.length());
    return new Entries<>(keys, values);
  }

  /** Sorts pairs. Equal keys are reversed twice, and so keep their order. */
  static <K, V> void sortDescending(Entries<K, V> pairs) {
    Numbers<V> values = Objects.requireNonNull(pairs.values());
    reverse(pairs.keys());
    reverse(values);
    sort(pairs);
    reverse(pairs.keys());
    reverse(values);
  }

  private static <T> void reverse(Numbers<T> values) {
    if (Fallback.applies()) {
      JvmLoops.of(values).reverse();
      return;
    }
    int length = values.length();
    for (@Parallel(disjoint = true) int i = 0; i < length / 2; i++) {
      T first = values.get(i);
      values.set(i, values.get(length - 1 - i));
      values.set(length - 1 - i, first);
    }
  }

  /** It is unchecked so that the second copy of the entries is not cleared. */
  @Kernel(checked = false)
  static <K, V> void sort(Entries<K, V> entries) {
    if (Fallback.applies()) {
      JvmSort.run(entries);
    } else if (entries.length() <= ShortSort.LONGEST) {
      ShortSort.run(entries);
    } else {
      RadixSort.run(entries);
    }
  }
}
