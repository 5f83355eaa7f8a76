package dev.merapi.translator.frontend.flow;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Gives the methods of one class a form in which they can be compared. Besides adding probes,
 * JaCoCo moves local variables, inverts conditions and adds gotos, so none of that shows in it.
 */
public final class CanonicalCode {
  private static final int NOWHERE = -1;

  /** Bootstrap methods with their arguments, numbered in the order of their first use. */
  private final Map<Object, Integer> bootstraps = new HashMap<>();

  private final Map<Object, Integer> locals = new HashMap<>();
  private final Map<AbstractInsnNode, Integer> positions = new HashMap<>();

  /** Starts on a class. */
  public CanonicalCode() {}

  /** Returns a value that is equal for methods with equal code. It removes the method's probes. */
  public List<Object> of(MethodNode method) {
    CoverageProbes.strip(method);
    locals.clear();
    // ASM counts a receiver in any case.
    int parameters = Type.getArgumentsAndReturnSizes(method.desc) >> 2;
    for (int slot = 0; slot < parameters - (Modifier.isStatic(method.access) ? 1 : 0); slot++) {
      number(locals, slot);
    }
    List<AbstractInsnNode> steps = new ArrayList<>();
    positions.clear();
    for (AbstractInsnNode node : method.instructions) {
      if (node.getOpcode() >= 0 && node.getOpcode() != Opcodes.GOTO) {
        positions.put(node, steps.size());
        steps.add(node);
      }
    }
    List<Object> code = new ArrayList<>();
    code.add(position(method.instructions.getFirst()));
    for (AbstractInsnNode step : steps) {
      code.add(describe(step));
    }
    return code;
  }

  private List<Object> describe(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (node instanceof JumpInsnNode jump) {
      // A condition and its inverse are neighbours, as IFEQ and IFNE are.
      int inverted = (opcode - (opcode < Opcodes.IFNULL ? Opcodes.IFEQ : Opcodes.IFNULL)) % 2;
      int taken = position(jump.label);
      int next = position(jump.getNext());
      return inverted == 0 ? List.of(opcode, taken, next) : List.of(opcode - 1, next, taken);
    } else if (node instanceof TableSwitchInsnNode table) {
      return List.of(opcode, table.min, positions(table.labels), position(table.dflt));
    } else if (node instanceof LookupSwitchInsnNode lookup) {
      return List.of(opcode, lookup.keys, positions(lookup.labels), position(lookup.dflt));
    }
    boolean leaves =
        opcode == Opcodes.ATHROW || (Opcodes.IRETURN <= opcode && opcode <= Opcodes.RETURN);
    return List.of(opcode, operands(node), leaves ? NOWHERE : position(node.getNext()));
  }

  private Object operands(AbstractInsnNode node) {
    if (node instanceof VarInsnNode access) {
      return number(locals, access.var);
    } else if (node instanceof IincInsnNode increment) {
      return List.of(number(locals, increment.var), increment.incr);
    } else if (node instanceof IntInsnNode immediate) {
      return immediate.operand;
    } else if (node instanceof LdcInsnNode load) {
      return load.cst instanceof ConstantDynamic dynamic ? dynamic.getName() : load.cst;
    } else if (node instanceof TypeInsnNode type) {
      return type.desc;
    } else if (node instanceof MultiANewArrayInsnNode array) {
      return List.of(array.desc, array.dims);
    } else if (node instanceof FieldInsnNode field) {
      return List.of(field.owner, field.name, field.desc);
    } else if (node instanceof MethodInsnNode call) {
      return List.of(call.owner, call.name, call.desc);
    } else if (node instanceof InvokeDynamicInsnNode site) {
      Object bootstrap = List.of(site.bsm, Arrays.asList(site.bsmArgs));
      return List.of(site.name, site.desc, number(bootstraps, bootstrap));
    }
    return List.of();
  }

  private static int number(Map<Object, Integer> numbers, Object key) {
    Integer known = numbers.putIfAbsent(key, numbers.size());
    return known != null ? known : numbers.size() - 1;
  }

  private List<Integer> positions(List<LabelNode> labels) {
    List<Integer> targets = new ArrayList<>();
    for (LabelNode label : labels) {
      targets.add(position(label));
    }
    return targets;
  }

  /** Returns the position of the first step that runs from a node on, through any gotos. */
  private int position(@Nullable AbstractInsnNode start) {
    Set<AbstractInsnNode> passed = new HashSet<>();
    AbstractInsnNode node = start;
    while (node != null && !positions.containsKey(node) && passed.add(node)) {
      node = node instanceof JumpInsnNode jump ? jump.label : node.getNext();
    }
    return positions.getOrDefault(node, NOWHERE);
  }
}
