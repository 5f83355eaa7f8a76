package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Index-set splitting: a nest's body as it is away from its edges, where tests and clamps of the
 * indices all go one way. Without them, neighbouring iterations load from addresses that differ by
 * constants.
 *
 * <p>That includes tests in serial loops, as where a window of any radius is clamped to an image.
 */
public final class Interior extends Copier {
  /** A constant below this is taken for the near edge, and any other bound for the far one. */
  private static final int NEAR = 16;

  private final Set<Value> varying;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /**
   * The values that are sums of multiples of the indices and of loops' counters, and the conditions
   * on these.
   */
  private final Set<Value> affine;

  /** Those of them that differ from one iteration to another. */
  private final Set<Value> moving;

  private final EdgeTests tests;
  private final Region body;

  /** How many constructs around the current instruction are copied rather than resolved. */
  private int depth = -1;

  /** How many of those are loops with affine bounds. */
  private int loops;

  public Interior(Region whole) {
    varying = whole.definedValues();
    affine = new HashSet<>(whole.parameters());
    moving = new HashSet<>(affine);
    tests = new EdgeTests(whole);
    body = rewriteRegion(whole);
    tests.finish();
  }

  public Region body() {
    return body;
  }

  /** Whether it spares a serial loop some test in each trip. */
  public boolean simplifiesLoops() {
    return tests.spansLoop();
  }

  /** Whether the iteration at these indices is away from the edges. */
  public Value contains(Builder device, List<Value> indices) {
    return tests.pass(device, indices);
  }

  @Override
  public Region rewriteRegion(Region region) {
    depth++;
    Region rewritten = super.rewriteRegion(region);
    depth--;
    return rewritten;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (depth > loops) {
      copy(instruction);
    } else if (instruction instanceof Ops.For loop) {
      loop(loop);
    } else if (Collections.disjoint(affine, instruction.operands()) || !decide(instruction)) {
      copy(instruction);
    }
  }

  private void loop(Ops.For loop) {
    if (loop.start().type() != Type.I32 || !areAffine(loop.controls())) {
      copy(loop);
      return;
    }
    Value span = commonSpan(loop);
    tests.enter(loop);
    addAffine(loop.counter(), List.of(loop.start(), loop.end()));
    loops++;
    if (span == null) {
      copy(loop);
    } else {
      countFromZero(loop, span);
    }
    if (--loops == 0) {
      tests.leaveLoops();
    }
  }

  /** The distance between a loop's bounds, if they move with the indices and it does not. */
  private @Nullable Value commonSpan(Ops.For loop) {
    Value start = loop.start();
    Value end = loop.end();
    if (!moving.contains(start)
        || tests.varies(start)
        || tests.varies(end)
        || !loop.step().is(1)
        || loop.stride() != 1) {
      return null;
    }
    Set<Value> copies = new HashSet<>();
    for (Value value : affine) {
      copies.add(map(value));
    }
    Polynomial.Expander polynomials = new Polynomial.Expander(copies);
    Polynomial span = polynomials.of(map(end)).minus(polynomials.of(map(start)));
    if (span.mentions(copies)) {
      return null;
    }
    tests.assumeCountable(start, end);
    return span.build(builder);
  }

  /** Gives the loop the same bounds in every iteration, so that neighbours can keep step. */
  private void countFromZero(Ops.For loop, Value span) {
    Value start = map(loop.start());
    List<Value> controls = List.of(Value.of(0), span, Value.of(1));
    depth++;
    bind(
        loop.results(),
        recount(loop, controls, map(loop.initial()), trip -> builder.add(start, trip)));
    depth--;
  }

  /**
   * Resolves a branch, select or clamp as it goes in the interior. Notes any other affine value.
   */
  private boolean decide(Instruction instruction) {
    return switch (instruction.opcode()) {
      case IF -> decideBranch((Ops.If) instruction);
      case SELECT -> decideSelect((Ops.Select) instruction);
      case MIN, MAX -> decideClamp(instruction);
      default -> {
        if (isAffine(instruction)) {
          addAffine(instruction.result(), instruction.operands());
        }
        yield false;
      }
    };
  }

  private boolean decideBranch(Ops.If branch) {
    EffectSummary summary = summaries.of(branch);
    Value condition = branch.condition();
    int lead = summaries.of(branch.then()).size() - summaries.of(branch.otherwise()).size();
    boolean likely = lead == 0 ? isLikely(condition) : lead > 0;
    if (summary.escapes() || summary.has(Opcode.UNREACHABLE) || !tests.assume(condition, likely)) {
      return false;
    }
    bind(branch.results(), inline(branch.side(likely), List.of()));
    return true;
  }

  private boolean decideSelect(Ops.Select select) {
    Value condition = select.condition();
    boolean yes = varying.contains(select.ifTrue());
    boolean likely = yes == varying.contains(select.ifFalse()) ? isLikely(condition) : yes;
    return affine.contains(condition)
        && tests.assume(condition, likely)
        && choose(select, likely ? select.ifTrue() : select.ifFalse());
  }

  private boolean decideClamp(Instruction clamp) {
    int side = affine.contains(clamp.operand(0)) ? 0 : 1;
    Value index = clamp.operand(side);
    Value bound = clamp.operand(1 - side);
    return isEdgeTest(index, bound)
        && (clamp.opcode() == Opcode.MIN
            ? tests.assumeOrder(index, bound)
            : tests.assumeOrder(bound, index))
        && choose(clamp, index);
  }

  private boolean isEdgeTest(Value index, Value bound) {
    return moving.contains(index) && !varying.contains(bound);
  }

  private void addAffine(Value value, List<Value> sources) {
    affine.add(value);
    if (!Collections.disjoint(moving, sources)) {
      moving.add(value);
    }
  }

  private boolean areAffine(List<Value> values) {
    for (Value value : values) {
      if (varying.contains(value) && !affine.contains(value)) {
        return false;
      }
    }
    return true;
  }

  private boolean isAffine(Instruction instruction) {
    List<Value> operands = instruction.operands();
    return areAffine(operands)
        && switch (instruction.opcode()) {
          case ADD, SUB, NEG -> true;
          // In a loop, most other tests go both ways for every iteration.
          case EQ, NE -> loops == 0;
          case LT, LE ->
              loops == 0
                  || isEdgeTest(operands.get(0), operands.get(1))
                  || isEdgeTest(operands.get(1), operands.get(0));
          case CONVERT, ZERO_EXTEND -> instruction.result().type() == Type.I64;
          case MUL -> !affine.containsAll(operands);
          case AND, OR, NOT -> instruction.result().type() == Type.BOOL;
          default -> false;
        };
  }

  private boolean choose(Instruction instruction, Value chosen) {
    bind(instruction.result(), map(chosen));
    if (affine.contains(chosen) && areAffine(instruction.operands())) {
      addAffine(instruction.result(), List.of(chosen));
    }
    return true;
  }

  /** A guess at a condition's value in the middle of the nest. A wrong one only costs time. */
  private boolean isLikely(Value condition) {
    Instruction test = condition.definition();
    if (test == null || !affine.contains(condition)) {
      return true;
    }
    Value first = test.operand(0);
    Value last = test.operand(test.operands().size() - 1);
    return switch (test.opcode()) {
      case EQ -> false;
      case NOT -> !isLikely(first);
      case AND, OR -> isLikely(last);
      case LT, LE -> affine.contains(first) ? !isNear(last) : isNear(first);
      default -> true;
    };
  }

  private static boolean isNear(Value bound) {
    return bound.isConstant() && bound.bits() < NEAR;
  }
}
