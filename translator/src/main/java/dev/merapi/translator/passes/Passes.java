package dev.merapi.translator.passes;

import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.TranslationObserver;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Opcode;

/**
 * The order of the passes.
 *
 * <p>Input: a kernel as the front end reads it. Output: every parallel loop is a PARALLEL whose
 * only CONTINUE is its terminator, no device code needs the host, and no {@code @Reduce} marker is
 * left.
 */
public final class Passes {
  /** Each round unrolls loops or frees arrays that the one before made constant. */
  private static final int ROUNDS = 3;

  private Passes() {}

  /**
   * Brings a kernel to the form that the scheduler takes.
   *
   * @throws TranslationException if any of its parallel work cannot run in parallel
   */
  public static Function run(Function kernel, Target target) {
    return run(kernel, target, TranslationObserver.NONE);
  }

  /** As {@link #run(Function, Target)}, telling an observer which loops fuse or change sides. */
  public static Function run(Function kernel, Target target, TranslationObserver observer) {
    Function function = ParallelLoops.apply(optimize(kernel));
    function = HoistInvariants.apply(simplify(function));
    function = CheckDependences.apply(ArrayReductions.apply(function));
    function = DeadCode.remove(function);

    Function fused = FuseLoops.apply(function, observer);
    if (fused != function) {
      function = HoistInvariants.apply(simplify(ScalarArrays.apply(fused)));
    }
    function = SerialCode.apply(FieldsToValues.apply(function), target, observer);
    return LowerPrints.apply(DeadCode.remove(FollowElements.apply(function)));
  }

  /** Simplifies any function and those that it calls. Parallel loops stay marked LOOPs. */
  public static Function optimize(Function function) {
    boolean calls = function.body().contains(Opcode.CALL);
    return optimizeAlone(calls ? new PrepareCalls(Passes::optimizeAlone).run(function) : function);
  }

  private static Function optimizeAlone(Function original) {
    Function function = simplify(NarrowDoubles.apply(simplify(NestConditions.apply(original))));
    if (function.body().contains(Opcode.LOOP)) {
      function = HoistInvariants.apply(function);
    }
    if (CountedLoops.mayApply(function)) {
      function = simplify(new CountedLoops().run(function));
    }
    for (int round = 0; round < ROUNDS; round++) {
      Function changed = ScalarArrays.apply(UnrollSmallLoops.apply(function));
      if (changed == function) {
        break;
      }
      function = HoistInvariants.apply(simplify(simplify(changed)));
    }
    return function;
  }

  private static Function simplify(Function function) {
    return DeadCode.remove(Simplify.apply(StructureExits.apply(function)));
  }
}
