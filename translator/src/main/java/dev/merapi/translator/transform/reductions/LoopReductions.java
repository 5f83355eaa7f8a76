package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The carried values of a parallel loop, each recognised as an {@link Accumulator} or as part of a
 * {@link ArgExtremum}. The combination that they give is commutative and associative, up to
 * rounding, except where there is a {@link FragileExtreme}.
 */
public final class LoopReductions {
  private final Region body;
  private final List<Value> initial;
  private final List<Value> carried;
  private final PartialValues partials;
  private final Map<Integer, Accumulator> accumulators = new LinkedHashMap<>();
  private final List<ArgExtremum> winners = new ArrayList<>();
  private final List<FragileExtreme> fragile = new ArrayList<>();

  private LoopReductions(Region body, List<Value> initial) {
    this.body = body;
    this.initial = initial;
    this.carried = body.parametersFrom(1);
    this.partials = new PartialValues(body, carried);
  }

  /**
   * Recognises what a body carries.
   *
   * @param body a region over an iteration's number and the carried values, ended by a CONTINUE
   * @throws TranslationException if a carried value is no reduction, or is used while partial
   */
  public static LoopReductions recognise(Region body, List<Value> initial, Position loop) {
    LoopReductions reductions = new LoopReductions(body, initial);
    if (!initial.isEmpty()) {
      reductions.requireMarkers(loop);
      reductions.classify(loop);
    }
    return reductions;
  }

  Region body() {
    return body;
  }

  PartialValues partials() {
    return partials;
  }

  List<FragileExtreme> fragile() {
    return fragile;
  }

  private Value next(int slot) {
    return body.terminator().operand(slot);
  }

  private Position updatedAt(int slot, Position loop) {
    Value version = next(slot);
    // The line of a nested loop or a branch says less than that of the update inside it.
    for (Instruction instruction : body.flatten()) {
      if (instruction.regions().isEmpty()
          && instruction.opcode() != Opcode.REDUCED
          && !instruction.results().isEmpty()
          && partials.dependsOn(instruction.result(), carried.get(slot))) {
        return instruction.position();
      }
    }
    Instruction last = version.definition();
    return last != null && body.instructions().contains(last) ? last.position() : loop;
  }

  private String name(int slot) {
    return Objects.requireNonNull(partials.marker(carried.get(slot))).name();
  }

  private void requireMarkers(Position loop) {
    for (int slot = 0; slot < carried.size(); slot++) {
      if (partials.marker(carried.get(slot)) == null) {
        throw new TranslationException(Diagnostic.CARRIED_LOCAL, updatedAt(slot, loop));
      }
    }
  }

  private void classify(Position loop) {
    List<@Nullable Updates> updates = new ArrayList<>();
    for (int slot = 0; slot < carried.size(); slot++) {
      updates.add(Updates.parse(partials, carried.get(slot), next(slot)));
    }
    Set<Integer> taken = new HashSet<>();
    Set<Integer> plain = new HashSet<>();
    for (int slot = 0; slot < carried.size(); slot++) {
      ArgExtremum winner =
          taken.contains(slot) ? null : ArgExtremum.of(body, partials, updates, slot);
      if (winner != null && !winner.isPlain()) {
        winners.add(winner);
        taken.addAll(winner.slots());
        noteIfFragile(winner.slots(), updates.get(slot), true);
      } else if (winner != null) {
        plain.add(slot);
      }
    }
    refusePartialUses();
    for (int slot = 0; slot < carried.size(); slot++) {
      if (!taken.contains(slot)) {
        accumulators.put(slot, accumulator(slot, updates.get(slot), loop));
        if (!plain.contains(slot)) {
          noteIfFragile(List.of(slot), updates.get(slot), false);
        }
      }
    }
  }

  private void noteIfFragile(List<Integer> slots, @Nullable Updates updates, boolean uniform) {
    FragileExtreme extreme =
        updates == null ? null : FragileExtreme.of(slots, updates, partials, uniform);
    if (extreme != null) {
      fragile.add(extreme);
    }
  }

  private Accumulator accumulator(int slot, @Nullable Updates updates, Position loop) {
    Value parameter = carried.get(slot);
    Accumulator found =
        updates == null ? null : Accumulator.of(updates, partials, initial.get(slot));
    if (found != null) {
      return found;
    }
    Opcode logical = BooleanReductions.operator(body, partials, parameter, next(slot));
    if (logical != null) {
      return Accumulator.ofBoolean(logical, parameter.type());
    }
    for (int other = 0; other < carried.size(); other++) {
      if (other != slot && partials.dependsOn(next(slot), carried.get(other))) {
        throw new TranslationException(
            Diagnostic.PARTIAL_VALUE, updatedAt(slot, loop), name(other));
      }
    }
    throw new TranslationException(Diagnostic.NOT_A_REDUCTION, updatedAt(slot, loop), name(slot));
  }

  /** A partial value may not decide what is stored, what faults or where control goes. */
  private void refusePartialUses() {
    EffectSummary.Cache summaries = new EffectSummary.Cache();
    for (Instruction instruction : body.flatten()) {
      boolean observable =
          switch (instruction.opcode().effect()) {
            case WRITES, ALLOCATES -> true;
            case FAULTS -> !isExcused(instruction);
            case REGIONS -> !isQuiet(instruction, summaries.of(instruction));
            default -> false;
          };
      Value jump = partials.decidingJump(instruction);
      for (Value operand : jump == null ? instruction.controls() : List.of(jump)) {
        if (observable && partials.isPartial(operand)) {
          throw new TranslationException(
              Diagnostic.PARTIAL_VALUE, instruction.position(), name(source(operand)));
        }
      }
    }
  }

  /**
   * Whether a construct only chooses values. What an IF leaves by a BREAK is examined by itself.
   */
  private static boolean isQuiet(Instruction construct, EffectSummary summary) {
    return !summary.writes()
        && (construct.opcode() == Opcode.IF
            || (construct.opcode() == Opcode.BLOCK && !summary.escapes()));
  }

  private boolean isExcused(Instruction check) {
    for (ArgExtremum winner : winners) {
      if (winner.excuses(check, partials, carried.get(winner.slots().get(0)))) {
        return true;
      }
    }
    return false;
  }

  private int source(Value partial) {
    int slot = 0;
    while (!partials.dependsOn(partial, carried.get(slot))) {
      slot++;
    }
    return slot;
  }

  /**
   * Builds the PARALLEL, and gives the reduced values.
   *
   * @param isPartialOutside whether a value is one that an enclosing PARALLEL reduces, and has
   *     checked
   */
  List<Value> emit(Builder builder, LoopMark mark, Value count, Predicate<Value> isPartialOutside) {
    List<Value> starts = new ArrayList<>(initial);
    starts.addAll(Collections.nCopies(winners.size(), Value.zero(body.parameter(0).type())));
    List<Value> identities = new ArrayList<>(starts);
    accumulators.forEach(
        (slot, accumulator) -> {
          if (!isPartialOutside.test(initial.get(slot))) {
            accumulator.checkInitial(builder, initial.get(slot));
          }
          identities.set(slot, accumulator.identity());
        });
    Position position = builder.position();
    List<Region> regions =
        new ArrayList<>(List.of(winners.isEmpty() ? body : proposing(builder, starts)));
    builder.at(position);
    if (!starts.isEmpty()) {
      List<Value> left = Value.parametersLike(starts);
      List<Value> right = Value.parametersLike(starts);
      List<Value> both = new ArrayList<>(left);
      both.addAll(right);
      regions.add(builder.yielding(List.of(), () -> identities));
      regions.add(builder.yielding(both, () -> combine(builder, left, right, true)));
    }
    List<Value> operands = new ArrayList<>(List.of(count));
    operands.addAll(starts);
    Label label = body.terminator().label();
    return builder
        .construct(Opcode.PARALLEL, mark, label, operands, Value.types(starts), regions)
        .subList(0, initial.size());
  }

  /** The body, changed so that each winner's candidate is found afresh and then combined. */
  private Region proposing(Builder builder, List<Value> starts) {
    List<Value> held = Value.parametersLike(starts);
    List<Value> parameters = new ArrayList<>(List.of(Value.parameter(body.parameter(0).type())));
    List<Value> arguments = new ArrayList<>(parameters);
    parameters.addAll(held);
    arguments.addAll(held.subList(0, carried.size()));
    Set<Value> versions = new HashSet<>();
    for (ArgExtremum winner : winners) {
      versions.addAll(winner.versions());
      for (int slot : winner.slots()) {
        arguments.set(1 + slot, initial.get(slot));
      }
    }
    builder.begin(parameters);
    SentinelChecks flags = new SentinelChecks(builder, partials.flow(), versions);
    for (ArgExtremum winner : winners) {
      winner.watchSentinel(flags, body.parameter(0));
    }
    List<Value> proposed = flags.inlineLeading(body, arguments);
    for (ArgExtremum winner : winners) {
      proposed.add(
          winner.rank(builder, parameters.get(0), flags.flag(next(winner.slots().get(0)))));
    }
    builder.exit(
        Opcode.CONTINUE, body.terminator().label(), combine(builder, held, proposed, false));
    return builder.end();
  }

  /** Combines the winners, and the accumulators too or else takes them from the right. */
  private List<Value> combine(Builder builder, List<Value> left, List<Value> right, boolean all) {
    List<Value> combined = new ArrayList<>(right);
    if (all) {
      accumulators.forEach(
          (slot, accumulator) ->
              combined.set(slot, accumulator.combine(builder, left.get(slot), right.get(slot))));
    }
    for (int i = 0; i < winners.size(); i++) {
      List<Integer> slots = new ArrayList<>(winners.get(i).slots());

      int rank = carried.size() + i;
      Value wins = winners.get(i).secondWins(builder, left, right, rank);
      slots.add(rank);
      for (int slot : slots) {
        combined.set(slot, builder.select(wins, right.get(slot), left.get(slot)));
      }
    }
    return combined;
  }
}
