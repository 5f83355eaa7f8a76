package dev.merapi.translator.interpreter;

import org.jspecify.annotations.Nullable;

/** A host for grid kernels that have not been lowered, which is told whose instructions it gets. */
public interface GridHost extends Host {
  /**
   * An invocation, between two of its barriers.
   *
   * @param dispatch an object that stands for one run of a dispatch
   * @param group the group's number in that run
   * @param id the invocation's place in the grid: one array for as long as it runs
   */
  record Point(
      Object dispatch,
      long group,
      int groupBarriers,
      int subgroup,
      int subgroupBarriers,
      int[] id) {
    /** Whether the two belong to one dispatch, and no barrier says which comes first. */
    public boolean isConcurrentWith(Point other) {
      if (dispatch != other.dispatch || id == other.id) {
        return false;
      }
      return group != other.group
          || (groupBarriers == other.groupBarriers
              && (subgroup != other.subgroup || subgroupBarriers == other.subgroupBarriers));
    }
  }

  /** Says which invocation runs from now on, or null when the dispatch has ended. */
  void switchTo(@Nullable Point point);
}
