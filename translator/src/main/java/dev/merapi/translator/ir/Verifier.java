package dev.merapi.translator.ir;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks what {@link Opcode} and {@link Region} require: scopes, exits, shapes and types. */
public final class Verifier {
  private final Function function;
  private final Set<Value> visible = new HashSet<>();
  private final Set<Value> defined = new HashSet<>();
  private final Map<Label, Instruction> enclosing = new HashMap<>();

  private Verifier(Function function) {
    this.function = function;
  }

  /**
   * Gives the function back if it is well formed.
   *
   * @throws IllegalStateException naming the first instruction that is not
   */
  public static Function verify(Function function) {
    new Verifier(function).region(function.body(), null);
    return function;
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
      if (opcode.isTerminator()) {
        require(
            Value.types(instruction.operands()).equals(exitTypes(instruction, yielded)),
            instruction,
            "wrong exit");
      } else if (opcode.effect() == Opcode.Effect.REGIONS) {
        construct(instruction);
      } else {
        require(isWellTyped(instruction), instruction, "wrong types");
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
    List<Type> operands = Value.types(instruction.operands());
    List<Type> results = instruction.resultTypes();
    List<Type> parameters = Value.types(instruction.body().parameters());
    int regions = instruction.regions().size();
    boolean shaped =
        switch (instruction.opcode()) {
          case IF -> regions == 2 && operands.equals(List.of(Type.BOOL));
          case LOOP -> regions == 1 && operands.equals(parameters);
          case FOR ->
              regions == 1
                  && operands.subList(2, operands.size()).equals(parameters)
                  && operands.subList(0, 3).equals(Collections.nCopies(3, parameters.get(0)))
                  && parameters.subList(1, parameters.size()).equals(results);
          case PARALLEL ->
              regions == (results.isEmpty() ? 1 : 3)
                  && operands.get(0) == Type.I64
                  && operands.subList(1, operands.size()).equals(results)
                  && parameters.subList(1, parameters.size()).equals(results);
          case DISPATCH -> results.isEmpty() && operands.equals(Collections.nCopies(6, Type.I32));
          default -> regions == 1 && operands.isEmpty();
        };
    require(shaped, instruction, "wrong shape");
    Label label = instruction.label();
    require(
        label == null || enclosing.put(label, instruction) == null, instruction, "label reused");
    for (Region region : instruction.regions()) {
      region(
          region, instruction.opcode().isLoop() && region == instruction.body() ? null : results);
    }
    enclosing.remove(label);
  }

  private static boolean isWellTyped(Instruction instruction) {
    List<Type> in = Value.types(instruction.operands());
    List<Type> out = instruction.resultTypes();
    Type first = in.isEmpty() ? Type.REF : in.get(0);
    return switch (instruction.opcode()) {
      case ADD,
          SUB,
          MUL,
          DIV,
          REM,
          UNSIGNED_DIV,
          UNSIGNED_REM,
          MUL_HIGH,
          UNSIGNED_MUL_HIGH,
          MIN,
          MAX,
          AND,
          OR,
          XOR ->
          in.equals(List.of(first, first)) && out.equals(List.of(first)) && !first.isReference();
      case NEG, ABS, NOT, REVERSE_BITS, SQRT, REDUCED -> in.size() == 1 && out.equals(in);
      case SHL, SHR, UNSIGNED_SHR ->
          in.equals(List.of(first, Type.I32)) && out.equals(List.of(first));
      case EQ, NE, LT, LE, UNSIGNED_LT ->
          in.equals(List.of(first, first))
              && out.equals(List.of(Type.BOOL))
              && !first.isReference();
      case SELECT -> in.equals(List.of(Type.BOOL, out.get(0), out.get(0)));
      case FMA, MATH -> first.isFloating() && in.equals(Collections.nCopies(in.size(), out.get(0)));
      case LENGTH -> first.isArray() && out.equals(List.of(Type.I32));
      case LOAD, ROW, LOAD_WIDE ->
          first.isArray()
              && in.equals(List.of(first, Type.I32))
              && out.equals(Collections.nCopies(out.size(), first.loaded()));
      case STORE, STORE_WIDE, ATOMIC ->
          first.isArray()
              && in.get(1) == Type.I32
              && in.subList(2, in.size())
                  .equals(Collections.nCopies(in.size() - 2, first.loaded()));
      case CHECK ->
          first == Type.BOOL
              && in.size() == 1 + instruction.attribute(Fault.class).formats().length();
      case CHECK_INDEX -> in.equals(List.of(Type.I32, Type.I32));
      case CALL -> {
        Function callee = instruction.attribute(Function.class);
        yield in.equals(Value.types(callee.parameters())) && out.equals(callee.resultTypes());
      }
      default -> true;
    };
  }

  private void require(boolean condition, Instruction instruction, String problem) {
    if (!condition) {
      throw new IllegalStateException(problem + ": " + instruction + "\nin " + function);
    }
  }
}
