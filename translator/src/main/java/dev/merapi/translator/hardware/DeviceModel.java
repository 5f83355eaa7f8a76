package dev.merapi.translator.hardware;

/**
 * The figures of a device from which the scheduler estimates costs. Unlike a {@link Target}'s,
 * wrong ones only cost time. Each is for one multiprocessor, whose number the plan asks for at
 * launch.
 *
 * @param scarceIterations below this many, it is mostly idle and only latency matters
 * @param busyInvocations from this many, it is busy
 * @param ampleIterations from this many, it stays busy even if each invocation takes several
 * @param scarceTeams below this many iterations, it is mostly idle even if each has a team
 * @param residentGroups how many large groups it should be given
 * @param sharedBytes the shared memory that its groups divide among them
 * @param groupBytes what each group takes of that, besides its arrays
 * @param registers the 32-bit registers in which an invocation can keep accumulators
 * @param cachedInstructions the longest loop body that runs from the instruction cache
 */
public record DeviceModel(
    int scarceIterations,
    int busyInvocations,
    int ampleIterations,
    int scarceTeams,
    int residentGroups,
    int sharedBytes,
    int groupBytes,
    int registers,
    int cachedInstructions,
    Cycles cycles) {
  /** Fitted to an NVIDIA H100. It stands in for every device. */
  public static final DeviceModel H100 =
      new DeviceModel(
          512,
          1024,
          4096,
          32,
          8,
          56 << 10,
          1 << 10,
          128,
          3072,
          new Cycles(1.0 / 128, 1.0 / 8, 1.0 / 128, 0.75, 1.55, 480, 2500, 6000, 30, 1.5));

  /**
   * What the parts of a tiled loop cost.
   *
   * @param instruction one invocation's instruction, when the multiprocessor is busy
   * @param fetch a word from global memory, likewise
   * @param read a word from shared memory, likewise
   * @param store storing a result, as a number of instructions
   * @param instructionLatency an instruction, however idle the multiprocessor is
   * @param fetchLatency a fetch, likewise
   * @param wave what groups that run together wait for their first fetch and their last store
   * @param dispatch one more dispatch
   * @param part combining one more part of a split loop
   * @param total combining one total of such a part
   */
  public record Cycles(
      double instruction,
      double fetch,
      double read,
      double store,
      double instructionLatency,
      double fetchLatency,
      double wave,
      double dispatch,
      double part,
      double total) {}
}
