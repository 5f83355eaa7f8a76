package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.control.RangeLoop;
import dev.merapi.translator.frontend.heap.ArrayElements;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.function.Consumer;

/** Emits the loops that copy and fill ranges of arrays, whose bounds have been checked. */
final class ArrayMoves {
  private static final Value ZERO = Value.of(0);

  private final BytecodeMachine machine;
  private final Builder builder;
  private final ArrayElements elements;

  ArrayMoves(BytecodeMachine machine) {
    this.machine = machine;
    this.builder = machine.builder;
    this.elements = machine.elements;
  }

  /** Copies between arrays that are known to be apart. */
  void move(JavaValue source, Value from, JavaValue target, Value to, Value count) {
    repeat(ZERO, count, true, mover(source, from, target, to), source, target);
  }

  /** Copies as if through a temporary array. */
  void moveSafely(JavaValue source, Value from, JavaValue target, Value to, Value count) {
    if (source instanceof Array a && target instanceof Array b && machine.deviceDepth == 0) {
      // Both ways keep to parallel loops.
      Runnable throughBuffer =
          () -> {
            JavaValue buffer = machine.allocations.array(source.className(), List.of(count));
            move(source, from, buffer, ZERO, count);
            move(buffer, ZERO, target, to, count);
          };
      machine.control.branch(
          builder.emit(Opcode.OVERLAP, a.value(), b.value()),
          throughBuffer,
          () -> move(source, from, target, to, count),
          null);
    } else if ((isPrivate(source) || isPrivate(target))
        && machine.references.same(source, target).is(0)) {
      move(source, from, target, to, count);
    } else {
      Value backwards = builder.lt(start(source, from), start(target, to));
      Value last = builder.add(count, -1);
      Consumer<Value> mover = mover(source, from, target, to);
      Consumer<Value> step = i -> mover.accept(builder.select(backwards, builder.sub(last, i), i));
      repeat(ZERO, count, false, step, source, target);
    }
  }

  private static boolean isPrivate(JavaValue array) {
    return array instanceof Mutable || array instanceof Array plain && plain.local();
  }

  /** Where an element lies in the whole of which its array may be a view. */
  private Value start(JavaValue array, Value index) {
    if (!(array instanceof Array plain)) {
      return index;
    }
    Ops.Slice slice = plain.value().definedBy(Ops.Slice.class);
    if (slice != null) {
      return start(new Array(plain.className(), slice.array()), builder.add(index, slice.from()));
    }
    return machine.prologue.contains(plain.value())
        ? builder.add(index, builder.emit(Opcode.OFFSET, null, Type.I32, plain.value()))
        : index;
  }

  private Consumer<Value> mover(JavaValue source, Value from, JavaValue target, Value to) {
    return index ->
        elements.storeUnchecked(
            target,
            builder.add(to, index),
            elements.loadUnchecked(source, builder.add(from, index)));
  }

  /**
   * Runs a step for each index of a range. In serial code, independent steps make a parallel loop.
   *
   * @param operands the references that the step uses
   */
  void repeat(
      Value from, Value to, boolean independent, Consumer<Value> step, JavaValue... operands) {
    int most = Integer.MAX_VALUE;
    for (JavaValue operand : operands) {
      if (operand instanceof Mutable small && Descriptors.isArray(small.className())) {
        most = Math.min(most, machine.state.contents(small).size());
      }
    }
    if (most == Integer.MAX_VALUE) {
      boolean parallel = independent && machine.deviceDepth == 0;
      RangeLoop.build(machine, from, to, parallel ? LoopMark.DISJOINT : LoopMark.SERIAL, step);
      return;
    }
    // An array in variables is best indexed by constants.
    for (int i = 0; i < most; i++) {
      Value index = builder.add(from, i);
      machine.control.branch(builder.lt(index, to), () -> step.accept(index), () -> {}, null);
    }
  }
}
