package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.LoopForms;
import dev.merapi.translator.schedule.nest.LoopNest;
import dev.merapi.translator.schedule.nest.Weight;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parallelisation and interchange: makes another parallel loop of inner loops whose iterations
 * never touch each other's elements, whether or not the source marked them, and moves it outside
 * the serial loops around them. A nest with only its outer loop marked, or a matrix product in the
 * order i, k, j, becomes a perfect one.
 *
 * <p>Input: a parallel loop whose provable checks are gone. The result is right only under the
 * assumptions that this adds, on strides and on arrays that must not overlap.
 */
public final class LiftInnerLoops extends Copier {
  /** The most work outside the lifted loops that is worth repeating in each of their iterations. */
  private static final int MOST_REPEATED = 64;

  private static final int MOST_TRIED = 4;

  /**
   * The elements of one array that an iteration touches: {@code fixed + stride * counter + spread}.
   */
  private record Touched(Polynomial fixed, Polynomial stride, Interval spread) {}

  private final Builder host;
  private final Instruction outermost;
  private final Ops.Parallel parent;
  private final Instruction model;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /** The loops that have the model's bounds, and hold another candidate if and only if it does. */
  private final Set<Instruction> lifted = new HashSet<>();

  /** For each instruction inside those, its loop's counter. */
  private final Map<Instruction, Value> counters = new HashMap<>();

  private final Set<Instruction> bounds = new LinkedHashSet<>();
  private final Map<Value, Touched> reaches = new LinkedHashMap<>();
  private Value condition = Value.TRUE;
  private Value counter = Value.of(0);

  private LiftInnerLoops(
      Builder host, Instruction outermost, Ops.Parallel parent, Instruction model) {
    this.host = host;
    this.outermost = outermost;
    this.parent = parent;
    this.model = model;
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions) {
    Ops.Parallel parent = loop;
    int rank = 1;
    for (Instruction inner = perfectInner(loop); inner != null; inner = perfectInner(inner)) {
      parent = (Ops.Parallel) inner;
      rank++;
    }
    int tried = 0;
    for (Instruction model :
        rank < LoopNest.MAX_RANK && parent.results().isEmpty()
            ? parent.body().flatten()
            : List.<Instruction>of()) {
      if (isCandidate(model) && tried++ < MOST_TRIED) {
        LiftInnerLoops pass = new LiftInnerLoops(host, loop, parent, model);
        if (pass.plan()) {
          assumptions.require(pass.condition);
          return apply(host, pass.rewritten(loop), assumptions);
        }
      }
    }
    return loop;
  }

  private static @Nullable Instruction perfectInner(Instruction loop) {
    for (Instruction instruction : loop.body().leading()) {
      if (!instruction.regions().isEmpty()) {
        boolean last =
            loop.body().leading().indexOf(instruction) == loop.body().leading().size() - 1;
        return last && instruction.opcode() == Opcode.PARALLEL ? instruction : null;
      }
    }
    return null;
  }

  private static boolean isCandidate(Instruction loop) {
    return (loop.opcode() == Opcode.PARALLEL
            || (loop instanceof Ops.For counted && counted.isCanonical()))
        && loop.results().isEmpty()
        && loop.counter().type() == Type.I32;
  }

  private boolean plan() {
    Region body = parent.body();
    EffectSummary whole = summaries.of(body);
    if (whole.mayFault() || whole.has(Opcode.ATOMIC) || !LoopForms.isSimple(parent, summaries)) {
      return false;
    }
    Set<Value> inside = body.definedValues();
    inside.remove(body.parameter(0));
    for (Value bound : model.operands()) {
      if (!LoopForms.slice(bound, inside, bounds)) {
        return false;
      }
    }
    if (bounds.stream().anyMatch(step -> !step.opcode().isPure())) {
      return false;
    }
    int repeated = gather(body);
    return repeated >= 0 && repeated <= MOST_REPEATED && areIndependent();
  }

  /** Finds the loops to lift, and gives the weight of the rest, or -1 if it cannot be repeated. */
  private int gather(Region region) {
    int weight = 0;
    for (Instruction instruction : region.instructions()) {
      if (resemblesModel(instruction)) {
        lifted.add(instruction);
        instruction.body().flatten().forEach(inner -> counters.put(inner, instruction.counter()));
        continue;
      }
      int before = lifted.size();
      for (Region inner : instruction.regions()) {
        int more = gather(inner);
        if (more < 0) {
          return -1;
        }
        weight += more;
      }
      boolean encloses = instruction.opcode() == Opcode.FOR && lifted.size() > before;
      boolean acts =
          instruction.regions().isEmpty()
              && (summaries.of(instruction).writes() || summaries.of(instruction).hasLoop());
      if (acts
          || instruction.opcode() == Opcode.NEW_ARRAY
          || (instruction.opcode().isLoop() && !encloses)) {
        return -1;
      }
      weight += Weight.of(instruction);
    }
    return weight;
  }

  private boolean resemblesModel(Instruction loop) {
    return isCandidate(loop)
        && loop.operands().equals(model.operands())
        && LoopForms.isSimple(loop, summaries)
        && holdsCandidate(loop) == holdsCandidate(model);
  }

  private static boolean holdsCandidate(Instruction loop) {
    return loop.body().flatten().stream().anyMatch(LiftInnerLoops::isCandidate);
  }

  private boolean areIndependent() {
    Set<Value> varying = outermost.body().definedValues();
    Set<Value> moving = new HashSet<>();
    Set<Value> written = new LinkedHashSet<>();
    for (Instruction instruction : parent.body().instructions()) {
      instruction.regions().forEach(region -> moving.addAll(region.definedValues()));
    }
    for (Instruction instruction : parent.body().flatten()) {
      if (instruction instanceof Ops.Store store && !Aliases.isDeviceMade(store.array(), varying)) {
        written.add(store.array());
      } else if (instruction.opcode() == Opcode.CALL && summaries.of(instruction).writes()) {
        return false;
      }
    }
    Set<Instruction> own = new HashSet<>(parent.body().flatten());
    Ranges ranges = new Ranges(host, outermost.body());
    ranges.enter(outermost, outermost.body());
    ranges.walk(
        outermost.body(),
        instruction -> {
          if (own.contains(instruction)
              && !instruction.opcode().isPure()
              && instruction.opcode() != Opcode.ROW) {
            note(instruction, written, varying, moving, ranges);
          }
        });
    for (Touched reach : reaches.values()) {
      Value width = host.sub(reach.spread.highest(), reach.spread.lowest());
      require(host.lt(width, host.wide(reach.stride.build(host))));
    }
    return !condition.is(0) && !written.isEmpty() && Collections.disjoint(written, moving);
  }

  private void note(
      Instruction access,
      Set<Value> written,
      Set<Value> varying,
      Set<Value> moving,
      Ranges ranges) {
    for (Value array : access.operands()) {
      for (Value other : array.type().isArray() ? written : Set.<Value>of()) {
        require(
            other.equals(array)
                ? extend(access, moving, ranges)
                : Aliases.disjoint(host, array, other, varying));
      }
    }
  }

  /**
   * Adds an access to what an iteration touches of its array, and gives the condition under which
   * that is right.
   */
  private Value extend(Instruction access, Set<Value> moving, Ranges ranges) {
    Value own = counters.get(access);
    if (own == null || !(access instanceof Ops.LoadOrStore element)) {
      return Value.FALSE;
    }
    Polynomial index = ranges.polynomial(element.index());
    Polynomial stride = index.coefficient(own);
    Polynomial fixed = index.plus(-index.constant());
    for (Value atom : index.atoms()) {
      fixed = moving.contains(atom) ? fixed.without(atom) : fixed;
    }
    Polynomial moves = index.without(own).minus(fixed);
    Interval spread = ranges.congruent(moves);
    // An offset of a higher degree than the stride, such as k * n beside j, would fail the test
    // at launch and send the whole loop down the slow path.
    if (stride.is(0)
        || (moves.degree() > stride.degree()
            && !(spread.lowest().isConstant() && spread.highest().isConstant()))) {
      return Value.FALSE;
    }
    Interval travel = ranges.congruent(Polynomial.atom(own));
    Touched known = reaches.getOrDefault(element.array(), new Touched(fixed, stride, spread));
    if (ranges.varies(stride)
        || !spread.isKnown()
        || !travel.isKnown()
        || !known.fixed.equals(fixed)
        || !known.stride.equals(stride)) {
      return Value.FALSE;
    }
    reaches.put(element.array(), new Touched(fixed, stride, known.spread.union(host, spread)));
    // Otherwise two distant iterations could wrap round to one element.
    return travel
        .times(host, Interval.point(host.wide(stride.build(host))))
        .plus(host, spread)
        .fits(host);
  }

  private void require(Value more) {
    condition = host.and(condition, more);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (lifted.contains(instruction)) {
      inlineLeading(instruction.body(), List.of(counter));
    } else if (instruction == parent) {
      loopLike(parent, List.of(map(parent.count())), List.of(), this::buildParent);
    } else {
      copy(instruction);
    }
  }

  private Value count(Value start, Value end) {
    Builder where =
        Collections.disjoint(outermost.body().definedValues(), model.operands()) ? host : builder;
    return where.sub(where.wide(end), where.wide(start));
  }

  private void buildParent(List<Value> parameters) {
    bind(parent.body().parameters(), parameters);
    visit(new ArrayList<>(bounds));
    Value start = model instanceof Ops.For serial ? map(serial.start()) : Value.of(0);
    Value count =
        model instanceof Ops.For serial
            ? count(start, map(serial.end()))
            : map(((Ops.Parallel) model).count());
    builder.parallel(
        count,
        number -> {
          counter = builder.add(number, start);
          visit(parent.body().leading());
        });
    visit(parent.body().terminator());
  }
}
