package dev.merapi.translator.spirv;

import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpSDiv;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSGreaterThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThan;
import static org.lwjgl.util.spvc.Spv.SpvOpSLessThanEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;

import dev.merapi.translator.ir.Counting;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Emits loops, so that long ones notice the stop word and tight ones do not pay for it.
 *
 * <p>A loop that is provably short does not poll. One with a small body and a constant step runs in
 * strips: the inner loop is the plain one, and the poll comes between strips. Any other counts its
 * work down on each trip, and a tight one is repeated several times in a trip.
 */
final class LoopEmitter {
  /** A body of this weight does not notice the two instructions that counting costs. */
  private static final int HEAVY_BODY = 512;

  /** With steps up to this, the distance that a strip covers cannot overflow. */
  private static final int MAX_STRIP_STEP = 1 << 12;

  private static final int COPIED_WEIGHT = 128;
  private static final int MAX_COPIES = 8;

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
        loop.opcode() == Opcode.LOOP
            ? general(loop)
            : runsInStrips(loop) ? inStrips(loop) : counted(loop);
    depth--;
    return results;
  }

  private int[] general(Instruction loop) {
    int[] types = shader.typesOf(loop.operands());
    Loop emitted =
        new Loop(types, values.ids(loop.operands()), types, shader.typesOf(loop.results()));
    emitted.enter();
    control.label(loop, emitted.end, emitted.nextTrip);
    body(loop, emitted.current, shader.costs.polls(loop));
    emitted.repeat(exits.beginNextTrip(emitted.nextTrip));
    return exits.close(null);
  }

  private int[] counted(Instruction loop) {
    int end = values.id(loop.operand(1));
    Loop emitted = countedLoop(loop, initial(loop));
    emitted.enterWhile(code.test(comparison(loop), emitted.counter(), end), unrolls(loop));
    control.label(loop, emitted.end, emitted.nextTrip);
    int levels = isSmall(loop) && shader.nesting.endsEarly(loop) ? (int) Costs.trips(loop) : 0;
    code.branches.add(levels);
    body(loop, emitted.current, shader.costs.polls(loop));
    code.branches.add(-levels);
    step(loop, emitted);
    return exits.close(null);
  }

  private int[] inStrips(Instruction loop) {
    int end = values.id(loop.operand(1));
    int[] types = shader.typesOf(loop.body().parameters());
    Loop strips = new Loop(types, initial(loop), types, shader.typesOf(loop.results()));
    strips.enterWhile(code.test(comparison(loop), strips.counter(), end), false);
    int limit = stripEnd(loop, strips.counter(), end);

    // An equality is right even where the counter wraps round; drivers know the other form better.
    boolean plain = stride(loop) == 1 && !test(loop).isInclusive();
    Loop strip = countedLoop(loop, strips.current);
    strip.enterWhile(
        code.test(plain ? comparison(loop) : SpvOpINotEqual, strip.counter(), limit), false);
    control.label(loop, strips.end, strip.nextTrip);
    body(loop, strip.current, false);
    step(loop, strip);

    // A loop that may be run again must count what it did, however it ended.
    boolean repeats = depth > 1 || !function.isShaderBody();
    int[] carried =
        exits.close(repeats ? () -> spend(loop, strips.counter(), strip.counter()) : null);
    if (!repeats) {
      int more = code.beginIf(code.test(comparison(loop), limit, end));
      function.faults.poll(false, loop.position());
      code.endIf(more);
    }
    exits.jump(strips.nextTrip, Words.join(limit, carried));
    strips.repeat(exits.beginNextTrip(strips.nextTrip));
    return exits.close(null);
  }

  private boolean runsInStrips(Instruction loop) {
    Costs.Summary body = shader.costs.of(loop.body());
    return shader.costs.polls(loop)
        && !body.waits()
        && !body.uncounted()
        && body.weight() < HEAVY_BODY
        && loop.operand(2).isConstant()
        && stride(loop) > 0
        && stride(loop) <= MAX_STRIP_STEP;
  }

  /** The counter's value after the strip that begins at {@code start}, which is before the end. */
  private int stripEnd(Instruction loop, int start, int end) {
    Type counter = loop.operand(0).type();
    int type = shader.type(counter);
    boolean upward = test(loop).isUpward();
    int one = constant(counter, 1);
    int trips = code.value(SpvOpISub, type, upward ? end : start, upward ? start : end);
    int most = Costs.POLL_INTERVAL / shader.costs.of(loop.body()).weight();
    if (stride(loop) == 1 && !test(loop).isInclusive()) {
      trips = code.glsl(Glsl.U_MIN, type, trips, constant(counter, most));
    } else {
      int last = test(loop).isInclusive() ? trips : code.value(SpvOpISub, type, trips, one);
      int further = code.value(SpvOpUDiv, type, last, constant(counter, stride(loop)));
      trips =
          code.value(
              SpvOpIAdd, type, code.glsl(Glsl.U_MIN, type, further, constant(counter, most)), one);
    }
    return code.value(
        SpvOpIAdd, type, start, code.value(SpvOpIMul, type, trips, values.id(loop.operand(2))));
  }

  private void spend(Instruction loop, int start, int reached) {
    Type counter = loop.operand(0).type();
    int distance = code.value(SpvOpISub, shader.type(counter), reached, start);
    int narrow = counter == Type.I32 ? distance : code.integer(SpvOpUConvert, distance);
    int trips = code.withConstant(SpvOpSDiv, narrow, (int) loop.operand(2).bits());
    int work = code.withConstant(SpvOpIMul, trips, shader.costs.of(loop.body()).weight());
    function.faults.spend(work, false, loop.position());
  }

  private void body(Instruction loop, int[] parameters, boolean polls) {
    values.define(loop.body().parameters(), parameters);
    int copies = polls && Integer.getInteger("merapi.knob.poll", 0) != 3 ? copies(loop) : 1;
    if (polls) {
      Costs.Summary body = shader.costs.of(loop.body());
      function.faults.spend(
          module.intConstant(copies * body.weight()), body.waits(), loop.position());
    }
    for (int copy = 1; copy < copies && code.isReachable(); copy++) {
      control.sequence(loop.body().leading());
      if (code.isReachable()) {
        values.define(loop.body().parameters(), values.ids(loop.body().terminator().operands()));
      }
    }
    if (code.isReachable()) {
      control.body(loop.body(), shader.nesting.wrapsBody(loop));
    }
  }

  /** How many trips of a tight loop that has no counter share one count of the work. */
  private int copies(Instruction loop) {
    Instruction last = loop.body().terminator();
    Costs.Summary body = shader.costs.of(loop.body());
    if (loop.opcode() != Opcode.LOOP
        || last.opcode() != Opcode.CONTINUE
        || last.label() != loop.label()
        || body.uncounted()
        || body.givesUp()
        || body.waits()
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

  private Loop countedLoop(Instruction loop, int[] initial) {
    int[] results = shader.typesOf(loop.results());
    return new Loop(shader.typesOf(loop.body().parameters()), initial, results, results);
  }

  private int[] initial(Instruction loop) {
    return Words.join(values.id(loop.operand(0)), values.ids(loop.operandsFrom(3)));
  }

  private void step(Instruction loop, Loop emitted) {
    int[] carried = exits.beginNextTrip(emitted.nextTrip);
    Value step = loop.operand(2);
    emitted.repeat(
        Words.join(
            code.value(SpvOpIAdd, shader.type(step.type()), emitted.counter(), values.id(step)),
            carried));
  }

  /**
   * Unrolling makes indices constant: a local array goes to registers, and a shared one is reached
   * by fixed offsets. The schedule's own brief loops are meant to be unrolled.
   */
  private boolean unrolls(Instruction loop) {
    return isSmall(loop) && (loop.attribute(Counting.class).brief() || usesVariable(loop.body()));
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

  private static Counting.Test test(Instruction loop) {
    return loop.attribute(Counting.class).test();
  }

  /** A constant step, towards the end. */
  private static long stride(Instruction loop) {
    return test(loop).isUpward() ? loop.operand(2).bits() : -loop.operand(2).bits();
  }

  private static int comparison(Instruction loop) {
    return switch (test(loop)) {
      case LT -> SpvOpSLessThan;
      case LE -> SpvOpSLessThanEqual;
      case GT -> SpvOpSGreaterThan;
      case GE -> SpvOpSGreaterThanEqual;
    };
  }

  /** One SPIR-V loop. Making it opens its header. */
  private final class Loop {
    final Exits.Exit end;
    final Exits.Exit nextTrip;

    /** The values of this trip; a counter comes first. */
    final int[] current;

    private final int header = module.newId();
    private final List<FunctionBuilder.LoopPhi> phis = new ArrayList<>();

    Loop(int[] types, int[] initial, int[] nextTripTypes, int[] resultTypes) {
      end = exits.newExit(resultTypes);
      nextTrip = exits.newExit(nextTripTypes);
      exits.openLoop(end, nextTrip);
      int entry = code.block();
      code.branch(header);
      code.begin(header);
      current = new int[types.length];
      for (int i = 0; i < types.length; i++) {
        phis.add(code.loopPhi(types[i], initial[i], entry, nextTrip.block()));
        current[i] = phis.get(i).id();
      }
    }

    int counter() {
      return current[0];
    }

    void enter() {
      int body = module.newId();
      code.effect(SpvOpLoopMerge, end.block(), nextTrip.block(), SpvLoopControlMaskNone);
      code.branch(body);
      code.begin(body);
    }

    /** If the condition fails, the values after the counter are the results. */
    void enterWhile(int condition, boolean unroll) {
      int body = module.newId();
      code.effect(
          SpvOpLoopMerge,
          end.block(),
          nextTrip.block(),
          unroll ? SpvLoopControlUnrollMask : SpvLoopControlMaskNone);
      exits.enterOrLeave(condition, body, Arrays.copyOfRange(current, 1, current.length));
      code.begin(body);
    }

    /** Ends the continue block. */
    void repeat(int[] next) {
      for (int i = 0; i < next.length; i++) {
        code.setBackEdge(phis.get(i), next[i]);
      }
      code.branch(header);
    }
  }
}
