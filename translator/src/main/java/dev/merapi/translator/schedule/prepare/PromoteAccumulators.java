package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.Assumptions;
import dev.merapi.translator.schedule.nest.Copier;
import dev.merapi.translator.schedule.nest.LoopForms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Register promotion: keeps in a carried value an element that a counted loop updates on every
 * iteration, as in {@code c[i] += a[k]}: it is loaded before the loop and stored after it.
 *
 * <p>Input: a parallel loop whose provable checks are gone. The result is right only under the
 * assumptions that this adds: that the loop reaches the element under no other name, and runs.
 */
public final class PromoteAccumulators extends Copier {
  private final Builder host;
  private final Assumptions assumptions;
  private final Set<Value> varying;
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final Map<Instruction, List<Instruction>> promoted = new HashMap<>();

  /** For each such loop, the instructions in it that compute the elements' addresses. */
  private final Map<Instruction, Set<Instruction>> addresses = new HashMap<>();

  /** For a promoted store, the store before its loop that it makes needless. */
  private final Map<Instruction, Instruction> initializers = new HashMap<>();

  private PromoteAccumulators(Builder host, Assumptions assumptions, Region body) {
    this.host = host;
    this.assumptions = assumptions;
    this.varying = body.definedValues();
  }

  public static Instruction apply(Builder host, Instruction loop, Assumptions assumptions) {
    PromoteAccumulators pass = new PromoteAccumulators(host, assumptions, loop.body());
    pass.plan(loop.body());
    return pass.promoted.isEmpty() ? loop : pass.rewritten(loop);
  }

  private void plan(Region region) {
    List<Instruction> recentStores = new ArrayList<>();
    for (Instruction instruction : region.instructions()) {
      if (instruction.opcode() == Opcode.FOR && LoopForms.isSimple(instruction, summaries)) {
        planLoop(instruction, recentStores);
      }
      instruction.regions().forEach(this::plan);
      if (instruction.opcode() == Opcode.STORE) {
        recentStores.add(instruction);
      } else if (!instruction.opcode().isPure() && instruction.opcode() != Opcode.ROW) {
        recentStores.clear();
      }
    }
  }

  private void planLoop(Instruction loop, List<Instruction> recentStores) {
    Region body = loop.body();
    Set<Value> inside = null;
    List<Instruction> stores = new ArrayList<>();
    for (Instruction store : body.instructions()) {
      if (store.opcode() == Opcode.STORE && find(stores, store) < 0) {
        inside = inside == null ? body.definedValues() : inside;
        Type type = store.operand(0).type();
        Set<Instruction> address = new LinkedHashSet<>();
        boolean fixed =
            LoopForms.slice(store.operand(0), inside, address)
                && LoopForms.slice(store.operand(1), inside, address);
        Value alone = fixed && type.loaded().array() == type ? isAlone(store, body) : Value.FALSE;
        if (!alone.is(0)) {
          assumptions.require(alone);
          stores.add(store);
          addresses.computeIfAbsent(loop, key -> new LinkedHashSet<>()).addAll(address);
        }
      }
    }
    if (stores.isEmpty()) {
      return;
    }
    promoted.put(loop, stores);
    if (runsByHost(loop)) {
      assumptions.require(LoopForms.goesOn(host, loop, loop.operand(0), loop.operand(1)));
      // A store just before the loop becomes its initial value, unless a later one may alias it.
      for (int i = recentStores.size() - 1; i >= 0; i--) {
        int index = find(stores, recentStores.get(i));
        if (index < 0 || initializers.putIfAbsent(stores.get(index), recentStores.get(i)) != null) {
          break;
        }
      }
    }
  }

  private boolean runsByHost(Instruction loop) {
    return !varying.contains(loop.operand(0)) && !varying.contains(loop.operand(1));
  }

  /** A host condition under which only the body's own loads and stores of this element touch it. */
  private Value isAlone(Instruction store, Region body) {
    Value alone = Value.TRUE;
    Set<Instruction> direct = new HashSet<>(body.instructions());
    for (Instruction other : body.flatten()) {
      Opcode opcode = other.opcode();
      // The load moves ahead of the loop's checks, some of which may be its own.
      if (opcode == Opcode.CHECK
          || (opcode == Opcode.CHECK_INDEX
              && (other.operand(0).equals(store.operand(1))
                  || varying.contains(store.operand(0))))) {
        return Value.FALSE;
      }
      boolean own = direct.contains(other) && find(List.of(store), other) == 0;
      if (!own && !opcode.isPure() && opcode != Opcode.ROW) {
        for (Value operand : other.operands()) {
          if (operand.type().isArray()) {
            alone = host.and(alone, Aliases.disjoint(host, store.operand(0), operand, varying));
          }
        }
      }
    }
    return alone;
  }

  /** Which of the stores is to the element that this instruction loads or stores, or -1. */
  private static int find(List<Instruction> stores, Instruction access) {
    if (access.opcode() == Opcode.LOAD || access.opcode() == Opcode.STORE) {
      for (int i = 0; i < stores.size(); i++) {
        if (stores.get(i).operands().subList(0, 2).equals(access.operands().subList(0, 2))) {
          return i;
        }
      }
    }
    return -1;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Instruction> stores = promoted.get(instruction);
    if (stores != null) {
      Value runs =
          runsByHost(instruction)
              ? Value.TRUE
              : LoopForms.goesOn(
                  builder, instruction, map(instruction.operand(0)), map(instruction.operand(1)));
      bind(
          instruction.results(),
          builder.ifElse(
              runs, () -> promote(instruction, stores), () -> map(instruction.operandsFrom(3))));
    } else if (!initializers.containsValue(instruction)) {
      copy(instruction);
    }
  }

  private List<Value> promote(Instruction loop, List<Instruction> stores) {
    Set<Instruction> hoisted = addresses.getOrDefault(loop, Set.of());
    visit(new ArrayList<>(hoisted));
    List<Value> initial = map(loop.operandsFrom(3));
    int own = initial.size();
    for (Instruction store : stores) {
      Instruction earlier = initializers.get(store);
      initial.add(
          earlier != null
              ? map(earlier.operand(2))
              : builder.load(map(store.operand(0)), map(store.operand(1))));
    }
    List<Value> results =
        builder.forLoop(
            loop.attribute(Counting.class),
            map(loop.operand(0)),
            map(loop.operand(1)),
            map(loop.operand(2)),
            initial,
            (counter, carried) -> {
              bind(loop.body().parameter(0), counter);
              bind(loop.body().parametersFrom(1), carried.subList(0, own));
              List<Value> elements = new ArrayList<>(carried.subList(own, carried.size()));
              for (Instruction instruction : loop.body().leading()) {
                int index = find(stores, instruction);
                if (index < 0) {
                  visit(hoisted.contains(instruction) ? List.of() : List.of(instruction));
                } else if (instruction.opcode() == Opcode.LOAD) {
                  bind(instruction.result(), elements.get(index));
                } else {
                  elements.set(index, map(instruction.operand(2)));
                }
              }
              elements.addAll(0, map(loop.body().terminator().operands()));
              return elements;
            });
    for (int i = 0; i < stores.size(); i++) {
      builder.store(
          map(stores.get(i).operand(0)), map(stores.get(i).operand(1)), results.get(own + i));
    }
    return results.subList(0, own);
  }
}
