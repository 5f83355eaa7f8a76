package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Appends instructions to nested regions. It folds constants and local identities, and gives a pure
 * instruction or a check that is already in scope instead of repeating it.
 */
public final class Builder {
  /** The body of a counted loop, which gives the next carried values. */
  public interface LoopBody {
    List<Value> build(Value counter, List<Value> carried);
  }

  private static final class Scope {
    final List<Value> parameters;
    final List<Instruction> instructions = new ArrayList<>();
    final List<Expression> expressions = new ArrayList<>();

    Scope(List<Value> parameters) {
      this.parameters = parameters;
    }
  }

  private final Deque<Scope> scopes = new ArrayDeque<>();
  private final Map<Expression, Instruction> available = new HashMap<>(256);
  private Position position = Position.UNKNOWN;

  /** Sets the position of the instructions that follow. */
  public void at(Position position) {
    this.position = position;
  }

  public Position position() {
    return position;
  }

  /** Opens a region inside the current one. */
  public void begin(List<Value> parameters) {
    scopes.push(new Scope(parameters));
  }

  /** Closes the current region. To abandon what was built in it, drop the result. */
  public Region end() {
    Scope scope = scopes.pop();
    for (Expression expression : scope.expressions) {
      available.remove(expression);
    }
    return new Region(scope.parameters, scope.instructions);
  }

  /** Whether the current region has its terminator. */
  public boolean isTerminated() {
    List<Instruction> instructions = scopes.element().instructions;
    return !instructions.isEmpty()
        && instructions.get(instructions.size() - 1).opcode().isTerminator();
  }

  /** Appends an instruction as it is, and gives its results. */
  public List<Value> append(Instruction instruction) {
    // Every stage builds code, so this one look serves them all.
    Interruption.check();
    scopes.element().instructions.add(instruction);
    return instruction.results();
  }

  /** Any instruction without regions or a label. */
  public List<Value> instruction(
      Opcode opcode, @Nullable Object attribute, List<Value> operands, List<Type> resultTypes) {
    if (opcode.isCommutative() && operands.get(0).isConstant()) {
      return shared(opcode, attribute, List.of(operands.get(1), operands.get(0)), resultTypes);
    }
    if (opcode.isPure() || opcode.effect() == Opcode.Effect.FAULTS) {
      return shared(opcode, attribute, operands, resultTypes);
    }
    return append(
        new Instruction(opcode, attribute, null, operands, resultTypes, List.of(), position));
  }

  private List<Value> shared(
      Opcode opcode, @Nullable Object attribute, List<Value> operands, List<Type> types) {
    if (types.size() == 1) {
      Value folded = Folder.fold(this, opcode, attribute, types.get(0), operands);
      if (folded != null) {
        return List.of(folded);
      }
    } else if (alwaysPasses(opcode, operands)) {
      return List.of();
    }
    List<Value> kept = List.copyOf(operands);
    // A check after one of the same condition cannot fail, whatever it would throw.
    Expression expression =
        opcode == Opcode.CHECK
            ? new Expression(opcode, null, List.of(operands.get(0)), types, false)
            : new Expression(opcode, attribute, kept, types, isFast(operands));
    Instruction instruction = available.get(expression);
    if (instruction == null) {
      instruction = new Instruction(opcode, attribute, null, kept, types, List.of(), position);
      append(instruction);
      available.put(expression, instruction);
      scopes.element().expressions.add(expression);
    }
    return instruction.results();
  }

  private boolean isFast(List<Value> operands) {
    return position.fastMath() && !operands.isEmpty() && operands.get(0).type().isFloating();
  }

  private static boolean alwaysPasses(Opcode opcode, List<Value> operands) {
    if (opcode != Opcode.CHECK_INDEX) {
      return opcode == Opcode.CHECK && operands.get(0).is(1);
    }
    Value index = operands.get(0);
    Value length = operands.get(1);
    return index.isConstant()
        && length.isConstant()
        && index.bits() >= 0
        && index.bits() < length.bits();
  }

  /** An instruction with one result of the given type. */
  public Value emit(Opcode opcode, @Nullable Object attribute, Type type, Value... operands) {
    return instruction(opcode, attribute, List.of(operands), List.of(type)).get(0);
  }

  /** An instruction with no attribute, whose one result's type follows from its operands. */
  public Value emit(Opcode opcode, Value... operands) {
    Type type =
        switch (opcode) {
          case EQ, NE, LT, LE, UNSIGNED_LT, IS_NULL, SAME, OVERLAP, ALIGNED -> Type.BOOL;
          case BIT_COUNT, LEADING_ZEROS, TRAILING_ZEROS, LENGTH, SHORTEST_ROW, LONGEST_ROW ->
              Type.I32;
          case ZERO_EXTEND -> Type.I64;
          case SELECT -> operands[1].type();
          case LOAD, ROW -> operands[0].type().loaded();
          default -> operands[0].type();
        };
    return emit(opcode, null, type, operands);
  }

  /** An instruction with no result. */
  public void effect(Opcode opcode, @Nullable Object attribute, Value... operands) {
    instruction(opcode, attribute, List.of(operands), List.of());
  }

  /** A terminator; BREAK and CONTINUE take a label. */
  public void exit(Opcode opcode, @Nullable Label target, List<Value> values) {
    append(new Instruction(opcode, null, target, values, List.of(), List.of(), position));
  }

  /** An instruction with regions. */
  public List<Value> construct(
      Opcode opcode,
      @Nullable Object attribute,
      @Nullable Label label,
      List<Value> operands,
      List<Type> resultTypes,
      List<Region> regions) {
    return append(
        new Instruction(opcode, attribute, label, operands, resultTypes, regions, position));
  }

  /** A region that yields what {@code body} gives, unless that ends it another way. */
  public Region yielding(List<Value> parameters, Supplier<List<Value>> body) {
    Position start = position;
    begin(parameters);
    List<Value> values = body.get();
    if (!isTerminated()) {
      exit(Opcode.YIELD, null, values);
    }
    position = start;
    return end();
  }

  /** An IF, or just one branch for a constant condition. */
  public List<Value> ifElse(Value condition, Supplier<List<Value>> yes, Supplier<List<Value>> no) {
    if (condition.isConstant()) {
      return condition.is(1) ? yes.get() : no.get();
    }
    Region first = yielding(List.of(), yes);
    Region second = yielding(List.of(), no);
    Instruction exit = (first.terminator().opcode() == Opcode.YIELD ? first : second).terminator();
    List<Type> types = exit.opcode() == Opcode.YIELD ? Value.types(exit.operands()) : List.of();
    return construct(Opcode.IF, null, null, List.of(condition), types, List.of(first, second));
  }

  /** An IF with no results and nothing to do otherwise. */
  public void when(Value condition, Runnable body) {
    ifElse(
        condition,
        () -> {
          body.run();
          return List.of();
        },
        List::of);
  }

  /** A FOR, which gives the last carried values. */
  public List<Value> forLoop(
      Counting counting, Value start, Value end, Value step, List<Value> initial, LoopBody body) {
    Position outside = position;
    List<Value> operands = new ArrayList<>(List.of(start, end, step));
    operands.addAll(initial);
    List<Value> parameters = Value.parametersLike(operands.subList(2, operands.size()));
    Label label = new Label();
    begin(parameters);
    List<Value> next = body.build(parameters.get(0), parameters.subList(1, parameters.size()));
    if (!isTerminated()) {
      exit(Opcode.CONTINUE, label, next);
    }
    position = outside;
    return construct(Opcode.FOR, counting, label, operands, Value.types(initial), List.of(end()));
  }

  public Value add(Value a, Value b) {
    return emit(Opcode.ADD, a, b);
  }

  public Value add(Value a, long b) {
    return add(a, Value.constant(a.type(), b));
  }

  public Value sub(Value a, Value b) {
    return emit(Opcode.SUB, a, b);
  }

  public Value mul(Value a, Value b) {
    return emit(Opcode.MUL, a, b);
  }

  public Value mul(Value a, long b) {
    return mul(a, Value.constant(a.type(), b));
  }

  public Value min(Value a, Value b) {
    return emit(Opcode.MIN, a, b);
  }

  public Value max(Value a, Value b) {
    return emit(Opcode.MAX, a, b);
  }

  public Value and(Value a, Value b) {
    return emit(Opcode.AND, a, b);
  }

  public Value or(Value a, Value b) {
    return emit(Opcode.OR, a, b);
  }

  public Value not(Value a) {
    return emit(Opcode.NOT, a);
  }

  public Value eq(Value a, Value b) {
    return emit(Opcode.EQ, a, b);
  }

  public Value lt(Value a, Value b) {
    return emit(Opcode.LT, a, b);
  }

  public Value le(Value a, Value b) {
    return emit(Opcode.LE, a, b);
  }

  public Value select(Value condition, Value yes, Value no) {
    return emit(Opcode.SELECT, condition, yes, no);
  }

  public Value convert(Value value, Type type) {
    return emit(Opcode.CONVERT, null, type, value);
  }

  /** The i32 that the low bits of another stand for, with their sign. */
  public Value signExtend(Value value, int bits) {
    Value shift = Value.of(Integer.SIZE - bits);
    return emit(Opcode.SHR, emit(Opcode.SHL, value, shift), shift);
  }

  public Value length(Value array) {
    return emit(Opcode.LENGTH, array);
  }

  public Value load(Value array, Value index) {
    return emit(Opcode.LOAD, array, index);
  }

  /** On the host, a row or an object of an array, or null if the array has no such element. */
  public Value rowOrNull(Value table, Value index) {
    Value exists = and(le(Value.of(0), index), lt(index, length(table)));
    Value none = Value.zero(table.type().loaded());
    return ifElse(exists, () -> List.of(emit(Opcode.ROW, table, index)), () -> List.of(none))
        .get(0);
  }

  public void store(Value array, Value index, Value value) {
    effect(Opcode.STORE, null, array, index, value);
  }

  /** A CHECK, with the arguments of its message. */
  public void check(Value condition, Fault fault, Value... arguments) {
    List<Value> operands = new ArrayList<>(List.of(condition));
    Collections.addAll(operands, arguments);
    instruction(Opcode.CHECK, fault, operands, List.of());
  }
}
