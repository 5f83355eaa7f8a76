package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Value;
import org.objectweb.asm.Opcodes;

/** Reads and writes the fields of objects and classes. */
public final class Fields {
  private final HeapMachine machine;

  Fields(HeapMachine machine) {
    this.machine = machine;
  }

  public JavaValue get(JavaValue reference, String owner, String name) {
    JavaField field = machine.classes.field(owner, name);
    return machine.references.access(reference, object -> get(object, field));
  }

  /** A field of one object that is not null. */
  public JavaValue get(JavaValue object, JavaField field) {
    if (object instanceof Mutable mutable) {
      return machine.state.contents(mutable).get(indexOf(field));
    } else if (object instanceof Frozen frozen) {
      return frozen.parts().get(indexOf(field));
    } else if (object instanceof EnumConstant constant) {
      return machine.enums.field(constant, field);
    } else if (object instanceof HostObject hosted) {
      return machine.host.get(hosted, field);
    }
    throw new Refusal(Diagnostic.UNSUPPORTED, field);
  }

  public void put(JavaValue reference, String owner, String name, JavaValue value) {
    JavaField field = machine.classes.field(owner, name);
    machine.references.access(
        reference,
        object -> {
          if (object instanceof Mutable mutable) {
            machine.state.write(mutable, indexOf(field), value);
          } else if (object instanceof EnumConstant constant) {
            machine.host.put(machine.enums.onHost(constant), field, number(value, field));
          } else if (object instanceof HostObject hosted) {
            machine.host.put(hosted, field, number(value, field));
          } else {
            machine.findings.changed.add(object.className());
            throw new Refusal(Diagnostic.UNSUPPORTED, "an assignment to the final field " + field);
          }
          return Null.NULL;
        });
  }

  public JavaValue getStatic(String owner, String name) {
    JavaValue stream = PlatformLibrary.standardStream(owner, name);
    if (stream != null) {
      return stream;
    }

    PlatformLibrary.refuseIfExcluded(machine, owner, name);
    JavaField field = machine.classes.field(owner, name);
    if (field.constant != null) {
      return Constants.of(field.constant);
    } else if (field.has(Opcodes.ACC_ENUM)) {
      return machine.enums.constant(field.owner.name, name);
    } else if (name.startsWith("$SwitchMap$")) {
      return machine.enums.switchTable(field.owner.name, "<clinit>", "()V", name);
    } else if (field.owner.isPlatform
        && (name.equals("jfrTracing") || name.equals("$assertionsDisabled"))) {
      // The JDK's own tracing and assertions are off in a kernel.
      return new Primitive(Value.of(name.equals("jfrTracing") ? 0 : 1));
    } else if (field.owner.name.equals("java/lang/Boolean") && !name.equals("TYPE")) {
      return Boxes.box(new Primitive(Value.of(name.equals("TRUE") ? 1 : 0)), "Z");
    } else if (field.owner.name.startsWith("java/util/Optional") && name.equals("EMPTY")) {
      // The JDK's fields are closed to reflection, but this one's are all zero.
      return new Frozen(
          field.owner.name, machine.allocations.initialFields(field.owner.name), null);
    }
    JavaValue lambda = machine.initialFunction(field);
    return lambda != null ? lambda : machine.host.getStatic(field);
  }

  public void putStatic(String owner, String name, JavaValue value) {
    JavaField field = machine.classes.field(owner, name);
    machine.host.putStatic(field, number(value, field));
  }

  private int indexOf(JavaField field) {
    return machine.classes.layout(field.owner.name).indexOf(field);
  }

  private static Value number(JavaValue value, JavaField field) {
    if (value instanceof Primitive primitive) {
      return primitive.value();
    }
    throw new Refusal(
        Diagnostic.REFERENCE_STORE,
        Descriptors.simpleName(Descriptors.className(field.descriptor)),
        "the field " + field);
  }
}
