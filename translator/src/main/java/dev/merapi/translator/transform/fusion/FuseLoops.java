package dev.merapi.translator.transform.fusion;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.UseCounts;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs adjacent parallel loops as one where each iteration needs only the same iteration of the
 * loops before, so that what they hand on stays in registers.
 *
 * <p>Output: the host takes the fused loop if the counts are equal, the arrays that must not
 * overlap do not, no two iterations share an element that is handed on, and nothing can fault
 * before the last loop. Otherwise it runs the loops as they were, and so throws what the JVM would.
 * Arrays that the fused loop makes local are left to {@link
 * dev.merapi.translator.transform.simplify.ScalarArrays}.
 */
public final class FuseLoops extends Rewriter {
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Instruction, FusionChain> byFirstLoop = new HashMap<>();
  private final Set<Instruction> absorbed = new HashSet<>();
  private final Aliases aliases;
  private final Polynomial.Expander expander;
  private final UseCounts uses;

  private final TranslationObserver observer;

  private FuseLoops(Function function, TranslationObserver observer) {
    this.observer = observer;
    aliases = new Aliases(function);
    expander = new Polynomial.Expander(function.body().definedValues());
    uses = new UseCounts(function.body().instructions());
  }

  /** The rewritten function, or the same one if no loops fuse. */
  public static Function apply(Function function, TranslationObserver observer) {
    if (!hasNeighbours(function.body())) {
      return function;
    }
    FuseLoops pass = new FuseLoops(function, observer);
    pass.plan(function.body());
    return pass.byFirstLoop.isEmpty() ? function : pass.run(function);
  }

  private static boolean hasNeighbours(Region region) {
    int loops = 0;
    for (Instruction instruction : region.instructions()) {
      loops += instruction.opcode() == Opcode.PARALLEL ? 1 : 0;
      for (Region inner : instruction.isParallel() ? List.<Region>of() : instruction.regions()) {
        loops += hasNeighbours(inner) ? 2 : 0;
      }
    }
    return loops > 1;
  }

  private void plan(Region region) {
    FusionChain chain = null;
    List<Instruction> between = new ArrayList<>();
    for (Instruction instruction : region.instructions()) {
      if (instruction instanceof Ops.Parallel parallel) {
        FusionStage stage = FusionStage.of(parallel, expander, summaries);
        if (chain != null && joins(chain, stage, between, parallel.position())) {
          byFirstLoop.put(chain.code.get(0), chain);
          absorbed.addAll(between);
          absorbed.add(parallel);
        } else {
          chain = stage == null ? null : new FusionChain(stage, aliases);
        }
        between.clear();
      } else if (chain != null && chain.canPass(instruction, summaries.of(instruction))) {
        between.add(instruction);
      } else {
        chain = null;
        for (Region inner : instruction.isParallel() ? List.<Region>of() : instruction.regions()) {
          plan(inner);
        }
      }
    }
  }

  private boolean joins(
      FusionChain chain, @Nullable FusionStage stage, List<Instruction> between, Position loop) {
    String obstacle = stage == null ? "it is no plain nest over a box" : chain.obstacle(stage);
    if (obstacle == null && !isFaultless(chain.last())) {
      obstacle = "that one has a check that the host cannot decide";
    }
    if (stage == null || obstacle != null) {
      observer.remark(loop, "not fused with the loop before: " + obstacle);
      return false;
    }
    observer.remark(loop, "fused with the loop before, where counts and arrays allow");
    chain.add(stage, between);
    return true;
  }

  /** Whether the host can ever show that a stage will not fault. */
  private static boolean isFaultless(FusionStage stage) {
    Builder scratch = new Builder();
    scratch.begin(List.of());
    return !stage.faultless(scratch).is(0);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    FusionChain chain = byFirstLoop.get(instruction);
    if (chain != null) {
      fuse(chain);
    } else if (!absorbed.contains(instruction)) {
      copy(instruction);
    }
  }

  private void fuse(FusionChain chain) {
    List<Instruction> unfused = new ArrayList<>();
    List<Value> results = new ArrayList<>();
    Value guard = Value.TRUE;
    for (Instruction instruction : chain.code) {
      builder.at(instruction.position());
      if (instruction.opcode().isPure()) {
        copy(instruction);
      } else if (instruction instanceof Ops.NewArray allocation) {
        // Its length has not been checked yet.
        Value length = builder.max(map(allocation.length()), Value.of(0));
        bind(
            allocation.result(),
            builder.emit(
                Opcode.NEW_ARRAY, allocation.attribute(), allocation.result().type(), length));
      } else {
        unfused.add(instruction);
        results.addAll(instruction.results());
        guard = builder.and(guard, passes(instruction));
      }
    }
    Set<Instruction> proved = new HashSet<>();
    guard = builder.and(builder.and(guard, fits(chain)), faultless(chain, proved));
    FusedLoop fused = new FusedLoop(builder, this, chain.stages, chain.transients(uses), proved);
    Supplier<List<Value>> separately =
        () -> {
          for (Instruction instruction : unfused) {
            builder.at(instruction.position());
            copy(instruction);
          }
          return map(results);
        };
    Supplier<List<Value>> together =
        () -> {
          checkRacesAhead(unfused);
          return fused.build(0);
        };
    bind(results, builder.ifElse(guard, together, separately));
  }

  /** Copies the later loops' checks, less their data, which the earlier loops have yet to write. */
  private void checkRacesAhead(List<Instruction> code) {
    for (Instruction instruction : code) {
      if (instruction instanceof Ops.CheckRaces check) {
        List<Value> operands = map(check.operands());
        operands.replaceAll(value -> value.type().rank() == 1 ? Value.zero(value.type()) : value);
        builder.instruction(Opcode.CHECK_RACES, check.nest(), operands, List.of());
      }
    }
  }

  private Value passes(Instruction instruction) {
    Value first = map(instruction.operand(0));
    return switch (instruction.opcode()) {
      case CHECK -> first;
      case CHECK_INDEX ->
          builder.and(
              builder.le(Value.of(0), first),
              builder.lt(first, map(((Ops.CheckIndex) instruction).length())));
      case IF -> builder.not(first);
      default -> Value.TRUE;
    };
  }

  private Value fits(FusionChain chain) {
    Value fits = Value.TRUE;
    List<Ops.Parallel> box = chain.stages.get(0).levels;
    for (FusionStage stage : chain.stages) {
      for (int depth = 0; depth < box.size(); depth++) {
        Value count = map(stage.levels.get(depth).count());
        fits = builder.and(fits, builder.eq(count, map(box.get(depth).count())));
      }
    }
    for (FusionChain.Condition condition : chain.conditions) {
      Builder scratch = new Builder();
      Region test = scratch.yielding(List.of(), () -> List.of(condition.build(scratch)));
      fits = builder.and(fits, inline(test, List.of()).get(0));
    }
    return fits;
  }

  /**
   * Builds the condition under which the stages cannot fault, and lists the checks that it covers.
   */
  private Value faultless(FusionChain chain, Set<Instruction> proved) {
    Value all = Value.TRUE;
    for (FusionStage stage : chain.stages) {
      // The proof is built on the original's values, and then copied like any other code.
      Builder scratch = new Builder();
      Region proof = scratch.yielding(List.of(), () -> List.of(stage.faultless(scratch)));
      if (stage != chain.last() || !proof.terminator().operand(0).is(0)) {
        all = builder.and(all, inline(proof, List.of()).get(0));
        for (Instruction instruction : stage.nest.loop.body().flatten()) {
          if (instruction.opcode().effect() == Opcode.Effect.FAULTS) {
            proved.add(instruction);
          }
        }
      }
    }
    return all;
  }
}
