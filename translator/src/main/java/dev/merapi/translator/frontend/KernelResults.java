package dev.merapi.translator.frontend;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.heap.RecordConstructors;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes what a kernel returns into a value of the host. */
final class KernelResults {
  private final BytecodeMachine machine;
  private final Set<Mutable> exported = new HashSet<>();

  KernelResults(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** The host's value for a result, or for a record's component, with this descriptor. */
  Value export(JavaValue value, String descriptor) {
    if (value instanceof Primitive number) {
      return number.value();
    }
    Type type = typeOf(value, Descriptors.type(descriptor));
    return machine.control.test(
        value,
        option -> {
          Value result = option == Null.NULL ? Value.zero(type) : exportOne(option);
          if (result.type() != type) {
            throw escapes(option);
          }
          return result;
        });
  }

  /** The declared type, unless that is Object and hides an array. */
  private static Type typeOf(JavaValue value, Type declared) {
    Type type = declared;
    for (JavaValue option : value instanceof Choice choice ? choice.options() : List.of(value)) {
      if (Descriptors.isArray(option.className())) {
        type = Descriptors.type(option.className());
      }
    }
    return type;
  }

  private Value exportOne(JavaValue value) {
    if (value instanceof Array array) {
      return array.value();
    } else if (value instanceof HostObject object) {
      return object.indices().isEmpty() ? object.root() : exportElement(object);
    } else if (value instanceof EnumConstant constant) {
      return exportElement(machine.enums.onHost(constant), machine.references.isNull(constant));
    } else if (value instanceof Mutable array && Descriptors.isArray(array.className())) {
      return exportArray(array);
    } else if (value instanceof Frozen frozen) {
      if (frozen.identity() instanceof Value original) {
        return original;
      }
      String primitive = Descriptors.unboxed(frozen.className());
      if (primitive != null) {
        String descriptor = '(' + primitive + ')' + Descriptors.descriptor(frozen.className());
        return create(new Member(frozen.className(), "valueOf", descriptor), frozen);
      } else if (machine.classes.get(frozen.className()).isRecord()) {
        return create(RecordConstructors.requirePlain(machine, frozen.className()), frozen);
      }
    }
    throw escapes(value);
  }

  private Value exportArray(Mutable array) {
    if (!exported.add(array)) {
      // A second copy would not be the same array.
      throw escapes(array);
    }
    Builder builder = machine.builder;
    List<JavaValue> contents = machine.state.contents(array);
    Member constructor = new Member(array.className(), "<init>", "(I)V");
    Type type = Descriptors.type(array.className());
    Value result = builder.emit(Opcode.NEW_OBJECT, constructor, type, Value.of(contents.size()));
    for (int i = 0; i < contents.size(); i++) {
      Value element = export(contents.get(i), Descriptors.element(array.className()));
      if (element.type() != type.loaded()) {
        throw escapes(array);
      }
      builder.store(result, Value.of(i), element);
    }
    return result;
  }

  private Value exportElement(HostObject object, Value isNull) {
    return JavaValue.valueOf(
        machine.control.choose(
            isNull,
            () -> new Primitive(Value.zero(Type.REF)),
            () -> new Primitive(exportOne(object))));
  }

  /** Follows the path of an object that lies in an array, on the host. */
  private Value exportElement(HostObject object) {
    Builder builder = machine.builder;
    Value value = object.root();
    int dimension = 0;
    List<AccessPath.Step> steps = object.path().steps();
    for (int i = 0; i < steps.size(); i++) {
      AccessPath.Step step = steps.get(i);
      if (step.isElement()) {
        value = value.type().isArray() ? value : as(Type.REF.array(), value);
        value = builder.emit(Opcode.ROW, value, object.indices().get(dimension++));
      } else if (dimension > 0) {
        JavaField field = machine.classes.field(step.owner(), step.name());
        Type type = Descriptors.type(field.descriptor);
        value = builder.emit(Opcode.GET_FIELD, field.member(), type, value);
      }
    }
    return as(Descriptors.type(Descriptors.descriptor(object.className())), value);
  }

  /** An object of the host, as the type that a cast has shown it to have. */
  private Value as(Type type, Value object) {
    Column itself = new Column(List.of(), Column.Part.VALUE, List.of(), false);
    return object.type() == type
        ? object
        : machine.builder.emit(Opcode.GATHER, itself, type, object);
  }

  private Value create(Member factory, Frozen object) {
    List<String> descriptors = Descriptors.parameters(factory.descriptor());
    Value[] arguments = new Value[descriptors.size()];
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = export(object.parts().get(i), descriptors.get(i));
    }
    return machine.builder.emit(Opcode.NEW_OBJECT, factory, Type.REF, arguments);
  }

  private static Refusal escapes(JavaValue value) {
    return new Refusal(Diagnostic.ESCAPING_OBJECT, Descriptors.simpleName(value.className()));
  }
}
