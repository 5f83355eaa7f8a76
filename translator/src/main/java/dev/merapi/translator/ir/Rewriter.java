package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies code through a {@link Builder}, which is how every pass works: a pass overrides {@link
 * #rewrite} for the instructions that it changes.
 *
 * <p>A value or label that was not copied stands for itself, so a rewriter can also clone part of a
 * function, any number of times. A branch on a constant is replaced by the side that it takes.
 */
public class Rewriter {
  protected final Builder builder;
  private NodeMap<Value, Value> values = new NodeMap<>();
  private final Map<Label, Label> labels = new NodeMap<>();
  private final @Nullable Rewriter outer;
  private boolean inPlace;

  public Rewriter() {
    this(new Builder());
  }

  /** A rewriter that adds to the builder's current region. */
  public Rewriter(Builder builder) {
    this.builder = builder;
    outer = null;
  }

  /** A rewriter of one piece of what another rewrites, which maps the values from outside it. */
  public Rewriter(Rewriter outer) {
    this.outer = outer;
    builder = outer.builder;
  }

  /** The rewritten function. Those that it calls are left as they are. */
  public Function run(Function function) {
    return new Function(function.name(), function.resultTypes(), rewriteRegion(function.body()));
  }

  /**
   * As {@link #run}, for a pass that visits no instruction twice. The result keeps the original's
   * parameters and labels, and every instruction and region that comes out unchanged. If all do, it
   * is the same function.
   */
  public final Function runInPlace(Function function) {
    inPlace = true;
    Function result = run(function);
    return result.body().matches(function.body()) ? function : result;
  }

  /** Builds what replaces an instruction, and binds its results. */
  protected void rewrite(Instruction instruction) {
    copy(instruction);
  }

  /** Rewrites one instruction at its own position. */
  public final void visit(Instruction instruction) {
    builder.at(instruction.position());
    builder.replacing(inPlace ? instruction : null);
    rewrite(instruction);
  }

  /** Rewrites instructions in order, until the current region is terminated. */
  public final void visit(List<Instruction> instructions) {
    for (int i = 0; i < instructions.size() && !builder.isTerminated(); i++) {
      visit(instructions.get(i));
    }
  }

  /** Copies an instruction without regions, but with another attribute, and binds its results. */
  public final void copy(Instruction instruction, @Nullable Object attribute) {
    bind(
        instruction.results(),
        builder.instruction(
            instruction.opcode(), attribute, mapOperands(instruction), resultTypes(instruction)));
  }

  /** Copies an instruction, rewriting its regions, and binds its results. */
  public final void copy(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if (instruction.regions().isEmpty() && !opcode.isTerminator()) {
      copy(instruction, instruction.attribute());
      return;
    }
    List<Value> operands = mapOperands(instruction);
    Label label = instruction.label();
    if (opcode.isTerminator()) {
      builder.exit(opcode, label == null ? null : map(label), operands);
      return;
    }
    List<Type> types = resultTypes(instruction);
    if (opcode == Opcode.IF && operands.get(0).isConstant()) {
      Region taken = instruction.regions().get(operands.get(0).is(1) ? 0 : 1);
      bind(instruction.results(), inline(taken, List.of()));
      return;
    }
    Label fresh = label == null || inPlace ? label : relabel(label);
    List<Region> regions = new ArrayList<>();
    for (Region region : instruction.regions()) {
      regions.add(rewriteRegion(region));
    }
    builder.at(instruction.position());
    bind(
        instruction.results(),
        builder.construct(opcode, instruction.attribute(), fresh, operands, types, regions));
  }

  /** The types that an instruction's copy gives, for a pass that changes them. */
  protected List<Type> resultTypes(Instruction instruction) {
    return instruction.resultTypes();
  }

  /** The instruction's own list, if none of them changes. */
  private List<Value> mapOperands(Instruction instruction) {
    List<Value> operands = instruction.operands();
    Value[] mapped = null;
    for (int i = 0; i < operands.size(); i++) {
      Value operand = map(operands.get(i));
      if (mapped == null && operand != operands.get(i)) {
        mapped = new Value[operands.size()];
        for (int earlier = 0; earlier < i; earlier++) {
          mapped[earlier] = operands.get(earlier);
        }
      }
      if (mapped != null) {
        mapped[i] = operand;
      }
    }
    return mapped == null ? operands : FixedList.wrap(mapped);
  }

  private void makeRoomFor(Region region) {
    if (values.size() == 0 && !inPlace) {
      values = new NodeMap<>(region.size());
    }
  }

  /** A copy, not rewritten and not added to the region, of a construct that no exit leaves. */
  public final Instruction copyAside(Instruction construct) {

    builder.begin(List.of());
    new Rewriter(this).copy(construct);
    return builder.end().terminator();
  }

  /** Opens the region that replaces one with these parameters, and binds them to its own. */
  protected final void begin(List<Value> parameters) {
    List<Value> own =
        inPlace || parameters.isEmpty() ? parameters : Value.parametersLike(parameters);
    bind(parameters, own);
    builder.begin(own);
  }

  /** A rewritten copy of a region. */
  public Region rewriteRegion(Region region) {
    makeRoomFor(region);
    begin(region.parameters());
    visit(region.instructions());
    return builder.end();
  }

  /**
   * Rewrites a region's instructions into the current one, and gives what it yields. If it ends
   * another way, the current region is terminated and the list is empty.
   */
  public final List<Value> inline(Region region, List<Value> arguments) {
    if (region.yields()) {
      return inlineLeading(region, arguments);
    }
    bind(region.parameters(), arguments);
    visit(region.instructions());
    return List.of();
  }

  /** As {@link #inline}, but gives the operands of any terminator, and leaves that out. */
  public final List<Value> inlineLeading(Region region, List<Value> arguments) {
    makeRoomFor(region);
    bind(region.parameters(), arguments);
    visit(region.leading());
    return builder.isTerminated() ? List.of() : map(region.terminator().operands());
  }

  /** Inlines a counted loop's body for one trip, and gives the next carried values. */
  public final List<Value> inlineTrip(Instruction loop, Value counter, List<Value> carried) {
    bind(loop.counter(), counter);
    bind(loop.carried(), carried);
    return inlineLeading(loop.body(), List.of());
  }

  /**
   * Builds a loop in place of a counted one, whose exits then lead to it. It is a PARALLEL with the
   * model's reductions if the controls are a count, and otherwise a FOR.
   *
   * @param body builds the body, terminator included, given its parameters
   */
  public final List<Value> loopLike(
      Instruction model, List<Value> controls, List<Value> initial, Consumer<List<Value>> body) {
    Opcode opcode = controls.size() == 1 ? Opcode.PARALLEL : Opcode.FOR;
    List<Value> parameters = Value.parametersLike(model.body().parameters());
    Label label = relabel(Objects.requireNonNull(model.label()));
    builder.begin(parameters);
    body.accept(parameters);
    List<Region> regions = new ArrayList<>(List.of(builder.end()));
    for (int i = 1; opcode == Opcode.PARALLEL && i < model.regions().size(); i++) {
      regions.add(rewriteRegion(model.regions().get(i)));
    }
    List<Value> operands = new ArrayList<>(controls);
    operands.addAll(initial);
    Object attribute = opcode == model.opcode() ? model.attribute() : Counting.UPWARD;
    builder.at(model.position());
    return builder.construct(opcode, attribute, label, operands, model.resultTypes(), regions);
  }

  /** As {@link #loopLike}, with the model's body, whose counter is a function of the new one. */
  public final List<Value> recount(
      Instruction model, List<Value> controls, List<Value> initial, UnaryOperator<Value> counter) {
    return loopLike(
        model,
        controls,
        initial,
        parameters -> {
          bind(model.body().parameters(), parameters);
          bind(model.counter(), counter.apply(parameters.get(0)));
          visit(model.body().instructions());
        });
  }

  public Value map(Value value) {
    Value own = value.isConstant() ? value : values.get(value);
    return own != null ? own : outer == null ? value : outer.map(value);
  }

  public final List<Value> map(List<Value> originals) {
    List<Value> mapped = new ArrayList<>(originals.size());
    for (Value original : originals) {
      mapped.add(map(original));
    }
    return mapped;
  }

  public final Label map(Label label) {
    return labels.getOrDefault(label, label);
  }

  public final void bind(Value original, Value replacement) {
    values.put(original, replacement);
  }

  /** Binds as many of the originals as there are replacements. */
  public final void bind(List<Value> originals, List<Value> replacements) {
    if (inPlace && originals == replacements) {
      return;
    }
    for (int i = 0; i < replacements.size(); i++) {
      values.put(originals.get(i), replacements.get(i));
    }
  }

  /** Gives a new label, which later exits to the original name instead. */
  public final Label relabel(Label original) {
    Label fresh = new Label();
    labels.put(original, fresh);
    return fresh;
  }
}
