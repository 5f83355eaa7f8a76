package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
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

  /** From each array to those that may take its value. */
  private final Map<Value, List<Value>> flows = new HashMap<>();

  private final Map<Value, Set<Value>> roots = new HashMap<>();
  private final Map<Value, Set<Use>> uses = new HashMap<>();
  private final Map<Label, Instruction> labelled = new HashMap<>();
  private final Map<Function, List<Value>> returned = new HashMap<>();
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
    scan(code, List.of(), List.of());
    for (Value root : allRoots) {
      spread(root);
    }
    for (Instruction user : users) {
      classify(user);
    }
  }

  /** In order of first appearance; empty for null. */
  public Set<Value> roots(Value array) {
    return roots.getOrDefault(array, Set.of());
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

  /** Returns stand-ins for the function's results. */
  private List<Value> scan(Function function) {
    List<Value> results = returned.get(function);
    if (results == null) {
      results = new ArrayList<>();
      for (Type type : function.resultTypes()) {
        results.add(Value.parameter(type));
      }
      returned.put(function, results);
      scan(function.body(), List.of(), results);
    }
    return results;
  }

  private void scan(Region region, List<Value> yielded, List<Value> functionResults) {
    for (Instruction instruction : region.instructions()) {
      List<Value> operands = instruction.operands();
      List<Value> results = instruction.results();
      for (Value operand : operands) {
        Instruction definition = operand.definition();
        if (definition != null && definition.opcode() == Opcode.ATOMIC) {
          usedAtomics.add(definition);
        }
      }
      switch (instruction.opcode()) {
        case NEW_ARRAY, SHARED_ARRAY -> allRoots.add(instruction.result());
        case ROW, SLICE, REDUCED -> flow(operands.get(0), instruction.result());
        case SELECT -> {
          flow(operands.get(1), instruction.result());
          flow(operands.get(2), instruction.result());
        }
        case YIELD -> flow(operands, yielded);
        case RETURN -> flow(operands, functionResults);
        case BREAK -> flow(operands, target(instruction).results());
        case CONTINUE -> flow(operands, target(instruction).carried());
        case LOOP -> flow(operands, instruction.carried());
        case FOR -> {
          flow(((Ops.For) instruction).initial(), instruction.carried());
          flow(instruction.carried(), results);
        }
        case CALL -> {
          Function callee = ((Ops.Call) instruction).callee();
          flow(operands, callee.parameters());
          flow(scan(callee), results);
          users.add(instruction);
        }
        default -> {
          if (!operands.isEmpty() && operands.get(0).type().isArray()) {
            users.add(instruction);
          }
        }
      }
      if (!instruction.regions().isEmpty() && instruction.label() != null) {
        labelled.put(instruction.label(), instruction);
      }
      for (Region inner : instruction.regions()) {
        scan(inner, results, functionResults);
      }
    }
  }

  private Instruction target(Instruction exit) {
    return Objects.requireNonNull(labelled.get(exit.label()));
  }

  private void flow(List<Value> from, List<Value> to) {
    for (int i = 0; i < to.size(); i++) {
      flow(from.get(i), to.get(i));
    }
  }

  private void flow(Value from, Value to) {
    if (from.type().isArray()) {
      flows.computeIfAbsent(from, unused -> new ArrayList<>()).add(to);
    }
  }

  private void spread(Value root) {
    uses.put(root, EnumSet.noneOf(Use.class));
    Deque<Value> pending = new ArrayDeque<>(List.of(root));
    while (!pending.isEmpty()) {
      Value value = pending.pop();
      Set<Value> known = roots.get(value);
      if (known == null) {
        known = new LinkedHashSet<>();
        roots.put(value, known);
      }
      if (known.add(root)) {
        pending.addAll(flows.getOrDefault(value, List.of()));
      }
    }
  }

  private void classify(Instruction user) {
    switch (user.opcode()) {
      case LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS, MATRIX -> mark(user, Use.IN_BULK);
      default -> {}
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
