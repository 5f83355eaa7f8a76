package dev.merapi.translator.ir;

import java.util.List;

/**
 * A variant of a nest that is generated only when a launch picks it. It is data, so a plan that has
 * one can be stored.
 *
 * @param nest ends in a NEST, and returns the host's values that go into it
 */
public record Deferred(Function nest, Terms terms) {
  /**
   * What is known without looking into the nest. Operands are given by their numbers.
   *
   * @param schedule the text of the schedule
   * @param written the arrays that it may write
   * @param disjoint pairs of arrays that are known not to overlap
   */
  public record Terms(String schedule, List<Integer> written, List<List<Integer>> disjoint) {}

  /** The nest's values for the operands. One more operand, the last, is the schedule's own. */
  public List<Value> inputs() {
    return nest.body().terminator().operands();
  }

  public Deferred withDisjoint(List<List<Integer>> pairs) {
    return new Deferred(nest, new Terms(terms.schedule, terms.written, pairs));
  }
}
