package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** Reads and writes the elements of every kind of array, with Java's checks. */
public final class ArrayElements {
  private final HeapMachine machine;

  ArrayElements(HeapMachine machine) {
    this.machine = machine;
  }

  public Value length(JavaValue reference) {
    return machine.control.test(machine.references.requireNonNull(reference), this::lengthOf);
  }

  /** The length of one array that is not null. */
  public Value lengthOf(JavaValue array) {
    if (array instanceof Array plain) {
      return machine.builder.length(plain.value());
    } else if (array instanceof Mutable small) {
      return Value.of(machine.state.contents(small).size());
    } else if (array instanceof Frozen table) {
      return LocalTables.length(table);
    }
    return machine.host.length((HostObject) array);
  }

  public JavaValue load(JavaValue reference, Value index) {
    if (reference instanceof Opaque table) {
      return machine.enums.lookUp(table, index);
    }
    return machine.references.access(
        reference,
        array -> {
          machine.checkIndex(index, lengthOf(array));
          return loadUnchecked(array, index);
        });
  }

  public JavaValue loadUnchecked(JavaValue array, Value index) {
    if (array instanceof Array plain) {
      return plain.value().type().rank() == 1
          ? new Primitive(machine.builder.emit(Opcode.LOAD, place(plain, index)))
          : machine.references.identities.row(
              new Array(
                  Descriptors.className(Descriptors.element(plain.className())),
                  machine.builder.emit(Opcode.ROW, plain.value(), index)),
              plain,
              index);
    } else if (array instanceof Mutable small) {
      List<JavaValue> contents = machine.state.contents(small);
      return machine.control.chooseAt(index, contents.size(), contents::get);
    } else if (array instanceof Frozen table) {
      return machine.tables.row(table, index);
    }
    return machine.host.load((HostObject) array, index);
  }

  public void store(JavaValue reference, Value index, JavaValue value) {
    machine.references.access(
        reference,
        array -> {
          machine.checkIndex(index, lengthOf(array));
          storeUnchecked(array, index, value);
          return Null.NULL;
        });
  }

  public void storeUnchecked(JavaValue array, Value index, JavaValue value) {
    if (array instanceof Array plain) {
      if (!(value instanceof Primitive number)) {
        String row = Descriptors.className(Descriptors.element(plain.className()));
        throw new Refusal(Diagnostic.REFERENCE_STORE, Descriptors.simpleName(row), "an array");
      }
      Value[] place = place(plain, index);
      machine.builder.store(place[0], place[1], number.value());
    } else if (array instanceof Mutable small) {
      storeInSmall(small, index, value);
    } else if (array instanceof Frozen table) {
      machine.tables.store(table, index, value);
    } else {
      machine.host.store((HostObject) array, index, value);
    }
  }

  /** An array and an index. Going past a local row lets passes keep its table in registers. */
  private Value[] place(Array array, Value index) {
    Ops.Slice row = array.local() ? array.value().definedBy(Ops.Slice.class) : null;
    return row == null
        ? new Value[] {array.value(), index}
        : new Value[] {row.array(), machine.builder.add(row.from(), index)};
  }

  private void storeInSmall(Mutable array, Value index, JavaValue value) {
    String element = Descriptors.element(array.className());
    JavaValue stored =
        value instanceof Primitive number
            ? new Primitive(Operators.convert(machine.builder, number.value(), element))
            : value;
    if (!(value instanceof Primitive)) {
      checkClass(value, Descriptors.className(element));
    }
    int length = machine.state.contents(array).size();
    for (int i = 0; i < length; i++) {
      if (!index.isConstant() || index.is(i)) {
        JavaValue old = machine.state.contents(array).get(i);
        JavaValue merged =
            machine.control.choose(machine.builder.eq(index, Value.of(i)), () -> stored, () -> old);
        machine.state.write(array, i, merged);
      }
    }
  }

  /** Faults as a store does, unless a reference fits an array of some class. */
  void checkClass(JavaValue reference, String element) {
    machine.control.dispatch(
        reference,
        value -> {
          if (value == Null.NULL || machine.classes.isSubtype(value.className(), element)) {
            return Null.NULL;
          } else if (value instanceof HostObject unknown && !machine.hostClasses.isExact(unknown)) {
            return machine.hostClasses.dispatch(
                unknown,
                exact -> {
                  checkClass(exact, element);
                  return Null.NULL;
                });
          }
          Value fits =
              machine.builder.or(
                  machine.references.isNull(value), machine.references.isInstance(value, element));
          return value instanceof EnumConstant constant
              ? machine.enums.dispatch(constant, type -> requireFit(fits, type))
              : requireFit(fits, value.className());
        });
  }

  private JavaValue requireFit(Value fits, String className) {
    machine.check(fits, Explanations.badStore(className));
    return Null.NULL;
  }
}
