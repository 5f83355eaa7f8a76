package dev.merapi.translator.numerics.lowering;

import dev.merapi.kernel.Op;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupOperation.Action;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** Builds one subgroup operation on the bits of doubles, from operations on ints. */
final class DoubleLanes {
  private final Builder builder;
  private final SubgroupOperation operation;
  private final int size;
  private final BinaryOperator<Value> combiner;

  DoubleLanes(
      Builder builder, SubgroupOperation operation, int size, BinaryOperator<Value> combiner) {
    this.builder = builder;
    this.operation = operation;
    this.size = size;
    this.combiner = combiner;
  }

  /** A broadcast or a shuffle. */
  Value move(List<Value> operands) {
    return move(operation.action(), operands.get(0), operands.subList(1, operands.size()));
  }

  /**
   * A reduction or a scan. Any lanes may be inactive, so each links to the active one before it,
   * and every round doubles the links' reach.
   */
  Value combine(List<Value> operands) {
    List<Value> cluster = operands.subList(1, operands.size());
    int span = cluster.isEmpty() ? size : (int) cluster.get(0).bits();
    Value lane = builder.and(builder.emit(Opcode.LOCAL_INDEX, null, Type.I32), Value.of(size - 1));
    Value start = builder.and(lane, Value.of(-span));
    Value previous = across(Action.EXCLUSIVE_SCAN, lane, List.of());
    Value link = previous;
    Value prefix = operands.get(0);
    for (int reach = 1; reach < span; reach *= 2) {
      Value isLinked = builder.le(start, link);
      List<Value> source = List.of(builder.select(isLinked, link, lane));
      Value longer = combiner.apply(move(Action.SHUFFLE, prefix, source), prefix);
      prefix = builder.select(isLinked, longer, prefix);
      link = across(Action.SHUFFLE, link, source);
    }
    return switch (operation.action()) {
      case INCLUSIVE_SCAN -> prefix;
      case EXCLUSIVE_SCAN -> {
        Value isLinked = builder.le(start, previous);
        List<Value> source = List.of(builder.select(isLinked, previous, lane));
        long identity = Value.of(operation.combiner().identity(0.0).doubleValue()).bits();
        yield builder.select(isLinked, move(Action.SHUFFLE, prefix, source), Value.of(identity));
      }
      default -> move(Action.SHUFFLE, prefix, List.of(across(operation.action(), lane, cluster)));
    };
  }

  private Value move(Action action, Value bits, List<Value> rest) {
    Value width = Value.of(Integer.SIZE);
    Value upper = builder.convert(builder.emit(Opcode.UNSIGNED_SHR, bits, width), Type.I32);
    Value high = across(action, upper, rest);
    Value low = across(action, builder.convert(bits, Type.I32), rest);
    return builder.or(
        builder.emit(Opcode.SHL, builder.emit(Opcode.ZERO_EXTEND, high), width),
        builder.emit(Opcode.ZERO_EXTEND, low));
  }

  /** An operation on an int. One that combines takes the greatest. */
  private Value across(Action action, Value value, List<Value> rest) {
    List<Value> operands = new ArrayList<>(List.of(value));
    operands.addAll(rest);
    SubgroupOperation onInts =
        new SubgroupOperation(action, Op.MAX, operation.divergent(), operation.mayBeInside());
    return builder.instruction(Opcode.SUBGROUP, onInts, operands, List.of(Type.I32)).get(0);
  }
}
