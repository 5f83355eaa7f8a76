package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvLoopControlDontUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpSDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.cost.Nesting;
import dev.merapi.translator.backend.spirv.module.Exits;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.Glsl;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.backend.spirv.module.Words;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.Arrays;

/**
 * Emits loops, so that long ones notice the stop word and tight ones do not pay for it.
 *
 * <p>A loop that is provably short does not poll. One with a small body runs in strips, and the
 * poll comes between them: with a constant step the inner loop is the plain one, and with no
 * counter it gains one, which several copies of the body may share. Any other loop counts its work
 * down on each trip.
 */
final class LoopEmitter {
  /** A body of this weight does not notice the few instructions that counting costs. */
  private static final int HEAVY_BODY = 512;

  /** With steps up to this, the distance that a strip covers cannot overflow. */
  private static final int MAX_STRIP_STEP = 1 << 12;

  private static final int COPIED_WEIGHT = 256;
  private static final int MAX_COPIES = 16;

  private static final int MAX_UNROLLED_TRIPS = 128;

  private static final int MAX_UNROLLED_WEIGHT = 8192;

  private final FunctionEmitter function;
  private final ControlEmitter control;
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Values values;
  private final Exits exits;
  private int depth;

  LoopEmitter(FunctionEmitter function, ControlEmitter control) {
    this.function = function;
    this.control = control;
    shader = function.shader;
    module = function.module;
    code = function.code;
    values = function.values;
    exits = function.exits;
  }

  /** Returns the loop's results. */
  int[] emit(Instruction loop) {
    depth++;
    int[] results =
        !(loop instanceof Ops.For range)
            ? general(loop)
            : runsInStrips(range)
                ? inStrips(range)
                : needsCopies(range) ? copied(range) : counted(range);
    depth--;
    return results;
  }

  private int[] general(Instruction loop) {
    int[] types = shader.typesOf(loop.operands());
    SpirvLoop outer =
        new SpirvLoop(
            function, types, values.ids(loop.operands()), types, shader.typesOf(loop.results()));
    outer.enter();
    if (isTight(loop)) {
      int[] carried = generalStrip(loop, outer, types);
      exits.jump(outer.nextTrip, carried);
    } else {
      control.label(loop, outer.end, outer.nextTrip);
      body(loop, outer.current, shader.costs.polls(loop));
    }
    outer.repeat(exits.beginNextTrip(outer.nextTrip));
    return exits.close(null);
  }

  /** Runs so many trips of a loop that has no counter of its own, and then polls. */
  private int[] generalStrip(Instruction loop, SpirvLoop strips, int[] types) {
    int copies = copies(loop);
    int weight = copies * shader.costs.of(loop.body()).weight();
    SpirvLoop strip =
        new SpirvLoop(
            function,
            Words.join(module.intType(), types),
            Words.join(module.intConstant(0), strips.current),
            types,
            types);
    strip.enterWhile(
        code.test(SpvOpSLessThan, strip.counter(), module.intConstant(Costs.POLL_INTERVAL)),
        SpvLoopControlMaskNone);
    control.label(loop, strips.end, strip.nextTrip);
    int[] carried = Arrays.copyOfRange(strip.current, 1, strip.current.length);
    for (int copy = 1; copy < copies; copy++) {
      values.define(loop.body().parameters(), carried);
      control.sequence(loop.body().leading());
      carried = code.isReachable() ? values.ids(loop.body().terminator().operands()) : carried;
    }
    if (code.isReachable()) {
      body(loop, carried, false);
    }
    carried = exits.beginNextTrip(strip.nextTrip);
    strip.repeat(Words.join(code.withConstant(SpvOpIAdd, strip.counter(), weight), carried));
    if (mayRunAgain()) {
      return exits.close(() -> function.faults.spend(strip.counter(), false, loop.position()));
    }
    carried = exits.close(null);
    function.faults.poll(false, loop.position());
    return carried;
  }

  /** Whether the loop in hand must count what it did, however it ended, towards a later poll. */
  private boolean mayRunAgain() {
    return depth > 1 || !function.isShaderBody();
  }

  private int[] counted(Ops.For loop) {
    int end = values.id(loop.end());
    SpirvLoop emitted = countedLoop(loop, initial(loop));
    emitted.enterWhile(code.test(comparison(loop), emitted.counter(), end), hint(loop));
    control.label(loop, emitted.end, emitted.nextTrip);
    int levels = isSmall(loop) && shader.nesting.endsEarly(loop) ? (int) Costs.trips(loop) : 0;
    code.branches.add(levels);
    body(loop, emitted.current, shader.costs.polls(loop));
    code.branches.add(-levels);
    step(loop, emitted);
    return exits.close(null);
  }

  /**
   * NVIDIA's driver ignores the hint to unroll a loop that has a subgroup operation under a branch,
   * and so keeps its local arrays in memory.
   */
  private boolean needsCopies(Ops.For loop) {
    if (!unrolls(loop) || !loop.start().isConstant() || !loop.end().isConstant()) {
      return false;
    }
    Instruction last = loop.body().terminator();
    boolean found = false;
    for (Instruction instruction : loop.body().flatten()) {
      if (instruction != last && instruction.label() == loop.label()) {
        return false;
      }
      found |= instruction instanceof Ops.If branch && hasSubgroupOperation(branch);
    }
    return found && loop.repeats() && !shader.nesting.endsEarly(loop);
  }

  private static boolean hasSubgroupOperation(Ops.If branch) {
    return branch.then().contains(Opcode.SUBGROUP) || branch.otherwise().contains(Opcode.SUBGROUP);
  }

  private int[] copied(Ops.For loop) {
    Value start = loop.start();
    int[] carried = values.ids(loop.initial());
    for (long trip = 0; trip < Costs.trips(loop) && code.isReachable(); trip++) {
      int counter = constant(start.type(), start.bits() + trip * loop.step().bits());
      values.define(loop.body().parameters(), Words.join(counter, carried));
      control.sequence(loop.body().leading());
      carried = code.isReachable() ? values.ids(loop.body().terminator().operands()) : carried;
    }
    return carried;
  }

  private int[] inStrips(Ops.For loop) {
    int end = values.id(loop.end());
    int[] types = shader.typesOf(loop.body().parameters());
    SpirvLoop strips =
        new SpirvLoop(function, types, initial(loop), types, shader.typesOf(loop.results()));
    strips.enterWhile(code.test(comparison(loop), strips.counter(), end), SpvLoopControlMaskNone);
    int limit = stripEnd(loop, strips.counter(), end);

    // An equality is right even where the counter wraps round; drivers know the other form better.
    boolean plain = loop.hasUnitStride();
    SpirvLoop strip = countedLoop(loop, strips.current);
    strip.enterWhile(
        code.test(plain ? comparison(loop) : SpvOpINotEqual, strip.counter(), limit), hint(loop));
    control.label(loop, strips.end, strip.nextTrip);
    body(loop, strip.current, false);
    step(loop, strip);

    boolean repeats = mayRunAgain();
    int[] carried =
        exits.close(repeats ? () -> spend(loop, strips.counter(), strip.counter()) : null);
    if (!repeats) {
      int more = code.beginIf(code.test(comparison(loop), limit, end));
      function.faults.poll(shader.costs.of(loop.body()).waits(), loop.position());
      code.endIf(more);
    }
    exits.jump(strips.nextTrip, Words.join(limit, carried));
    strips.repeat(exits.beginNextTrip(strips.nextTrip));
    return exits.close(null);
  }

  /** Whether a loop has to poll, and would notice the cost of doing so from within. */
  private boolean isTight(Instruction loop) {
    Costs.Summary body = shader.costs.of(loop.body());
    return shader.costs.polls(loop)
        && !body.waits()
        && !body.uncounted()
        && body.weight() < HEAVY_BODY;
  }

  /** A poll of the whole group is a barrier and an exit, which hold up even a heavy body. */
  private boolean isMainLoopOfGroup(Instruction loop) {
    Costs.Summary body = shader.costs.of(loop.body());
    return depth == 1
        && function.isShaderBody()
        && shader.costs.polls(loop)
        && body.waits()
        && !body.uncounted()
        && !body.givesUp()
        && body.weight() < Costs.POLL_INTERVAL;
  }

  private boolean runsInStrips(Ops.For loop) {
    return (isTight(loop) || isMainLoopOfGroup(loop))
        && loop.stride() > 0
        && loop.stride() <= MAX_STRIP_STEP;
  }

  /** The counter's value after the strip that begins at {@code start}, which is before the end. */
  private int stripEnd(Ops.For loop, int start, int end) {
    Type counter = loop.start().type();
    int type = shader.type(counter);
    boolean upward = loop.test().isUpward();
    int one = constant(counter, 1);
    int trips = code.value(SpvOpISub, type, upward ? end : start, upward ? start : end);
    int most = Costs.POLL_INTERVAL / shader.costs.of(loop.body()).weight();
    if (loop.hasUnitStride()) {
      trips = code.glsl(Glsl.U_MIN, type, trips, constant(counter, most));
    } else {
      int last = loop.test().isInclusive() ? trips : code.value(SpvOpISub, type, trips, one);
      int further = code.value(SpvOpUDiv, type, last, constant(counter, loop.stride()));
      trips =
          code.value(
              SpvOpIAdd, type, code.glsl(Glsl.U_MIN, type, further, constant(counter, most)), one);
    }
    return code.value(
        SpvOpIAdd, type, start, code.value(SpvOpIMul, type, trips, values.id(loop.step())));
  }

  private void spend(Ops.For loop, int start, int reached) {
    Type counter = loop.start().type();
    int distance = code.value(SpvOpISub, shader.type(counter), reached, start);
    int narrow = counter == Type.I32 ? distance : code.integer(SpvOpUConvert, distance);
    int trips = code.withConstant(SpvOpSDiv, narrow, (int) loop.step().bits());
    int work = code.withConstant(SpvOpIMul, trips, shader.costs.of(loop.body()).weight());
    function.faults.spend(work, false, loop.position());
  }

  private void body(Instruction loop, int[] parameters, boolean polls) {
    values.define(loop.body().parameters(), parameters);

    if (polls) {
      Costs.Summary body = shader.costs.of(loop.body());
      function.faults.spend(module.intConstant(body.weight()), body.waits(), loop.position());
    }
    control.body(loop.body(), shader.nesting.wrapsBody(loop));
  }

  /** How many trips of a tight loop that has no counter share one count of the work. */
  private int copies(Instruction loop) {
    Instruction last = loop.body().terminator();
    Costs.Summary body = shader.costs.of(loop.body());
    if (last.opcode() != Opcode.CONTINUE
        || last.label() != loop.label()
        || body.givesUp()
        || body.weight() > COPIED_WEIGHT / 2) {
      return 1;
    }
    for (Instruction instruction : loop.body().flatten()) {
      if (instruction != last && instruction.opcode() == Opcode.CONTINUE) {
        return 1;
      }
    }
    return Math.min(COPIED_WEIGHT / body.weight(), MAX_COPIES);
  }

  private SpirvLoop countedLoop(Instruction loop, int[] initial) {
    int[] results = shader.typesOf(loop.results());
    return new SpirvLoop(
        function, shader.typesOf(loop.body().parameters()), initial, results, results);
  }

  private int[] initial(Ops.For loop) {
    return Words.join(values.id(loop.start()), values.ids(loop.initial()));
  }

  private void step(Ops.For loop, SpirvLoop emitted) {
    int[] carried = exits.beginNextTrip(emitted.nextTrip);
    Value step = loop.step();
    emitted.repeat(
        Words.join(
            code.value(SpvOpIAdd, shader.type(step.type()), emitted.counter(), values.id(step)),
            carried));
  }

  private int hint(Instruction loop) {
    if (unrolls((Ops.For) loop)) {
      return SpvLoopControlUnrollMask;
    }
    // NVIDIA's driver takes such a body for a small one, and unrolls it until its matrices spill.
    boolean isStaged = shader.costs.of(loop.body()).waits() && loop.body().contains(Opcode.MATRIX);
    return isStaged ? SpvLoopControlDontUnrollMask : SpvLoopControlMaskNone;
  }

  /**
   * Unrolling makes indices constant: a local array goes to registers, and a shared one is reached
   * by fixed offsets. The schedule's own brief loops are meant to be unrolled.
   */
  private boolean unrolls(Ops.For loop) {
    return isSmall(loop) && (loop.counting().brief() || usesVariable(loop.body()));
  }

  /**
   * Whether a loop may be unrolled. If it can end early, each trip then nests in the one before.
   */
  private boolean isSmall(Instruction loop) {
    long trips = Costs.trips(loop);
    Costs.Summary whole = shader.costs.of(loop);
    return trips != Costs.UNKNOWN_TRIPS
        && whole.weight() <= MAX_UNROLLED_WEIGHT
        && !whole.uncounted()
        && trips <= (shader.nesting.endsEarly(loop) ? Nesting.UNROLLED_TRIPS : MAX_UNROLLED_TRIPS);
  }

  private boolean usesVariable(Region region) {
    for (Instruction instruction : region.flatten()) {
      for (Value operand : instruction.operands()) {
        for (Value root : shader.provenance.roots(operand)) {
          if (ArrayVariable.isVariable(root)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private int constant(Type type, long value) {
    return values.id(Value.constant(type, value));
  }

  private static int comparison(Ops.For loop) {
    return switch (loop.test()) {
      case LT -> SpvOpSLessThan;
      case LE -> SpvOpSLessThanEqual;
      case GT -> SpvOpSGreaterThan;
      case GE -> SpvOpSGreaterThanEqual;
    };
  }
}
