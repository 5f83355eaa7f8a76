package dev.merapi.translator.transform;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.transform.fusion.FuseLoops;
import dev.merapi.translator.transform.grid.LowerGrids;
import dev.merapi.translator.transform.loops.CountedLoops;
import dev.merapi.translator.transform.loops.HoistInvariants;
import dev.merapi.translator.transform.loops.RecognizeParallelLoops;
import dev.merapi.translator.transform.loops.UnrollSmallLoops;
import dev.merapi.translator.transform.placement.BoundLocalArrays;
import dev.merapi.translator.transform.placement.FieldsToValues;
import dev.merapi.translator.transform.placement.FollowElements;
import dev.merapi.translator.transform.placement.LowerPrints;
import dev.merapi.translator.transform.placement.SerialCode;
import dev.merapi.translator.transform.races.CheckDependences;
import dev.merapi.translator.transform.races.DeferFieldStores;
import dev.merapi.translator.transform.reductions.ArrayReductions;
import dev.merapi.translator.transform.reductions.AvoidWideAtomics;
import dev.merapi.translator.transform.reductions.SplitArrayChoices;
import dev.merapi.translator.transform.simplify.DeadCode;
import dev.merapi.translator.transform.simplify.HoistSharedLoads;
import dev.merapi.translator.transform.simplify.NarrowDoubles;
import dev.merapi.translator.transform.simplify.NestConditions;
import dev.merapi.translator.transform.simplify.PrepareCalls;
import dev.merapi.translator.transform.simplify.ScalarArrays;
import dev.merapi.translator.transform.simplify.Simplify;
import dev.merapi.translator.transform.simplify.StructureExits;
import org.jspecify.annotations.Nullable;

/**
 * The passes between the front end and the scheduler, in order. With assertions on, the IR is
 * verified after each.
 *
 * <p>Input: a kernel as the front end reads it. Output: every parallel loop is a PARALLEL whose
 * only CONTINUE is its terminator, no device code needs the host, no {@code @Reduce} marker is
 * left, grids are lowered, and every local array has a capacity.
 */
public final class Pipeline {
  /** Each round unrolls loops or frees arrays that the one before made constant. */
  private static final int ROUNDS = 3;

  /** Each is a shader for the driver to compile, in ten milliseconds or more. */
  private static final int MAX_PARALLEL_LOOPS = 2048;

  private Function function;

  /** A function that simplifying is known to leave as it is. */
  private @Nullable Function simplest;

  private Pipeline(Function function) {
    this.function = verified(function);
  }

  /**
   * Brings a kernel to the form that the scheduler takes.
   *
   * @param observer is told which loops fuse, and which serial code moves to the device
   * @throws TranslationException if any of its parallel work cannot run in parallel
   */
  public static Function run(Function kernel, Target target, TranslationObserver observer) {
    Pipeline pipeline = new Pipeline(optimize(kernel));
    pipeline.parallelize(target, observer);
    pipeline.fuse(observer);
    pipeline.place(target, observer);
    return pipeline.function;
  }

  /** Simplifies any function and those that it calls. Parallel loops stay marked LOOPs. */
  public static Function optimize(Function function) {
    boolean calls = function.body().contains(Opcode.CALL);
    return optimizeAlone(
        calls ? new PrepareCalls(Pipeline::optimizeAlone).run(function) : function);
  }

  private static Function optimizeAlone(Function function) {
    Pipeline pipeline = new Pipeline(function);
    pipeline.canonicalize();
    return pipeline.function;
  }

  private void canonicalize() {
    advance(NestConditions.apply(function));
    simplify();
    advance(NarrowDoubles.apply(function));
    simplify();
    if (function.body().contains(Opcode.LOOP)) {
      advance(HoistInvariants.apply(function));
    }
    if (CountedLoops.mayApply(function)) {
      advance(new CountedLoops().run(function));
      simplify();
    }
    for (int round = 0; round < ROUNDS; round++) {
      boolean unrolled = advance(UnrollSmallLoops.apply(function));
      boolean freed = advance(ScalarArrays.apply(function));
      if (!unrolled && !freed) {
        break;
      }
      simplify();
      simplify();
      advance(HoistInvariants.apply(function));
    }
  }

  private void parallelize(Target target, TranslationObserver observer) {
    if (advance(HoistSharedLoads.apply(function))) {
      simplify();
    }
    advance(RecognizeParallelLoops.apply(function));
    simplify();
    advance(HoistInvariants.apply(function));
    if (advance(SplitArrayChoices.apply(function))) {
      // The branches give all that they compute, and an element must go only to its update.
      advance(DeadCode.remove(function));
    }
    AvoidWideAtomics wideAtomics = new AvoidWideAtomics(function, target, observer);
    advance(ArrayReductions.apply(function));
    advance(DeferFieldStores.apply(function));
    advance(CheckDependences.apply(function));
    advance(wideAtomics.apply(function));
    advance(DeadCode.remove(function));
  }

  private void fuse(TranslationObserver observer) {
    if (advance(FuseLoops.apply(function, observer))) {
      advance(ScalarArrays.apply(function));
      simplify();
      advance(HoistInvariants.apply(function));
    }
  }

  private void place(Target target, TranslationObserver observer) {
    advance(FieldsToValues.apply(function));
    advance(SerialCode.apply(function, target, observer));
    advance(FollowElements.apply(function));
    advance(DeadCode.remove(function));
    advance(LowerPrints.apply(function));
    advance(LowerGrids.apply(function));
    limitParallelLoops();
    advance(BoundLocalArrays.apply(function));
  }

  private void simplify() {
    Function before = function;
    if (before != simplest) {
      advance(StructureExits.apply(function));
      advance(Simplify.apply(function));
      advance(DeadCode.remove(function));
      simplest = function == before ? function : null;
    }
  }

  /** Takes what a pass gave, and says whether that is another function. */
  private boolean advance(Function next) {
    if (next == function) {
      return false;
    }
    function = verified(next);
    return true;
  }

  private static Function verified(Function function) {
    assert IrVerifier.verify(function) == function;
    return function;
  }

  private void limitParallelLoops() {
    int count = 0;
    for (Instruction instruction : function.body().flatten()) {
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
