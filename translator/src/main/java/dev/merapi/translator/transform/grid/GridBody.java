package dev.merapi.translator.transform.grid;

import dev.merapi.translator.analysis.dataflow.Uniformity;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes one version of a grid kernel's DISPATCH, as {@link LowerGrids} describes it. */
final class GridBody extends Rewriter {
  private static final Fault MISALIGNED_MATRIX =
      new Fault(
          "java.lang.IllegalArgumentException",
          "A slice that holds a matrix must start at a multiple of 16 bytes",
          "");

  private final GridKernel kernel;
  private final WideAccesses wide;
  private final boolean assumptionsHold;
  private final List<Value> groupSize;

  /** Drivers cut only a group of one row into subgroups in the order of the local index. */
  private final boolean isFlat;

  private Value invocations = Value.of(1);

  GridBody(Rewriter host, GridKernel kernel, WideAccesses wide, boolean assumptionsHold) {
    super(host);
    this.kernel = kernel;
    this.wide = wide;
    this.assumptionsHold = assumptionsHold;
    groupSize = host.map(kernel.dispatch.groupSize());
    isFlat = kernel.subgroups.size() > 1;
  }

  /** Whether a number, or an array's address, is a multiple of a power of two. */
  static Value isMultiple(Builder builder, Value value, int factor) {
    return value.type().isArray()
        ? builder.emit(Opcode.ALIGNED, value, Value.of(factor))
        : builder.eq(builder.and(value, Value.of(factor - 1)), Value.of(0));
  }

  List<Value> dispatch() {
    for (Value size : groupSize) {
      // The product saturates, so that the runtime refuses a group that is too large.
      invocations =
          builder.convert(
              builder.min(
                  builder.mul(builder.wide(invocations), builder.wide(size)),
                  Value.of((long) Integer.MAX_VALUE)),
              Type.I32);
    }
    List<Value> operands = map(kernel.dispatch.groups());
    operands.addAll(isFlat ? List.of(invocations, Value.of(1), Value.of(1)) : groupSize);
    Label label = relabel(Objects.requireNonNull(kernel.dispatch.label()));
    Region body =
        builder.yielding(
            List.of(),
            () -> {
              builder.effect(Opcode.GRID, kernel.subgroups);
              makeSharedArrays();
              if (kernel.meeting == null) {
                builder.when(isSurplus(), () -> builder.exit(Opcode.BREAK, label, List.of()));
              }
              return inline(kernel.dispatch.body(), List.of());
            });
    return builder.construct(Opcode.DISPATCH, null, label, operands, List.of(), List.of(body));
  }

  private Value isSurplus() {
    Value inside = Value.TRUE;
    for (int axis = 0; axis < 3; axis++) {
      if (!groupSize.get(axis).is(1)) {
        Value first =
            builder.mul(builder.emit(Opcode.GROUP_ID, axis, Type.I32), groupSize.get(axis));
        inside =
            builder.and(
                inside,
                builder.emit(
                    Opcode.UNSIGNED_LT,
                    builder.add(first, localId(axis)),
                    map(kernel.header.invocations(axis))));
      }
    }
    return builder.not(inside);
  }

  /** Makes them before any invocation can leave, so that all help to clear them. */
  private void makeSharedArrays() {
    boolean cleared = false;
    for (Instruction instruction : kernel.instructions) {
      if (instruction instanceof Ops.SharedArray shared) {
        Value array = shared.result();
        bind(
            array,
            builder.emit(
                Opcode.SHARED_ARRAY, wide.width(array), array.type(), early(shared.length())));
        if (isZeroed(shared)
            && !kernel.repeated.contains(shared)
            && !Overwrites.areComplete(kernel, shared)) {
          clear(map(array));
          cleared = true;
        }
      }
    }
    if (cleared) {
      builder.effect(Opcode.BARRIER, false);
    }
  }

  private static boolean isZeroed(Ops.SharedArray sharedArray) {
    return sharedArray.width() != 0;
  }

  /** Computes a pure value ahead of its place. */
  private Value early(Value value) {
    if (kernel.local.contains(value)) {
      Instruction definition = Objects.requireNonNull(value.definition());
      for (Value operand : definition.operands()) {
        early(operand);
      }
      copy(definition);
    }
    return map(value);
  }

  /** Stores whole vectors, to which the array is padded. */
  private void clear(Value array) {
    Ops.SharedArray allocation = Objects.requireNonNull(array.definedBy(Ops.SharedArray.class));
    int width = allocation.width();
    builder.forLoop(
        Counting.BRIEF,
        builder.mul(localIndex(), width),
        allocation.length(),
        builder.mul(invocations, width),
        List.of(),
        (index, nothing) -> {
          List<Value> operands = new ArrayList<>(List.of(array, index));
          operands.addAll(Collections.nCopies(width, Value.zero(array.type().loaded())));
          return builder.instruction(
              width == 1 ? Opcode.STORE : Opcode.STORE_WIDE, null, operands, List.of());
        });
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case GRID -> {}
      case LOCAL_INDEX -> bind(instruction.result(), localIndex());
      case LOCAL_ID -> bind(instruction.result(), localId(((Ops.Id) instruction).axis()));
      case SHARED_ARRAY -> {
        if (kernel.repeated.contains(instruction)) {
          builder.effect(Opcode.BARRIER, false);
          if (isZeroed((Ops.SharedArray) instruction)) {
            clear(map(instruction.result()));
            builder.effect(Opcode.BARRIER, false);
          }
        }
      }
      case SUBGROUP -> subgroup((Ops.Subgroup) instruction);
      case MATRIX -> matrix((Ops.Matrix) instruction);
      case LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS ->
          bind(instruction.results(), wideAccess((Ops.Wide) instruction));
      case BARRIER ->
          builder.effect(Opcode.BARRIER, kernel.barriers.isFull((Ops.Barrier) instruction));
      case DIV, REM -> divide(instruction);
      default -> copy(instruction);
    }
    if (kernel.barriers.needsOneAfter(instruction) && !builder.isTerminated()) {
      builder.effect(Opcode.BARRIER, true);
    }
  }

  private Value localIndex() {
    boolean oneRow = isFlat || (groupSize.get(1).is(1) && groupSize.get(2).is(1));
    return oneRow
        ? builder.emit(Opcode.LOCAL_ID, 0, Type.I32)
        : builder.emit(Opcode.LOCAL_INDEX, null, Type.I32);
  }

  private Value localId(int axis) {
    if (!isFlat) {
      return builder.emit(Opcode.LOCAL_ID, axis, Type.I32);
    }
    Value id = localIndex();
    boolean isSlowest = true;
    for (int other = 0; other < 3; other++) {
      id = other < axis ? builder.emit(Opcode.UNSIGNED_DIV, id, groupSize.get(other)) : id;
      isSlowest &= other <= axis || groupSize.get(other).is(1);
    }
    return isSlowest ? id : builder.emit(Opcode.UNSIGNED_REM, id, groupSize.get(axis));
  }

  private void subgroup(Ops.Subgroup instruction) {
    SubgroupOperation operation = instruction.operation();
    if (operation.action() != SubgroupOperation.Action.AGREE) {
      boolean divergent = kernel.uniformity.flow(instruction) == Uniformity.Level.LANE;
      copy(instruction, divergent ? operation.asDivergent() : operation);
    }
  }

  private void matrix(Ops.Matrix instruction) {
    MatrixOperation operation = instruction.operation();
    if (operation.movesData()
        && instruction.array().definedBy(Opcode.SHARED_ARRAY) == null
        && !isAssumedAligned(instruction.array())) {
      Value array = map(instruction.array());
      builder.check(
          isMultiple(builder, array, operation.alignment(array.type().kind())), MISALIGNED_MATRIX);
    }
    copy(instruction);
  }

  /** Ids are never negative, and dividing without a sign is a shift. */
  private void divide(Instruction division) {
    List<Value> operands = map(division.operands());
    if (operands.get(1).isConstant() && operands.get(1).bits() > 0 && isId(operands.get(0))) {
      bind(
          division.result(),
          builder.emit(
              division.opcode() == Opcode.DIV ? Opcode.UNSIGNED_DIV : Opcode.UNSIGNED_REM,
              operands.get(0),
              operands.get(1)));
    } else {
      copy(division);
    }
  }

  private static boolean isId(Value value) {
    Instruction definition = value.definition();
    return definition != null
        && switch (definition.opcode()) {
          case LOCAL_ID, LOCAL_INDEX, GROUP_ID -> true;
          case UNSIGNED_DIV, UNSIGNED_REM, AND -> isId(definition.operand(0));
          default -> false;
        };
  }

  private boolean isAssumedAligned(Value array) {
    return assumptionsHold && !kernel.local.contains(array);
  }

  private List<Value> wideAccess(Ops.Wide access) {
    if (wide.isAligned(access, assumptionsHold)) {
      return aligned(access);
    }
    Value array = map(access.array());
    int count = access.elements();
    Value fits =
        builder.and(
            isMultiple(builder, array, count * array.type().kind().bytes()),
            isMultiple(builder, map(access.index()), count));
    return builder.ifElse(fits, () -> aligned(access), () -> unaligned(access));
  }

  private List<Value> aligned(Ops.Wide access) {
    return like(access, access.attribute() == null ? null : true);
  }

  private List<Value> unaligned(Ops.Wide access) {
    if (access.attribute() != null) {
      return like(access, false);
    }
    List<Value> loaded = new ArrayList<>();
    for (int i = 0; i < access.elements(); i++) {
      Value index = builder.add(map(access.index()), i);
      if (access.opcode() == Opcode.LOAD_WIDE) {
        loaded.add(builder.load(map(access.array()), index));
      } else {
        builder.store(map(access.array()), index, map(access.values().get(i)));
      }
    }
    return loaded;
  }

  private List<Value> like(Instruction instruction, @Nullable Object attribute) {
    return builder.instruction(
        instruction.opcode(), attribute, map(instruction.operands()), instruction.resultTypes());
  }
}
