package dev.merapi.algorithms;

import dev.merapi.kernel.Kernel;

/** Stable sorts, in the order of {@link Numbers#sortKey}. */
final class Sorts {
  private Sorts() {}

  @Kernel
  static void ofKeys(Object array) {
    sort(new Entries<>(Numbers.of(array), null));
  }

  @Kernel
  static void ofPairs(Object keyArray, Object valueArray) {
    Numbers<?> keys = Numbers.of(keyArray);
    Numbers<?> values = Numbers.of(valueArray);
    Arguments.checkSameLength("keys and values", keys.length(), values.length());
    Arguments.checkApart(keyArray, valueArray);
    sort(new Entries<>(keys, values));
  }

  /** It is unchecked so that the second copy of the entries is not cleared. */
  @Kernel(checked = false)
  private static <K, V> void sort(Entries<K, V> entries) {
    if (entries.length() <= ShortSort.LONGEST) {
      ShortSort.run(entries);
    } else {
      RadixSort.run(entries);
    }
  }
}
