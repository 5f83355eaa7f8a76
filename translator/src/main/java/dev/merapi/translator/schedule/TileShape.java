package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.List;

/**
 * A tile's sizes, each a power of two. Lists give columns (place 0), then rows (place 1).
 *
 * @param invocations the shape of the invocations that run iterations
 * @param lanes one invocation's block of iterations
 * @param groupSize those invocations, and any more that only help to fetch
 * @param depth how many steps of the loop are staged at once: a stretch
 * @param run how many adjacent elements one fetch takes; it must divide the extents
 */
record TileShape(
    List<Integer> invocations, List<Integer> lanes, int groupSize, int depth, int run) {
  /** How many adjacent elements one access to shared memory should take. */
  static final int WIDE = 4;

  /** The tile's size along an axis; 1 for batches, and for place -1, which is no axis. */
  int span(int place) {
    return place < 0 || place > 1 ? 1 : invocations.get(place) * lanes.get(place);
  }

  int workers() {
    return invocations.get(0) * invocations.get(1);
  }

  int laneCount() {
    return lanes.get(0) * lanes.get(1);
  }

  /** A lane's number along an axis. Lanes are numbered along columns first. */
  int laneAlong(int place, int lane) {
    return place == 0 ? lane % lanes.get(0) : lane / lanes.get(0);
  }

  /**
   * A lane's position along an axis. An invocation takes short runs, each of which it reads at
   * once.
   */
  Value position(Builder device, int place, int lane) {
    if (span(place) == 1) {
      return Value.of(0);
    }
    Value local = Dispatch.localId(device);
    Value own =
        place == 0
            ? Indices.remainder(device, local, invocations.get(0))
            : Indices.quotient(device, local, invocations.get(0));
    int length = Math.min(WIDE, lanes.get(place));
    int along = laneAlong(place, lane);
    return device.add(
        device.mul(own, length),
        (long) along / length * length * invocations.get(place) + along % length);
  }

  TileShape with(int changedDepth, int changedRun) {
    return new TileShape(invocations, lanes, groupSize, changedDepth, changedRun);
  }
}
