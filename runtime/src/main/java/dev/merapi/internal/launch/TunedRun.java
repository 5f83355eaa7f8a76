package dev.merapi.internal.launch;

/** One launch's part in a {@link Tuning}. All its nests follow the choice made for the first. */
final class TunedRun {
  private final Tuning tuning;
  private final double size;
  private final int candidate;
  private final long start = System.nanoTime();

  /** A run that takes part in trials if it will be {@link #finished}, and else takes the choice. */
  TunedRun(Tuning tuning, double size, boolean timed) {
    this.tuning = tuning;
    this.size = size;
    this.candidate = timed ? tuning.nextCandidate() : tuning.choice();
  }

  double factor() {
    return Tuning.factor(candidate);
  }

  /** Says that the device has done the launch's work. */
  void finished() {
    tuning.report(candidate, size, System.nanoTime() - start);
  }
}
