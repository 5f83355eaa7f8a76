package dev.merapi.internal.context;

import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.profile.Profiler;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import java.util.List;

/** A shader compiled for a device, and what is known of how long it runs there. */
public final class CompiledShader {
  /**
   * How long a submission should run. Desktops reset a GPU that is busy for two seconds, and groups
   * that are too short to poll may not see a stop before the next submission.
   */
  private static final double SUBMISSION_NANOS = 50e6;

  /** The same for a batch whose loops do not poll: a stop waits for the few that are running. */
  private static final double UNSTOPPABLE_SUBMISSION_NANOS = 10e6;

  /**
   * The device idles while a submission's slowest groups end. So one whose groups are long, and
   * poll for themselves, may fill the device this many times, within a longer time.
   */
  private static final int WAVES = 8;

  static final double LONGEST_SUBMISSION_NANOS = 300e6;

  /** The instructions, of all its lanes, that a multiprocessor is trusted to run. */
  private static final double INSTRUCTIONS_PER_NANO = 100;

  private static final double SOFTWARE_INSTRUCTIONS_PER_NANO = 2;

  /** With fewer invocations than this, a multiprocessor is partly idle. */
  private static final int FULL_INVOCATIONS = 2048;

  private static final int MOST_RESIDENT_GROUPS = 32;

  /** Arguments that have grown more than this make a timing doubtful. */
  private static final double TRUSTED_SLOWDOWN = 8;

  /** A doubtful timing that lets a batch hold this many dispatches does no harm. */
  private static final int AMPLE_BATCH = 32;

  /** What a profile calls its dispatches. */
  public final String name;

  public final long handle;
  public final boolean mayThrow;
  public final boolean mayRunLong;

  /** The sites that the status block may name, or none if it only ever says "stopped". */
  public final List<FaultSite> sites;

  /** Fewer groups than this would leave part of the device idle. */
  public final int fewestGroups;

  private final boolean pollsInLoops;
  private final long[] sizes;
  private final boolean isForHugeArrays;
  private final List<Argument> arguments;
  private final WatchdogBudget unmeasured;
  private volatile WatchdogBudget pace;

  /** One timing may have met a pause, or another thread's kernel, so it is checked by a second. */
  private volatile boolean isDoubtful;

  CompiledShader(
      long handle,
      Shader shader,
      Adapter adapter,
      boolean capsLoops,
      long[] sizes,
      boolean isForHugeArrays) {
    ShaderCode code = shader.code();
    name = Profiler.ON ? describe(shader) : "";
    this.handle = handle;
    this.sizes = sizes;
    this.isForHugeArrays = isForHugeArrays;
    mayThrow = code.mayFault();
    mayRunLong = code.mayRunLong();
    pollsInLoops = code.pollsInLoops();
    sites = mayThrow || capsLoops ? code.faultSites() : List.of();
    arguments = shader.arguments();
    int invocations =
        shader.groupSize(0, sizes) * shader.groupSize(1, sizes) * shader.groupSize(2, sizes);
    fewestGroups =
        adapter.isSoftware()
            ? Runtime.getRuntime().availableProcessors()
            : adapter.processors()
                * Math.min(Math.max(FULL_INVOCATIONS / invocations, 1), MOST_RESIDENT_GROUPS);
    double speed =
        adapter.isSoftware()
            ? SOFTWARE_INSTRUCTIONS_PER_NANO
            : INSTRUCTIONS_PER_NANO * adapter.processors();
    double groupNanos = (double) invocations * code.traits().weight() / speed;
    unmeasured = new WatchdogBudget(mayRunLong ? 0 : submissionNanos() / groupNanos);
    pace = unmeasured;
  }

  boolean serves(long[] arguments, boolean hugeArrays) {
    for (int i = 0; i < sizes.length; i++) {
      if (sizes[i] != arguments[i]) {
        return false;
      }
    }
    return hugeArrays == isForHugeArrays;
  }

  private double submissionNanos() {
    return mayRunLong ? SUBMISSION_NANOS : UNSTOPPABLE_SUBMISSION_NANOS;
  }

  /** What part of a batch a dispatch fills, given what part of its {@link #quickGroups} it has. */
  public double batchShare(double part) {
    return pollsInLoops ? part : part * submissionNanos() / UNSTOPPABLE_SUBMISSION_NANOS;
  }

  /** Whether a dispatch with this {@link #batchShare} should run by itself, and be timed. */
  public boolean needsTiming(DispatchSize dispatch, double share) {
    return share > 1
        || (share * AMPLE_BATCH > 1 && (isDoubtful || pace.slowdown(dispatch) > TRUSTED_SLOWDOWN));
  }

  /** How many groups one submission should have, if each nanosecond ends so many. */
  public double groupsAt(double groupsPerNano) {
    double ofLongGroups = Math.min(WAVES * fewestGroups, groupsPerNano * LONGEST_SUBMISSION_NANOS);
    return Math.max(groupsPerNano * submissionNanos(), pollsInLoops ? ofLongGroups : 0);
  }

  /** The most groups of a dispatch that should go into one submission; 0 if there is no telling. */
  public double quickGroups(DispatchSize dispatch) {
    WatchdogBudget known = pace;
    return known.groups() / known.slowdown(dispatch);
  }

  /** Notes how long all groups of a dispatch took. */
  public void measured(DispatchSize dispatch, long nanos) {
    boolean wasDoubtful = isDoubtful;
    double groups = groupsAt(dispatch.groupCount() / Math.max(nanos, 1));
    pace =
        mayRunLong ? new WatchdogBudget(groups, dispatch, arguments) : new WatchdogBudget(groups);
    isDoubtful = !wasDoubtful;
  }

  public void forgetSpeed() {
    pace = unmeasured;
  }

  private static String describe(Shader shader) {
    String name = shader.name() + " at " + shader.signature().position().location();
    List<String> lines = shader.code().traits().softwareDoubles();
    return lines.isEmpty()
        ? name
        : name + " (doubles on integers: " + String.join(", ", lines) + ")";
  }
}
