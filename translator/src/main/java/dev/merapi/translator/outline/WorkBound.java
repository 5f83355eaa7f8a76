package dev.merapi.translator.outline;

import dev.merapi.translator.analysis.cost.Costs;
import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.backend.spirv.ArrayVariable;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Lets the host bound how long one invocation of a shader runs. Where that is short, its loops need
 * not poll: it is enough that no further group starts after a stop.
 */
final class WorkBound {
  /** A full multiprocessor of a large GPU takes some tens of milliseconds over this much each. */
  private static final double MOST_WORK = 1 << 23;

  /** Devices with few multiprocessors tend to have slow ones, too. */
  private static final double MOST_WORK_PER_PROCESSOR = 1 << 16;

  /** Every load may miss the caches. */
  private static final int GLOBAL_WEIGHT = 256;

  /** What lowering makes of a division, a root or a function. */
  private static final int LOWERED_WEIGHT = 32;

  /** Most GPUs have few units for doubles. */
  private static final int DOUBLE_FACTOR = 16;

  /** What one operation on doubles comes to where it runs on integers. */
  private static final int SOFTWARE_DOUBLE_FACTOR = 64;

  /** An end and a step below this cannot add up to an overflow. */
  private static final long SAFE = 1 << 30;

  private final Builder host = new Builder();
  private final Rewriter copier = new Rewriter(host);
  private final Map<Value, Boolean> repeated = new NodeMap<>();
  private final Costs costs = new Costs(false);
  private final Provenance provenance;
  private final Ranges ranges;
  private final int doubleFactor;
  private boolean hasLongLoop;

  private WorkBound(Region code, Provenance provenance, Target target) {
    doubleFactor = target.has(Feature.FLOAT64) ? DOUBLE_FACTOR : SOFTWARE_DOUBLE_FACTOR;
    this.provenance = provenance;
    ranges = new Ranges(host, code);
  }

  /**
   * Adds to a plan the condition that a launch is that short. It is the constant false if the
   * shader has no loop that polls, or one that the host cannot bound.
   *
   * @param sizes the numbers of groups along three axes, and then the group's three sizes
   */
  static Value isShort(
      Builder plan,
      Function shader,
      Provenance provenance,
      Target target,
      List<Value> arguments,
      List<Value> sizes) {
    Region code = new Region(List.of(), shader.body().instructions());
    if (!code.contains(Opcode.FOR) || code.contains(Opcode.LOOP)) {
      return Value.FALSE;
    }
    Function test =
        new WorkBound(code, provenance, target)
            .test(code, shader.parameters(), Value.parametersLike(sizes));
    if (test == null) {
      return Value.FALSE;
    }
    List<Value> all = new ArrayList<>(arguments);
    all.addAll(sizes);
    Rewriter rewriter = new Rewriter(plan);
    return rewriter.inlineLeading(DeadCode.remove(test).body(), all).get(0);
  }

  private @Nullable Function test(Region code, List<Value> arguments, List<Value> sizes) {
    List<Value> parameters = new ArrayList<>(arguments);
    parameters.addAll(sizes);
    host.begin(parameters);
    for (Instruction step : code.flatten()) {
      if (step instanceof Ops.Id id) {
        int first = id.opcode() == Opcode.GROUP_ID ? 0 : sizes.size() / 2;
        ranges.assumeIndex(id.result(), sizes.get(first + id.axis()));
      }
    }
    Value work = work(code);
    if (work == null || !hasLongLoop) {
      return null;
    }
    Value processors = real(host.emit(Opcode.PROCESSORS, null, Type.I32));
    Value most =
        host.min(host.mul(processors, Value.of(MOST_WORK_PER_PROCESSOR)), Value.of(MOST_WORK));
    host.exit(Opcode.RETURN, null, List.of(host.le(work, most)));
    return new Function("isShort", List.of(Type.BOOL), host.end());
  }

  /** An f64 of the host: about how many instructions a region runs at most. Null if unknown. */
  private @Nullable Value work(Region region) {
    double straight = 0;
    Value total = Value.of(0.0);
    for (Instruction instruction : region.instructions()) {
      straight += weight(instruction);
      if (instruction.opcode() == Opcode.CALL && costs.of(instruction).hasLongLoop()) {
        return null;
      }
      for (Region inner : instruction.regions()) {
        Value part = instruction instanceof Ops.For loop ? loopWork(loop) : work(inner);
        if (part == null) {
          return null;
        } else if (part.isConstant()) {
          straight += Double.longBitsToDouble(part.bits());
        } else {
          total = total.isConstant() ? part : host.add(total, part);
        }
      }
    }
    return host.add(total, Value.of(straight));
  }

  private @Nullable Value loopWork(Ops.For loop) {
    boolean isLong = costs.isLong(loop);
    hasLongLoop |= isLong;
    long known = isLong ? Costs.trips(loop) : Costs.shortTrips(loop);
    Value trips = known == Costs.UNKNOWN_TRIPS ? trips(loop) : Value.of((double) known);
    Value body = trips == null ? null : ranges.within(loop, () -> work(loop.body()));
    return trips == null || body == null ? null : host.mul(trips, body);
  }

  /** Measured from zero at least, so that a counter which could overflow has very many. */
  private @Nullable Value trips(Ops.For loop) {
    if (loop.start().type() != Type.I32) {
      return null;
    }
    boolean upward = loop.test().isUpward();
    Value least = range(upward ? loop.start() : loop.end()).low();
    Value most = range(upward ? loop.end() : loop.start()).high();
    Interval step = ranges.of(loop.step()).times(host, Interval.point(Value.of(upward ? 1L : -1L)));
    if (least == null || most == null || !step.isKnown()) {
      return null;
    }
    Value zero = Value.of(0L);
    Value distance = host.sub(host.max(most, zero), host.min(least, zero));
    Value isSafe = host.lt(host.max(distance, step.highest()), Value.of(SAFE));
    Value stride = host.select(isSafe, host.max(step.lowest(), zero), zero);
    return host.emit(
        Opcode.DIV, real(host.add(distance, host.max(stride, Value.of(1L)))), real(stride));
  }

  /** Exact for what the shader computes from its arguments alone, which the host can repeat. */
  private Interval range(Value value) {
    return repeatOnHost(value)
        ? Interval.point(host.convert(copier.map(value), Type.I64))
        : ranges.of(value);
  }

  private boolean repeatOnHost(Value value) {
    Instruction definition = value.definition();
    if (!ranges.varies(value) || definition == null) {
      return !ranges.varies(value);
    }
    Boolean known = repeated.get(value);
    if (known == null) {
      known = definition.opcode().isArithmetic();
      for (Value operand : definition.operands()) {
        known = known && !operand.type().isFloating() && repeatOnHost(operand);
      }
      if (known) {
        copier.copy(definition);
      }
      repeated.put(value, known);
    }
    return known;
  }

  private Value real(Value integer) {
    return host.convert(integer, Type.F64);
  }

  /** Not counting the instruction's regions. */
  private int weight(Instruction instruction) {
    int weight =
        switch (instruction.opcode()) {
          case LOAD, STORE, LOAD_WIDE, STORE_WIDE, LOAD_WORDS, STORE_WORDS, ROW ->
              isGlobal(((Ops.Access) instruction).array())
                  ? GLOBAL_WEIGHT
                  : costs.of(instruction).weight();
          case DIV, REM, SQRT, MATH -> LOWERED_WEIGHT;
          default -> instruction.regions().isEmpty() ? costs.of(instruction).weight() : 1;
        };
    boolean isDouble =
        instruction.opcode().isArithmetic() && instruction.result().type() == Type.F64;
    return isDouble ? weight * doubleFactor : weight;
  }

  private boolean isGlobal(Value array) {
    for (Value root : provenance.roots(array)) {
      if (ArrayVariable.isVariable(root)) {
        return false;
      }
    }
    return true;
  }
}
