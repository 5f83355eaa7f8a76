package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.kernel.Op;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.bytecode.GridLaunch;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupOperation.Action;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations across lanes. A subgroup of one lane needs no instruction for any of them. */
final class SubgroupIntrinsics {
  private final BytecodeMachine machine;
  private final Builder builder;
  private final GridLaunch grid;
  private final int size;

  SubgroupIntrinsics(BytecodeMachine machine) {
    this.machine = machine;
    builder = machine.builder;
    grid = GridLaunch.of(machine);
    size = grid.subgroupSize();
  }

  static @Nullable JavaValue expand(CallSite call) {
    SubgroupIntrinsics lanes = new SubgroupIntrinsics(call.machine());
    return call.method().owner().endsWith("Lanes") ? lanes.primitive(call) : lanes.method(call);
  }

  /** The bits of a number, as an integer of its width. */
  static Value bits(Builder builder, Value number) {
    Type type = number.type();
    return type.isFloating()
        ? builder.emit(Opcode.BITCAST, null, type == Type.F32 ? Type.I32 : Type.I64, number)
        : number;
  }

  /** Demands that all lanes get here together, with the same values. */
  void agree(Value... values) {
    across(Action.AGREE, Op.ADD, List.of(), values);
  }

  private @Nullable JavaValue method(CallSite call) {
    if (call.name().equals("barrier")) {
      across(Action.BARRIER, Op.ADD, List.of());
      return Null.NULL;
    }
    return size == 1
        ? null
        : switch (call.name()) {
          case "elect" -> vote(Action.ELECT);
          case "all" -> vote(Action.ALL, holds(call.value(1)));
          case "any" -> vote(Action.ANY, holds(call.value(1)));
          default -> null;
        };
  }

  private JavaValue primitive(CallSite call) {
    if (call.name().equals("ballot")) {
      Value zero = Value.of(0);
      List<Value> words =
          new ArrayList<>(
              size == 1
                  ? Collections.nCopies(4, call.value(1))
                  : across(
                      Action.BALLOT,
                      Op.ADD,
                      Collections.nCopies(4, Type.I32),
                      holds(call.value(1))));
      Collections.fill(words.subList((size + Integer.SIZE - 1) / Integer.SIZE, 4), zero);
      return new Frozen(GridIntrinsics.PACKAGE + "Int4", JavaValue.primitives(words), null);
    }
    boolean combines = call.descriptor().contains("/Op;");
    Frozen box = (Frozen) call.argument(combines ? 2 : 1);
    Value value = JavaValue.valueOf(box.parts().get(0));
    JavaValue result =
        switch (call.name()) {
          case "first" -> move(Action.FIRST, value);
          case "shuffle" -> move(Action.SHUFFLE, value, call.value(2));
          case "shuffleXor" -> move(Action.SHUFFLE_XOR, value, call.value(2));
          case "reduce" -> withOp(call, value, op -> combine(Action.REDUCE, op, value));
          case "inclusiveScan" ->
              withOp(call, value, op -> combine(Action.INCLUSIVE_SCAN, op, value));
          case "exclusiveScan" ->
              withOp(call, value, op -> combine(Action.EXCLUSIVE_SCAN, op, value));
          default -> withOp(call, value, op -> clusters(op, value, call.value(3)));
        };
    return box.with(List.of(result));
  }

  private JavaValue vote(Action action, Value... operands) {
    return Operators.asInt(builder, across(action, Op.ADD, List.of(Type.BOOL), operands).get(0));
  }

  private Value holds(Value condition) {
    return builder.emit(Opcode.NE, condition, Value.of(0));
  }

  private JavaValue move(Action action, Value... operands) {
    return new Primitive(
        size == 1
            ? operands[0]
            : across(action, Op.ADD, List.of(operands[0].type()), operands).get(0));
  }

  private JavaValue withOp(
      CallSite call, Value value, java.util.function.Function<Op, Value> combination) {
    return machine.references.access(
        call.argument(1),
        constant ->
            machine.control.chooseAt(
                ((EnumConstant) constant).ordinal(),
                Op.values().length,
                ordinal -> {
                  Op op = Op.values()[ordinal];
                  if (value.type().isFloating() && op.compareTo(Op.AND) >= 0) {
                    throw machine.fail(
                        new Fault(
                            "java.lang.IllegalArgumentException",
                            op + " does not apply to floating-point values",
                            ""));
                  }
                  return new Primitive(combination.apply(op));
                }));
  }

  private Value combine(Action action, Op op, Value... operands) {
    Value value = operands[0];
    if (size == 1) {
      return action == Action.EXCLUSIVE_SCAN ? identity(op, value.type()) : value;
    } else if (!value.type().isFloating() || op == Op.ADD || op == Op.MUL) {
      return across(action, op, List.of(value.type()), operands).get(0);
    }
    // A device's own minimum loses NaNs and the signs of zeros, so integers in the same order stand
    // in.
    Value rank = reorder(builder, bits(builder, value));
    long largest = rank.type() == Type.I32 ? Integer.MAX_VALUE : Long.MAX_VALUE;
    Value[] ranks = operands.clone();
    ranks[0] =
        builder.select(
            builder.emit(Opcode.NE, value, value),
            Value.constant(rank.type(), op == Op.MIN ? ~largest : largest),
            rank);
    Value infinity = reorder(builder, bits(builder, identity(op, value.type())));
    Value result = builder.emit(Opcode.valueOf(op.name()), combine(action, op, ranks), infinity);
    return builder.emit(Opcode.BITCAST, null, value.type(), reorder(builder, result));
  }

  /** Between the bits of a float and an integer that is ordered as the float is, both ways. */
  static Value reorder(Builder builder, Value bits) {
    Value sign =
        builder.emit(Opcode.SHR, bits, Value.of(bits.type().kind().bytes() * Byte.SIZE - 1));
    return builder.emit(Opcode.XOR, bits, builder.emit(Opcode.UNSIGNED_SHR, sign, Value.of(1)));
  }

  private Value clusters(Op op, Value value, Value clusterSize) {
    if (!clusterSize.isConstant()) {
      throw new Refusal(Diagnostic.GRID_CONSTANT, "the size of a cluster");
    } else if (clusterSize.is(1)) {
      return value;
    } else if (machine.target.has(Feature.SUBGROUP_CLUSTERS)) {
      return combine(Action.CLUSTERED_REDUCE, op, value, clusterSize);
    }
    Value lane = builder.and(builder.emit(Opcode.LOCAL_INDEX, null, Type.I32), Value.of(size - 1));
    Value first = builder.and(lane, Value.of((int) -clusterSize.bits()));
    Value result = value;
    for (int start = 0; start < size; start += (int) clusterSize.bits()) {
      Value isOwn = builder.eq(first, Value.of(start));
      result =
          builder.select(
              isOwn,
              combine(Action.REDUCE, op, builder.select(isOwn, value, identity(op, value.type()))),
              result);
    }
    return result;
  }

  private static Value identity(Op op, Type type) {
    if (type.isFloating()) {
      return Value.constant(type, Arithmetic.bits(type, op.identity(0.0).doubleValue()));
    }
    return type == Type.I32
        ? Value.of(op.identity(0).intValue())
        : Value.of(op.identity(0L).longValue());
  }

  private List<Value> across(Action action, Op op, List<Type> types, Value... operands) {
    return size == 1
        ? List.of()
        : builder.instruction(
            Opcode.SUBGROUP,
            new SubgroupOperation(action, op, false, grid.openLoop),
            List.of(operands),
            types);
  }
}
