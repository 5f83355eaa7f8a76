package dev.merapi;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import org.junit.jupiter.api.Test;

/** Each check is an early exit, and the software driver goes wrong if it nests eighty of those. */
class DeepBranchesTest {
  private static int threeHops(int[] next, int from) {
    return next[next[next[from]]];
  }

  private static int ninetyHops(int[] next, int from) {
    int at = from;
    for (int outer = 0; outer < 5; outer++) {
      for (int inner = 0; inner < 6; inner++) at = threeHops(next, at);
    }
    return at;
  }

  @Kernel
  static void hop(int[] next, int[] other, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int at = next[i] % 2 == 0 ? ninetyHops(next, i) : ninetyHops(other, i);
      out[i] = next[at];
    }
  }

  @Test
  void bothSidesOfABranchMayHaveMany() {
    Oracle.check(
        Call.of(DeepBranchesTest::hop, Numbers.ints(64, 64), Numbers.ints(65, 64), new int[64]));
  }
}
