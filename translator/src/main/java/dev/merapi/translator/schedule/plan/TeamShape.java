package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.NestReduction;
import java.util.List;
import java.util.function.IntFunction;

/**
 * How a group divides into teams that each work on one iteration.
 *
 * @param sizeBits the base-two logarithm of the invocations of one team, which are no more than the
 *     group's. If the host chooses it, they are from {@link #FEWEST_CHOSEN} to {@link #MOST_CHOSEN}
 * @param interleaved whether neighbouring invocations belong to neighbouring teams, as suits teams
 *     that each run down a column
 */
public record TeamShape(int groupSize, Value sizeBits, boolean interleaved) {
  public static final int FEWEST_CHOSEN = 8;
  public static final int MOST_CHOSEN = FEWEST_CHOSEN * FEWEST_CHOSEN;
  private static final int FAN_IN = FEWEST_CHOSEN;

  public TeamShape(int groupSize, int size, boolean interleaved) {
    this(groupSize, Value.of(Indices.log2(size)), interleaved);
  }

  /** The whole group as one team. */
  public static TeamShape whole(int groupSize) {
    return new TeamShape(groupSize, groupSize, false);
  }

  public Value size(Builder builder) {
    return builder.emit(Opcode.SHL, Value.of(1), sizeBits);
  }

  public Value teams(Builder builder) {
    return builder.emit(Opcode.UNSIGNED_SHR, Value.of(groupSize), sizeBits);
  }

  /** How far apart in the group two successive members of a team are. */
  Value spacing(Builder builder) {
    return interleaved ? teams(builder) : Value.of(1);
  }

  /** The invocation's number within its team. */
  public Value member(Builder device) {
    Value local = DispatchCode.localId(device);
    if (interleaved) {
      return device.emit(Opcode.UNSIGNED_SHR, local, device.sub(groupBits(), sizeBits));
    }
    return sizeBits.equals(groupBits()) ? local : device.and(local, device.add(size(device), -1));
  }

  public Value team(Builder device) {
    Value local = DispatchCode.localId(device);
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

  /**
   * Combines the values of each team's members, by a fixed tree, and gives each the result. Every
   * invocation of the group must get here.
   */
  public List<Value> across(Builder device, NestReduction reduction, List<Value> values) {
    if (reduction.isEmpty()) {
      return values;
    }
    Value own = DispatchCode.localId(device);
    Value member = member(device);
    List<Value> shared = reduction.allocate(device, Opcode.SHARED_ARRAY, 1, Value.of(groupSize));
    // In a loop, others may still be reading the last result.
    DispatchCode.barrier(device);
    reduction.store(device, shared, own, values);
    DispatchCode.barrier(device);
    Value spacing = spacing(device);
    Value width = size(device);
    // A size that the host chooses takes just one step.
    long most = width.isConstant() ? width.bits() : MOST_CHOSEN;
    for (; most > FAN_IN; most /= FAN_IN) {
      width = Indices.quotient(device, width, FAN_IN);
      Value stride = device.mul(width, spacing);
      device.when(
          device.lt(member, width),
          () -> {
            IntFunction<List<Value>> part =
                k -> reduction.load(device, shared, device.add(own, device.mul(stride, k)));
            reduction.store(device, shared, own, fold(device, reduction, part, 0, FAN_IN));
          });
      DispatchCode.barrier(device);
    }
    return gather(
        device, reduction, shared, device.sub(own, device.mul(member, spacing)), width, spacing);
  }

  /** Combines up to {@link #FAN_IN} values. If their number varies, that many must be readable. */
  private static List<Value> gather(
      Builder device,
      NestReduction reduction,
      List<Value> arrays,
      Value first,
      Value count,
      Value spacing) {
    List<Value> identity = count.isConstant() ? List.of() : reduction.identity(device);
    IntFunction<List<Value>> part =
        k -> {
          List<Value> values =
              reduction.load(device, arrays, device.add(first, device.mul(spacing, k)));
          for (int i = 0; i < identity.size() && k > 0; i++) {
            values.set(
                i, device.select(device.lt(Value.of(k), count), values.get(i), identity.get(i)));
          }
          return values;
        };
    return fold(device, reduction, part, 0, count.isConstant() ? (int) count.bits() : FAN_IN);
  }

  private static List<Value> fold(
      Builder device,
      NestReduction reduction,
      IntFunction<List<Value>> part,
      int first,
      int count) {
    return count == 1
        ? part.apply(first)
        : reduction.combine(
            device,
            fold(device, reduction, part, first, count / 2),
            fold(device, reduction, part, first + count / 2, count / 2));
  }
}
