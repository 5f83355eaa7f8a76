package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.State;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;

/**
 * Finds the functions that a class's initialiser puts in final fields, by running the expression
 * that makes them. The objects in those fields would not tell their code.
 */
final class Initialisers {
  private final BytecodeMachine machine;

  Initialisers(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** The function in a static field, if that is sure to be the same at every launch. */
  @Nullable JavaValue function(JavaField field) {
    return mayHoldFunction(field) ? evaluate(field, null) : null;
  }

  /** As {@link #function(JavaField)}, for a field of the enum constant in a static field. */
  @Nullable JavaValue function(JavaField constant, JavaField field) {
    return mayHoldFunction(field) ? evaluate(constant, field) : null;
  }

  private boolean mayHoldFunction(JavaField field) {
    JavaClass type =
        field.has(Opcodes.ACC_FINAL) && field.descriptor.startsWith("L")
            ? machine.classes.find(Descriptors.className(field.descriptor))
            : null;
    return type != null && type.has(Opcodes.ACC_INTERFACE);
  }

  private @Nullable JavaValue evaluate(JavaField target, @Nullable JavaField member) {
    JavaMethod initialiser = target.owner.method("<clinit>", "()V");
    List<AbstractInsnNode> expression =
        initialiser == null ? List.of() : expression(initialiser.code(), target);
    if (initialiser == null || expression.isEmpty()) {
      return null;
    }
    Activation activation = new Activation(initialiser, machine.options(), null, null, Set.of());
    return machine.apart(
        new State(activation, 1, new LinkedHashMap<>()),
        activation.position(0),
        () -> {
          machine.builder.begin(List.of());
          Bytecodes bytecodes = new Bytecodes(machine);
          for (AbstractInsnNode node : expression) {
            bytecodes.execute(node);
          }
          JavaValue made = machine.pop();
          JavaValue value = member == null ? made : machine.fields.get(made, member);
          boolean onlyComputes = machine.builder.end().instructions().isEmpty();
          return onlyComputes && value instanceof Lambda && isConstant(value) ? value : null;
        });
  }

  /**
   * The instructions between the only store to a field and the store before it, or none if they
   * branch or use variables.
   */
  private static List<AbstractInsnNode> expression(MethodCode initialiser, JavaField field) {
    List<List<AbstractInsnNode>> found = new ArrayList<>();
    List<AbstractInsnNode> statement = new ArrayList<>();
    boolean straight = true;
    for (int index = 0; index < initialiser.size(); index++) {
      AbstractInsnNode node = initialiser.at(index);
      if (node instanceof FieldInsnNode store && store.getOpcode() == Opcodes.PUTSTATIC) {
        if (store.owner.equals(field.owner.name) && store.name.equals(field.name)) {
          found.add(straight ? statement : List.of());
        }
        statement = new ArrayList<>();
        straight = true;
      } else {
        straight &=
            !(node instanceof JumpInsnNode)
                && initialiser.slotRead(index) < 0
                && initialiser.slotWritten(index) < 0;
        statement.add(node);
      }
    }
    return found.size() == 1 ? found.get(0) : List.of();
  }

  private static boolean isConstant(JavaValue value) {
    if (!(value instanceof Composite composite)) {
      return value instanceof Primitive number && number.value().isConstant();
    }
    for (JavaValue part : composite.parts()) {
      if (!isConstant(part)) {
        return false;
      }
    }
    return true;
  }
}
