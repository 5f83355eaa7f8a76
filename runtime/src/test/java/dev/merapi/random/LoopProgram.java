package dev.merapi.random;

/**
 * A random kernel with the signature that {@link RandomLoops} gives it, and its arguments. Its
 * loops have no races, so it must give the JVM's answer.
 */
interface LoopProgram {
  /** The types and names of the parameters. */
  String parameters();

  /** Statements that may add to {@code long result}. */
  String body();

  /** The same arguments for the same dice. */
  Object[] arguments(Dice dice);
}
