package dev.merapi.translator.ir;

import dev.merapi.translator.ir.Instruction.Parts;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import dev.merapi.translator.ir.type.Type;
import java.util.List;

/**
 * The classes of the instructions whose operands have roles. {@link Opcode} says what each means.
 * They add names and no state, so {@code instruction instanceof Ops.Store store} costs only a type
 * test. Arithmetic, exits and a few rare operations are plain {@link Instruction}s.
 */
public final class Ops {
  private static final int AXES = 3;
  private static final int WORDS_BYTES = 16;

  private Ops() {}

  static Instruction create(Parts parts) {
    return switch (parts.opcode()) {
      case EQ, NE, LT, LE, UNSIGNED_LT -> new Compare(parts);
      case SELECT -> new Select(parts);
      case REDUCED -> new Reduced(parts);
      case LENGTH -> new Length(parts);
      case SLICE -> new Slice(parts);
      case NEW_ARRAY -> new NewArray(parts);
      case SHARED_ARRAY -> new SharedArray(parts);
      case LOAD -> new Load(parts);
      case STORE -> new Store(parts);
      case ROW -> new Row(parts);
      case ATOMIC -> new Atomic(parts);
      case LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS -> new Wide(parts);
      case CHECK -> new Check(parts);
      case CHECK_INDEX -> new CheckIndex(parts);
      case GET_FIELD, GET_STATIC, PUT_FIELD, PUT_STATIC -> new Field(parts);
      case GATHER -> new Gather(parts);
      case GROUP_ID, LOCAL_ID -> new Id(parts);
      case BARRIER -> new Barrier(parts);
      case GRID -> new Grid(parts);
      case SUBGROUP -> new Subgroup(parts);
      case MATRIX -> new Matrix(parts);
      case CHECK_RACES -> new CheckRaces(parts);
      case CALL -> new Call(parts);
      case DEFERRED -> new Variant(parts);
      case LAUNCH -> new Launch(parts);
      case DISPATCH -> new Dispatch(parts);
      case IF -> new If(parts);
      case PARALLEL -> new Parallel(parts);
      case FOR -> new For(parts);
      default -> new Instruction(parts);
    };
  }

  /** EQ, NE, LT, LE or UNSIGNED_LT. */
  public static final class Compare extends Instruction {
    Compare(Parts parts) {
      super(parts);
    }

    public Value left() {
      return operand(0);
    }

    public Value right() {
      return operand(1);
    }
  }

  public static final class Select extends Instruction {
    Select(Parts parts) {
      super(parts);
    }

    public Value condition() {
      return operand(0);
    }

    public Value ifTrue() {
      return operand(1);
    }

    public Value ifFalse() {
      return operand(2);
    }
  }

  public static final class Reduced extends Instruction {
    Reduced(Parts parts) {
      super(parts);
    }

    public Value value() {
      return operand(0);
    }

    public String name() {
      return attribute(String.class);
    }
  }

  public static final class Length extends Instruction {
    Length(Parts parts) {
      super(parts);
    }

    public Value array() {
      return operand(0);
    }
  }

  public static final class Slice extends Instruction {
    Slice(Parts parts) {
      super(parts);
    }

    public Value array() {
      return operand(0);
    }

    public Value from() {
      return operand(1);
    }

    public Value to() {
      return operand(2);
    }
  }

  /** NEW_ARRAY or SHARED_ARRAY. */
  public abstract static class Allocate extends Instruction {
    Allocate(Parts parts) {
      super(parts);
    }

    public Value length() {
      return operand(0);
    }

    /** The room that it needs: a value of the host, or else its length. */
    public Value capacity() {
      return operand(operands().size() - 1);
    }
  }

  public static final class NewArray extends Allocate {
    NewArray(Parts parts) {
      super(parts);
    }

    public Allocation allocation() {
      return attribute(Allocation.class);
    }
  }

  public static final class SharedArray extends Allocate {
    SharedArray(Parts parts) {
      super(parts);
    }

    public int width() {
      return attribute(Integer.class);
    }
  }

  /** Any access to elements of an array, the first of them at an index. */
  public abstract static class Access extends Instruction {
    Access(Parts parts) {
      super(parts);
    }

    public Value array() {
      return operand(0);
    }

    public Value index() {
      return operand(1);
    }

    /** The operands after the index: what is stored, or what an atomic operation takes. */
    public List<Value> values() {
      return operandsFrom(2);
    }
  }

  /** A plain access to one element. */
  public abstract static class LoadOrStore extends Access {
    LoadOrStore(Parts parts) {
      super(parts);
    }
  }

  public static final class Load extends LoadOrStore {
    Load(Parts parts) {
      super(parts);
    }
  }

  public static final class Store extends LoadOrStore {
    Store(Parts parts) {
      super(parts);
    }

    public Value value() {
      return operand(2);
    }
  }

  public static final class Row extends Access {
    Row(Parts parts) {
      super(parts);
    }
  }

  public static final class Atomic extends Access {
    Atomic(Parts parts) {
      super(parts);
    }

    public AtomicOperation operation() {
      return attribute(AtomicOperation.class);
    }
  }

  /** LOAD_WIDE, STORE_WIDE, LOAD_WORDS or STORE_WORDS. */
  public static final class Wide extends Access {
    Wide(Parts parts) {
      super(parts);
    }

    /** How many elements it moves. */
    public int elements() {
      return attribute() != null
          ? WORDS_BYTES / array().type().kind().bytes()
          : results().size() + values().size();
    }

    public boolean isAligned() {
      return !Boolean.FALSE.equals(attribute());
    }
  }

  public static final class Check extends Instruction {
    Check(Parts parts) {
      super(parts);
    }

    public Value condition() {
      return operand(0);
    }

    public Fault fault() {
      return attribute(Fault.class);
    }

    public List<Value> arguments() {
      return operandsFrom(1);
    }
  }

  public static final class CheckIndex extends Instruction {
    CheckIndex(Parts parts) {
      super(parts);
    }

    public Value index() {
      return operand(0);
    }

    public Value length() {
      return operand(1);
    }
  }

  /** GET_FIELD, GET_STATIC, PUT_FIELD or PUT_STATIC. */
  public static final class Field extends Instruction {
    Field(Parts parts) {
      super(parts);
    }

    public Member member() {
      return attribute(Member.class);
    }

    /** What a PUT stores. */
    public Value value() {
      return operand(operands().size() - 1);
    }
  }

  public static final class Gather extends Instruction {
    Gather(Parts parts) {
      super(parts);
    }

    public Value source() {
      return operand(0);
    }

    public Column column() {
      return attribute(Column.class);
    }
  }

  /** GROUP_ID or LOCAL_ID. */
  public static final class Id extends Instruction {
    Id(Parts parts) {
      super(parts);
    }

    public int axis() {
      return attribute(Integer.class);
    }
  }

  public static final class Barrier extends Instruction {
    Barrier(Parts parts) {
      super(parts);
    }

    /** Whether it orders more than shared arrays. */
    public boolean isFull() {
      return attribute(Boolean.class);
    }
  }

  public static final class Grid extends Instruction {
    Grid(Parts parts) {
      super(parts);
    }

    public SubgroupUse subgroups() {
      return attribute(SubgroupUse.class);
    }

    public Value invocations(int axis) {
      return operand(axis);
    }
  }

  public static final class Subgroup extends Instruction {
    Subgroup(Parts parts) {
      super(parts);
    }

    public SubgroupOperation operation() {
      return attribute(SubgroupOperation.class);
    }

    /** The lane, or the mask of lanes, that a shuffle reads. */
    public Value lane() {
      return operand(1);
    }
  }

  public static final class Matrix extends Instruction {
    Matrix(Parts parts) {
      super(parts);
    }

    public MatrixOperation operation() {
      return attribute(MatrixOperation.class);
    }

    /** What a matrix is loaded from or stored to. */
    public Value array() {
      return operand(1);
    }
  }

  /**
   * After two constant flags come the nest's arguments; an array whose elements may not be read is
   * null. With nothing after those, each array is checked against itself. Otherwise three operands
   * follow for each pair to check: the positions of two arrays among the arguments, and as an i64
   * how much later the second starts.
   */
  public static final class CheckRaces extends Instruction {
    /** Where the arguments start. */
    public static final int ARGUMENTS = 2;

    /** The distance between arrays that do not overlap. */
    public static final long APART = Long.MIN_VALUE;

    CheckRaces(Parts parts) {
      super(parts);
    }

    public Function nest() {
      return attribute(Function.class);
    }

    /** Whether the nest races at all but small sizes. */
    public boolean isSuspect() {
      return operand(0).is(1);
    }

    /** Whether no scalar argument is a stand-in. */
    public boolean hasAllArguments() {
      return operand(1).is(1);
    }

    public int overlapCount() {
      return (operands().size() - overlapAt(0)) / 3;
    }

    /** Where the operands for a pair of arrays start. */
    public int overlapAt(int pair) {
      return ARGUMENTS + nest().parameters().size() + 3 * pair;
    }
  }

  public static final class Call extends Instruction {
    Call(Parts parts) {
      super(parts);
    }

    public Function callee() {
      return attribute(Function.class);
    }
  }

  public static final class Variant extends Instruction {
    Variant(Parts parts) {
      super(parts);
    }

    public Deferred deferred() {
      return attribute(Deferred.class);
    }
  }

  public static final class Launch extends Instruction {
    Launch(Parts parts) {
      super(parts);
    }

    public int shader() {
      return attribute(Integer.class);
    }

    public Value argument(int index) {
      return operand(AXES + index);
    }
  }

  public static final class Dispatch extends Instruction {
    Dispatch(Parts parts) {
      super(parts);
    }

    public List<Value> groups() {
      return operands().subList(0, AXES);
    }

    public List<Value> groupSize() {
      return operands().subList(AXES, 2 * AXES);
    }

    public List<Value> footprints() {
      return operandsFrom(2 * AXES);
    }
  }

  public static final class If extends Instruction {
    If(Parts parts) {
      super(parts);
    }

    public Value condition() {
      return operand(0);
    }

    public Region then() {
      return body();
    }

    public Region otherwise() {
      return regions().get(1);
    }

    /** The region that runs if the condition has this value. */
    public Region side(boolean holds) {
      return holds ? then() : otherwise();
    }

    public boolean bothYield() {
      return then().yields() && otherwise().yields();
    }

    /** What one side yields for one of the results. */
    public Value yielded(boolean holds, Value result) {
      return side(holds).terminator().operand(results().indexOf(result));
    }
  }

  public static final class Parallel extends Instruction {
    Parallel(Parts parts) {
      super(parts);
    }

    public Value count() {
      return operand(0);
    }

    public Region identity() {
      return regions().get(1);
    }

    public Region combine() {
      return regions().get(2);
    }
  }

  /** {@link Opcode#FOR}. Passes ask it about its trips, and need not tell one test from another. */
  public static final class For extends Instruction {
    For(Parts parts) {
      super(parts);
    }

    public Value start() {
      return operand(0);
    }

    public Value end() {
      return operand(1);
    }

    public Value step() {
      return operand(2);
    }

    public Counting counting() {
      return attribute(Counting.class);
    }

    public Counting.Test test() {
      return counting().test();
    }

    /** How far a constant step takes the counter towards the end; 0 if the step is not constant. */
    public long stride() {
      return !step().isConstant() ? 0 : test().isUpward() ? step().bits() : -step().bits();
    }

    /** Whether it takes every value short of its end, up or down, and so cannot overflow. */
    public boolean hasUnitStride() {
      return stride() == 1 && !test().isInclusive();
    }

    /** Whether it has the canonical form, {@code for (int i = start; i < end; i++)}. */
    public boolean isCanonical() {
      return step().type() == Type.I32 && step().is(1) && test() == Counting.Test.LT;
    }

    /** Whether the counter is sure to reach the end without wrapping round. */
    public boolean alwaysEnds() {
      return counting().brief() || hasUnitStride();
    }

    /** Builds its test, on these values. */
    public Value goesOn(Builder builder, Value counter, Value end) {
      Opcode order = test().isInclusive() ? Opcode.LE : Opcode.LT;
      return test().isUpward()
          ? builder.emit(order, counter, end)
          : builder.emit(order, end, counter);
    }
  }
}
