package dev.merapi.translator.transform.placement;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Copies a nest so that its long local arrays are parts of temporaries in device memory, which have
 * a slot for each iteration. A parallel loop runs in batches, each as large as they have slots for.
 */
final class SpilledArrays extends Rewriter {
  private static final long BATCH_BYTES = 256L << 20;

  /** A constant length up to this stays with its invocation. */
  private static final int SHORT = 256;

  private static final Value MOST_ELEMENTS = Value.of((long) Integer.MAX_VALUE);
  private static final Fault TOO_MANY =
      new Fault(
          Fault.LIMIT,
          "The arrays that this kernel's invocations make at once have more than 2^31 elements."
              + " Launch fewer at a time, or make the arrays shorter.",
          "");

  /**
   * The temporary of one array.
   *
   * @param slots how many iterations it serves, as an i32
   * @param room how many elements it has for each, as an i32
   */
  private record Store(Value array, Value slots, Value room) {}

  private final Instruction nest;
  private final LocalArrays arrays;

  /** The inner parallel loops around each array that moves. */
  private final Map<Instruction, List<Instruction>> paths = new LinkedHashMap<>();

  /** The arrays that are used other than by loads and stores, and so must be in one piece. */
  private final Set<Value> viewed = new HashSet<>();

  private final Map<Instruction, Store> stores = new HashMap<>();

  /** For the others, the index of their first element. The rest follow a slot count apart. */
  private final Map<Value, Value> firsts = new HashMap<>();

  private Value slot = Value.of(0);

  /** For a nest that {@code outside} is about to copy, and whose bounds it has. */
  SpilledArrays(Rewriter outside, Instruction nest, LocalArrays arrays) {
    super(outside);

    this.nest = nest;
    this.arrays = arrays;

    survey(nest.body(), List.of());
  }

  private void survey(Region region, List<Instruction> loops) {
    for (Instruction step : region.instructions()) {
      Opcode opcode = step.opcode();
      if (step instanceof Ops.NewArray allocation
          && !(allocation.length().isConstant() && allocation.length().bits() <= SHORT)) {
        paths.put(allocation, loops);
      } else if (opcode != Opcode.LOAD && opcode != Opcode.STORE) {
        viewed.addAll(step.operands());
      }
      for (Region inner : step.regions()) {
        List<Instruction> more = new ArrayList<>(loops);
        more.addAll(opcode == Opcode.PARALLEL ? List.of(step) : List.of());
        survey(inner, more);
      }
    }
  }

  /** Whether the host can tell how many iterations make each array. */
  boolean canSpill() {
    for (List<Instruction> loops : paths.values()) {
      if (!arrays.widths.keySet().containsAll(loops)) {
        return false;
      }
    }
    return !paths.isEmpty();
  }

  /** Builds the nest, and gives its results. */
  List<Value> build() {
    if (nest.opcode() == Opcode.DISPATCH) {
      buildDispatch();
      return List.of();
    }
    Value bytes = Value.of(0L);
    for (Instruction array : paths.keySet()) {
      Value elements = times(slots(array, Value.of(1L)), longest(array));
      bytes = builder.add(bytes, builder.mul(elements, array.result().type().kind().bytes()));
    }
    Value count = map(((Ops.Parallel) nest).count());
    Value fitting = builder.emit(Opcode.DIV, Value.of(BATCH_BYTES), bytes);
    Value batch = builder.max(builder.min(count, fitting), Value.of(1L));
    allocate(batch);
    return builder.forLoop(
        Counting.UPWARD,
        Value.of(0L),
        count,
        batch,
        map(nest.initial()),
        (first, carried) ->
            buildBatch(first, builder.min(batch, builder.sub(count, first)), carried));
  }

  private List<Value> buildBatch(Value first, Value count, List<Value> initial) {
    Value offset = builder.convert(first, nest.counter().type());
    return recount(
        nest,
        List.of(count),
        initial,
        number -> {
          Value counter = builder.add(number, offset);
          slot = builder.convert(number, Type.I32);
          return counter;
        });
  }

  private void buildDispatch() {
    Value invocations = Value.of(1L);
    for (Value size : map(nest.operands())) {
      invocations = times(invocations, builder.wide(builder.max(size, Value.of(1))));
    }
    allocate(invocations);
    copy(nest);
  }

  private void allocate(Value iterations) {
    for (Instruction array : paths.keySet()) {
      Value slots = slots(array, iterations);
      Value elements = times(slots, longest(array));
      builder.at(array.position());
      builder.check(builder.lt(elements, MOST_ELEMENTS), TOO_MANY);
      Value temporary =
          builder.emit(
              Opcode.NEW_ARRAY, Allocation.SCRATCH, array.result().type(), narrow(elements));
      stores.put(array, new Store(temporary, narrow(slots), narrow(longest(array))));
    }
    builder.at(nest.position());
  }

  private Value longest(Instruction array) {
    return map(Objects.requireNonNull(arrays.longest.get(array)));
  }

  private Value width(Instruction loop) {
    return map(Objects.requireNonNull(arrays.widths.get(loop)));
  }

  private Value slots(Instruction array, Value iterations) {
    Value slots = iterations;
    for (Instruction loop : Objects.requireNonNull(paths.get(array))) {
      slots = times(slots, width(loop));
    }
    return slots;
  }

  /** A product of counts that cannot overflow. */
  private Value times(Value a, Value b) {
    return builder.min(builder.mul(a, b), MOST_ELEMENTS);
  }

  private Value narrow(Value value) {
    return builder.convert(value, Type.I32);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Store made = stores.get(instruction);
    Value array = instruction instanceof Ops.LoadOrStore access ? access.array() : null;
    Value first = firsts.get(array);
    if (made != null) {
      make((Ops.NewArray) instruction, made);
    } else if (array != null && first != null) {
      Store store = Objects.requireNonNull(stores.get(array.definition()));
      List<Value> operands = map(instruction.operands());
      operands.set(1, builder.add(builder.mul(operands.get(1), store.slots), first));
      bind(
          instruction.results(),
          builder.instruction(
              instruction.opcode(), null, operands, Value.types(instruction.results())));
    } else {
      copy(instruction);
    }
  }

  /** Where it can, lays the arrays of neighbouring iterations side by side, element by element. */
  private void make(Ops.NewArray allocation, Store store) {
    Value array = allocation.result();
    Value length = map(allocation.length());
    builder.check(builder.le(length, store.room), BoundLocalArrays.TOO_LONG);
    boolean whole = viewed.contains(array);
    Value own = slot(allocation);
    Value first = whole ? builder.mul(own, store.room) : own;
    Value stride = whole ? Value.of(1) : store.slots;
    bind(
        array,
        whole
            ? builder.emit(Opcode.SLICE, store.array, first, builder.add(first, length))
            : store.array);
    if (!whole) {
      firsts.put(array, first);
    }
    builder.range(
        Value.of(0),
        length,
        List.of(),
        (index, none) -> {
          builder.store(
              store.array,
              builder.add(builder.mul(index, stride), first),
              Value.zero(array.type().loaded()));
          return none;
        });
  }

  private Value slot(Instruction allocation) {
    Value own = slot;
    if (nest instanceof Ops.Dispatch dispatch) {
      for (Opcode id : List.of(Opcode.GROUP_ID, Opcode.LOCAL_ID)) {
        List<Value> sizes = id == Opcode.GROUP_ID ? dispatch.groups() : dispatch.groupSize();
        for (int axis = 2; axis >= 0; axis--) {
          Value place = builder.emit(id, axis, Type.I32);
          own = builder.add(builder.mul(own, map(sizes.get(axis))), place);
        }
      }
    }
    for (Instruction loop : Objects.requireNonNull(paths.get(allocation))) {
      own = builder.add(builder.mul(own, narrow(width(loop))), narrow(map(loop.counter())));
    }
    return own;
  }
}
