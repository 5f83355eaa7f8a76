package dev.merapi.algorithms;

import java.util.Arrays;

/** The sorts of the {@link Fallback}. */
final class JvmSort {
  private JvmSort() {}

  static <K, V> void run(Entries<K, V> entries) {
    Numbers<V> values = entries.values();
    if (values == null) {
      JvmLoops.of(entries.keys()).sort();
    } else {
      int[] order = new int[entries.length()];
      order(entries.keys(), order);
      permute(entries.keys(), order);
      permute(values, order);
    }
  }

  /**
   * The JDK has no stable sort of primitives, so this sorts longs that hold half a key above a
   * place: by the lower halves, if there are any, and then by the upper ones.
   */
  static void order(Numbers<?> keys, int[] order) {
    long[] packed = new long[order.length];
    for (int shift = 0; shift < keys.width(); shift += Integer.SIZE) {
      for (int i = 0; i < order.length; i++) {
        long half = keys.unsignedKeyAt(shift == 0 ? i : order[i]) >>> shift;
        packed[i] = (half << Integer.SIZE | i) ^ Long.MIN_VALUE;
      }
      Arrays.sort(packed);
      int[] earlier = shift == 0 ? order : order.clone();
      for (int i = 0; i < order.length; i++) {
        order[i] = shift == 0 ? (int) packed[i] : earlier[(int) packed[i]];
      }
    }
  }

  private static <T> void permute(Numbers<T> values, int[] order) {
    JvmLoops.of(values.copy()).gather(order, values);
  }
}
