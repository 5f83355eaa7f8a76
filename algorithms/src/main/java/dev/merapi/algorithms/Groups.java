package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.GroupLimits;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Scratch;
import dev.merapi.kernel.Subgroup;

/** What the grid kernels of scans and sorts have in common. */
final class Groups {
  private Groups() {}

  /** Returns the size of a group on this device. */
  static int size() {
    GroupLimits limits = GroupLimits.ofDevice();
    return limits.invocations() >= 256 && limits.sharedBytes() >= 32 << 10 ? 256 : 128;
  }

  static Grid grid(int groups) {
    return Grid.groups(groups).localSize(size());
  }

  /** Returns whether a condition holds in any invocation of the group. All must call it. */
  static boolean any(Grid grid, boolean condition) {
    Subgroup subgroup = grid.subgroup();
    int[] votes = Scratch.sharedInts(grid, subgroup.count());
    boolean inSubgroup = subgroup.any(condition);
    if (subgroup.lane() == 0) {
      votes[subgroup.index()] = inSubgroup ? 1 : 0;
    }
    grid.sharedBarrier();
    int all = 0;
    for (int vote : votes) {
      all |= vote;
    }
    return all != 0;
  }

  /** Returns the sum of the values of the group's earlier invocations. All must call it. */
  static int sumBefore(Grid grid, int value) {
    Subgroup subgroup = grid.subgroup();
    int[] totals = Scratch.sharedInts(grid, subgroup.count());
    int sum = subgroup.exclusiveScan(Op.ADD, value);
    if (subgroup.lane() == subgroup.size() - 1) {
      totals[subgroup.index()] = sum + value;
    }
    grid.sharedBarrier();
    for (int other = 0; other < totals.length; other++) {
      sum += totals[other] * (other < subgroup.index() ? 1 : 0);
    }
    return sum;
  }
}
