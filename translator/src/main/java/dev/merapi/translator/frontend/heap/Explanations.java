package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The faults whose messages the JVM words from the bytecode and the classes at hand. */
final class Explanations {
  /** In the order of the opcodes that load and store them. */
  private static final List<String> ELEMENTS =
      List.of("int", "long", "float", "double", "object", "byte/boolean", "char", "short");

  private Explanations() {}

  /** The fault of the current instruction on a null reference. */
  static Fault nullPointer(HeapMachine machine, JavaValue reference) {
    State state = machine.state;
    MethodCode code = state.activation.method().code();
    String action = state.index < code.size() ? action(code.at(state.index)) : null;
    String name = action == null ? null : nameOf(reference, state);
    String message = name == null ? action : action + " because \"" + name + "\" is null";
    return new Fault(Fault.NULL_POINTER, message, "");
  }

  private static @Nullable String action(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (node instanceof FieldInsnNode field) {
      return (opcode == Opcodes.GETFIELD ? "Cannot read field \"" : "Cannot assign field \"")
          + field.name
          + '"';
    } else if (node instanceof MethodInsnNode call && opcode != Opcodes.INVOKESTATIC) {
      List<String> parameters = new ArrayList<>();
      for (org.objectweb.asm.Type type : org.objectweb.asm.Type.getArgumentTypes(call.desc)) {
        parameters.add(type.getClassName());
      }
      return "Cannot invoke \""
          + sourceName(call.owner)
          + '.'
          + call.name
          + '('
          + String.join(", ", parameters)
          + ")\"";
    } else if (opcode >= Opcodes.IALOAD && opcode <= Opcodes.SALOAD) {
      return "Cannot load from " + ELEMENTS.get(opcode - Opcodes.IALOAD) + " array";
    } else if (opcode >= Opcodes.IASTORE && opcode <= Opcodes.SASTORE) {
      return "Cannot store to " + ELEMENTS.get(opcode - Opcodes.IASTORE) + " array";
    }
    return opcode == Opcodes.ARRAYLENGTH ? "Cannot read the array length" : null;
  }

  /** The variable that holds a reference, or else the field that it was read from. */
  private static @Nullable String nameOf(JavaValue reference, State state) {
    for (int slot = 0; slot < state.locals.length && reference != Null.NULL; slot++) {
      if (state.locals[slot] == reference) {
        return state.activation.method().variableName(slot, state.index);
      }
    }
    Value value =
        reference instanceof Array array
            ? array.value()
            : reference instanceof HostObject object && object.indices().isEmpty()
                ? object.root()
                : null;
    Instruction read = value == null ? null : value.definition();
    return read != null
            && read.attribute() instanceof Member field
            && !field.name().startsWith("arg$")
        ? field.name()
        : null;
  }

  /** The fault of a cast of one object to a class. */
  static Fault badCast(HeapMachine machine, JavaValue object, String type) {
    String name = exactClass(machine, object);
    String subject = name == null ? "an object of another class" : "class " + name;
    return new Fault(
        "java.lang.ClassCastException",
        subject + " cannot be cast to class " + type.replace('/', '.'),
        "");
  }

  /** The fault of storing an object in an array of another class. */
  static Fault badStore(String className) {
    return new Fault("java.lang.ArrayStoreException", className.replace('/', '.'), "");
  }

  private static @Nullable String exactClass(HeapMachine machine, JavaValue object) {
    boolean unknown =
        object instanceof Choice
            || (object instanceof HostObject hosted && !machine.hostClasses.isExact(hosted));
    return unknown ? null : object.className().replace('/', '.');
  }

  private static String sourceName(String className) {
    return org.objectweb.asm.Type.getObjectType(className).getClassName();
  }
}
