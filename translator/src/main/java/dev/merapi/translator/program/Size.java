package dev.merapi.translator.program;

/**
 * A number that a pipeline is built for: {@code factor}, times a launch's argument if it has one.
 *
 * @param argument the argument's index, or {@link Argument#ABSENT}
 */
public record Size(long factor, int argument) {
  public static Size of(long constant) {
    return new Size(constant, Argument.ABSENT);
  }

  public boolean isConstant() {
    return argument == Argument.ABSENT;
  }

  /** Its value for a launch whose arguments have these bits. */
  public long at(long[] arguments) {
    return isConstant() ? factor : factor * arguments[argument];
  }
}
