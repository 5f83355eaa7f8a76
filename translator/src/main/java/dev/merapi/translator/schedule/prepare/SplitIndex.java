package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.ranges.Interval;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Delinearisation: turns a parallel loop that takes its index apart, as {@code i / width} and
 * {@code i % width}, into the two nested loops that it stands for, whose accesses the other
 * analyses can follow.
 *
 * <p>The result is right only under the assumption that this adds: that the divisor divides the
 * count.
 */
public final class SplitIndex extends Copier {
  /** A smaller constant divisor is the size of a record, and no axis worth having. */
  private static final int LEAST_CONSTANT = 16;

  private final Value index;
  private final Value divisor;
  private final Map<Instruction, Value> planes = new HashMap<>();
  private Value row = Value.of(0);
  private Value column = Value.of(0);

  private SplitIndex(Value index, Value divisor) {
    this.index = index;
    this.divisor = divisor;
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions) {
    SplitIndex pass = find(loop);
    if (pass == null) {
      return loop;
    }
    Value count = loop.count();
    Value columns = host.wide(pass.divisor);
    Value rows = host.emit(Opcode.DIV, count, columns);
    assumptions.require(host.and(host.lt(Value.of(0L), columns), host.le(count, Interval.MAX)));
    assumptions.require(host.eq(host.mul(rows, columns), count));
    for (Instruction instruction : loop.body().flatten()) {
      Value height = pass.planeHeight(instruction, loop);
      if (height != null) {
        Value plane = host.mul(columns, host.wide(height));
        assumptions.require(host.and(host.lt(Value.of(0L), plane), host.le(plane, Interval.MAX)));
        pass.planes.put(instruction, height);
      }
    }
    return apply(host, pass.split(loop, rows, columns), assumptions);
  }

  private static @Nullable SplitIndex find(Ops.Parallel loop) {
    Value index = loop.counter();
    if (index.type() != Type.I32 || !loop.body().contains(Opcode.DIV)) {
      return null;
    }
    Set<Value> varying = loop.body().definedValues();
    List<Instruction> instructions = loop.body().flatten();
    Set<Value> tried = new HashSet<>();
    for (Instruction division : instructions) {
      if (division.opcode() == Opcode.DIV && division.operand(0).equals(index)) {
        Value divisor = division.operand(1);
        SplitIndex pass = new SplitIndex(index, divisor);
        boolean usable =
            divisor.isConstant() ? divisor.bits() >= LEAST_CONSTANT : !varying.contains(divisor);
        if (usable && tried.add(divisor) && instructions.stream().anyMatch(pass::isColumn)) {
          return pass;
        }
      }
    }
    return null;
  }

  private boolean isRow(@Nullable Instruction instruction) {
    return instruction != null
        && instruction.opcode() == Opcode.DIV
        && instruction.operands().equals(List.of(index, divisor));
  }

  /** The {@code h} of {@code index / (divisor * h)}, which is the row divided by {@code h}. */
  private @Nullable Value planeHeight(Instruction division, Ops.Parallel loop) {
    boolean divides = division.opcode() == Opcode.DIV && division.operand(0).equals(index);
    Value height = divides ? cofactor(division.operand(1)) : null;
    return height == null || loop.body().definedValues().contains(height) ? null : height;
  }

  /** The other factor of a product with the divisor. */
  private @Nullable Value cofactor(Value value) {
    Instruction product = value.definedBy(Opcode.MUL);
    int place = product == null ? -1 : product.operands().indexOf(divisor);
    return product == null || place < 0 ? null : product.operand(1 - place);
  }

  private boolean isColumn(Instruction instruction) {
    if (instruction.opcode() == Opcode.SUB && instruction.operand(0).equals(index)) {
      Value factor = cofactor(instruction.operand(1));
      return factor != null && isRow(factor.definition());
    }
    return instruction.opcode() == Opcode.REM
        && instruction.operands().equals(List.of(index, divisor));
  }

  private Ops.Parallel split(Ops.Parallel loop, Value rows, Value columns) {
    builder.begin(List.of());
    loopLike(
        loop,
        List.of(rows),
        loop.initial(),
        outer -> {
          Label label = map(Objects.requireNonNull(loop.label()));
          List<Value> totals =
              recount(
                  loop,
                  List.of(columns),
                  outer.subList(1, outer.size()),
                  inner -> {
                    row = outer.get(0);
                    column = inner;
                    return builder.add(builder.mul(row, divisor), column);
                  });
          builder.exit(Opcode.CONTINUE, label, totals);
        });
    return (Ops.Parallel) builder.end().terminator();
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Value height = planes.get(instruction);
    if (height != null) {
      bind(instruction.result(), builder.emit(Opcode.DIV, row, height));
    } else if (isRow(instruction) || isColumn(instruction)) {
      bind(instruction.result(), isRow(instruction) ? row : column);
    } else {
      copy(instruction);
    }
  }
}
