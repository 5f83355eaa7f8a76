package dev.merapi.internal.jvm;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;

/**
 * Finds the outermost {@code @Parallel} loops of a method that can be split over threads. Any other
 * is left to run in order, which is always right.
 */
final class ParallelLoops {
  private final MethodNode method;
  private final ValueConsumers uses;
  private final List<BytecodeLoop> loops;

  ParallelLoops(MethodNode method) {
    this.method = method;
    this.uses = new ValueConsumers(method);
    this.loops = BytecodeLoop.in(method);
  }

  List<ParallelLoop> splittable() {
    Set<BytecodeLoop> marked = new HashSet<>();
    for (LocalVariableAnnotationNode annotation : localAnnotations(Parallel.class)) {
      loopOf(annotation.start.get(0), annotation.end.get(annotation.end.size() - 1))
          .ifPresent(marked::add);
    }
    List<ParallelLoop> found = new ArrayList<>();
    for (BytecodeLoop loop : loops) {
      if (marked.contains(loop)
          && method.tryCatchBlocks.isEmpty()
          && found.stream().noneMatch(outer -> outer.loop().encloses(loop))) {
        ParallelLoop parallel = analyse(loop);
        if (parallel != null) {
          found.add(parallel);
        }
      }
    }
    return found;
  }

  /** Returns whether a {@code @Reduce} array may be updated where no loop here can privatise it. */
  boolean sharesReducedArray() {
    for (AbstractInsnNode load : method.instructions) {
      if (load.getOpcode() == Opcodes.ALOAD && isReduced(BytecodeLoop.loaded(load), load)) {
        for (AbstractInsnNode use : uses.consumers(load)) {
          if (!(use instanceof InsnNode)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** A counter's scope is its loop, and that of a for-each variable lies inside the loop. */
  private Optional<BytecodeLoop> loopOf(LabelNode start, LabelNode end) {
    BytecodeLoop innermost = null;
    for (BytecodeLoop loop : loops) {
      if (loop.last().getNext() == end
          && indexOf(start) <= indexOf(loop.header())
          && (innermost == null || innermost.last() != loop.last())) {
        return Optional.of(loop);
      } else if (loop.contains(start)) {
        innermost = loop;
      }
    }
    return Optional.ofNullable(innermost).filter(loop -> loop.contains(end));
  }

  private @Nullable ParallelLoop analyse(BytecodeLoop loop) {
    LoopCounter counting = LoopCounter.of(loop, uses);
    Map<Integer, Type> locals = liveLocals(loop);
    if (counting == null || locals == null || hasOtherExit(loop, counting)) {
      return null;
    }
    Set<Integer> reduced = new TreeSet<>();
    for (int local : locals.keySet()) {
      if (isReduced(local, loop.header())) {
        reduced.add(local);
      } else if (local != counting.counter() && !loop.stores(local).isEmpty()) {
        return null;
      }
    }
    List<Reduction> reductions = new ReductionFinder(loop, uses, locals).recognise(reduced);
    return reductions == null ? null : new ParallelLoop(loop, counting, locals, reductions);
  }

  private static boolean hasOtherExit(BytecodeLoop loop, LoopCounter counting) {
    for (AbstractInsnNode instruction : loop.instructions()) {
      boolean returns =
          instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
      if (returns
          || instruction != counting.exit()
              && !BytecodeLoop.targets(instruction).stream().allMatch(loop::contains)) {
        return true;
      }
    }
    return false;
  }

  /** Returns the types of the locals that have a value at a header, or null if unknown. */
  private static @Nullable Map<Integer, Type> liveLocals(BytecodeLoop loop) {
    AbstractInsnNode next = loop.header();
    while (next.getOpcode() < 0 && !(next instanceof FrameNode)) {
      next = next.getNext();
    }
    if (!(next instanceof FrameNode frame) || !frame.stack.isEmpty()) {
      return null;
    }
    Map<Object, Type> primitives =
        Map.of(
            Opcodes.INTEGER,
            Type.INT_TYPE,
            Opcodes.LONG,
            Type.LONG_TYPE,
            Opcodes.FLOAT,
            Type.FLOAT_TYPE,
            Opcodes.DOUBLE,
            Type.DOUBLE_TYPE);
    Map<Integer, Type> locals = new TreeMap<>();
    int slot = 0;
    for (Object local : frame.local) {
      Type type = local instanceof String name ? Type.getObjectType(name) : primitives.get(local);
      if (type != null) {
        locals.put(slot, type);
      }
      slot += type == null ? 1 : type.getSize();
    }
    return locals;
  }

  private boolean isReduced(int local, AbstractInsnNode place) {
    for (LocalVariableAnnotationNode annotation : localAnnotations(Reduce.class)) {
      for (int range = 0; range < annotation.index.size(); range++) {
        if (annotation.index.get(range) == local
            && indexOf(annotation.start.get(range)) <= indexOf(place)
            && indexOf(place) < indexOf(annotation.end.get(range))) {
          return true;
        }
      }
    }
    for (TypeAnnotationNode annotation : only(Reduce.class, method.invisibleTypeAnnotations)) {
      TypeReference target = new TypeReference(annotation.typeRef);
      if (target.getSort() == TypeReference.METHOD_FORMAL_PARAMETER
          && slotOf(target.getFormalParameterIndex()) == local) {
        return true;
      }
    }
    return false;
  }

  private int slotOf(int parameter) {
    int slot = Modifier.isStatic(method.access) ? 0 : 1;
    for (int index = 0; index < parameter; index++) {
      slot += Type.getArgumentTypes(method.desc)[index].getSize();
    }
    return slot;
  }

  private List<LocalVariableAnnotationNode> localAnnotations(Class<?> type) {
    return only(type, method.invisibleLocalVariableAnnotations).stream()
        .filter(annotation -> !annotation.start.isEmpty())
        .toList();
  }

  private static <T extends AnnotationNode> List<T> only(
      Class<?> type, @Nullable List<T> annotations) {
    String descriptor = Type.getDescriptor(type);
    return annotations == null
        ? List.of()
        : annotations.stream().filter(annotation -> annotation.desc.equals(descriptor)).toList();
  }

  private int indexOf(AbstractInsnNode instruction) {
    return method.instructions.indexOf(instruction);
  }
}
