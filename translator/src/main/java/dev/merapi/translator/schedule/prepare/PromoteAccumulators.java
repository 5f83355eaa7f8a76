package dev.merapi.translator.schedule.prepare;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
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
  private final Map<Instruction, List<Ops.Store>> promoted = new HashMap<>();

  /** For each such loop, the instructions in it that compute the elements' addresses. */
  private final Map<Instruction, Set<Instruction>> addresses = new HashMap<>();

  /** For a promoted store, the store before its loop that it makes needless. */
  private final Map<Instruction, Ops.Store> initializers = new HashMap<>();

  private PromoteAccumulators(Builder host, Assumptions assumptions, Region body) {
    this.host = host;
    this.assumptions = assumptions;
    this.varying = body.definedValues();
  }

  public static Ops.Parallel apply(Builder host, Ops.Parallel loop, Assumptions assumptions) {
    PromoteAccumulators pass = new PromoteAccumulators(host, assumptions, loop.body());
    pass.plan(loop.body());
    return pass.promoted.isEmpty() ? loop : pass.rewritten(loop);
  }

  private void plan(Region region) {
    List<Ops.Store> recentStores = new ArrayList<>();
    for (Instruction instruction : region.instructions()) {
      if (instruction instanceof Ops.For loop && LoopForms.isSimple(loop, summaries)) {
        planLoop(loop, recentStores);
      }
      instruction.regions().forEach(this::plan);
      if (instruction instanceof Ops.Store store) {
        recentStores.add(store);
      } else if (!instruction.opcode().isPure() && instruction.opcode() != Opcode.ROW) {
        recentStores.clear();
      }
    }
  }

  private void planLoop(Ops.For loop, List<Ops.Store> recentStores) {
    Region body = loop.body();
    Set<Value> inside = null;
    List<Ops.Store> stores = new ArrayList<>();
    for (Instruction store : body.instructions()) {
      if (store instanceof Ops.Store write && find(stores, write) < 0) {
        inside = inside == null ? body.definedValues() : inside;
        Type type = write.array().type();
        Set<Instruction> address = new LinkedHashSet<>();
        boolean fixed =
            LoopForms.slice(write.array(), inside, address)
                && LoopForms.slice(write.index(), inside, address);
        Value alone = fixed && type.loaded().array() == type ? isAlone(write, body) : Value.FALSE;
        if (!alone.is(0)) {
          assumptions.require(alone);
          stores.add(write);
          addresses.computeIfAbsent(loop, key -> new LinkedHashSet<>()).addAll(address);
        }
      }
    }
    if (stores.isEmpty()) {
      return;
    }
    promoted.put(loop, stores);
    if (runsByHost(loop)) {
      assumptions.require(loop.goesOn(host, loop.start(), loop.end()));
      // A store just before the loop becomes its initial value, unless a later one may alias it.
      for (int i = recentStores.size() - 1; i >= 0; i--) {
        int index = find(stores, recentStores.get(i));
        if (index < 0 || initializers.putIfAbsent(stores.get(index), recentStores.get(i)) != null) {
          break;
        }
      }
    }
  }

  private boolean runsByHost(Ops.For loop) {
    return !varying.contains(loop.start()) && !varying.contains(loop.end());
  }

  /** A host condition under which only the body's own loads and stores of this element touch it. */
  private Value isAlone(Ops.Store store, Region body) {
    Value alone = Value.TRUE;
    Set<Instruction> direct = new HashSet<>(body.instructions());
    for (Instruction other : body.flatten()) {
      Opcode opcode = other.opcode();
      // The load moves ahead of the loop's checks, some of which may be its own.
      if (opcode == Opcode.CHECK
          || (other instanceof Ops.CheckIndex check
              && (check.index().equals(store.index()) || varying.contains(store.array())))) {
        return Value.FALSE;
      }
      boolean own = direct.contains(other) && find(List.of(store), other) == 0;
      if (!own && !opcode.isPure() && opcode != Opcode.ROW) {
        for (Value operand : other.operands()) {
          if (operand.type().isArray()) {
            alone = host.and(alone, Aliases.disjoint(host, store.array(), operand, varying));
          }
        }
      }
    }
    return alone;
  }

  /** Which of the stores is to the element that this instruction loads or stores, or -1. */
  private static int find(List<Ops.Store> stores, Instruction access) {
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
    List<Ops.Store> stores = promoted.get(instruction);
    if (stores != null) {
      Ops.For loop = (Ops.For) instruction;
      Value runs =
          runsByHost(loop) ? Value.TRUE : loop.goesOn(builder, map(loop.start()), map(loop.end()));
      bind(
          instruction.results(),
          builder.ifElse(runs, () -> promote(loop, stores), () -> map(loop.initial())));
    } else if (!initializers.containsValue(instruction)) {
      copy(instruction);
    }
  }

  private List<Value> promote(Ops.For loop, List<Ops.Store> stores) {
    Set<Instruction> hoisted = addresses.getOrDefault(loop, Set.of());
    visit(new ArrayList<>(hoisted));
    List<Value> initial = map(loop.initial());
    int own = initial.size();
    for (Ops.Store store : stores) {
      Ops.Store earlier = initializers.get(store);
      initial.add(
          earlier != null
              ? map(earlier.value())
              : builder.load(map(store.array()), map(store.index())));
    }
    List<Value> results =
        builder.forLoop(
            loop.counting(),
            map(loop.start()),
            map(loop.end()),
            map(loop.step()),
            initial,
            (counter, carried) -> {
              bind(loop.counter(), counter);
              bind(loop.carried(), carried.subList(0, own));
              List<Value> elements = new ArrayList<>(carried.subList(own, carried.size()));
              for (Instruction instruction : loop.body().leading()) {
                int index = find(stores, instruction);
                if (index < 0) {
                  visit(hoisted.contains(instruction) ? List.of() : List.of(instruction));
                } else if (instruction instanceof Ops.Store store) {
                  elements.set(index, map(store.value()));
                } else {
                  bind(instruction.result(), elements.get(index));
                }
              }
              elements.addAll(0, map(loop.body().terminator().operands()));
              return elements;
            });
    for (int i = 0; i < stores.size(); i++) {
      builder.store(map(stores.get(i).array()), map(stores.get(i).index()), results.get(own + i));
    }
    return results.subList(0, own);
  }
}
