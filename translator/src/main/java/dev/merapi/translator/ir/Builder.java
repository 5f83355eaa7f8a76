package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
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

  /** An open region. */
  private static final class Scope {
    final List<Value> parameters;
    final int firstInstruction;
    final int availableOutside;
    boolean isTerminated;

    /** The instruction being rewritten in place, which is kept if it is built again unchanged. */
    @Nullable Instruction replaced;

    Scope(List<Value> parameters, int firstInstruction, int availableOutside) {
      this.parameters = parameters;
      this.firstInstruction = firstInstruction;
      this.availableOutside = availableOutside;
    }
  }

  private final Deque<Scope> outerScopes = new ArrayDeque<>();
  private final AvailableInstructions available = new AvailableInstructions();
  private Scope scope = new Scope(List.of(), 0, 0);

  /** The instructions of all open regions, outermost first. */
  private Instruction[] code = new Instruction[32];

  private int size;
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
    outerScopes.push(scope);
    scope = new Scope(parameters, size, available.size());
  }

  /** Closes the current region. To abandon what was built in it, drop the result. */
  public Region end() {
    FixedList<Value> parameters = FixedList.copyOf(scope.parameters);
    FixedList<Instruction> instructions =
        FixedList.wrap(Arrays.copyOfRange(code, scope.firstInstruction, size));
    size = scope.firstInstruction;
    available.truncate(scope.availableOutside);
    scope = outerScopes.pop();
    if (scope.replaced != null) {
      for (Region old : scope.replaced.regions()) {
        if (old.has(parameters, instructions)) {
          return old;
        }
      }
    }
    return new Region(parameters, instructions);
  }

  /** Says which instruction the next ones of the current region replace, if any. */
  void replacing(@Nullable Instruction replaced) {
    scope.replaced = replaced;
  }

  /** How many regions are open. */
  public int depth() {
    return outerScopes.size();
  }

  /** Whether the current region has its terminator. */
  public boolean isTerminated() {
    return scope.isTerminated;
  }

  /** Appends an instruction as it is, and gives its results. */
  public List<Value> append(Instruction instruction) {
    if (size == code.length) {
      code = Arrays.copyOf(code, 4 * size);
    }
    // Every stage builds code, so this one look serves them all.
    Interruption.check();
    code[size++] = instruction;
    scope.isTerminated = instruction.opcode().isTerminator();
    return instruction.results();
  }

  private Instruction make(
      Opcode opcode,
      @Nullable Object attribute,
      @Nullable Label label,
      FixedList<Value> operands,
      FixedList<Type> types,
      FixedList<Region> regions) {
    Instruction old = scope.replaced;
    if (old != null
        && old.position() == position
        && old.label() == label
        && old.has(opcode, attribute, operands, types)
        && regions.matches(FixedList.copyOf(old.regions()))) {
      scope.replaced = null;
      return old;
    }
    return Instruction.of(opcode, attribute, label, operands, types, regions, position);
  }

  /** Any instruction without regions or a label. */
  public List<Value> instruction(
      Opcode opcode, @Nullable Object attribute, List<Value> operands, List<Type> resultTypes) {
    FixedList<Value> inputs = FixedList.copyOf(operands);
    FixedList<Type> types = FixedList.copyOf(resultTypes);
    if (!opcode.isPure() && opcode.effect() != Opcode.Effect.FAULTS) {
      return append(make(opcode, attribute, null, inputs, types, FixedList.empty()));
    }
    if (inputs.size() == 2 && inputs.get(0).isConstant() && opcode.isCommutative()) {
      inputs = FixedList.wrap(new Value[] {inputs.get(1), inputs.get(0)});
    }
    if (types.size() == 1) {
      Value folded = Folder.fold(this, opcode, attribute, types.get(0), inputs);
      if (folded != null) {
        return FixedList.single(folded);
      }
    } else if (alwaysPasses(opcode, inputs)) {
      return FixedList.empty();
    }
    int hash = AvailableInstructions.hash(opcode, inputs);
    Instruction instruction = available.find(hash, opcode, attribute, inputs, types, position);
    if (instruction == null) {
      instruction = make(opcode, attribute, null, inputs, types, FixedList.empty());
      append(instruction);
      available.add(hash, instruction);
    }
    return instruction.results();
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
    return instruction(opcode, attribute, FixedList.wrap(operands.clone()), FixedList.single(type))
        .get(0);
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
    instruction(opcode, attribute, FixedList.wrap(operands.clone()), FixedList.empty());
  }

  /** A terminator; BREAK and CONTINUE take a label. */
  public void exit(Opcode opcode, @Nullable Label target, List<Value> values) {
    construct(opcode, null, target, values, FixedList.empty(), FixedList.empty());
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
        make(
            opcode,
            attribute,
            label,
            FixedList.copyOf(operands),
            FixedList.copyOf(resultTypes),
            FixedList.copyOf(regions)));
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
    return branch(condition, yielding(List.of(), yes), yielding(List.of(), no));
  }

  private List<Value> branch(Value condition, Region yes, Region no) {
    Region falling = yes.yields() ? yes : no;
    List<Type> types = falling.yields() ? Value.types(falling.terminator().operands()) : List.of();
    return construct(Opcode.IF, null, null, List.of(condition), types, List.of(yes, no));
  }

  /** An IF of two finished regions, after which the current one ends if neither yields. */
  public List<Value> join(Value condition, Region yes, Region no) {
    List<Value> results = branch(condition, yes, no);
    if (!yes.yields() && !no.yields()) {
      exit(Opcode.UNREACHABLE, null, List.of());
    }
    return results;
  }

  /** As {@link #ifElse}, but terminates the current region if neither branch yields. */
  public List<Value> choose(Value condition, Supplier<List<Value>> yes, Supplier<List<Value>> no) {
    return condition.isConstant()
        ? ifElse(condition, yes, no)
        : join(condition, yielding(List.of(), yes), yielding(List.of(), no));
  }

  public List<Value> block(Label label, List<Type> types, Region body) {
    return construct(Opcode.BLOCK, null, label, List.of(), types, List.of(body));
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

  /** A FOR in canonical form: upward by one, short of its end. */
  public List<Value> range(Value start, Value end, List<Value> initial, LoopBody body) {
    return forLoop(Counting.UPWARD, start, end, Value.constant(end.type(), 1), initial, body);
  }

  /** A PARALLEL that reduces nothing, over an i32. The count is an i64. */
  public void parallel(Value count, Consumer<Value> body) {
    Label label = new Label();
    Value number = Value.parameter(Type.I32);
    begin(List.of(number));
    body.accept(number);
    exit(Opcode.CONTINUE, label, List.of());
    construct(Opcode.PARALLEL, LoopMark.PARALLEL, label, List.of(count), List.of(), List.of(end()));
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

  public Value wide(Value value) {
    return convert(value, Type.I64);
  }

  /** A floating-point number's bits, as an integer. Any other value is its own. */
  public Value bits(Value value) {
    Type integer = value.type() == Type.F32 ? Type.I32 : Type.I64;
    return value.type().isFloating() ? emit(Opcode.BITCAST, null, integer, value) : value;
  }

  /** Whether {@code 0 <= index < length}. */
  public Value isIndex(Value index, Value length) {
    return and(le(Value.of(0), index), lt(index, length));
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
