package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks scopes and exits, as {@link Region} describes them, and each opcode's {@link TypeRules}.
 */
public final class IrVerifier {
  private final Function function;
  private final Set<Value> visible = new HashSet<>();
  private final Set<Value> defined = new HashSet<>();
  private final Map<Label, Instruction> enclosing = new HashMap<>();

  private IrVerifier(Function function) {
    this.function = function;
  }

  /**
   * Gives the function back if it is well formed.
   *
   * @throws IllegalStateException naming the first instruction that is not
   */
  public static Function verify(Function function) {
    new IrVerifier(function).region(function.body(), null);
    return function;
  }

  /** Gives the function back, and verifies it if assertions are on. */
  public static Function checked(Function function) {
    assert verify(function) == function;
    return function;
  }

  /** Likewise for a loop that is in no function yet. */
  public static Ops.Parallel checked(Ops.Parallel loop) {
    assert verify(around(loop)) != null;
    return loop;
  }

  private static Function around(Instruction construct) {
    Builder builder = new Builder();
    builder.begin(List.copyOf(new Region(List.of(), List.of(construct)).freeValues()));
    builder.append(construct);
    builder.exit(Opcode.RETURN, null, List.of());
    return new Function("nest", List.of(), builder.end());
  }

  /** Checks a region, whose YIELD gives {@code yielded}, if it may have one. */
  private void region(Region region, @Nullable List<Type> yielded) {
    List<Value> introduced = new ArrayList<>();
    Instruction last = region.terminator();
    define(region.parameters(), introduced, last);
    for (Instruction instruction : region.instructions()) {
      Opcode opcode = instruction.opcode();
      require(opcode.isTerminator() == (instruction == last), instruction, "misplaced terminator");
      for (Value operand : instruction.operands()) {
        require(
            operand.isConstant() || visible.contains(operand), instruction, "operand out of scope");
      }
      Class<?> attributeType = opcode.attributeType();
      require(
          attributeType == null
              ? instruction.attribute() == null
              : attributeType.isInstance(instruction.attribute()),
          instruction,
          "wrong attribute");
      require(TypeRules.allow(instruction), instruction, "wrong types");
      if (opcode.isTerminator()) {
        require(
            Value.types(instruction.operands()).equals(exitTypes(instruction, yielded)),
            instruction,
            "wrong exit");
      } else if (opcode.effect() == Opcode.Effect.REGIONS) {
        construct(instruction);
      }
      define(instruction.results(), introduced, instruction);
    }
    introduced.forEach(visible::remove);
  }

  private void define(List<Value> values, List<Value> introduced, Instruction where) {
    for (Value value : values) {
      require(!value.isConstant() && defined.add(value), where, "value defined twice");
      visible.add(value);
      introduced.add(value);
    }
  }

  private @Nullable List<Type> exitTypes(Instruction exit, @Nullable List<Type> yielded) {
    Instruction target = enclosing.get(exit.label());
    return switch (exit.opcode()) {
      case YIELD -> yielded;
      case RETURN -> function.resultTypes();
      case BREAK ->
          target == null || target.opcode() == Opcode.PARALLEL ? null : target.resultTypes();
      case CONTINUE ->
          target == null || !target.opcode().isLoop() ? null : Value.types(target.carried());
      default -> List.of();
    };
  }

  private void construct(Instruction instruction) {
    List<Type> results = instruction.resultTypes();
    Label label = instruction.label();
    require(
        label == null || enclosing.put(label, instruction) == null, instruction, "label reused");
    for (Region region : instruction.regions()) {
      region(
          region, instruction.opcode().isLoop() && region == instruction.body() ? null : results);
    }
    enclosing.remove(label);
  }

  private void require(boolean condition, Instruction instruction, String problem) {
    if (!condition) {
      throw new IllegalStateException(problem + ": " + instruction + "\nin " + function);
    }
  }
}
