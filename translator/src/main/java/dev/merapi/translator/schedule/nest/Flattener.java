package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Loop collapsing: turns a parallel loop, and those nested perfectly in it, into a {@link
 * LoopNest}.
 *
 * <p>Pure code between two levels moves into the inner one. An inner loop whose bounds depend on an
 * outer counter becomes an axis over all values that its counter can take, with a test around its
 * body.
 */
public final class Flattener {
  /** Runs a nest, and gives the reduction's values after it from those before. */
  public interface Runner {
    List<Value> run(LoopNest nest, List<Value> initial);
  }

  /**
   * One loop as an axis.
   *
   * @param count the axis' length, an i64 from outside the nest
   * @param origin if the loop's start varies, the least that it can be
   */
  private record Level(Ops.Parallel loop, Value count, @Nullable Value origin) {}

  private final Builder host;
  private final @Nullable Assumptions assumptions;
  private final Ranges ranges;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final List<Level> levels = new ArrayList<>();

  /**
   * Plans the nest.
   *
   * @param assumptions where to add what lets more be flattened, or null to assume nothing
   */
  public Flattener(Builder host, Ops.Parallel loop, @Nullable Assumptions assumptions) {
    this.host = host;
    this.assumptions = assumptions;
    this.ranges = new Ranges(host, loop.body());
    Level level = new Level(loop, loop.count(), null);
    for (; level != null; level = levels.size() < LoopNest.MAX_RANK ? inner(level.loop) : null) {
      levels.add(level);
      if (assumptions != null && !fits(level.count)) {
        assumptions.require(host.le(level.count, Interval.MAX));
      }
    }
  }

  private @Nullable Level inner(Ops.Parallel outer) {
    List<Instruction> leading = outer.body().leading();
    if (leading.isEmpty()
        || !(leading.get(leading.size() - 1) instanceof Ops.Parallel inner)
        || !LoopForms.isSimple(outer, summaries)
        || !inner.initial().equals(outer.carried())
        || !inner.results().equals(outer.body().terminator().operands())) {
      return null;
    }
    ranges.enter(outer, outer.body());
    Level level =
        ranges.varies(inner.count()) ? hull(inner) : new Level(inner, inner.count(), null);
    return level != null && canRepeat(leading.subList(0, leading.size() - 1), inner) ? level : null;
  }

  private @Nullable Level hull(Ops.Parallel loop) {
    if (!loop.results().isEmpty()) {
      // Half the iterations of a triangle's bounding box do nothing, which slows a reduction.
      return null;
    }
    Value most = ranges.count(loop.count()).high();
    Value start = varyingStart(loop);
    if (most == null || assumptions == null || loop.counter().type() != Type.I32) {
      return null;
    }
    if (start == null) {
      return new Level(loop, most, null);
    }
    Value least = ranges.of(start).low();
    Value end = ranges.count(Objects.requireNonNull(loop.count().definition()).operand(0)).high();
    return least == null || end == null
        ? null
        : new Level(loop, host.sub(end, least), host.convert(least, Type.I32));
  }

  /** The {@code s} of a count that is {@code e - s}, if it varies. */
  private @Nullable Value varyingStart(Ops.Parallel loop) {
    Instruction difference = loop.count().definedBy(Opcode.SUB);
    Value start = difference == null ? null : difference.operand(1);
    return start != null && ranges.varies(start) ? start.widenedFrom() : null;
  }

  /** Whether code before a loop may instead run in each of its iterations, or not at all. */
  private boolean canRepeat(List<Instruction> prefix, Ops.Parallel loop) {
    Value unchanged = Value.TRUE;
    for (Instruction instruction : prefix) {
      if (instruction instanceof Ops.Load load && assumptions != null) {
        unchanged = host.and(unchanged, isUnwritten(load.array(), loop));
      } else if (!instruction.opcode().isPure() && instruction.opcode() != Opcode.ROW) {
        return false;
      }
    }
    if (assumptions != null && !unchanged.is(0)) {
      assumptions.require(unchanged);
    }
    return !unchanged.is(0);
  }

  private Value isUnwritten(Value array, Ops.Parallel loop) {
    Set<Value> varying = levels.get(0).loop.body().definedValues();
    Value unwritten = Value.TRUE;
    for (Instruction writer : loop.body().flatten()) {
      for (Value operand : writer.operands()) {
        if (writer.opcode().effect() == Opcode.Effect.WRITES && operand.type().isArray()) {
          unwritten = host.and(unwritten, Aliases.disjoint(host, array, operand, varying));
        }
      }
    }
    return unwritten;
  }

  /** Whether a count is plainly at most the largest int. */
  private static boolean fits(Value count) {
    Instruction sum = count.definedBy(Opcode.ADD);
    Value first =
        sum != null && sum.operand(1).isConstant() && sum.operand(1).bits() <= 0
            ? sum.operand(0)
            : count;

    return count.isConstant() ? count.bits() <= Integer.MAX_VALUE : first.widenedFrom() != null;
  }

  /** Runs the nest, in parts if an axis may be longer than the largest int. */
  public List<Value> run(List<Value> initial, Runner runner) {
    return run(List.of(), List.of(), initial, runner);
  }

  private List<Value> run(
      List<Value> bases, List<Value> extents, List<Value> initial, Runner runner) {
    if (bases.size() == levels.size()) {
      return runner.run(nest(bases, extents), initial);
    }
    Value count = levels.get(bases.size()).count;
    Value zero = Value.of(0L);
    if (assumptions != null || fits(count)) {
      return run(
          LoopForms.plus(bases, zero),
          LoopForms.plus(extents, host.convert(host.max(count, zero), Type.I32)),
          initial,
          runner);
    }
    return host.forLoop(
        Counting.UPWARD,
        zero,
        count,
        Interval.MAX,
        initial,
        (base, carried) -> {
          Value extent = host.convert(host.min(host.sub(count, base), Interval.MAX), Type.I32);
          return run(LoopForms.plus(bases, base), LoopForms.plus(extents, extent), carried, runner);
        });
  }

  private LoopNest nest(List<Value> bases, List<Value> extents) {
    NestReduction reduction = new NestReduction(levels.get(0).loop);
    List<Value> indices = Value.parametersLike(extents);
    Builder device = new Builder();
    device.at(host.position());
    Region body =
        device.yielding(
            indices,
            () ->
                iteration(
                    device, new Iteration(device), 0, bases, indices, reduction.identity(device)));
    return new LoopNest(extents, body, reduction);
  }

  private List<Value> iteration(
      Builder device,
      Iteration rewriter,
      int axis,
      List<Value> bases,
      List<Value> indices,
      List<Value> carried) {
    Level level = levels.get(axis);
    Region body = level.loop.body();
    Type type = body.parameter(0).type();
    Value number =
        device.add(device.convert(indices.get(axis), type), host.convert(bases.get(axis), type));
    Value inside = Value.TRUE;
    Value start = varyingStart(level.loop);
    if (level.origin != null && start != null) {
      Value counter = device.add(number, level.origin);
      inside = device.le(rewriter.map(start), counter);
      number = device.sub(counter, rewriter.map(start));
    }
    if (ranges.varies(level.loop.count())) {
      inside =
          device.and(
              inside,
              device.lt(device.emit(Opcode.ZERO_EXTEND, number), rewriter.map(level.loop.count())));
    }
    rewriter.bind(level.loop.counter(), number);
    rewriter.bind(level.loop.carried(), carried);
    return device.ifElse(
        inside,
        () -> {
          if (axis == levels.size() - 1) {
            return rewriter.body(level.loop, LoopForms.isSimple(level.loop, summaries));
          }
          rewriter.visit(body.leading().subList(0, body.leading().size() - 1));
          return iteration(device, rewriter, axis + 1, bases, indices, carried);
        },
        () -> carried);
  }

  /** Copies a loop's body as code that runs once. */
  private static final class Iteration extends Rewriter {
    private @Nullable Label loop;

    Iteration(Builder device) {
      super(device);
    }

    List<Value> body(Instruction parallel, boolean simple) {
      if (simple) {
        return inlineLeading(parallel.body(), List.of());
      }
      loop = Objects.requireNonNull(parallel.label());
      Label block = relabel(loop);
      Region region = builder.yielding(List.of(), () -> inline(parallel.body(), List.of()));
      return builder.block(block, parallel.resultTypes(), region);
    }

    @Override
    protected void rewrite(Instruction instruction) {
      if (instruction.opcode() == Opcode.CONTINUE && loop != null && instruction.label() == loop) {
        builder.exit(Opcode.BREAK, map(loop), map(instruction.operands()));
      } else {
        copy(instruction);
      }
    }
  }
}
