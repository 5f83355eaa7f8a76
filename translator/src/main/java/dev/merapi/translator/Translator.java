package dev.merapi.translator;

import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.grid.LowerGrids;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.passes.BoundLocalArrays;
import dev.merapi.translator.passes.Passes;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.schedule.Scheduler;
import dev.merapi.translator.spirv.Outliner;

/** The whole way from class files to a program. */
public final class Translator {
  /** Each is a shader for the driver to compile, in ten milliseconds or more. */
  private static final int MAX_PARALLEL_LOOPS = 2048;

  private Translator() {}

  /**
   * Translates a kernel for a target, or throws {@link TranslationException} or {@link
   * Interruption}. Each variant of its loops is built when its plan first reaches it, so the
   * program can be run but not stored.
   */
  public static Program translateOnDemand(KernelSource source, Target target) {
    return Interruption.allowedIn(() -> translate(source, target, true, TranslationObserver.NONE));
  }

  /** As {@link #translateOnDemand}, but with every variant built. */
  public static Program translate(KernelSource source, Target target) {
    return translate(source, target, TranslationObserver.NONE);
  }

  /** As {@link #translate(KernelSource, Target)}, telling an observer what happens on the way. */
  public static Program translate(
      KernelSource source, Target target, TranslationObserver observer) {
    return Interruption.allowedIn(() -> translate(source, target, false, observer));
  }

  private static Program translate(
      KernelSource source, Target target, boolean defers, TranslationObserver observer) {
    Frontend.Result read = Frontend.read(source, target);
    observer.stage("as read", read.function());
    if (read.isSerial()) {
      throw new TranslationException(
          Diagnostic.NO_PARALLEL_LOOP, read.function().body().instructions().get(0).position());
    }
    Function canonical = LowerGrids.apply(Passes.run(read.function(), target, observer));
    limitParallelLoops(canonical);
    canonical = BoundLocalArrays.apply(canonical);
    observer.stage("simplified", canonical);
    Function scheduled = Scheduler.run(canonical, target, defers, observer);
    observer.stage("scheduled", scheduled);
    return Outliner.outline(scheduled, target, read.assumptions(), read.classHashes());
  }

  private static void limitParallelLoops(Function kernel) {
    int count = 0;
    for (Instruction instruction : kernel.body().flatten()) {
      if (instruction.isParallel() && ++count > MAX_PARALLEL_LOOPS) {
        throw new TranslationException(
            Diagnostic.TOO_LARGE,
            instruction.position(),
            MAX_PARALLEL_LOOPS,
            "parallel loops and grids");
      }
    }
  }
}
