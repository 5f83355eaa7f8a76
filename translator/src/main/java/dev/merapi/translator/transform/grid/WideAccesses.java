package dev.merapi.translator.transform.grid;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which wide accesses of a kernel are aligned. What depends on host values, such as a slice
 * or the stride of a matrix, becomes one condition that the host tests for the whole launch.
 */
final class WideAccesses {

  /** Bounds the work on an index, whose terms may be shared. */
  private static final int MAX_DEPTH = 12;

  /** That a host number is a multiple of {@code factor}, or that an array's address is. */
  record Assumption(Value value, int factor) {}

  final List<Assumption> assumptions = new ArrayList<>();

  private final GridKernel kernel;
  private final Set<Instruction> proved = new HashSet<>();
  private final Set<Instruction> assumed = new HashSet<>();
  private final Map<Value, Ops.For> loopsByCounter = new HashMap<>();

  WideAccesses(GridKernel kernel) {
    this.kernel = kernel;
    for (Instruction instruction : kernel.instructions) {
      if (instruction instanceof Ops.For loop) {
        loopsByCounter.put(loop.counter(), loop);
      } else if (instruction instanceof Ops.Wide access) {
        decide(access);
      } else if (instruction instanceof Ops.Matrix matrix
          && matrix.operation().movesData()
          && !kernel.local.contains(matrix.array())) {
        Value array = matrix.array();
        assumptions.add(new Assumption(array, matrix.operation().alignment(array.type().kind())));
      }
    }
  }

  /** Whether an access is aligned, given whether the assumptions hold. */
  boolean isAligned(Instruction access, boolean assumptionsHold) {
    return proved.contains(access) || (assumptionsHold && assumed.contains(access));
  }

  /** The most elements that one access to a shared array moves: the vectors that it is made of. */
  int width(Value shared) {
    Kind kind = shared.type().kind();
    int widest = Math.max(1, Integer.BYTES / kind.bytes());
    int matrices = Integer.MAX_VALUE;
    for (Instruction user : kernel.instructions) {
      if (user instanceof Ops.Wide access && mayBe(access.array(), shared)) {
        widest = Math.max(widest, access.elements());
      } else if (user instanceof Ops.Matrix matrix
          && matrix.operation().movesData()
          && mayBe(matrix.array(), shared)) {
        matrices = Math.min(matrices, matrix.operation().alignment(kind) / kind.bytes());
      }
    }
    // A matrix is addressed by whole vectors, so they must not be longer than its alignment.
    return matrices == Integer.MAX_VALUE ? widest : matrices;
  }

  private boolean mayBe(Value array, Value shared) {
    Value root = Aliases.root(array);
    return root == shared
        || (root.type() == shared.type()
            && kernel.local.contains(root)
            && root.definedBy(Opcode.SHARED_ARRAY) == null);
  }

  private void decide(Ops.Wide access) {
    Value array = access.array();
    int before = assumptions.size();
    boolean fromHost = !kernel.local.contains(array);
    if ((fromHost || array.definedBy(Opcode.SHARED_ARRAY) != null)
        && isMultiple(access.index(), access.elements(), 0)) {
      if (fromHost) {
        assumptions.add(new Assumption(array, access.elements() * array.type().kind().bytes()));
      }
      (assumptions.size() == before ? proved : assumed).add(access);
    }
  }

  /** Proves divisibility by a power of two. Only a proof that succeeds leaves assumptions. */
  private boolean isMultiple(Value value, int factor, int depth) {
    if (value.isConstant() || factor == 1) {
      return value.bits() % factor == 0;
    }
    int before = assumptions.size();
    if (depth < MAX_DEPTH && hasMultipleTerms(value, factor, depth + 1)) {
      return true;
    }
    assumptions.subList(before, assumptions.size()).clear();
    return !kernel.local.contains(value) && assumptions.add(new Assumption(value, factor));
  }

  private boolean hasMultipleTerms(Value value, int factor, int depth) {
    Ops.For loop = loopsByCounter.get(value);
    Instruction definition = value.definition();
    if (loop != null) {
      return isMultiple(loop.start(), factor, depth) && isMultiple(loop.step(), factor, depth);
    } else if (definition == null || definition.operands().size() != 2) {
      return false;
    }
    Value a = definition.operand(0);
    Value b = definition.operand(1);
    return switch (definition.opcode()) {
      case ADD, SUB, OR, XOR, MIN, MAX ->
          isMultiple(a, factor, depth) && isMultiple(b, factor, depth);
      case AND -> isMultiple(b, factor, depth) || isMultiple(a, factor, depth);
      case SHL -> isMultiple(a, b.isConstant() ? Math.max(1, factor >>> b.bits()) : factor, depth);
      case MUL ->
          b.isConstant()
              ? isMultiple(
                  a,
                  Math.max(1, factor >>> Math.min(31, Long.numberOfTrailingZeros(b.bits()))),
                  depth)
              : isProductMultiple(a, b, factor, depth);
      default -> false;
    };
  }

  /** Prefers the operand that needs no assumption. */
  private boolean isProductMultiple(Value a, Value b, int factor, int depth) {
    int before = assumptions.size();
    if (isMultiple(a, factor, depth) && assumptions.size() == before) {
      return true;
    }
    assumptions.subList(before, assumptions.size()).clear();
    return isMultiple(b, factor, depth) || isMultiple(a, factor, depth);
  }
}
