package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;

/**
 * How a group divides into teams that each work on one iteration.
 *
 * @param size the invocations of one team, a power of two that divides the group's size
 * @param interleaved whether neighbouring invocations belong to neighbouring teams, as suits teams
 *     that each run down a column
 */
record Crew(int groupSize, int size, boolean interleaved) {
  /** The whole group as one team. */
  static Crew whole(int groupSize) {
    return new Crew(groupSize, groupSize, false);
  }

  int teams() {
    return groupSize / size;
  }

  /** How far apart in the group two successive members of a team are. */
  int spacing() {
    return interleaved ? teams() : 1;
  }

  /** The invocation's number within its team. */
  Value member(Builder device) {
    Value local = Dispatch.localId(device);
    return teams() == 1
        ? local
        : Indices.remainder(device, Indices.quotient(device, local, spacing()), size);
  }

  Value team(Builder device) {
    return Indices.remainder(
        device,
        Indices.quotient(device, Dispatch.localId(device), interleaved ? 1 : size),
        teams());
  }
}
