package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import java.util.List;

/**
 * A tile's sizes, each a power of two. Lists give columns (place 0), then rows (place 1).
 *
 * @param invocations the shape of the invocations that run iterations
 * @param lanes one invocation's block of iterations
 * @param groupSize those invocations, and any more that only help to fetch
 * @param depth how many steps of the loop are staged at once: a stretch
 * @param wide how many adjacent elements one access to shared memory should take
 * @param run how many adjacent elements one fetch takes; it must divide the extents
 */
public record TileShape(
    List<Integer> invocations, List<Integer> lanes, int groupSize, int depth, int wide, int run)
    implements Schedule.Shape {
  /**
   * A shape for 32-bit elements, whose invocations all run iterations, and fetch one element at a
   * time.
   */
  public static TileShape of(int across, int down, int lanesAcross, int lanesDown, int depth) {
    return new TileShape(
        List.of(across, down), List.of(lanesAcross, lanesDown), across * down, depth, 4, 1);
  }

  /** The shape for a group of another size, with fewer invocations if need be. */
  public TileShape withGroup(int size) {
    int across = Math.min(invocations.get(0), size);
    int down = Math.min(invocations.get(1), size / across);
    return new TileShape(List.of(across, down), lanes, size, depth, wide, run);
  }

  public TileShape withStretches(int changedDepth, int changedWide) {
    return new TileShape(invocations, lanes, groupSize, changedDepth, changedWide, run);
  }

  public TileShape withWideFetches() {
    return new TileShape(invocations, lanes, groupSize, depth, wide, wide);
  }

  /** The tile's size along an axis; 1 for batches, and for place -1, which is no axis. */
  public int span(int place) {
    return place < 0 || place > 1 ? 1 : invocations.get(place) * lanes.get(place);
  }

  public int workers() {
    return invocations.get(0) * invocations.get(1);
  }

  public int laneCount() {
    return lanes.get(0) * lanes.get(1);
  }

  /** A lane's number along an axis. Lanes are numbered along columns first. */
  public int laneAlong(int place, int lane) {
    return place == 0 ? lane % lanes.get(0) : lane / lanes.get(0);
  }

  /** An invocation's lanes lie in runs of this length, each of which it can read at once. */
  public int adjacentLanes(int place) {
    return Math.min(wide, lanes.get(place));
  }

  /** A lane's position along an axis. */
  public Value position(Builder device, int place, int lane) {
    if (span(place) == 1) {
      return Value.of(0);
    }
    int length = adjacentLanes(place);
    int along = laneAlong(place, lane);
    return device.add(
        device.mul(invocationAlong(device, place), length),
        (long) along / length * length * invocations.get(place) + along % length);
  }

  /** A lane's place in a buffer that lists lane 0 of every invocation, then lane 1, and so on. */
  public Value rank(Builder device, int place, int lane) {
    return span(place) == 1
        ? Value.of(0)
        : device.add(
            invocationAlong(device, place), (long) laneAlong(place, lane) * invocations.get(place));
  }

  /** The position of the lane that has this rank. */
  public Value positionOfRank(Builder device, int place, Value rank) {
    if (span(place) == 1 || lanes.get(place) == 1) {
      return rank;
    }
    int count = invocations.get(place);
    int length = adjacentLanes(place);
    Value along = Indices.quotient(device, rank, count);
    Value first =
        device.add(
            device.mul(Indices.quotient(device, along, length), count),
            Indices.remainder(device, rank, count));
    return device.add(device.mul(first, length), Indices.remainder(device, along, length));
  }

  private Value invocationAlong(Builder device, int place) {
    return place == 0
        ? Indices.remainder(device, DispatchCode.localId(device), invocations.get(0))
        : Indices.quotient(device, DispatchCode.localId(device), invocations.get(0));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("tiles group=").append(groupSize);
    ScheduleWords.write(text, "invocations", invocations);
    ScheduleWords.write(text, "lanes", lanes);
    return text.append(" depth=").append(depth).append(" vector=").append(wide).toString();
  }

  static TileShape parse(ScheduleWords words) {
    return new TileShape(
        words.numbers("invocations"),
        words.numbers("lanes"),
        words.number("group"),
        words.number("depth"),
        words.number("vector"),
        1);
  }
}
