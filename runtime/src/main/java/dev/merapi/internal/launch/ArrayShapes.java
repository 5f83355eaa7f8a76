package dev.merapi.internal.launch;

import dev.merapi.internal.residency.Operands;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.Instruction;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries out a plan's instructions on the lengths, rows and views of arrays, with no device. */
final class ArrayShapes {
  /** Spares a launch of many loops the search for shared rows before each. */
  private @Nullable Set<Object> tablesOfDistinctRows;

  void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case LENGTH -> frame.setResult(Operands.length(frame.object(0)));
      case SAME -> frame.setResult(Operands.same(frame.object(0), frame.object(1)));
      case OVERLAP -> frame.setResult(Operands.overlap(frame.object(0), frame.object(1)));
      case ALIGNED -> frame.setResult(Operands.isAligned(frame.object(0), frame.integer(1)));
      case OFFSET -> frame.setResult(Operands.offset(frame.nonNull(0)));
      case SHORTEST_ROW ->
          frame.setResult(rowLength(frame.object(0), Integer.MAX_VALUE, Math::min));
      case LONGEST_ROW -> frame.setResult(rowLength(frame.object(0), -1, Math::max));
      case SHARES_ROWS ->
          frame.setResult(
              frame.object(0) instanceof Object[] rows
                  && sharesRows(rows, frame.integer(1), frame.bits(2)));
      case SLICE ->
          frame.setResult(Operands.slice(frame.nonNull(0), frame.integer(1), frame.integer(2)));
      case ROW -> frame.setResult(((Object[]) frame.nonNull(0))[frame.integer(1)]);
      default -> throw new IllegalStateException("The host cannot run " + instruction.opcode());
    }
  }

  private static int rowLength(@Nullable Object table, int ifNone, IntBinaryOperator choice) {
    int length = ifNone;
    if (table instanceof Object[] rows) {
      for (Object row : rows) {
        length = choice.applyAsInt(length, Operands.length(row));
      }
    }
    return length;
  }

  private boolean sharesRows(Object[] rows, int first, long count) {
    if (tablesOfDistinctRows == null) {
      tablesOfDistinctRows = Collections.newSetFromMap(new IdentityHashMap<>(1));
    } else if (tablesOfDistinctRows.contains(rows)) {
      return false;
    }
    if (!Operands.rowsOverlap(rows)) {
      tablesOfDistinctRows.add(rows);
      return false;
    }
    int from = Math.max(first, 0);
    long to = Math.min(first + count, rows.length);
    return from < to && Operands.rowsOverlap(Arrays.copyOfRange(rows, from, (int) to));
  }
}
