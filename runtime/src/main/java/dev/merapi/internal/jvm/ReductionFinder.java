package dev.merapi.internal.jvm;

import dev.merapi.kernel.Op;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Recognises, in a loop's bytecode, how it accumulates into its {@code @Reduce} locals. */
final class ReductionFinder {
  private final BytecodeLoop loop;
  private final ValueConsumers uses;
  private final Map<Integer, Type> types;

  ReductionFinder(BytecodeLoop loop, ValueConsumers uses, Map<Integer, Type> types) {
    this.loop = loop;
    this.uses = uses;
    this.types = types;
  }

  /** Returns reductions that cover all that the loop does to these locals, or null. */
  @Nullable List<Reduction> recognise(Set<Integer> locals) {
    List<Reduction> reductions = new ArrayList<>();
    Set<Integer> left = new HashSet<>(locals);
    for (int local : locals) {
      Type type = Objects.requireNonNull(types.get(local));
      boolean isNumber = type.getSort() < Type.ARRAY;
      Op operation = isNumber ? scalarOperation(local) : arrayOperation(local, type);
      Reduction.Selection selection =
          isNumber && operation == null ? selection(local, locals) : null;
      if (loop.stores(local).isEmpty() && (isNumber || loop.loads(local).isEmpty())) {
        left.remove(local);
      } else if (operation != null) {
        reductions.add(new Reduction.Folding(local, operation));
        left.remove(local);
      } else if (selection != null) {
        reductions.add(selection);
        left.remove(local);
        left.removeAll(selection.companions());
      }
    }
    return left.isEmpty() ? reductions : null;
  }

  private @Nullable Op scalarOperation(int local) {
    Set<Op> operations = EnumSet.noneOf(Op.class);
    Set<AbstractInsnNode> stores = new HashSet<>(loop.stores(local));
    if (stores.removeIf(IincInsnNode.class::isInstance)) {
      operations.add(Op.ADD);
    }
    return commonOperation(loop.loads(local), stores, operations);
  }

  private @Nullable Op arrayOperation(int local, Type type) {
    if (!Set.of("[I", "[J", "[F", "[D").contains(type.getDescriptor())
        || !loop.stores(local).isEmpty()) {
      return null;
    }
    List<AbstractInsnNode> loads = new ArrayList<>();
    Set<AbstractInsnNode> stores = new HashSet<>();
    for (AbstractInsnNode array : loop.loads(local)) {
      for (AbstractInsnNode use : uses.consumers(array)) {
        if (use.getOpcode() == type.getElementType().getOpcode(Opcodes.IALOAD)) {
          loads.add(use);
        } else if (use.getOpcode() == type.getElementType().getOpcode(Opcodes.IASTORE)) {
          stores.add(use);
        } else if (use.getOpcode() != Opcodes.ARRAYLENGTH) {
          return null;
        }
      }
    }
    return commonOperation(loads, stores, EnumSet.noneOf(Op.class));
  }

  /** Returns the one operation by which each load leads to a store of its own, or null. */
  private @Nullable Op commonOperation(
      List<AbstractInsnNode> loads, Set<AbstractInsnNode> stores, Set<Op> operations) {
    for (AbstractInsnNode load : loads) {
      AbstractInsnNode value = load;
      AbstractInsnNode use = uses.consumer(value);
      while (use != null && !stores.contains(use)) {
        Op operation = operation(use, uses.source(use, 0) == value);
        if (operation == null) {
          return null;
        }
        operations.add(operation);
        value = use;
        use = uses.consumer(value);
      }
      if (use == null) {
        return null;
      }
      stores.remove(use);
    }
    return stores.isEmpty() && operations.size() == 1 ? operations.iterator().next() : null;
  }

  private static @Nullable Op operation(AbstractInsnNode instruction, boolean totalIsLeft) {
    if (instruction instanceof MethodInsnNode call && call.owner.startsWith("java/lang/")) {
      return Map.of("min", Op.MIN, "max", Op.MAX, "sum", Op.ADD).get(call.name);
    }
    return switch (instruction.getOpcode()) {
      case Opcodes.IADD, Opcodes.LADD, Opcodes.FADD, Opcodes.DADD -> Op.ADD;
      case Opcodes.ISUB, Opcodes.LSUB, Opcodes.FSUB, Opcodes.DSUB -> totalIsLeft ? Op.ADD : null;
      case Opcodes.IMUL, Opcodes.LMUL, Opcodes.FMUL, Opcodes.DMUL -> Op.MUL;
      case Opcodes.IAND, Opcodes.LAND -> Op.AND;
      case Opcodes.IOR, Opcodes.LOR -> Op.OR;
      case Opcodes.IXOR, Opcodes.LXOR -> Op.XOR;
      default -> null;
    };
  }

  /**
   * Only strict comparisons: with ties allowed, a part that chose nothing would look like one that
   * did.
   */
  private Reduction.@Nullable Selection selection(int best, Set<Integer> locals) {
    List<AbstractInsnNode> loads = loop.loads(best);
    AbstractInsnNode comparison = loads.size() == 1 ? uses.consumer(loads.get(0)) : null;
    if (comparison == null) {
      return null;
    }
    int opcode = comparison.getOpcode();
    AbstractInsnNode skip =
        opcode >= Opcodes.LCMP && opcode <= Opcodes.DCMPG ? uses.consumer(comparison) : comparison;
    JumpTest test = JumpTest.onFallingThrough(skip);
    boolean nanIsLess = opcode == Opcodes.FCMPL || opcode == Opcodes.DCMPL;
    boolean nanIsGreater = opcode == Opcodes.FCMPG || opcode == Opcodes.DCMPG;
    if (test == null
        || !(skip instanceof JumpInsnNode jump)
        || !(test == JumpTest.LESS && !nanIsLess || test == JumpTest.GREATER && !nanIsGreater)) {
      return null;
    }
    List<AbstractInsnNode> guarded = new ArrayList<>();
    for (AbstractInsnNode next = jump.getNext();
        !(next instanceof FrameNode) && BytecodeLoop.targets(next).isEmpty();
        next = next.getNext()) {
      guarded.add(next);
    }
    List<Integer> companions =
        locals.stream()
            .filter(local -> loop.loads(local).isEmpty() && isSetOnceIn(local, guarded))
            .toList();
    int sign = uses.source(comparison, 0) == loads.get(0) ? -1 : 1;
    return isSetOnceIn(best, guarded)
        ? new Reduction.Selection(best, test, sign, companions)
        : null;
  }

  private boolean isSetOnceIn(int local, List<AbstractInsnNode> guarded) {
    List<AbstractInsnNode> stores = loop.stores(local);
    return stores.size() == 1
        && stores.get(0) instanceof VarInsnNode
        && guarded.contains(stores.get(0));
  }
}
