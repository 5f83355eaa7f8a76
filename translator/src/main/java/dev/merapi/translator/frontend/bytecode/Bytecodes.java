package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.heap.Constants;
import dev.merapi.translator.frontend.heap.ExceptionRecipe;
import dev.merapi.translator.frontend.heap.Fields;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Value;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Runs the instructions that are not jumps, moving operands between the stack and their users. */
final class Bytecodes {
  /** The element types of NEWARRAY, from T_BOOLEAN on. */
  private static final String ARRAY_TYPES = "ZCFDBSIJ";

  private final BytecodeMachine machine;

  Bytecodes(BytecodeMachine machine) {
    this.machine = machine;
  }

  void execute(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (node instanceof VarInsnNode variable) {
      if (opcode <= Opcodes.ALOAD) {
        machine.push(machine.state.local(variable.var));
      } else {
        machine.state.locals[variable.var] = machine.pop();
      }
    } else if (node instanceof IincInsnNode increment) {
      Value old = JavaValue.valueOf(machine.state.local(increment.var));
      machine.state.locals[increment.var] = new Primitive(machine.builder.add(old, increment.incr));
    } else if (opcode <= Opcodes.LDC) {
      machine.push(Constants.of(node));
    } else if (opcode <= Opcodes.SALOAD) {
      Value index = machine.popValue();
      machine.push(machine.elements.load(machine.pop(), index));
    } else if (opcode <= Opcodes.SASTORE) {
      JavaValue value = machine.pop();
      Value index = machine.popValue();
      machine.elements.store(machine.pop(), index, value);
    } else if (opcode <= Opcodes.SWAP) {
      shuffle(opcode);
    } else if (opcode <= Opcodes.DCMPG) {
      machine.push(Operators.apply(machine, opcode));
    } else if (opcode <= Opcodes.RETURN) {
      List<JavaValue> result = machine.pop(opcode == Opcodes.RETURN ? 0 : 1);
      machine.state.stack.clear();
      machine.state.stack.addAll(result);
    } else {
      executeOnObjects(node);
    }
  }

  private void executeOnObjects(AbstractInsnNode node) {
    if (node instanceof FieldInsnNode field) {
      access(field);
    } else if (node instanceof MethodInsnNode call) {
      int receivers = call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
      MethodName method = new MethodName(call.owner, call.name, call.desc);
      List<JavaValue> arguments = machine.pop(receivers + argumentCount(call.desc));
      JavaValue result = machine.calls.invoke(call.getOpcode(), method, arguments);
      if (call.name.equals("<init>")) {
        machine.allocations.finish(arguments.get(0));
      } else if (!call.desc.endsWith(")V")) {
        machine.push(result);
      }
    } else if (node instanceof InvokeDynamicInsnNode site) {
      machine.push(Bootstraps.link(machine, site, machine.pop(argumentCount(site.desc))));
    } else if (node instanceof TypeInsnNode type) {
      machine.push(withType(type));
    } else if (node instanceof IntInsnNode array) {
      String type = "[" + ARRAY_TYPES.charAt(array.operand - Opcodes.T_BOOLEAN);
      machine.push(machine.allocations.array(type, List.of(machine.popValue())));
    } else if (node instanceof MultiANewArrayInsnNode array) {
      machine.push(
          machine.allocations.array(array.desc, JavaValue.values(machine.pop(array.dims))));
    } else if (node.getOpcode() == Opcodes.ARRAYLENGTH) {
      machine.push(machine.elements.length(machine.pop()));
    } else if (node.getOpcode() == Opcodes.ATHROW) {
      throw machine.exceptions.raise(machine.pop());
    } else {
      throw new Refusal(Diagnostic.LOCK);
    }
  }

  private static int argumentCount(String descriptor) {
    return org.objectweb.asm.Type.getArgumentCount(descriptor);
  }

  private void access(FieldInsnNode node) {
    Fields fields = machine.fields;
    switch (node.getOpcode()) {
      case Opcodes.GETSTATIC -> machine.push(fields.getStatic(node.owner, node.name));
      case Opcodes.PUTSTATIC -> fields.putStatic(node.owner, node.name, machine.pop());
      case Opcodes.GETFIELD -> machine.push(fields.get(machine.pop(), node.owner, node.name));
      default -> {
        JavaValue value = machine.pop();
        fields.put(machine.pop(), node.owner, node.name, value);
      }
    }
  }

  private JavaValue withType(TypeInsnNode node) {
    return switch (node.getOpcode()) {
      case Opcodes.NEW -> machine.allocations.object(node.desc);
      case Opcodes.ANEWARRAY ->
          machine.allocations.array(
              '[' + Descriptors.descriptor(node.desc), List.of(machine.popValue()));
      case Opcodes.CHECKCAST -> machine.references.cast(machine.pop(), node.desc);
      default ->
          Operators.asInt(machine.builder, machine.references.isInstance(machine.pop(), node.desc));
    };
  }

  private void shuffle(int opcode) {
    if (opcode <= Opcodes.POP2) {
      popWords(opcode == Opcodes.POP ? 1 : 2);
      return;
    }
    boolean swaps = opcode == Opcodes.SWAP;
    List<JavaValue> top = popWords(swaps || opcode < Opcodes.DUP2 ? 1 : 2);
    List<JavaValue> under = popWords(swaps ? 1 : (opcode - Opcodes.DUP) % 3);
    machine.state.stack.addAll(top);
    machine.state.stack.addAll(under);
    if (!swaps) {
      machine.state.stack.addAll(top);
    }
  }

  private List<JavaValue> popWords(int words) {
    List<JavaValue> stack = machine.state.stack;
    int entries = 0;
    for (int left = words; left > 0; left -= words(stack.get(stack.size() - entries))) {
      entries++;
    }
    return machine.pop(entries);
  }

  /** How many of the JVM's stack words, or local variables, a value takes. */
  static int words(JavaValue value) {
    if (value instanceof Primitive number) {
      return number.value().type().kind().bytes() == Long.BYTES ? 2 : 1;
    }
    boolean isWide = value.className().equals("J") || value.className().equals("D");
    return isWide && ExceptionRecipe.isResult(value) ? 2 : 1;
  }
}
