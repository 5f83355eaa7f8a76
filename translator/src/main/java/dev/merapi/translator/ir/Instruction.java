package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.collect.IrNode;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One operation, as {@link Opcode} describes it. It is immutable, and equal only to itself. If its
 * operands have roles, its class in {@link Ops} names them.
 */
public class Instruction extends IrNode {
  record Parts(
      Opcode opcode,
      @Nullable Object attribute,
      @Nullable Label label,
      List<Value> operands,
      List<Type> resultTypes,
      List<Region> regions,
      Position position) {}

  private final Opcode opcode;
  private final @Nullable Object attribute;
  private final @Nullable Label label;
  private final FixedList<Value> operands;
  private final FixedList<Type> resultTypes;
  private final FixedList<Value> results;
  private final FixedList<Region> regions;
  private final Position position;

  Instruction(Parts parts) {
    opcode = parts.opcode;
    attribute = parts.attribute;
    label = parts.label;
    operands = FixedList.copyOf(parts.operands);
    regions = FixedList.copyOf(parts.regions);
    position = parts.position;
    resultTypes = FixedList.copyOf(parts.resultTypes);
    Value[] values = new Value[resultTypes.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = new Value(resultTypes.get(i), this);
    }
    results = values.length == 0 ? FixedList.empty() : FixedList.wrap(values);
  }

  /** Makes an instruction of its opcode's class, and a new value for each of its results. */
  public static Instruction of(
      Opcode opcode,
      @Nullable Object attribute,
      @Nullable Label label,
      List<Value> operands,
      List<Type> resultTypes,
      List<Region> regions,
      Position position) {
    return Ops.create(
        new Parts(opcode, attribute, label, operands, resultTypes, regions, position));
  }

  /** Whether it is this operation, leaving aside its label, regions and position. */
  boolean has(
      Opcode opcode, @Nullable Object attribute, FixedList<Value> operands, FixedList<Type> types) {
    return this.opcode == opcode
        && this.operands.matches(operands)
        && resultTypes.matches(types)
        && Objects.equals(this.attribute, attribute);
  }

  public Opcode opcode() {
    return opcode;
  }

  public @Nullable Object attribute() {
    return attribute;
  }

  public <T> T attribute(Class<T> type) {
    return type.cast(Objects.requireNonNull(attribute));
  }

  /** A construct's own label, or the one that an exit names. */
  public @Nullable Label label() {
    return label;
  }

  public List<Value> operands() {
    return operands;
  }

  public Value operand(int index) {
    return operands.get(index);
  }

  /** The operands from {@code first} on. */
  public List<Value> operandsFrom(int first) {
    return operands.subList(first, operands.size());
  }

  public List<Value> results() {
    return results;
  }

  public List<Type> resultTypes() {
    return resultTypes;
  }

  /** The first result. */
  public Value result() {
    return results.get(0);
  }

  public List<Region> regions() {
    return regions;
  }

  /** The first region. */
  public Region body() {
    return regions.get(0);
  }

  /** A loop's carried parameters; none for other instructions. */
  public List<Value> carried() {
    return opcode.isLoop()
        ? body().parametersFrom(opcode == Opcode.LOOP ? 0 : 1)
        : FixedList.empty();
  }

  /** The operands that give a loop's carried parameters their first values. */
  public List<Value> initial() {
    return operandsFrom(operands.size() - carried().size());
  }

  /** The operands before the initial values: all of them, except in a loop. */
  public List<Value> controls() {
    return opcode.isLoop() ? operands.subList(0, operands.size() - carried().size()) : operands;
  }

  /** The counter of a FOR, or the iteration's number in a PARALLEL. */
  public Value counter() {
    return body().parameter(0);
  }

  /** Whether this is a loop whose body ends by going round again. */
  public boolean repeats() {
    return body().terminator().opcode == Opcode.CONTINUE && body().terminator().label == label;
  }

  /** Whether this is a PARALLEL, a LOOP marked to become one, or a DISPATCH. */
  public boolean isParallel() {
    return switch (opcode) {
      case LOOP -> attribute != LoopMark.SERIAL;
      case PARALLEL, DISPATCH -> true;
      default -> false;
    };
  }

  public Position position() {
    return position;
  }

  @Override
  public String toString() {
    return Printer.print(this);
  }
}
