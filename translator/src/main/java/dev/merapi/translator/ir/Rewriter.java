package dev.merapi.translator.ir;

import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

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
  private boolean inPlace;

  public Rewriter() {
    this(new Builder());
  }

  /** A rewriter that adds to the builder's current region. */
  public Rewriter(Builder builder) {
    this.builder = builder;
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

  /** Copies an instruction, rewriting its regions, and binds its results. */
  public final void copy(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    List<Value> operands = mapOperands(instruction);
    Label label = instruction.label();
    if (opcode.isTerminator()) {
      builder.exit(opcode, label == null ? null : map(label), operands);
      return;
    }
    List<Type> types = instruction.resultTypes();
    if (instruction.regions().isEmpty()) {
      bind(
          instruction.results(),
          builder.instruction(opcode, instruction.attribute(), operands, types));
      return;
    }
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
    Rewriter outer = this;
    Rewriter plain =
        new Rewriter(builder) {
          @Override
          public Value map(Value value) {
            Value own = super.map(value);
            return own == value ? outer.map(value) : own;
          }
        };
    builder.begin(List.of());
    plain.copy(construct);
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
    if (region.terminator().opcode() == Opcode.YIELD) {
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

  public Value map(Value value) {
    return value.isConstant() ? value : values.getOrDefault(value, value);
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
