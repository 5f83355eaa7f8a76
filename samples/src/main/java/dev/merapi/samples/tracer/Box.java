package dev.merapi.samples.tracer;

/** A box along the axes. */
record Box(Vec low, Vec high) {
  Box union(Box other) {
    return new Box(low.min(other.low), high.max(other.high));
  }

  Vec centre() {
    return low.plus(high).times(0.5f);
  }

  Vec size() {
    return high.minus(low);
  }

  /** Returns whether a ray, given with its direction's reciprocal, enters before {@code limit}. */
  boolean isHit(Vec origin, Vec slowness, float limit) {
    Vec toLow = low.minus(origin).times(slowness);
    Vec toHigh = high.minus(origin).times(slowness);
    return Math.max(toLow.min(toHigh).greatest(), 0) <= Math.min(toLow.max(toHigh).least(), limit);
  }
}
