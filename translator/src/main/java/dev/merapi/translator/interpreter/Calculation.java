package dev.merapi.translator.interpreter;

/**
 * A run of arithmetic steps, which is skipped when its inputs are what they were the last time that
 * the frame ran it. A host plan mostly derives the same bounds from the same sizes at every launch.
 *
 * @param inputs the slots that the steps read and do not set
 * @param memory the first of the slots that say whether it has run, and on what inputs
 */
record Calculation(PlanStep[] steps, int[] inputs, int memory) {
  void run(long[] bits) {
    boolean same = bits[memory] != 0;
    for (int i = 0; i < inputs.length; i++) {
      same &= bits[memory + 1 + i] == bits[inputs[i]];
      bits[memory + 1 + i] = bits[inputs[i]];
    }
    if (!same) {
      bits[memory] = 1;
      for (PlanStep step : steps) {
        step.calculate(bits);
      }
    }
  }
}
