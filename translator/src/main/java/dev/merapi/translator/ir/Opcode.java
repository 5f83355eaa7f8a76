package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Fence;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Printout;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import org.jspecify.annotations.Nullable;

/**
 * Every operation, with its operands and meaning. Arithmetic means what it does in Java, and never
 * traps; memory accesses are unchecked, and rely on an earlier {@link #CHECK_INDEX}.
 */
public enum Opcode {
  ADD,
  SUB,
  MUL,
  /** An integer division by zero gives some value, harmlessly: a CHECK comes first. */
  DIV,
  REM,
  UNSIGNED_DIV,
  UNSIGNED_REM,
  /** The upper half of the signed double-width product. */
  MUL_HIGH,
  UNSIGNED_MUL_HIGH,
  NEG,
  ABS,
  MIN,
  MAX,
  /** On integers or booleans, as are OR, XOR and NOT. */
  AND,
  OR,
  XOR,
  NOT,
  /** (value, i32 count): the count is taken modulo the width, as for SHR and UNSIGNED_SHR. */
  SHL,
  SHR,
  UNSIGNED_SHR,
  /** Gives an i32, as do the counts of zeros. */
  BIT_COUNT,
  LEADING_ZEROS,
  TRAILING_ZEROS,
  REVERSE_BITS,
  /** On scalars. False for NaN, as are LT and LE. */
  EQ,
  /** True for NaN. */
  NE,
  LT,
  LE,
  UNSIGNED_LT,
  /** (condition, if true, if false), of any type. */
  SELECT,
  /** Java's cast to the result's type, between numbers or from bool to i32. */
  CONVERT,
  /** An i32 as an unsigned i64. */
  ZERO_EXTEND,
  /** The same bits, between i32 and f32 or between i64 and f64. */
  BITCAST,
  SQRT,
  FMA,
  /** The function of {@link Math} that the attribute names; on f32, in ulps of float. */
  MATH(Effect.NONE, Place.ANY, MathFunction.class),
  /** Whether the driver has this quirk. False on the host. */
  QUIRK(Effect.NONE, Place.DEVICE, Quirk.class),
  /** The device's own instruction, which appears when numbers are lowered. */
  NATIVE(Effect.NONE, Place.DEVICE, NativeFunction.class),
  /** In the number library, marks its branch as rarely taken. Lowering removes it. */
  OUT_OF_LINE(Effect.WRITES, Place.DEVICE, null),

  /** (array): its length, or -1 for null. */
  LENGTH,
  /** (array or object). */
  IS_NULL,
  /** (a, b): whether they are the same array or object. */
  SAME,
  /** (array, from, to): a view. */
  SLICE,
  /** (value): the same value, marked as declared {@code @Reduce} under this name. */
  REDUCED(Effect.NONE, Place.ANY, String.class),
  /**
   * (length): on the host a device temporary, and in device code a local array. One whose length is
   * not constant later gets its capacity, a value of the host, as a second operand.
   */
  NEW_ARRAY(Effect.ALLOCATES, Place.ANY, Allocation.class),
  /** (array of primitives, index). */
  LOAD(Effect.READS),
  /** (array of arrays or of objects, index). */
  ROW(Effect.READS),
  /** (array, index, value): narrow elements keep the low bits, and booleans the lowest. */
  STORE(Effect.WRITES),
  /**
   * (array, index): one result for each of 2, 4, 8 or 16 adjacent elements, at most 16 bytes in
   * all, whose address is a multiple of their total size.
   */
  LOAD_WIDE(Effect.READS, Place.DEVICE, null),
  /** (array, index, values...), shaped and aligned as for LOAD_WIDE. */
  STORE_WIDE(Effect.WRITES, Place.DEVICE, null),
  /**
   * (array of narrow elements, index): the bits of the next 16 bytes, as four i32. The attribute
   * says whether their address is a multiple of 16.
   */
  LOAD_WORDS(Effect.READS, Place.DEVICE, Boolean.class),
  /** (array, index, four i32), as for LOAD_WORDS. */
  STORE_WORDS(Effect.WRITES, Place.DEVICE, Boolean.class),
  /** (array, index, value), with the expected value before it for a comparison: the old element. */
  ATOMIC(Effect.WRITES, Place.DEVICE, AtomicOperation.class),

  /** (condition, message arguments...): faults unless the condition holds. */
  CHECK(Effect.FAULTS, Place.ANY, Fault.class),
  /**
   * (index, length): faults with {@link dev.merapi.translator.ir.attribute.Fault#INDEX} unless
   * {@code 0 <= index < length}.
   */
  CHECK_INDEX(Effect.FAULTS),

  /** (the primitives of its items...): prints. In device code it is lowered before scheduling. */
  PRINT(Effect.WRITES, Place.ANY, Printout.class),
  /** The launch's log, an i32[] to which device code appends these printouts. */
  PRINT_LOG(Effect.WRITES, Place.HOST, Printout.Table.class),

  /** (object): the field's value, or zero for a null object. Narrow fields give an i32. */
  GET_FIELD(Effect.READS, Place.HOST, Member.class),
  GET_STATIC(Effect.READS, Place.HOST, Member.class),
  /** (object, value). */
  PUT_FIELD(Effect.WRITES, Place.HOST, Member.class),
  /** (value). */
  PUT_STATIC(Effect.WRITES, Place.HOST, Member.class),
  /**
   * (object or array): a fact about the objects that it leads to, as an array of primitives. Within
   * a launch, the same Java array and column always give the same array.
   */
  GATHER(Effect.READS, Place.HOST, Column.class),
  /** (arguments...): calls this constructor or static method; an array's takes its lengths. */
  NEW_OBJECT(Effect.ALLOCATES, Place.HOST, Member.class),
  /** (a, b): whether two arrays, or any of their rows, share an element. Either may be null. */
  OVERLAP(Effect.NONE, Place.HOST, null),
  /** (array): the i32 index of its first element in the array that it is a slice of, or else 0. */
  OFFSET(Effect.NONE, Place.HOST, null),
  /**
   * (flags, arguments..., overlaps...): faults if two iterations of the nest that this function
   * holds are found to race. {@link Ops.CheckRaces} names the operands.
   */
  CHECK_RACES(Effect.FAULTS, Place.HOST, Function.class),
  /** (array, bytes): whether its address on the device, or each row's, is a multiple of bytes. */
  ALIGNED,
  /** (array of arrays): the length of its shortest row, -1 if one is null, or MAX_VALUE if none. */
  SHORTEST_ROW(Effect.NONE, Place.HOST, null),
  /** (array of arrays): the length of its longest row, or -1 if it has none. */
  LONGEST_ROW(Effect.NONE, Place.HOST, null),
  /** (array of arrays, first, i64 count): whether two of those rows lead to one element. */
  SHARES_ROWS(Effect.NONE, Place.HOST, null),
  /** Keeps the loops around it on the host. It goes once serial code has been given its place. */
  STAY_ON_HOST(Effect.WRITES, Place.HOST, null),
  /** (): how many multiprocessors the device has, as an i32. */
  PROCESSORS(Effect.NONE, Place.HOST, null),
  /**
   * (f64 iterations, i32 choice, i32 rivals): the number of the schedule to run, at the place in
   * the kernel that the attribute names. It is the cost model's choice until the runtime has timed
   * a faster one. Rivals has a bit for each that is worth trying; all of those give the same
   * result.
   */
  TUNING(Effect.NONE, Place.HOST, Integer.class),
  /**
   * (groups in x, y, z, arguments..., {@link FootprintOperands footprints}...): runs the program's
   * shader with this index.
   */
  LAUNCH(Effect.WRITES, Place.HOST, Integer.class),

  /** The group's number along this axis (0, 1 or 2). */
  GROUP_ID(Effect.NONE, Place.DEVICE, Integer.class),
  /** The invocation's number within its group, along this axis. */
  LOCAL_ID(Effect.NONE, Place.DEVICE, Integer.class),
  /**
   * (length): an array shared by the group, not zeroed. The attribute is the most elements that one
   * access to it moves. In a grid kernel that has yet to be lowered, it is 1 if the array counts as
   * zeroed, and otherwise 0.
   */
  SHARED_ARRAY(Effect.ALLOCATES, Place.DEVICE, Integer.class),
  /** Waits for the whole group. The attribute is true if it orders more than shared arrays. */
  BARRIER(Effect.WRITES, Place.DEVICE, Boolean.class),
  /** The invocation's number within its group, counted along x first. */
  LOCAL_INDEX(Effect.NONE, Place.DEVICE, null),
  /** (i32 that the host knows): the same value, for each of which the shader is emitted apart. */
  SPECIALIZED(Effect.NONE, Place.DEVICE, null),
  /**
   * Starts a grid kernel's dispatch. Until that is lowered it has the operands (invocations in x,
   * y, z).
   */
  GRID(Effect.WRITES, Place.DEVICE, SubgroupUse.class),
  FENCE(Effect.WRITES, Place.DEVICE, Fence.class),
  SUBGROUP(Effect.WRITES, Place.DEVICE, SubgroupOperation.class),
  MATRIX(Effect.WRITES, Place.DEVICE, MatrixOperation.class),
  /** (a, b): the dot product of the four bytes in each. */
  PACKED_DOT(Effect.NONE, Place.DEVICE, Signs.class),

  /** (arguments...): the results of this function. */
  CALL(Effect.WRITES, Place.ANY, Function.class),
  /**
   * (inputs..., i32 amount): runs a nest under a schedule, and gives the last dispatch's number of
   * groups. The code is generated only if this is reached.
   */
  DEFERRED(Effect.WRITES, Place.HOST, Deferred.class),
  /** (condition), then two regions. */
  IF(Effect.REGIONS),
  /** One labelled region, which a YIELD or a BREAK leaves. */
  BLOCK(Effect.REGIONS),
  /** (initial values...): a labelled region over the carried values, which only a BREAK ends. */
  LOOP(Effect.REGIONS, Place.ANY, LoopMark.class),
  /**
   * (start, end, step, initial values...): a labelled region over the counter and the carried
   * values, which are also the results. It is exactly Java's {@code for (i = start; i test end; i
   * += step)}, on i32 or i64, overflow included.
   */
  FOR(Effect.REGIONS, Place.ANY, Counting.class),
  /**
   * (i64 count, initial values...): a labelled region over the iteration's number from 0 (an i64,
   * or its low half as an i32) and the carried values, run in any order. Only a CONTINUE leaves it.
   * Carried values are reductions, and bring two more regions: one yields their identities, and one
   * yields the combination of two sets of them, the left set's parameters first.
   */
  PARALLEL(Effect.REGIONS, Place.ANY, LoopMark.class),
  /**
   * (groups in x, y, z, group size in x, y, z, {@link FootprintOperands footprints}...): a labelled
   * region that every invocation runs on the device, using host values freely. A YIELD or a BREAK
   * ends the invocation. Nothing runs if a number of groups is not positive.
   */
  DISPATCH(Effect.REGIONS, Place.HOST, null),
  /**
   * (extents..., most groups, arrays for partial results..., arrays for totals...): describes the
   * box of iterations of a {@link Deferred} variant, and is never run. Its region takes an index
   * along each axis, and yields what that iteration adds to the reductions, which bring regions as
   * for PARALLEL. The attribute says whether its dispatches announce footprints.
   */
  NEST(Effect.REGIONS, Place.HOST, Boolean.class),

  /** (values...): the results of the IF or BLOCK whose region this ends. */
  YIELD(Effect.EXITS),
  /** (values...): the results of the enclosing instruction with this label. */
  BREAK(Effect.EXITS),
  /** (values...): the next carried values of the enclosing loop with this label. */
  CONTINUE(Effect.EXITS),
  /** (values...): the function's results. */
  RETURN(Effect.EXITS),
  /** Follows a CHECK that always fails, or an instruction that control never falls out of. */
  UNREACHABLE(Effect.EXITS);

  /** What an instruction does besides giving its results. */
  public enum Effect {
    /** Nothing: it may be moved, repeated or dropped. */
    NONE,
    READS,
    ALLOCATES,
    WRITES,
    FAULTS,
    /** Whatever its regions do. */
    REGIONS,
    EXITS
  }

  /** Where an instruction can run. */
  public enum Place {
    ANY,
    HOST,
    DEVICE
  }

  private final Effect effect;
  private final Place place;
  private final @Nullable Class<?> attributeType;

  Opcode() {
    this(Effect.NONE);
  }

  Opcode(Effect effect) {
    this(effect, Place.ANY, null);
  }

  Opcode(Effect effect, Place place, @Nullable Class<?> attributeType) {
    this.effect = effect;
    this.place = place;
    this.attributeType = attributeType;
  }

  public Effect effect() {
    return effect;
  }

  public Place place() {
    return place;
  }

  /** The class of this opcode's attribute, which {@link Attributes} can write and read. */
  public @Nullable Class<?> attributeType() {
    return attributeType;
  }

  public boolean isPure() {
    return effect == Effect.NONE;
  }

  /** Whether the host can work out the result for a shader, given the operands. */
  public boolean isRepeatableOnHost() {
    return isPure() && (place != Place.DEVICE || this == SPECIALIZED);
  }

  public boolean isTerminator() {
    return effect == Effect.EXITS;
  }

  public boolean isLoop() {
    return this == LOOP || this == FOR || this == PARALLEL;
  }

  /** Whether {@link Arithmetic} gives the result from the operands' bits. */
  public boolean isArithmetic() {
    return ordinal() <= MATH.ordinal();
  }

  public boolean isCommutative() {
    return switch (this) {
      case ADD, MUL, MUL_HIGH, UNSIGNED_MUL_HIGH, MIN, MAX, AND, OR, XOR, EQ, NE -> true;
      default -> false;
    };
  }
}
