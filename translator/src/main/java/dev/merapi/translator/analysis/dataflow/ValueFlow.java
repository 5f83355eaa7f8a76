package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How values pass through the constructs of a region. A <em>join</em> is a construct's result or a
 * carried parameter, and its <em>sources</em> are the values that it may take.
 */
public final class ValueFlow {
  private final Map<Value, List<Value>> sources = new LinkedHashMap<>();
  private final Map<Value, Instruction> owners = new NodeMap<>();
  private final Map<Instruction, Instruction> parents = new NodeMap<>();
  private final Map<Instruction, Instruction> targets = new NodeMap<>();
  private final Map<Instruction, List<Instruction>> exits = new NodeMap<>();
  private final Map<Label, Instruction> labelled = new NodeMap<>();

  public ValueFlow(Region region) {
    walk(region, null);
  }

  /** The flow within one construct, its own results and parameters included. */
  public ValueFlow(Instruction construct) {
    walk(construct);
  }

  /** Adds an edge from each source to its join. */
  void addEdges(Dataflow<? super Value, ?> facts) {
    for (Value join : joins()) {
      facts.flowAll(sources(join), List.of(join));
    }
  }

  /** Every join, a construct's parameters before what it holds and its results after. */
  public Set<Value> joins() {
    return sources.keySet();
  }

  public List<Value> sources(Value value) {
    return sources.getOrDefault(value, List.of());
  }

  /** The instruction that gives this value as a result or as a parameter of its regions. */
  public @Nullable Instruction owner(Value value) {
    return value.definition() != null ? value.definition() : owners.get(value);
  }

  /** The construct directly around an instruction that is not arithmetic. */
  public @Nullable Instruction parent(Instruction instruction) {
    return parents.get(instruction);
  }

  /** The construct that a YIELD, BREAK or CONTINUE ends or repeats. */
  public @Nullable Instruction target(Instruction exit) {
    return exit.opcode().isTerminator() ? targets.get(exit) : null;
  }

  public List<Instruction> exits(Instruction construct) {
    return exits.getOrDefault(construct, List.of());
  }

  /** The joins that take an exit's operands, or none if its target is outside this flow. */
  public List<Value> receivers(Instruction exit) {
    Instruction target = targets.get(exit);
    if (target == null) {
      return List.of();
    }
    return exit.opcode() == Opcode.CONTINUE ? target.carried() : target.results();
  }

  private void walk(Region region, @Nullable Instruction parent) {
    for (Instruction instruction : region.instructions()) {
      if (parent != null && !instruction.opcode().isArithmetic()) {
        parents.put(instruction, parent);
      }
      if (!instruction.regions().isEmpty()) {
        walk(instruction);
      } else if (instruction.opcode().isTerminator()) {
        Instruction target =
            instruction.opcode() == Opcode.YIELD ? parent : labelled.get(instruction.label());
        if (target != null) {
          targets.put(instruction, target);
          exits.computeIfAbsent(target, key -> new ArrayList<>()).add(instruction);
        }
      }
    }
  }

  private void walk(Instruction construct) {
    if (construct.label() != null) {
      labelled.put(construct.label(), construct);
    }
    List<Value> carried = construct.carried();
    connect(construct.initial(), carried);
    for (Region region : construct.regions()) {
      for (Value parameter : region.parameters()) {
        owners.put(parameter, construct);
      }
      walk(region, construct);
    }
    for (Instruction exit : exits(construct)) {
      connect(exit.operands(), receivers(exit));
    }
    if (construct.opcode() != Opcode.LOOP) {
      connect(carried, construct.results());
    }
    if (construct instanceof Ops.Parallel parallel && !carried.isEmpty()) {
      // Identities and combinations go round again, so all values of one reduction share a fate.
      Region combine = parallel.combine();
      connect(parallel.results(), carried);
      connect(carried, combine.parameters());
      connect(carried, combine.parametersFrom(carried.size()));
    }
  }

  private void connect(List<Value> from, List<Value> to) {
    for (int i = 0; i < from.size(); i++) {
      sources.computeIfAbsent(to.get(i), key -> new ArrayList<>()).add(from.get(i));
    }
  }
}
