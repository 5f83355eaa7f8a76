package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/** The consecutive digits that an invocation looks after, so that its group covers them all. */
final class OwnDigits {
  private OwnDigits() {}

  @FunctionalInterface
  interface Action {
    void accept(int index, int digit);
  }

  static int count() {
    return Entries.DIGITS / Groups.size();
  }

  static void forEach(Grid grid, Action action) {
    for (int index = 0; index < count(); index++) {
      action.accept(index, grid.localX() * count() + index);
    }
  }

  /** Returns for each digit the sum of the group's counts of all lower ones. All must call it. */
  static int[] sumsBefore(Grid grid, int[] counts) {
    int[] sums = new int[count()];
    int total = 0;
    for (int index = 0; index < count(); index++) {
      sums[index] = total;
      total += counts[index];
    }
    int earlier = Groups.sumBefore(grid, total);
    for (int index = 0; index < count(); index++) {
      sums[index] += earlier;
    }
    return sums;
  }
}
