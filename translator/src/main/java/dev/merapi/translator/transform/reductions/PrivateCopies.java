package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.List;

/**
 * Builds copies of a {@code @Reduce} array of one or two dimensions, each of which one invocation
 * updates with one operator, and then merges them into it. The copies of an element lie side by
 * side.
 */
final class PrivateCopies {
  private final Builder builder;
  private final Value array;
  private final Opcode operator;
  private final Value identity;
  private final Value rows;
  private final Value columns;
  private Value copies = Value.of(0);
  private Value storage;

  PrivateCopies(Builder builder, Value array, Opcode operator) {
    this.builder = builder;
    this.array = array;
    this.operator = operator;
    identity = Accumulator.identity(operator, Type.of(array.type().kind(), 0), null);
    Value length = builder.max(builder.length(array), Value.of(0));
    rows = isTable() ? length : Value.of(1);
    columns =
        isTable() ? builder.max(builder.emit(Opcode.LONGEST_ROW, array), Value.of(0)) : length;
    storage = Value.zero(identity.type().array());
  }

  private boolean isTable() {
    return array.type().rank() > 1;
  }

  /** The elements of one copy, as an i64. */
  Value size() {
    return builder.mul(builder.convert(rows, Type.I64), builder.convert(columns, Type.I64));
  }

  /** Whether two rows lead to one element, on which merging would race. */
  Value hasSharedRows() {
    return isTable()
        ? builder.emit(
            Opcode.SHARES_ROWS,
            null,
            Type.BOOL,
            array,
            Value.of(0),
            builder.convert(rows, Type.I64))
        : Value.FALSE;
  }

  /** Makes so many copies, whose elements in all must fit an array. */
  void allocate(Value count) {
    copies = count;
    Value length = builder.mul(builder.mul(rows, columns), copies);
    storage = builder.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, storage.type(), length);
    SavedArrays.forEachIndex(builder, length, index -> builder.store(storage, index, identity));
  }

  void update(Value copy, Value row, Value column, Value value) {
    Value element = builder.add(builder.mul(row, columns), column);
    Value index = builder.add(builder.mul(element, copies), copy);
    builder.store(storage, index, builder.emit(operator, builder.load(storage, index), value));
  }

  void merge() {
    SavedArrays.forEachIndex(
        builder, builder.mul(rows, columns), element -> contribute(element, total(element)));
  }

  /** An element that no iteration updated may not exist, or be another thread's. */
  private void contribute(Value element, Value total) {
    Value isIdle = builder.eq(builder.bits(total), builder.bits(identity));
    builder.when(
        builder.not(isIdle),
        () -> {
          Value row = isTable() ? builder.emit(Opcode.DIV, element, columns) : Value.of(0);
          Value column = builder.sub(element, builder.mul(row, columns));
          Value target = isTable() ? builder.emit(Opcode.ROW, array, row) : array;
          Value updated = builder.emit(operator, builder.load(target, column), total);
          builder.store(target, column, updated);
        });
  }

  /** A parallel reduction over an element's copies. */
  private Value total(Value element) {
    Type type = identity.type();
    List<Value> operands = List.of(builder.convert(copies, Type.I64), identity);
    Value first = builder.mul(element, copies);
    Value copy = Value.parameter(Type.I32);
    Value partial = Value.parameter(type);
    Label label = new Label();
    builder.begin(List.of(copy, partial));
    Value next = builder.emit(operator, partial, builder.load(storage, builder.add(first, copy)));
    builder.exit(Opcode.CONTINUE, label, List.of(next));
    Region body = builder.end();
    List<Value> pair = List.of(Value.parameter(type), Value.parameter(type));
    List<Region> regions =
        List.of(
            body,
            builder.yielding(List.of(), () -> List.of(identity)),
            builder.yielding(
                pair, () -> List.of(builder.emit(operator, pair.get(0), pair.get(1)))));
    return builder
        .construct(Opcode.PARALLEL, LoopMark.PARALLEL, label, operands, List.of(type), regions)
        .get(0);
  }
}
