package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;

/**
 * How a group divides into teams that each work on one iteration.
 *
 * @param sizeBits the base-two logarithm of the invocations of one team, which are no more than the
 *     group's. If the host chooses it, they are from {@link #FEWEST_CHOSEN} to {@link #MOST_CHOSEN}
 * @param interleaved whether neighbouring invocations belong to neighbouring teams, as suits teams
 *     that each run down a column
 */
record Crew(int groupSize, Value sizeBits, boolean interleaved) {
  static final int FEWEST_CHOSEN = 8;
  static final int MOST_CHOSEN = FEWEST_CHOSEN * FEWEST_CHOSEN;

  Crew(int groupSize, int size, boolean interleaved) {
    this(groupSize, Value.of(Indices.log2(size)), interleaved);
  }

  /** The whole group as one team. */
  static Crew whole(int groupSize) {
    return new Crew(groupSize, groupSize, false);
  }

  Value size(Builder builder) {
    return builder.emit(Opcode.SHL, Value.of(1), sizeBits);
  }

  Value teams(Builder builder) {
    return builder.emit(Opcode.UNSIGNED_SHR, Value.of(groupSize), sizeBits);
  }

  /** How far apart in the group two successive members of a team are. */
  Value spacing(Builder builder) {
    return interleaved ? teams(builder) : Value.of(1);
  }

  /** The invocation's number within its team. */
  Value member(Builder device) {
    Value local = Dispatch.localId(device);
    if (interleaved) {
      return device.emit(Opcode.UNSIGNED_SHR, local, device.sub(groupBits(), sizeBits));
    }
    return sizeBits.equals(groupBits()) ? local : device.and(local, device.add(size(device), -1));
  }

  Value team(Builder device) {
    Value local = Dispatch.localId(device);
    if (interleaved) {
      return device.and(local, device.add(teams(device), -1));
    }
    return sizeBits.equals(groupBits())
        ? Value.of(0)
        : device.emit(Opcode.UNSIGNED_SHR, local, sizeBits);
  }

  private Value groupBits() {
    return Value.of(Indices.log2(groupSize));
  }
}
