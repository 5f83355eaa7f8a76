package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Proof;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The host conditions under which a group may fetch for its iterations ahead of them. */
final class TileSafety {
  private TileSafety() {}

  /** Assumes that no store in lockstep changes what another invocation fetches. */
  static void requireUnwritten(Builder host, TileableNest found, Assumptions assumptions) {
    Set<Value> written =
        new EffectSummary.Cache().of(new Region(List.of(), found.lockstep())).writtenArrays();
    Set<Value> varying = written.isEmpty() ? Set.of() : found.nest().body().definedValues();
    for (Value array : written) {
      for (StagedLoop.Load load : found.loads()) {
        for (Instruction step : load.slice()) {
          if (step instanceof Ops.Load read) {
            assumptions.require(Aliases.disjoint(host, array, read.array(), varying));
          }
        }
      }
    }
  }

  /**
   * A host condition that loads stay in bounds when every iteration runs each loop's whole range.
   */
  static Value areInBounds(Builder host, LoopNest nest, Map<Instruction, StagedLoop> loops) {
    Assumptions assumptions = new Assumptions(host);
    Set<Instruction> checks = new HashSet<>();
    Region widened =
        new Rewriter() {
          private boolean inside;

          @Override
          protected void rewrite(Instruction instruction) {
            StagedLoop loop = loops.get(instruction);
            if (loop != null && !loop.isFixed()) {
              inside = true;
              bind(
                  instruction.results(),
                  builder.range(
                      loop.first(),
                      loop.end(),
                      map(instruction.initial()),
                      (counter, carried) -> inlineTrip(instruction, counter, carried)));
              inside = false;
              return;
            } else if (inside
                && instruction instanceof Ops.Access read
                && read.opcode().effect() == Opcode.Effect.READS) {
              Value array = read.array();
              List<Value> bound =
                  List.of(
                      map(read.index()), (map(array) == array ? host : builder).length(map(array)));
              Instruction check =
                  Instruction.of(
                      Opcode.CHECK_INDEX,
                      null,
                      null,
                      bound,
                      List.of(),
                      List.of(),
                      instruction.position());
              builder.append(check);
              checks.add(check);
            } else if (inside && instruction.opcode() == Opcode.CALL) {
              assumptions.require(Value.FALSE);
            }
            copy(instruction);
          }
        }.rewriteRegion(nest.body());
    Ranges ranges = nest.with(widened).ranges(host);
    ranges.walk(
        widened,
        check -> {
          if (checks.contains(check)) {
            assumptions.require(Proof.of(host, ranges, check));
          }
        });
    return assumptions.condition();
  }
}
