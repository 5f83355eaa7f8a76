package dev.merapi.translator.outline;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Argument;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which arrays are known not to overlap, at the place in a plan that a walk has reached. */
final class Disjointness {
  private record Branch(Value condition, boolean taken) {}

  private final Map<Region, Branch> branches = new NodeMap<>();

  /** Pairs of arrays that do not overlap here. */
  private final List<List<Value>> disproved = new ArrayList<>();

  /** For the parameters of a deferred variant, the values of its nest. */
  private final Map<Value, Value> arguments = new NodeMap<>();

  /** What is known at the start of a deferred variant's code, which has these parameters. */
  static Disjointness of(Deferred variant, List<Value> parameters) {
    Disjointness known = new Disjointness();
    List<Value> inputs = variant.inputs();
    for (int i = 0; i < inputs.size(); i++) {
      known.arguments.put(parameters.get(i), inputs.get(i));
    }
    for (List<Integer> pair : variant.terms().disjoint()) {
      known.disproved.add(List.of(inputs.get(pair.get(0)), inputs.get(pair.get(1))));
    }
    return known;
  }

  /** The pairs of these values, by their numbers, that are known here not to overlap. */
  List<List<Integer>> among(List<Value> values) {
    Map<Value, Integer> numbers = new HashMap<>();
    for (int i = 0; i < values.size(); i++) {
      numbers.put(outermost(values.get(i)), i);
    }
    Set<List<Integer>> pairs = new LinkedHashSet<>();
    for (List<Value> pair : disproved) {
      Integer first = numbers.get(pair.get(0));
      Integer second = numbers.get(pair.get(1));
      if (first != null && second != null) {
        pairs.add(List.of(first, second));
      }
    }
    return List.copyOf(pairs);
  }

  private Value outermost(Value value) {
    return arguments.getOrDefault(value, value);
  }

  /** Notes what each region of an IF may assume once it is entered. */
  void expectBranches(Ops.If choice, Value condition) {
    branches.put(choice.then(), new Branch(condition, true));
    branches.put(choice.otherwise(), new Branch(condition, false));
  }

  /** Returns what to give to {@link #leave} at the region's end. */
  int enter(Region region) {
    int outside = disproved.size();
    Branch branch = branches.remove(region);
    if (branch != null) {
      assume(branch.condition(), branch.taken());
    }
    return outside;
  }

  void leave(int outside) {
    disproved.subList(outside, disproved.size()).clear();
  }

  void assume(Value condition, boolean truth) {
    // A condition may join thousands of tests, too many for recursion.
    Deque<Branch> pending = new ArrayDeque<>();
    pending.push(new Branch(condition, truth));
    while (!pending.isEmpty()) {
      Branch fact = pending.pop();
      Instruction definition = fact.condition().definition();
      if (definition == null) {
        continue;
      }
      Opcode opcode = definition.opcode();
      if (opcode == Opcode.NOT) {
        pending.push(new Branch(definition.operand(0), !fact.taken()));
      } else if (opcode == (fact.taken() ? Opcode.AND : Opcode.OR)) {
        pending.push(new Branch(definition.operand(1), fact.taken()));
        pending.push(new Branch(definition.operand(0), fact.taken()));
      } else if (opcode == Opcode.OVERLAP && !fact.taken()) {
        disproved.add(List.of(outermost(definition.operand(0)), outermost(definition.operand(1))));
      }
    }
  }

  /** Which of a launch's values are arrays that it cannot write, under their name or another. */
  BitSet unchanging(List<Value> values, List<Argument> uses) {
    BitSet unchanging = new BitSet();
    unchanging.set(0, values.size());
    for (int written = 0; written < values.size(); written++) {
      for (int i = 0; uses.get(written).writes() && i < values.size(); i++) {
        if (mayOverlap(outermost(values.get(i)), outermost(values.get(written)))) {
          unchanging.clear(i);
        }
      }
    }
    return unchanging;
  }

  private boolean mayOverlap(Value a, Value b) {
    if (a == b) {
      return true;
    }
    if (!mayShareElements(a.type().kind(), b.type().kind()) || Aliases.areBothFresh(a, b)) {
      return false;
    }
    for (List<Value> pair : disproved) {
      if (pair.contains(a) && pair.contains(b)) {
        return false;
      }
    }
    return true;
  }

  /** Halves can be seen as shorts, and nothing else as another kind. */
  private static boolean mayShareElements(Kind a, Kind b) {
    return a == b || (a.bytes() == Short.BYTES && b.bytes() == Short.BYTES);
  }
}
