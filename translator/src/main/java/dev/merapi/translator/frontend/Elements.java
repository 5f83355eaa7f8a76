package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.JavaValue.Array;
import dev.merapi.translator.frontend.JavaValue.HostObject;
import dev.merapi.translator.frontend.JavaValue.Mutable;
import dev.merapi.translator.frontend.JavaValue.Null;
import dev.merapi.translator.frontend.JavaValue.Opaque;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** Reads and writes the elements of every kind of array, with Java's checks. */
final class Elements {
  private final Machine machine;

  Elements(Machine machine) {
    this.machine = machine;
  }

  Value length(JavaValue reference) {
    return machine.control.test(machine.references.requireNonNull(reference), this::lengthOf);
  }

  /** The length of one array that is not null. */
  Value lengthOf(JavaValue array) {
    if (array instanceof Array plain) {
      return machine.builder.length(plain.value());
    } else if (array instanceof Mutable small) {
      return Value.of(machine.state.contents(small).size());
    }
    return machine.host.length((HostObject) array);
  }

  JavaValue load(JavaValue reference, Value index) {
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

  JavaValue loadUnchecked(JavaValue array, Value index) {
    if (array instanceof Array plain) {
      return plain.value().type().rank() == 1
          ? new Primitive(machine.builder.load(plain.value(), index))
          : new Array(
              Descriptors.className(Descriptors.element(plain.className())),
              machine.builder.emit(Opcode.ROW, plain.value(), index));
    } else if (array instanceof Mutable small) {
      List<JavaValue> contents = machine.state.contents(small);
      return machine.control.chooseAt(index, contents.size(), contents::get);
    }
    return machine.host.load((HostObject) array, index);
  }

  void store(JavaValue reference, Value index, JavaValue value) {
    machine.references.access(
        reference,
        array -> {
          machine.checkIndex(index, lengthOf(array));
          storeUnchecked(array, index, value);
          return Null.NULL;
        });
  }

  void storeUnchecked(JavaValue array, Value index, JavaValue value) {
    if (array instanceof Array plain) {
      if (!(value instanceof Primitive number)) {
        String row = Descriptors.className(Descriptors.element(plain.className()));
        throw new Refusal(Diagnostic.REFERENCE_STORE, Descriptors.simpleName(row), "an array");
      }
      machine.builder.store(plain.value(), index, number.value());
    } else if (array instanceof Mutable small) {
      storeInSmall(small, index, value);
    } else {
      machine.host.store((HostObject) array, index, value);
    }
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

  private void checkClass(JavaValue value, String element) {
    Value fits =
        machine.control.test(
            value,
            option ->
                option == Null.NULL || machine.classes.isSubtype(option.className(), element)
                    ? Value.TRUE
                    : machine.builder.or(
                        machine.references.isNull(option),
                        machine.references.isInstance(option, element)));
    machine.check(fits, new Fault("java.lang.ArrayStoreException", null, ""));
  }
}
