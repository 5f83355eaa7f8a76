package dev.merapi.translator.transform.grid;

import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.analysis.dataflow.Uniformity;
import dev.merapi.translator.analysis.dataflow.Uniformity.Level;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known about one grid kernel's DISPATCH. Making it refuses a kernel that could hang. */
final class GridKernel {
  final Ops.Dispatch dispatch;
  final Ops.Grid header;
  final SubgroupUse subgroups;
  final Uniformity uniformity;
  final List<Instruction> instructions;
  final Set<Value> local;
  final BarrierScopes barriers;

  /** The shared arrays that are made in a loop, and so again and again. */
  final Set<Instruction> repeated = new HashSet<>();

  /** Where the whole group first has to meet, if it does. */
  @Nullable Position meeting;

  private final Set<Position> divergentLoops = new HashSet<>();

  GridKernel(Ops.Dispatch dispatch, Ops.Grid header) {
    this.dispatch = dispatch;
    this.header = header;
    subgroups = header.subgroups();
    uniformity = new Uniformity(dispatch, subgroups.size());
    instructions = dispatch.body().flatten();
    local = dispatch.body().definedValues();
    barriers = new BarrierScopes(dispatch.body(), local);
    check(dispatch.body(), false);
    if (!repeated.isEmpty()) {
      refuseKeptArrays();
    }
  }

  /**
   * The iterations of a loop reuse one piece of shared memory, so none may see an earlier one's.
   */
  private void refuseKeptArrays() {
    Provenance provenance = new Provenance(List.of(), new Region(List.of(), List.of(dispatch)));
    for (Instruction loop : instructions) {
      for (Value carried : loop.opcode().isLoop() ? loop.carried() : List.<Value>of()) {
        for (Value root : provenance.roots(carried)) {
          require(
              !repeated.contains(root.definition()) || !loop.body().definedValues().contains(root),
              Diagnostic.SHARED_ARRAY_KEPT,
              loop);
        }
      }
    }
  }

  Value groupSize(int axis) {
    return dispatch.groupSize().get(axis);
  }

  private void check(Region region, boolean inLoop) {
    for (Instruction instruction : region.instructions()) {
      switch (instruction.opcode()) {
        case BARRIER -> {
          require(
              uniformity.flow(instruction) == Level.GROUP,
              Diagnostic.DIVERGENT_BARRIER,
              instruction);
          meet(instruction);
        }
        case SHARED_ARRAY -> checkShared((Ops.SharedArray) instruction, inLoop);
        case SPECIALIZED ->
            require(isKnownToHost(instruction.operand(0)), Diagnostic.SHARED_LENGTH, instruction);
        case SUBGROUP -> checkSubgroup((Ops.Subgroup) instruction);
        case LOOP, FOR -> {
          if (uniformity.flow(instruction) == Level.LANE && subgroups.size() > 1) {
            divergentLoops.add(instruction.position());
          }
        }
        default -> {}
      }
      for (Region inner : instruction.regions()) {
        check(inner, inLoop || instruction.opcode().isLoop());
      }
    }
  }

  private void checkShared(Ops.SharedArray allocation, boolean inLoop) {
    require(isKnownToHost(allocation.length()), Diagnostic.SHARED_LENGTH, allocation);
    require(
        uniformity.flow(allocation) == Level.GROUP, Diagnostic.DIVERGENT_SHARED_ARRAY, allocation);
    if (inLoop) {
      repeated.add(allocation);
      meet(allocation);
    }
  }

  private void checkSubgroup(Ops.Subgroup instruction) {
    SubgroupOperation operation = instruction.operation();
    if (operation.action() == SubgroupOperation.Action.AGREE) {
      require(
          uniformity.flow(instruction).or(uniformity.of(instruction.operands())) != Level.LANE,
          Diagnostic.DIVERGENT_MATRIX,
          instruction);
    }
    require(
        operation.mayBeInside() == null || !divergentLoops.contains(operation.mayBeInside()),
        Diagnostic.UNCLEAR_REJOINING,
        instruction);
  }

  private boolean isKnownToHost(Value value) {
    Instruction definition = value.definition();
    if (!local.contains(value)) {
      return true;
    } else if (definition == null || !definition.opcode().isRepeatableOnHost()) {
      return false;
    }
    for (Value operand : definition.operands()) {
      if (!isKnownToHost(operand)) {
        return false;
      }
    }
    return true;
  }

  private void meet(Instruction instruction) {
    if (meeting == null) {
      meeting = instruction.position();
    }
  }

  private static void require(boolean holds, Diagnostic otherwise, Instruction instruction) {
    if (!holds) {
      throw new TranslationException(otherwise, instruction.position());
    }
  }
}
