package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Traces each array in device code, and in the functions that it calls, to its <i>roots</i>: the
 * arguments, local arrays and shared arrays that it may be, or be a row or a slice of.
 */
public final class Provenance {
  /** What may be done to a root, through any value that comes from it. */
  public enum Use {
    READ,
    WRITTEN,
    /** Its own length is wanted, as opposed to a row's. */
    MEASURED,
    /** An atomic operation adds to an element. */
    ADDED_ATOMICALLY,
    /** Any other atomic operation updates one. */
    UPDATED_ATOMICALLY,
    /** Several elements are moved at once. */
    IN_BULK,
    /** It is given to another function. */
    PASSED
  }

  private final Dataflow<Value, Set<Value>> roots = new Dataflow<>(Set.of(), Provenance::union);
  private final Map<Value, Set<Use>> uses = new HashMap<>();

  private final List<Value> allRoots = new ArrayList<>();
  private final List<Instruction> users = new ArrayList<>();
  private final Set<Instruction> usedAtomics = new HashSet<>();

  public Provenance(Function shader) {
    this(shader.parameters(), shader.body());
  }

  /** For a region whose arguments are these values. */
  public Provenance(List<Value> arguments, Region code) {
    for (Value argument : arguments) {
      if (argument.type().isArray()) {
        allRoots.add(argument);
      }
    }
    for (Instruction instruction : ReferenceFlow.forward(code, roots)) {
      note(instruction);
    }
    for (Value root : allRoots) {
      uses.put(root, EnumSet.noneOf(Use.class));
      roots.raise(root, Set.of(root));
    }
    for (Instruction user : users) {
      classify(user);
    }
  }

  private static Set<Value> union(Set<Value> known, Set<Value> more) {
    if (known.isEmpty() || more.isEmpty()) {
      return known.isEmpty() ? more : known;
    }
    Set<Value> both = new LinkedHashSet<>(known);
    return both.addAll(more) ? both : known;
  }

  private void note(Instruction instruction) {
    List<Value> operands = instruction.operands();
    for (Value operand : operands) {
      if (operand.definition() instanceof Ops.Atomic atomic) {
        usedAtomics.add(atomic);
      }
    }
    switch (instruction.opcode()) {
      case NEW_ARRAY, SHARED_ARRAY -> allRoots.add(instruction.result());
      case ROW, SLICE, REDUCED -> roots.flow(operands.get(0), instruction.result());
      case YIELD, BREAK, CONTINUE, RETURN, LOOP -> {}
      case CALL -> users.add(instruction);
      default -> {
        if (!operands.isEmpty() && operands.get(0).type().isArray()) {
          users.add(instruction);
        }
      }
    }
  }

  /** In order of first appearance; empty for null. */
  public Set<Value> roots(Value array) {
    return roots.of(array);
  }

  public List<Value> allRoots() {
    return allRoots;
  }

  public boolean has(Value root, Use use) {
    return uses.getOrDefault(root, Set.of()).contains(use);
  }

  /** How a root is updated atomically, or null; an update whose result is used may be any. */
  public @Nullable AtomicOperation atomics(Value root) {
    AtomicOperation all = null;
    if (has(root, Use.ADDED_ATOMICALLY) || has(root, Use.UPDATED_ATOMICALLY)) {
      for (Instruction user : users) {
        if (user instanceof Ops.Atomic atomic && roots(atomic.array()).contains(root)) {
          all =
              usedAtomics.contains(atomic)
                  ? AtomicOperation.COMPARE_AND_EXCHANGE
                  : atomic.operation().mixedWith(all);
        }
      }
    }
    return all;
  }

  private void classify(Instruction user) {
    if (user instanceof Ops.Wide || user instanceof Ops.Matrix) {
      mark(user, Use.IN_BULK);
    }
    switch (user.opcode()) {
      case LOAD, LOAD_WIDE, LOAD_WORDS -> mark(user, Use.READ);
      case STORE, STORE_WIDE, STORE_WORDS -> mark(user, Use.WRITTEN);
      case LENGTH, IS_NULL, SAME -> mark(user, Use.MEASURED);
      case ALIGNED -> {}
      case MATRIX ->
          mark(
              user,
              ((Ops.Matrix) user).operation().action() == MatrixOperation.Action.STORE
                  ? Use.WRITTEN
                  : Use.READ);
      case CALL -> mark(user, Use.PASSED);
      case ATOMIC -> {
        mark(user, Use.READ);
        mark(user, Use.WRITTEN);
        mark(
            user,
            user.attribute() == AtomicOperation.ADD
                ? Use.ADDED_ATOMICALLY
                : Use.UPDATED_ATOMICALLY);
      }
      default -> throw new IllegalArgumentException("a device cannot run " + user);
    }
  }

  private void mark(Instruction user, Use use) {
    for (Value operand : user.operands()) {
      for (Value root : roots(operand)) {
        if (use != Use.MEASURED || root.type() == operand.type()) {
          Objects.requireNonNull(uses.get(root)).add(use);
        }
      }
    }
  }
}
