package dev.merapi.translator.ir.attribute;

/** What the source says about a loop's iterations. */
public enum LoopMark {
  /** On a PARALLEL: it only reduces, in any order, but its first fault is the one to report. */
  SERIAL,
  PARALLEL,
  /** Parallel, and vouched never to update one element from two iterations. */
  DISJOINT
}
