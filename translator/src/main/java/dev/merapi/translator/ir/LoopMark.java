package dev.merapi.translator.ir;

/** What the source says about a loop's iterations. */
public enum LoopMark {
  SERIAL,
  PARALLEL,
  /** Parallel, and vouched never to update one element from two iterations. */
  DISJOINT
}
