package dev.merapi.translator.transform.fusion;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.UseCounts;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stages in a row that can run as one loop, with the host code between them. */
final class FusionChain {
  /** Something about the arrays that only the host can tell. */
  sealed interface Condition {
    Value build(Builder host);
  }

  /** Two arrays do not overlap. */
  private record Separate(Value first, Value second) implements Condition {
    @Override
    public Value build(Builder host) {
      return host.not(host.emit(Opcode.OVERLAP, first, second));
    }
  }

  /** Each iteration has another element at a place, which is in terms of a stage's counters. */
  private record OneToOne(FusionStage terms, Value array, List<Polynomial> place)
      implements Condition {
    @Override
    public Value build(Builder host) {
      return terms.isOneToOne(host, array, place);
    }
  }

  private static final int MOST_STAGES = 8;
  private static final int MOST_INSTRUCTIONS = 600;

  final List<FusionStage> stages = new ArrayList<>();

  /** The stages' loops and what is between them, in order. */
  final List<Instruction> code = new ArrayList<>();

  /** What the host must find at launch for the stages to run as one. */
  final Set<Condition> conditions = new LinkedHashSet<>();

  private final Aliases aliases;
  private final Set<Value> reduced = new HashSet<>();
  private int size;

  FusionChain(FusionStage first, Aliases aliases) {
    this.aliases = aliases;
    add(first, List.of());
  }

  void add(FusionStage stage, List<Instruction> between) {
    conditions.addAll(Objects.requireNonNull(separation(stage)));
    stages.add(stage);
    code.addAll(between);
    code.add(stage.nest.loop);
    reduced.addAll(stage.nest.loop.results());
    size += stage.innermost.size();
  }

  FusionStage last() {
    return stages.get(stages.size() - 1);
  }

  /**
   * Whether an instruction after the last stage could run, or be shown to pass, before the first.
   */
  boolean canPass(Instruction instruction, EffectSummary summary) {
    boolean passive =
        switch (instruction.opcode()) {
          case NEW_ARRAY, CHECK, CHECK_INDEX, CHECK_RACES -> true;
          case IF ->
              instruction.results().isEmpty()
                  && ((Ops.If) instruction).otherwise().leading().isEmpty()
                  && !(summary.writes() || summary.escapes() || summary.hasLoop());
          default -> instruction.opcode().isPure();
        };
    return passive && Collections.disjoint(reduced, instruction.operands());
  }

  /** Why a stage should not be added, or null if that is right and likely to save time. */
  @Nullable String obstacle(FusionStage next) {
    if (stages.size() == MOST_STAGES || size + next.innermost.size() > MOST_INSTRUCTIONS) {
      return "together they would be too large";
    } else if (!next.hasShapeOf(stages.get(0))) {
      return "their counts differ";
    } else if (!Collections.disjoint(new UseCounts(List.of(next.nest.loop)).values(), reduced)) {
      return "it needs that one's reduction";
    } else if (!isWorthIt(next)) {
      return "it would save no memory traffic, or get in the way of tiling";
    }
    return separation(next) == null ? "it may touch the elements of other iterations" : null;
  }

  /** The conditions under which a stage can follow, or null if it cannot. */
  private @Nullable Set<Condition> separation(FusionStage next) {
    Set<Condition> needed = new LinkedHashSet<>();
    for (FusionStage earlier : stages) {
      for (NestAccess a : earlier.nest.accesses) {
        for (NestAccess b : next.nest.accesses) {
          if (!(a.isLoad() && b.isLoad()) && !canInterleave(earlier, a, next, b, needed)) {
            return null;
          }
        }
      }
    }
    return needed;
  }

  /** Stages gain from sharing an array, and an inner loop is best tiled with little around it. */
  private boolean isWorthIt(FusionStage next) {
    boolean shares = false;
    boolean reduces = next.reduces();
    int loops = next.innermost.hasLoop() ? 1 : 0;
    for (FusionStage stage : stages) {
      shares |= !Collections.disjoint(stage.nest.byArray().keySet(), next.nest.byArray().keySet());
      reduces |= stage.reduces();
      loops += stage.innermost.hasLoop() ? 1 : 0;
    }
    return shares && (loops == 0 || (loops == 1 && (!reduces || next.levels.size() == 1)));
  }

  private boolean canInterleave(
      FusionStage earlier, NestAccess a, FusionStage later, NestAccess b, Set<Condition> needed) {
    if (a.array.equals(b.array)) {
      FusionStage first = stages.get(0);
      List<Polynomial> place = earlier.ownPlace(a, first);
      if (place == null || !place.equals(later.ownPlace(b, first))) {
        return false;
      }
      needed.add(new OneToOne(first, a.array, place));
      return true;
    }
    if (aliases.mayShareElements(a.array, b.array)) {
      needed.add(new Separate(a.array, b.array));
    }
    return true;
  }

  /** The new arrays of which each iteration first sets one element, and that nothing else uses. */
  Set<Value> transients(UseCounts everywhere) {
    Map<Value, Integer> touches = new LinkedHashMap<>();
    Map<Value, List<Polynomial>> places = new HashMap<>();
    Set<Value> spoiled = new HashSet<>();
    for (FusionStage stage : stages) {
      for (NestAccess access : stage.nest.accesses) {
        List<Polynomial> place = stage.ownPlace(access, stages.get(0));
        boolean sets = access.isStore() && access.isCertain() && access.loops.equals(stage.levels);
        if (place != null && sets) {
          places.putIfAbsent(access.array, place);
        }
        if (place == null || !place.equals(places.get(access.array))) {
          spoiled.add(access.array);
        }
        touches.merge(access.array, 1, Integer::sum);
      }
    }
    Set<Value> transients = new LinkedHashSet<>();
    touches.forEach(
        (array, count) -> {
          if (array.definedBy(Opcode.NEW_ARRAY) != null
              && array.type().rank() == 1
              && !spoiled.contains(array)
              && everywhere.of(array) == count) {
            transients.add(array);
          }
        });
    return transients;
  }
}
