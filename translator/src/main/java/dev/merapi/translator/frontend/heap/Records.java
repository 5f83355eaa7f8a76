package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** Records as values: their generated methods, and their copies in and out of arrays. */
public final class Records {
  private static final int HASH_FACTOR = 31;

  private final HeapMachine machine;

  Records(HeapMachine machine) {
    this.machine = machine;
  }

  /** The generated {@code equals}, {@code hashCode} or {@code toString}. */
  public JavaValue objectMethod(String name, List<JavaValue> arguments) {
    JavaValue self = arguments.get(0);
    List<JavaField> fields = machine.classes.layout(self.className());
    if (name.equals("hashCode")) {
      Value hash = Value.of(0);
      for (JavaField field : fields) {
        Value term = helper(field, "hashCode", "I", machine.fields.get(self, field));
        hash = machine.builder.add(machine.builder.mul(hash, HASH_FACTOR), term);
      }
      return new Primitive(hash);
    } else if (name.equals("equals")) {
      JavaValue other = arguments.get(1);
      return machine.control.choose(
          machine.references.isInstance(other, self.className()),
          () ->
              machine.references.access(
                  machine.references.cast(other, self.className()),
                  that -> equal(self, that, fields)),
          () -> new Primitive(Value.of(0)));
    }
    return describe(self, fields);
  }

  private JavaValue describe(JavaValue record, List<JavaField> fields) {
    JavaValue text = new Text(machine.classes.get(record.className()).simpleName() + '[');
    String separator = "";
    for (JavaField field : fields) {
      text = machine.messages.append(text, new Text(separator + field.name + '='), "");
      text = machine.messages.append(text, machine.fields.get(record, field), field.descriptor);
      separator = ", ";
    }
    return machine.messages.append(text, new Text("]"), "");
  }

  private JavaValue equal(JavaValue a, JavaValue b, List<JavaField> fields) {
    Value all = Value.TRUE;
    for (JavaField field : fields) {
      JavaValue x = machine.fields.get(a, field);
      JavaValue y = machine.fields.get(b, field);
      all = machine.builder.and(all, equal(field, x, y));
    }
    return Operators.asInt(machine.builder, all);
  }

  private Value equal(JavaField field, JavaValue x, JavaValue y) {
    if (x instanceof Primitive) {
      return machine.builder.eq(helper(field, "compare", "I", x, y), Value.of(0));
    }
    // Objects.equals starts with ==, which records held by value cannot answer.
    MethodName equals = new MethodName(Descriptors.OBJECT, "equals", "(Ljava/lang/Object;)Z");
    JavaValue result =
        machine.control.choose(
            machine.references.isNull(x),
            () -> Operators.asInt(machine.builder, machine.references.isNull(y)),
            () -> machine.invoke(Opcodes.INVOKEVIRTUAL, equals, List.of(x, y)));
    return machine.builder.emit(Opcode.NE, JavaValue.valueOf(result), Value.of(0));
  }

  /** Calls the static method of a component's box, or of Objects. */
  private Value helper(JavaField field, String name, String result, JavaValue... arguments) {
    boolean primitive = Descriptors.isPrimitive(field.descriptor);
    String owner = primitive ? Descriptors.box(field.descriptor) : "java/util/Objects";
    String parameter = primitive ? field.descriptor : Descriptors.descriptor(Descriptors.OBJECT);
    MethodName method =
        new MethodName(owner, name, '(' + parameter.repeat(arguments.length) + ')' + result);
    return JavaValue.valueOf(machine.invoke(Opcodes.INVOKESTATIC, method, List.of(arguments)));
  }

  /** Whether a class is an enum, or a record of primitives and such classes: what columns hold. */
  public boolean isStorable(String className) {
    return isStorable(className, new HashSet<>());
  }

  private boolean isStorable(String className, Set<String> enclosing) {
    JavaClass type = Descriptors.isArray(className) ? null : machine.classes.get(className);
    if (type == null || !type.isRecord() || !enclosing.add(className)) {
      return type != null && type.isEnum();
    }
    for (JavaField field : machine.classes.layout(className)) {
      if (!Descriptors.isPrimitive(field.descriptor)
          && !isStorable(Descriptors.className(field.descriptor), enclosing)) {
        return false;
      }
    }
    enclosing.remove(className);
    return true;
  }

  void requireStorable(String className) {
    if (!isStorable(className)) {
      throw new Refusal(Diagnostic.REFERENCE_STORE, Descriptors.simpleName(className), "an array");
    }
  }

  /** A copy of a storable record as it is now, or null. */
  JavaValue snapshot(HostObject record) {
    Value isNull = machine.host.isNull(record);
    List<JavaValue> components = new ArrayList<>();
    for (JavaField field : machine.classes.layout(record.className())) {
      JavaValue component = machine.host.get(record, field);
      components.add(component instanceof HostObject nested ? snapshot(nested) : component);
    }
    Frozen copy =
        new Frozen(
            record.className(), components, record.indices().isEmpty() ? record.root() : null);
    return isNull.is(0)
        ? copy
        : new Choice(List.of(isNull, machine.builder.not(isNull)), List.of(Null.NULL, copy));
  }

  /** Stores a storable value, or null, in the columns of a place. */
  void store(HostObject place, JavaValue reference) {
    boolean isEnum = machine.classes.get(place.className()).isEnum();
    machine.control.dispatch(
        machine.references.cast(reference, place.className()),
        value -> {
          if (isEnum) {
            Value ordinal = value instanceof EnumConstant named ? named.ordinal() : Value.of(-1);
            machine.host.write(place, Column.Part.ORDINAL, "I", ordinal);
          } else {
            storeRecord(place, value);
          }
          return Null.NULL;
        });
  }

  private void storeRecord(HostObject place, JavaValue record) {
    Value isNull = machine.references.isNull(record);
    if (!isNull.is(0)) {
      machine.findings.nullified.add(place.className());
    }
    if (record != Null.NULL) {
      RecordConstructors.requirePlain(machine, place.className());
      for (JavaField field : machine.classes.layout(place.className())) {
        HostObject target = HostHeap.step(place, field.step(), field.descriptor, null);
        JavaValue component = machine.fields.get(record, field);
        if (component instanceof Primitive number) {
          machine.host.write(target, Column.Part.VALUE, field.descriptor, number.value());
        } else {
          store(target, component);
        }
      }
    }
    Value state = machine.builder.select(isNull, Value.of(0), Value.of(Column.STORED));
    machine.host.write(place, Column.Part.STATE, "B", state);
  }
}
