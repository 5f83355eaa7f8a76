package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import java.util.List;

/** Puts primitives into boxes, and takes them out. */
public final class Boxes {
  private final HeapMachine machine;

  Boxes(HeapMachine machine) {
    this.machine = machine;
  }

  public static JavaValue box(JavaValue value, String primitive) {
    return new Frozen(Descriptors.box(primitive), List.of(value), null);
  }

  /** A primitive, widened to the type with this descriptor. */
  public JavaValue convert(JavaValue number, String descriptor) {
    return new Primitive(
        machine.builder.convert(JavaValue.valueOf(number), Descriptors.type(descriptor)));
  }

  /** The primitive inside a box of any kind, widened to the type with this descriptor. */
  public JavaValue unbox(JavaValue box, String descriptor) {
    return machine.references.access(
        box,
        object -> {
          if (Descriptors.unboxed(object.className()) != null) {
            return convert(machine.fields.get(object, object.className(), "value"), descriptor);
          } else if (object instanceof HostObject unknown
              && !machine.hostClasses.isExact(unknown)) {
            return machine.hostClasses.dispatch(unknown, exact -> unbox(exact, descriptor));
          }
          throw machine.fail(Explanations.badCast(machine, object, Descriptors.box(descriptor)));
        });
  }
}
