package dev.merapi.internal.program;

/** One launch's part in a {@link Tuning}. */
public final class TunedRun {
  private final Tuning tuning;
  private final double size;
  private final int trial;
  private final long start = System.nanoTime();

  /** A run that takes part in trials only if it will be {@link #finished}. */
  public TunedRun(Tuning tuning, double size, boolean timed) {
    this.tuning = tuning;
    this.size = size;
    this.trial = timed ? tuning.nextTrial() : Tuning.NO_TRIAL;
  }

  /** Carries out a TUNING instruction. */
  public int pick(int site, int choice, int rivals) {
    return tuning.pick(trial, site, choice, rivals);
  }

  /** Says that the device has done the launch's work. */
  public void finished() {
    tuning.report(trial, size, System.nanoTime() - start);
  }
}
