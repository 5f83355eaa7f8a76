package dev.merapi.internal.context;

import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Argument;
import java.util.List;

/**
 * How many groups of a shader fit in one submission.
 *
 * <p>Any integer argument may bound a long loop, so a dispatch is taken to be slower than the one
 * that was measured by as much as each of them has grown. A wrong guess that way only costs a new
 * measurement.
 */
public final class WatchdogBudget {
  private final double groups;
  private final List<Argument> arguments;
  private final double[] magnitudes;

  /** A pace that holds whatever the arguments are. */
  WatchdogBudget(double groups) {
    this.groups = groups;
    arguments = List.of();
    magnitudes = new double[0];
  }

  /** A pace that holds for a dispatch's values of these arguments. */
  WatchdogBudget(double groups, DispatchSize measured, List<Argument> arguments) {
    this.groups = groups;
    this.arguments = arguments;
    magnitudes = new double[arguments.size()];
    for (int i = 0; i < magnitudes.length; i++) {
      magnitudes[i] = magnitude(measured, arguments.get(i));
    }
  }

  /** The most groups that should go into one submission, for the arguments that were measured. */
  double groups() {
    return groups;
  }

  /** How many times slower a dispatch's groups may be. */
  double slowdown(DispatchSize dispatch) {
    double slowdown = 1;
    for (int i = 0; i < magnitudes.length; i++) {
      slowdown *= Math.max(magnitude(dispatch, arguments.get(i)) / magnitudes[i], 1);
    }
    return slowdown;
  }

  private static double magnitude(DispatchSize dispatch, Argument argument) {
    int offset = argument.type() == Type.I32 ? argument.offset() : argument.lengthOffset();
    double value =
        argument.type() == Type.I64
            ? (double) dispatch.getLong(argument.offset())
            : offset == Argument.ABSENT ? 0 : dispatch.getInt(offset);
    return Math.abs(value) + 1;
  }
}
