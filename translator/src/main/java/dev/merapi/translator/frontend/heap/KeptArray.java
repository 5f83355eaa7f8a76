package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.control.OuterValues;
import dev.merapi.translator.frontend.control.RangeLoop;
import dev.merapi.translator.frontend.flow.NaturalLoop;
import dev.merapi.translator.frontend.state.Findings.Holder;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.Retry;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The buffer through which a loop in device code hands an array that it has made to its next
 * iteration, as in {@code state = step(state)}. The array's own memory is about to be used again.
 */
public final class KeptArray {
  static final int CAPACITY = 256;

  /** A constant length up to this is better kept in variables. */
  private static final int SHORT = 32;

  private static final Fault TOO_LONG =
      new Fault(
          Fault.LIMIT,
          "A loop on the device can keep an array of at most "
              + CAPACITY
              + " elements for its next iteration, and not one of "
              + Fault.ARGUMENT
              + ". Make two arrays before the loop, and swap them.",
          "I");

  private final HeapMachine machine;
  private final NaturalLoop loop;
  private final Holder holder;
  private final OuterValues outer;
  private final Value buffer;

  /** Makes the buffer, just before the loop. */
  public KeptArray(HeapMachine machine, NaturalLoop loop, Holder holder) {
    this.machine = machine;
    this.loop = loop;
    this.holder = holder;
    outer = new OuterValues(machine.state.copy(), machine.prologue);
    Type type = Descriptors.type(holder.className());
    buffer = machine.builder.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, type, Value.of(CAPACITY));
  }

  /** The variable that takes an array round a loop, if a buffer would suit that array. */
  public static @Nullable Holder holder(Builder builder, Array array, List<State> arrivals) {
    Value length = builder.length(array.value());
    if (length.isConstant() && (length.bits() <= SHORT || length.bits() > CAPACITY)) {
      return null;
    }
    for (State state : arrivals) {
      for (int slot = 0; slot < state.locals.length; slot++) {
        JavaValue value = state.locals[slot];
        for (JavaValue option :
            value instanceof Choice choice ? choice.options() : Collections.singletonList(value)) {
          if (option == array) {
            return new Holder(slot, array.className());
          }
        }
      }
    }
    return null;
  }

  public boolean isView(Array array) {
    return buffer.equals(array.buffer());
  }

  /** Moves the variable's array into the buffer, at the end of an iteration. */
  public void keep() {
    State state = machine.state;
    Set<Mutable> objects = new HashSet<>();
    state.reachAll(state.activation.held(), objects);
    List<JavaValue> others = new ArrayList<>(state.stack);
    for (int slot = 0; slot < state.locals.length; slot++) {
      if (slot != holder.slot() && loop.header().isLive(slot)) {
        others.add(state.local(slot));
      }
    }
    state.reachAll(others, objects);
    for (Mutable object : objects) {
      others.addAll(state.contents(object));
    }
    if (holdInnerArray(others)) {
      // It may be the same array, or what the buffer holds now.
      machine.findings.unbuffered.add(loop);
      throw new Retry();
    }
    JavaValue kept = machine.control.dispatch(state.local(holder.slot()), this::moved);
    machine.state.locals[holder.slot()] = kept;
  }

  private boolean holdInnerArray(List<JavaValue> values) {
    for (JavaValue value : values) {
      if (isInner(value)
          || (value instanceof Choice choice && holdInnerArray(choice.options()))
          || (value instanceof Composite composite && holdInnerArray(composite.parts()))) {
        return true;
      }
    }
    return false;
  }

  private boolean isInner(JavaValue value) {
    return value instanceof Array array && array.local() && !outer.contains(array.value());
  }

  private JavaValue moved(JavaValue value) {
    if (!(value instanceof Array array)
        || !isInner(array)
        || isView(array)
        || !array.className().equals(holder.className())) {
      return value;
    }
    Builder builder = machine.builder;
    Value length = builder.length(array.value());
    builder.check(builder.le(length, Value.of(CAPACITY)), TOO_LONG, length);
    RangeLoop.build(
        machine,
        Value.of(0),
        length,
        LoopMark.SERIAL,
        index -> builder.store(buffer, index, builder.load(array.value(), index)));
    return new Array(
        array.className(), builder.emit(Opcode.SLICE, buffer, Value.of(0), length), true, buffer);
  }
}
