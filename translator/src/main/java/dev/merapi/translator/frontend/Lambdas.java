package dev.merapi.translator.frontend;

import dev.merapi.translator.frontend.JavaValue.HostObject;
import dev.merapi.translator.frontend.JavaValue.Lambda;
import dev.merapi.translator.frontend.JavaValue.Null;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.input.MethodName;
import java.lang.invoke.LambdaMetafactory;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** Makes and calls lambdas and method references, converting arguments as the JVM's adapters do. */
final class Lambdas {
  static final String FACTORY = "java/lang/invoke/LambdaMetafactory";
  static final String SERIALIZABLE = "java/io/Serializable";

  private final Machine machine;

  Lambdas(Machine machine) {
    this.machine = machine;
  }

  static Lambda create(InvokeDynamicInsnNode site, List<JavaValue> captured) {
    for (JavaValue value : captured) {
      State.share(value);
    }
    Handle target = (Handle) site.bsmArgs[1];
    return new Lambda(
        Descriptors.className(Descriptors.result(site.desc)),
        markers(site),
        target.getTag(),
        new MethodName(target.getOwner(), target.getName(), target.getDesc()),
        captured);
  }

  /** The interfaces that {@link LambdaMetafactory#altMetafactory} is asked to add. */
  private static List<String> markers(InvokeDynamicInsnNode site) {
    List<String> markers = new ArrayList<>();
    int flags = site.bsmArgs.length > 3 ? (int) site.bsmArgs[3] : 0;
    if ((flags & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      markers.add(SERIALIZABLE);
    }
    int count = (flags & LambdaMetafactory.FLAG_MARKERS) == 0 ? 0 : (int) site.bsmArgs[4];
    for (int i = 0; i < count; i++) {
      markers.add(((org.objectweb.asm.Type) site.bsmArgs[5 + i]).getInternalName());
    }
    return markers;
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
      return value instanceof Primitive ? convert(value, descriptor) : unbox(value, descriptor);
    }
    return value instanceof Primitive
        ? ObjectIntrinsics.box(value, declared)
        : machine.references.cast(value, Descriptors.className(descriptor));
  }

  private JavaValue convert(JavaValue number, String descriptor) {
    return new Primitive(
        machine.builder.convert(JavaValue.valueOf(number), Descriptors.type(descriptor)));
  }

  /** The primitive inside a box of any kind, widened to the type with this descriptor. */
  JavaValue unbox(JavaValue box, String descriptor) {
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
