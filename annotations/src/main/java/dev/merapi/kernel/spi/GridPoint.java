package dev.merapi.kernel.spi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One running invocation of a grid kernel. Axes are numbered 0, 1 and 2. */
public interface GridPoint {
  /** {@return the number of invocations in the grid along an axis} */
  int size(int axis);

  /** {@return the number of invocations in a group along an axis} */
  int localSize(int axis);

  /** {@return this invocation's place in its group along an axis} */
  int localId(int axis);

  /** {@return this group's place in the grid along an axis} */
  int groupId(int axis);

  /** {@return the number of lanes in a subgroup} */
  int subgroupSize();

  /** Waits for the whole group. */
  void barrier();

  /** {@return the group's next shared array, which the first invocation to ask creates} */
  <A> A shared(Supplier<A> create);

  /**
   * Waits for the lanes that execute this operation together.
   *
   * @param value this lane's contribution
   * @return each lane's contribution, and null for the lanes that take no part
   */
  @Nullable Object[] gather(Object value);
}
