package dev.merapi.translator.analysis.dataflow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * A sparse, monotone dataflow solver. An analysis gives it a lattice, and then states its rules: a
 * node has {@linkplain #raise at least some fact}, or {@linkplain #flow at least another's}. The
 * facts are always the least that obey the rules so far. {@link ValueFlow} and {@link
 * ReferenceFlow} have the edges through branches, loops and calls.
 *
 * @param <N> the nodes: values, or whatever else has facts
 * @param <F> the facts, which must stop rising after a few joins
 */
public final class Dataflow<N, F> {
  private final F bottom;
  private final BinaryOperator<F> join;
  private final Map<N, F> facts = new HashMap<>();
  private final Map<N, List<N>> successors = new HashMap<>();
  private final Deque<N> risen = new ArrayDeque<>();

  public Dataflow(F bottom, BinaryOperator<F> join) {
    this.bottom = bottom;
    this.join = join;
  }

  /** For facts in one order, such as an enum's. */
  public static <N, F extends Comparable<F>> Dataflow<N, F> ordered(F least) {
    return new Dataflow<>(least, (a, b) -> a.compareTo(b) >= 0 ? a : b);
  }

  public F of(N node) {
    return facts.getOrDefault(node, bottom);
  }

  /** The join of the facts of some nodes. */
  public F ofAll(List<? extends N> nodes) {
    F all = bottom;
    for (int i = 0; i < nodes.size(); i++) {
      all = join.apply(all, of(nodes.get(i)));
    }
    return all;
  }

  /** The nodes that have at least this fact, which is not the bottom. */
  Set<N> atLeast(F least) {
    Set<N> nodes = new HashSet<>();
    for (Map.Entry<N, F> fact : facts.entrySet()) {
      if (join.apply(fact.getValue(), least).equals(fact.getValue())) {
        nodes.add(fact.getKey());
      }
    }
    return nodes;
  }

  public void raise(N node, F fact) {
    merge(node, fact);
    while (!risen.isEmpty()) {
      N next = risen.pop();
      for (N successor : successors(next)) {
        merge(successor, of(next));
      }
    }
  }

  public void raiseAll(List<? extends N> nodes, F fact) {
    for (int i = 0; i < nodes.size(); i++) {
      raise(nodes.get(i), fact);
    }
  }

  private void merge(N node, F fact) {
    if (fact == bottom) {
      return;
    }
    F old = of(node);
    F joined = join.apply(old, fact);
    if (!joined.equals(old)) {
      facts.put(node, joined);
      if (successors.containsKey(node)) {
        risen.push(node);
      }
    }
  }

  /** Adds an edge: {@code to} has whatever {@code from} has, now or later. */
  public void flow(N from, N to) {
    List<N> known = successors.get(from);
    if (known == null) {
      known = new ArrayList<>(2);
      successors.put(from, known);
    }
    known.add(to);
    raise(to, of(from));
  }

  /** Adds an edge from each of some nodes to each of some others. */
  public void flowAll(Collection<? extends N> from, Collection<? extends N> to) {
    for (N source : from) {
      for (N target : to) {
        flow(source, target);
      }
    }
  }

  List<N> successors(N node) {
    return successors.getOrDefault(node, List.of());
  }

  /** A node, and all that its edges lead to. */
  Set<N> reach(N start) {
    Set<N> reached = new HashSet<>();
    Deque<N> pending = new ArrayDeque<>(List.of(start));
    while (!pending.isEmpty()) {
      N next = pending.pop();
      if (reached.add(next)) {
        pending.addAll(successors(next));
      }
    }
    return reached;
  }
}
