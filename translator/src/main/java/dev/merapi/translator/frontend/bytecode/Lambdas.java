package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.heap.Boxes;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.input.MethodName;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Calls lambdas and method references, converting arguments as the JVM's adapters do. */
final class Lambdas {

  private final BytecodeMachine machine;

  Lambdas(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** Calls a lambda, whose interface declares its method with this descriptor. */
  JavaValue apply(Lambda lambda, List<JavaValue> given, String descriptor) {
    MethodName target = lambda.implementation();
    List<JavaValue> arguments = arguments(lambda, given, Descriptors.parameters(descriptor));
    if (lambda.kind() == Opcodes.H_NEWINVOKESPECIAL) {
      JavaValue object = machine.allocations.object(target.owner());
      machine.push(object);
      arguments.add(0, object);
      machine.calls.invoke(Opcodes.INVOKESPECIAL, target, arguments);
      machine.allocations.finish(object);
      return machine.pop();
    }
    int opcode =
        switch (lambda.kind()) {
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKESPECIAL -> Opcodes.INVOKESPECIAL;
          default -> Opcodes.INVOKEVIRTUAL;
        };
    JavaValue returned = machine.calls.invoke(opcode, target, arguments);
    String result = Descriptors.result(descriptor);
    return result.equals("V")
        ? Null.NULL
        : adapt(returned, Descriptors.result(target.descriptor()), result);
  }

  /** The captured and the given values, as the implementation takes them. */
  private List<JavaValue> arguments(Lambda lambda, List<JavaValue> given, List<String> declared) {
    MethodName target = lambda.implementation();
    List<String> types = Descriptors.parameters(target.descriptor());
    if (lambda.kind() != Opcodes.H_INVOKESTATIC && lambda.kind() != Opcodes.H_NEWINVOKESPECIAL) {
      types.add(0, Descriptors.descriptor(target.owner()));
    }
    List<JavaValue> arguments = new ArrayList<>(lambda.parts());
    for (int i = 0; i < given.size(); i++) {
      arguments.add(adapt(given.get(i), declared.get(i), types.get(arguments.size())));
    }
    return arguments;
  }

  private JavaValue adapt(JavaValue value, String declared, String descriptor) {
    if (Descriptors.isPrimitive(descriptor)) {
      return value instanceof Primitive
          ? machine.boxes.convert(value, descriptor)
          : machine.boxes.unbox(value, descriptor);
    }
    return value instanceof Primitive
        ? Boxes.box(value, declared)
        : machine.references.cast(value, Descriptors.className(descriptor));
  }
}
