package dev.merapi.translator.schedule;

import dev.merapi.translator.analysis.Summary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * A nest's body as it is away from its edges, where tests and clamps of the indices all go one way.
 * Without them, neighbouring iterations load from addresses that differ by constants.
 */
final class Interior extends Copier {
  /** A constant below this is taken for the near edge, and any other bound for the far one. */
  private static final int NEAR = 16;

  private final Set<Value> varying;
  private final Summary.Cache summaries = new Summary.Cache();

  /** The values that are sums of multiples of the indices, and the conditions on these. */
  private final Set<Value> affine;

  private final Region body;
  private final List<Value> tests = new ArrayList<>();
  private final Set<Instruction> testing = new LinkedHashSet<>();

  /** How many constructs around the instruction in hand stay. */
  private int depth = -1;

  Interior(Region whole) {
    varying = whole.definedValues();
    affine = new HashSet<>(whole.parameters());
    body = rewriteRegion(whole);
    Set<Value> defined = body.definedValues();
    for (Value test : tests) {
      Loops.slice(test, defined, testing);
    }
  }

  Region body() {
    return body;
  }

  /** Whether the iteration at these indices is away from the edges. */
  Value contains(Builder device, List<Value> indices) {
    Rewriter rewriter = new Rewriter(device);
    rewriter.bind(body.parameters(), indices);
    rewriter.visit(new ArrayList<>(testing));
    Value all = Value.TRUE;
    for (Value test : rewriter.map(tests)) {
      all = device.and(all, test);
    }
    return all;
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
    if (depth > 0 || Collections.disjoint(affine, instruction.operands()) || !decide(instruction)) {
      copy(instruction);
    }
  }

  /** Replaces a choice by its usual outcome, if it is one; otherwise notes whether it is affine. */
  private boolean decide(Instruction instruction) {
    List<Value> operands = instruction.operands();
    Value first = operands.get(0);
    switch (instruction.opcode()) {
      case IF -> {
        if (summaries.of(instruction).escapes()
            || summaries.of(instruction).has(Opcode.UNREACHABLE)) {
          return false;
        }
        int lead =
            summaries.of(instruction.body()).size()
                - summaries.of(instruction.regions().get(1)).size();
        Region taken =
            instruction
                .regions()
                .get(assume(map(first), lead == 0 ? isLikely(first) : lead > 0) ? 0 : 1);
        bind(instruction.results(), inline(taken, List.of()));
        return true;
      }
      case SELECT -> {
        boolean yes = varying.contains(operands.get(1));
        boolean likely = yes == varying.contains(operands.get(2)) ? isLikely(first) : yes;
        return affine.contains(first)
            && choose(instruction, operands.get(assume(map(first), likely) ? 1 : 2));
      }
      case MIN, MAX -> {
        Value bound = operands.get(affine.contains(first) ? 1 : 0);
        Value index = operands.get(affine.contains(first) ? 0 : 1);
        if (varying.contains(bound)) {
          return false;
        }
        assume(
            instruction.opcode() == Opcode.MIN
                ? builder.le(map(index), bound)
                : builder.le(bound, map(index)),
            true);
        return choose(instruction, index);
      }
      default -> {
        if (isAffine(instruction)) {
          affine.add(instruction.result());
        }
        return false;
      }
    }
  }

  private boolean isAffine(Instruction instruction) {
    for (Value operand : instruction.operands()) {
      if (varying.contains(operand) && !affine.contains(operand)) {
        return false;
      }
    }
    return switch (instruction.opcode()) {
      case ADD, SUB, NEG, EQ, NE, LT, LE -> true;
      case CONVERT, ZERO_EXTEND -> instruction.result().type() == Type.I64;
      case MUL -> !affine.containsAll(instruction.operands());
      case AND, OR, NOT -> instruction.result().type() == Type.BOOL;
      default -> false;
    };
  }

  private boolean choose(Instruction instruction, Value chosen) {
    bind(instruction.result(), map(chosen));
    if (affine.contains(chosen)) {
      affine.add(instruction.result());
    }
    return true;
  }

  private boolean assume(Value condition, boolean truth) {
    tests.add(truth ? condition : builder.not(condition));
    return truth;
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
