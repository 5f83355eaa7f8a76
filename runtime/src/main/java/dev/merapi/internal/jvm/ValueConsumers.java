package dev.merapi.internal.jvm;

import dev.merapi.KernelCompileException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.SourceInterpreter;
import org.objectweb.asm.tree.analysis.SourceValue;

/** Which instructions of a method consume the value that each one pushes. */
final class ValueConsumers {
  private final Map<AbstractInsnNode, List<? extends SourceValue>> operands = new HashMap<>();
  private final Map<AbstractInsnNode, Set<AbstractInsnNode>> consumers = new HashMap<>();

  ValueConsumers(MethodNode method) {
    try {
      new Analyzer<>(new Recorder()).analyzeAndComputeMaxs("java/lang/Object", method);
    } catch (AnalyzerException e) {
      throw new KernelCompileException("The bytecode of " + method.name + " is not valid", e);
    }
    operands.forEach(
        (consumer, values) -> {
          for (SourceValue value : values) {
            value.insns.forEach(
                source -> consumers.computeIfAbsent(source, key -> new HashSet<>()).add(consumer));
          }
        });
  }

  Set<AbstractInsnNode> consumers(AbstractInsnNode source) {
    return consumers.getOrDefault(source, Set.of());
  }

  /** Returns the one consumer of a value, or null if it has more or none. */
  @Nullable AbstractInsnNode consumer(AbstractInsnNode source) {
    Set<AbstractInsnNode> all = consumers(source);
    return all.size() == 1 ? all.iterator().next() : null;
  }

  /** Returns the one instruction that gives an operand, or null if that depends on the path. */
  @Nullable AbstractInsnNode source(AbstractInsnNode consumer, int operand) {
    List<? extends SourceValue> values = operands.getOrDefault(consumer, List.of());
    return operand < values.size() && values.get(operand).insns.size() == 1
        ? values.get(operand).insns.iterator().next()
        : null;
  }

  private final class Recorder extends SourceInterpreter {
    Recorder() {
      super(Opcodes.ASM9);
    }

    @Override
    public SourceValue copyOperation(AbstractInsnNode instruction, SourceValue value) {
      if (!(instruction instanceof VarInsnNode)) {
        return value;
      }
      if (BytecodeLoop.written(instruction) >= 0) {
        operands.put(instruction, List.of(value));
      }
      return super.copyOperation(instruction, value);
    }

    @Override
    public SourceValue unaryOperation(AbstractInsnNode instruction, SourceValue value) {
      operands.put(instruction, List.of(value));
      return super.unaryOperation(instruction, value);
    }

    @Override
    public SourceValue binaryOperation(
        AbstractInsnNode instruction, SourceValue left, SourceValue right) {
      operands.put(instruction, List.of(left, right));
      return super.binaryOperation(instruction, left, right);
    }

    @Override
    public SourceValue ternaryOperation(
        AbstractInsnNode instruction, SourceValue array, SourceValue index, SourceValue value) {
      operands.put(instruction, List.of(array, index, value));
      return super.ternaryOperation(instruction, array, index, value);
    }

    @Override
    public SourceValue naryOperation(
        AbstractInsnNode instruction, List<? extends SourceValue> values) {
      operands.put(instruction, values);
      return super.naryOperation(instruction, values);
    }
  }
}
