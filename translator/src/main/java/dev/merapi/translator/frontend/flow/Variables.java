package dev.merapi.translator.frontend.flow;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.LocalVariableAnnotationNode;
import org.objectweb.asm.tree.LocalVariableNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;

/** What a class file says about a method's variables: their names and their annotations. */
public final class Variables {
  private static final String PARALLEL = Type.getDescriptor(Parallel.class);
  private static final String REDUCE = Type.getDescriptor(Reduce.class);

  /** A stretch of instructions in which a slot holds an annotated variable. */
  record Range(int slot, int start, int end) {
    boolean covers(int index) {
      return start <= index && index < end;
    }
  }

  /** A variable annotated with {@code @Parallel}. */
  record Counter(Range range, LoopMark mark) {}

  final List<Counter> counters = new ArrayList<>();
  private final List<Range> reduced = new ArrayList<>();
  private final MethodNode method;
  private final MethodCode code;

  Variables(MethodNode method, MethodCode code) {
    this.method = method;
    this.code = code;
    if (method.invisibleLocalVariableAnnotations != null) {
      for (LocalVariableAnnotationNode annotation : method.invisibleLocalVariableAnnotations) {
        readLocal(annotation);
      }
    }
    if (method.invisibleTypeAnnotations != null) {
      for (TypeAnnotationNode annotation : method.invisibleTypeAnnotations) {
        readParameter(annotation);
      }
    }
  }

  private void readLocal(LocalVariableAnnotationNode annotation) {
    for (int i = 0; i < annotation.index.size(); i++) {
      Range range =
          new Range(
              annotation.index.get(i),
              code.indexOf(annotation.start.get(i)),
              code.indexOf(annotation.end.get(i)));
      if (annotation.desc.equals(REDUCE)) {
        reduced.add(range);
      } else if (annotation.desc.equals(PARALLEL) && i == 0) {
        boolean disjoint = annotation.values != null && annotation.values.contains(true);
        counters.add(new Counter(range, disjoint ? LoopMark.DISJOINT : LoopMark.PARALLEL));
      }
    }
  }

  private void readParameter(TypeAnnotationNode annotation) {
    TypeReference target = new TypeReference(annotation.typeRef);
    if (target.getSort() != TypeReference.METHOD_FORMAL_PARAMETER) {
      return;
    }
    if (annotation.desc.equals(PARALLEL)) {
      throw new UnstructuredException(UnstructuredException.Reason.MISPLACED_MARK, 0);
    }
    // A lambda's annotation counts its declared parameters only, so it does not tell the slot.
    if (annotation.desc.equals(REDUCE) && !method.name.startsWith("lambda$")) {
      Type[] parameters = Type.getArgumentTypes(method.desc);
      int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
      for (int i = 0; i < target.getFormalParameterIndex() && i < parameters.length; i++) {
        slot += parameters[i].getSize();
      }
      reduced.add(new Range(slot, 0, code.size()));
    }
  }

  /** Whether a {@code @Parallel} variable is declared within these instructions. */
  boolean hasCounterIn(int start, int end) {
    for (Counter counter : counters) {
      if (start < counter.range.start && counter.range.start < end) {
        return true;
      }
    }
    return false;
  }

  /** Whether a slot holds a {@code @Reduce} variable just before an instruction. */
  public boolean isReduced(int slot, int index) {
    for (Range range : reduced) {
      if (range.slot == slot && range.covers(index)) {
        return true;
      }
    }
    return false;
  }

  /** The name of the variable in a slot just before an instruction, if the class file has it. */
  public @Nullable String name(int slot, int index) {
    if (method.localVariables != null) {
      for (LocalVariableNode variable : method.localVariables) {
        if (variable.index == slot
            && code.indexOf(variable.start) <= index
            && index < code.indexOf(variable.end)) {
          return variable.name;
        }
      }
    }
    return null;
  }
}
