package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The accesses of one nest to one {@code @Reduce} array, read as updates that commute. */
final class ArrayUpdates {
  /**
   * {@code array[index] = array[index] operator something}.
   *
   * @param test for {@code if (v > array[index]) array[index] = v}, the comparison; else null
   * @param contests the comparisons that spell the operator
   */
  record Update(
      NestAccess load,
      NestAccess store,
      Opcode operator,
      @Nullable Value test,
      List<ExtremumTest> contests) {}

  private final ParallelNest nest;
  private final List<NestAccess> accesses;
  private final List<Update> updates = new ArrayList<>();
  private final PartialValues partials;
  private final Map<Instruction, Update> byStore = new HashMap<>();
  private @Nullable Instruction obstacle;
  private boolean partialUse;

  ArrayUpdates(ParallelNest nest, List<NestAccess> accesses) {
    this.nest = nest;
    this.accesses = accesses;
    List<Value> loaded = new ArrayList<>();
    for (NestAccess access : accesses) {
      loaded.addAll(access.isLoad() ? access.instruction.results() : List.of());
    }
    partials = new PartialValues(nest.loop.body(), loaded);
    NestAccess pending = null;
    for (NestAccess access : accesses) {
      Update update = access.isStore() && pending != null ? pair(pending, access) : null;
      if (update != null) {
        updates.add(update);
        byStore.put(access.instruction, update);
      } else if (access.isStore() || (access.isLoad() && pending != null && !isPaired(pending))) {
        block(
            (access.isStore() ? access : Objects.requireNonNull(pending)).instruction,
            access.isLoad());
      }
      pending = access.isLoad() ? access : pending;
    }
    if (pending != null && !isPaired(pending)) {
      block(pending.instruction, true);
    }
    checkUses();
    checkOperators();
  }

  List<Update> updates() {
    return updates;
  }

  PartialValues partials() {
    return partials;
  }

  Set<Opcode> operators() {
    Set<Opcode> operators = EnumSet.noneOf(Opcode.class);
    for (Update update : updates) {
      operators.add(update.operator);
    }
    return operators;
  }

  boolean areAllUpdates() {
    return obstacle == null;
  }

  /** Why the accesses are not all updates. */
  TranslationException refusal(String name) {
    return new TranslationException(
        partialUse ? Diagnostic.PARTIAL_VALUE : Diagnostic.NOT_A_REDUCTION,
        Objects.requireNonNull(obstacle).position(),
        name);
  }

  private void block(Instruction instruction, boolean reads) {
    if (obstacle == null) {
      obstacle = instruction;
      partialUse = reads;
    }
  }

  private boolean isPaired(NestAccess load) {
    return !updates.isEmpty() && updates.get(updates.size() - 1).load == load;
  }

  private @Nullable Update pair(NestAccess load, NestAccess store) {
    boolean again = isPaired(load) && !areExclusive(updates.get(updates.size() - 1).store, store);
    if (again || !nest.place(load).equals(nest.place(store)) || !load.loops.equals(store.loops)) {
      return null;
    }
    Value old = load.instruction.result();
    Value stored = store.value();
    if (!partials.isPartial(stored)) {
      Updates.Assignment assignment = new Updates.Assignment(stored, old, store.guards, stored);
      ExtremumTest contest = ExtremumTest.deciding(assignment, partials::isPartial);
      for (Updates.Guard guard : store.guards) {
        if (contest != null && contest.isPlain() && partials.isPartial(guard.condition())) {
          return new Update(load, store, contest.operator(), guard.condition(), List.of(contest));
        }
      }
      return null;
    }
    Updates parsed = Updates.parse(partials, old, stored);
    Opcode operator = parsed == null ? null : Accumulator.soleOperator(parsed, partials);
    if (operator == null && store.array.type().kind() == Kind.BOOL) {
      Opcode logical = BooleanReductions.operator(nest.loop.body(), partials, old, stored);
      return logical == null ? null : new Update(load, store, logical, null, List.of());
    } else if (parsed == null || operator == null) {
      return null;
    }
    Narrowing narrowing = parsed.narrowing();
    Narrowing element = Narrowing.of(store.array.type().kind());
    boolean fits = narrowing == null || (element != null && element.isSameAs(narrowing));
    return fits
        ? new Update(load, store, operator, null, ExtremumTest.allOf(parsed, partials))
        : null;
  }

  private static boolean areExclusive(NestAccess a, NestAccess b) {
    for (Updates.Guard first : a.guards) {
      for (Updates.Guard second : b.guards) {
        if (first.condition().equals(second.condition()) && first.holds() != second.holds()) {
          return true;
        }
      }
    }
    return false;
  }

  /** An element's value may go to its own update, and nowhere else. */
  private void checkUses() {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    for (Instruction instruction : nest.loop.body().flatten()) {
      Opcode.Effect effect = instruction.opcode().effect();
      boolean passesOn =
          effect == Opcode.Effect.NONE
              || (effect == Opcode.Effect.EXITS && instruction != nest.loop.body().terminator())
              || (instruction instanceof Ops.If branch && onlyUpdates(branch, summaries));
      List<Value> operands = instruction.controls();
      for (Value operand : byStore.containsKey(instruction) ? operands.subList(0, 2) : operands) {
        if (!passesOn && partials.isPartial(operand)) {
          block(instruction, true);
        }
      }
    }
  }

  private boolean onlyUpdates(Ops.If branch, EffectSummary.Cache summaries) {
    if (!partials.isPartial(branch.condition())) {
      return true;
    }
    for (Region region : branch.regions()) {
      for (Instruction instruction : region.flatten()) {
        Update update = byStore.get(instruction);
        if (instruction.opcode().effect() == Opcode.Effect.WRITES
            && (update == null || update.test == null)) {
          return false;
        }
      }
    }
    return !summaries.of(branch).escapes();
  }

  /** Different operators commute only on elements that are known to differ. */
  private void checkOperators() {
    Map<Opcode, List<Polynomial>> seen = new HashMap<>();
    Map<List<Polynomial>, Opcode> byPlace = new HashMap<>();
    boolean constant = true;
    for (Update update : updates) {
      List<Polynomial> place = nest.place(update.store);
      for (Polynomial index : place) {
        constant &= index.isConstant();
      }
      seen.put(update.operator, place);
      Opcode earlier = byPlace.put(place, update.operator);
      if ((seen.size() > 1 && !constant) || (earlier != null && earlier != update.operator)) {
        block(update.store.instruction, false);
      }
    }
  }

  /** Whether the nest only reads the array, or only overwrites it. */
  boolean isOneWay() {
    for (NestAccess access : accesses) {
      if (access.isStore() != accesses.get(0).isStore()) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether all accesses have one affine place that moves with every parallel loop around them.
   *
   * @param surely whether to insist on a single loop and a constant stride, which cannot collide
   */
  boolean isElementwise(boolean surely) {
    List<Polynomial> place = nest.place(accesses.get(0));
    for (NestAccess access : accesses) {
      if (!place.equals(nest.place(access))
          || !nest.isAffine(place, surely ? List.of(nest.loop) : access.loops)) {
        return false;
      }
      for (Instruction loop : access.loops) {
        if (ParallelNest.isMarked(loop) && !ParallelNest.mentions(place, Set.of(loop.counter()))) {
          return false;
        }
      }
    }
    return !surely || place.get(0).coefficient(nest.loop.counter()).isConstant();
  }
}
