package dev.merapi.internal.device;

/**
 * Makes batches that run in the order of their submission, and perhaps beside those of other lanes.
 * One thread uses it at a time.
 */
public interface Lane {
  /**
   * A new batch.
   *
   * @param period 1, or for a rehearsal the number of submissions of which only one is real
   */
  Batch newBatch(int period);
}
