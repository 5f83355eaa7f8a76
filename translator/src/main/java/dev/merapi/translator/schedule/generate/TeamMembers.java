package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.schedule.nest.DispatchCode;
import dev.merapi.translator.schedule.nest.Indices;
import dev.merapi.translator.schedule.nest.NestReduction;
import dev.merapi.translator.schedule.plan.TeamShape;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Builds the code by which the invocations of a {@link TeamShape} find their teams and combine
 * values.
 *
 * @param sizeBits the base-two logarithm of a team's size
 */
record TeamMembers(int groupSize, Value sizeBits, boolean interleaved) {
  private static final int FAN_IN = TeamShape.FEWEST_CHOSEN;

  /** The whole group as one team. */
  static TeamMembers whole(int groupSize) {
    return new TeamMembers(groupSize, Value.of(Indices.log2(groupSize)), false);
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
    Value local = DispatchCode.localId(device);
    if (interleaved) {
      return device.emit(Opcode.UNSIGNED_SHR, local, device.sub(groupBits(), sizeBits));
    }
    return sizeBits.equals(groupBits()) ? local : device.and(local, device.add(size(device), -1));
  }

  Value team(Builder device) {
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
  List<Value> across(Builder device, NestReduction reduction, List<Value> values) {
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
    long most = width.isConstant() ? width.bits() : TeamShape.MOST_CHOSEN;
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
