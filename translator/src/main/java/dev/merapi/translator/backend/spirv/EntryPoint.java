package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInNumWorkgroups;
import static org.lwjgl.util.spvc.Spv.SpvBuiltInWorkgroupId;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpFunctionCall;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalNot;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.program.Abi;
import dev.merapi.translator.program.FaultSite;

/** Emits the function that decides whether to run a shader's body, and reports how that ended. */
final class EntryPoint {
  /** A driver with {@link Quirk#CAPS_LOOPS} runs at least this many iterations faithfully. */
  private static final int SAFE_ITERATIONS = 60_000;

  /** More than a driver peels off the front of a loop. */
  private static final int PROBE_TRIPS = 6;

  /**
   * About as many as a large GPU runs at once, which {@link
   * dev.merapi.translator.outline.WorkBound} keeps short.
   */
  private static final int UNASKED_GROUPS = 2048;

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final StatusEmitter status;
  private final FunctionEmitter body;
  private final FunctionBuilder code;

  EntryPoint(ShaderEmitter shader, FunctionEmitter body) {
    this.shader = shader;
    this.body = body;
    module = shader.module;
    status = shader.status;
    code = new FunctionBuilder(module, module.entryPoint(), module.voidType());
  }

  void emit() {
    returnAfterEarlierFault();
    callUnlessStopped();
    if (shader.hasUncountedLoop()
        || shader.costs.of(shader.body.body()).weight() > SAFE_ITERATIONS) {
      detectLoopCap();
    }
    if (!body.faults.sites().isEmpty()) {
      status.report(code);
    }
    code.terminate(SpvOpReturn);
    code.finish();
  }

  /** A fault of this dispatch itself is ignored, so the whole group decides alike. */
  private void returnAfterEarlierFault() {
    int base = shader.parameters.pushed(code, Abi.SITE_BASE);
    int possible = code.beginIf(code.isNotZero(base));
    int site = code.withConstant(SpvOpISub, status.word(code, Abi.FAULT, false), 1);
    int earlier = code.beginIf(code.test(SpvOpULessThan, site, base));
    code.terminate(SpvOpReturn);
    code.endIf(earlier);
    code.endIf(possible);
  }

  /** Without this, each group of a stopped dispatch would run up to its first poll. */
  private void callUnlessStopped() {
    Costs.Summary whole = shader.costs.of(shader.body.body());
    // Invocations that wait for each other cannot each decide for themselves.
    if (whole.hasLongLoop() && whole.waits() && shader.votes.hasRoomForFlag()) {
      shader.votes.declareFlag();
    }
    boolean opens = shader.votes.needsOpening();
    boolean polls = whole.hasLongLoop() && (opens || !whole.waits());
    if (!polls && !opens) {
      call();
      return;
    }
    int proceed =
        opens
            ? shader.votes.open(code, () -> polls ? shouldStop() : module.boolConstant(false))
            : code.test(SpvOpLogicalNot, shouldStop());
    code.ifElse(
        proceed,
        SpvSelectionControlMaskNone,
        new int[0],
        this::call,
        () -> {
          if (polls) {
            blame(FaultSite.Cause.STOPPED);
          }
          return new int[0];
        });
  }

  /** The first groups of a bounded shader start unasked, since the answer would delay them. */
  private int shouldStop() {
    if (!shader.costs.isBounded()) {
      return status.shouldStop(code, false);
    }
    int vector = module.vectorType(module.intType(), 3);
    int ids = code.value(SpvOpLoad, vector, module.builtIn(SpvBuiltInWorkgroupId, vector));
    int counts = code.value(SpvOpLoad, vector, module.builtIn(SpvBuiltInNumWorkgroups, vector));
    int number = code.integer(SpvOpCompositeExtract, ids, 2);
    for (int axis = 1; axis >= 0; axis--) {
      int before =
          code.integer(SpvOpIMul, number, code.integer(SpvOpCompositeExtract, counts, axis));
      number = code.integer(SpvOpIAdd, before, code.integer(SpvOpCompositeExtract, ids, axis));
    }
    return code.ifElse(
            code.test(SpvOpULessThan, number, module.intConstant(UNASKED_GROUPS)),
            SpvSelectionControlMaskNone,
            new int[] {module.boolType()},
            () -> new int[] {module.boolConstant(false)},
            () -> new int[] {status.shouldStop(code, false)})[0];
  }

  private int[] call() {
    code.value(SpvOpFunctionCall, module.voidType(), body.id);
    return new int[0];
  }

  /**
   * Once the cap is reached, every loop ends after one trip. That outranks any other fault, which
   * it may have caused.
   */
  private void detectLoopCap() {
    int capped = code.beginIf(shader.quirk(Quirk.CAPS_LOOPS));
    int wanted = code.withConstant(SpvOpIAdd, shader.hiddenZero(code), PROBE_TRIPS);
    int trips =
        code.doWhile(
            module.intType(),
            module.intConstant(0),
            done -> {
              int next = code.withConstant(SpvOpIAdd, done, 1);
              return new FunctionBuilder.Repetition(next, code.test(SpvOpULessThan, next, wanted));
            });
    int cut = code.beginIf(code.test(SpvOpULessThan, trips, module.intConstant(PROBE_TRIPS)));
    blame(FaultSite.Cause.LOOP_CAP);
    code.endIf(cut);
    code.endIf(capped);
  }

  private void blame(FaultSite.Cause cause) {
    int site = body.faults.add(new FaultSite(cause, null, shader.signature.position()));
    code.effect(SpvOpStore, status.site(), module.intConstant(site));
  }
}
