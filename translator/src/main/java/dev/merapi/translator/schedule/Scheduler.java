package dev.merapi.translator.schedule;

import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationObserver;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Replaces each outermost parallel loop with dispatches.
 *
 * <p>Input: a simplified function whose PARALLEL loops hold no host-only instruction.
 *
 * <p>Output: no PARALLEL remains, though dead code may. Each loop has become host code that tests
 * whether the launch allows the tuned variants: no check that they omit can fail, and no arrays
 * that they take for distinct overlap. If not, the loop runs as written.
 */
public final class Scheduler extends Rewriter {
  private final Target target;
  private final TranslationObserver observer;

  /** Whether the loop in hand is being copied whole, with those inside it. */
  private boolean copying;

  private Consumer<String> remarks = text -> {};

  private Scheduler(Target target, TranslationObserver observer) {
    this.target = target;
    this.observer = observer;
  }

  public static Function run(Function function, Target target, TranslationObserver observer) {
    return new Scheduler(target, observer).run(function);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (copying || instruction.opcode() != Opcode.PARALLEL) {
      copy(instruction);
      return;
    }
    copying = true;
    builder.begin(List.of());
    copy(instruction);
    Instruction loop = builder.end().terminator();
    copying = false;
    bind(instruction.results(), schedule(loop));
  }

  private List<Value> schedule(Instruction loop) {
    List<Value> initial = loop.operandsFrom(1);
    Assumptions assumptions = new Assumptions(builder);
    Set<String> said = new HashSet<>();
    remarks =
        text -> {
          if (said.add(text)) {
            observer.remark(loop.position(), text);
          }
        };
    Instruction tuned = SplitIndex.apply(builder, loop, assumptions);
    tuned = ProveChecks.apply(builder, tuned, assumptions, observer);
    tuned = PromoteAccumulators.apply(builder, Serialize.whereOrderMatters(tuned), assumptions);
    Flattener flattener = new Flattener(builder, tuned, assumptions);
    return builder.ifElse(
        assumptions.condition(),
        () -> flattener.run(initial, this::runTuned),
        () ->
            new Flattener(builder, Serialize.whereOrderMatters(loop), null)
                .run(initial, this::runPlain));
  }

  private List<Value> runPlain(Nest nest, List<Value> initial) {
    Launcher launcher = new Launcher(builder, nest, target, text -> {});
    Supplier<List<Value>> streams = () -> new Streams(builder, launcher, nest, target).placePlain();
    if (!Team.fits(nest)) {
      return launcher.finish(streams.get(), initial);
    }
    Teams teams = new Teams(builder, launcher, nest);
    return launcher.finish(builder.ifElse(teams.pay(), teams::placePlain, streams), initial);
  }

  private List<Value> runTuned(Nest written, List<Value> initial) {
    Launcher launcher = new Launcher(builder, written, target, remarks);
    Nest nest = DivideByConstants.apply(builder, written);
    Supplier<List<Value>> streams = () -> new Streams(builder, launcher, nest, target).place();
    Supplier<List<Value>> teams =
        Team.fits(nest) ? () -> placeTeams(launcher, nest, streams) : streams;
    Assumptions assumptions = new Assumptions(builder);
    // A group for each row beats staging rows, where the source allows it.
    boolean shares = nest.rank() == 1 && Team.fits(nest);
    Contraction contraction =
        shares ? null : Contraction.find(builder, Serialize.apply(nest), assumptions);
    if (contraction == null) {
      if (nest.body().contains(Opcode.FOR)) {
        remarks.accept(
            "not tiled: that takes an inner loop with the same bounds in all iterations, no store or check in or before it, and loads that neighbours share");
      }
      return launcher.finish(teams.get(), initial);
    }
    Tiles tiles = new Tiles(builder, launcher, contraction, target);
    return launcher.finish(
        builder.ifElse(builder.and(assumptions.condition(), tiles.pay()), tiles::place, teams),
        initial);
  }

  private List<Value> placeTeams(Launcher launcher, Nest nest, Supplier<List<Value>> otherwise) {
    Teams teams = new Teams(builder, launcher, nest);
    return builder.ifElse(teams.pay(), teams::place, otherwise);
  }
}
