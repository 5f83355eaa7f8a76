package dev.merapi.translator.transform.fusion;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Builds one nest that runs an iteration of each stage of a chain in turn. */
final class FusedLoop extends Rewriter {
  private final Rewriter host;
  private final List<FusionStage> stages;
  private final Set<Value> transients;
  private final Set<Instruction> proved;
  private final Map<Value, Value> cells = new HashMap<>();

  /**
   * Prepares to build.
   *
   * @param host maps the values from outside the stages
   * @param transients arrays that each iteration may keep in a local cell instead
   * @param proved checks that cannot fail
   */
  FusedLoop(
      Builder builder,
      Rewriter host,
      List<FusionStage> stages,
      Set<Value> transients,
      Set<Instruction> proved) {
    super(builder);
    this.host = host;
    this.stages = stages;
    this.transients = transients;
    this.proved = proved;
  }

  @Override
  public Value map(Value value) {
    Value own = super.map(value);
    return own.equals(value) ? host.map(value) : own;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    Value cell = instruction instanceof Ops.LoadOrStore access ? cells.get(access.array()) : null;
    if (cell != null && opcode == Opcode.LOAD) {
      bind(instruction.result(), builder.load(cell, Value.of(0)));
    } else if (cell != null) {
      builder.store(cell, Value.of(0), map(((Ops.Store) instruction).value()));
    } else if (!proved.contains(instruction)) {
      copy(instruction);
    }
  }

  /** Builds the loop at one depth, and gives the results of all the stages' loops there. */
  List<Value> build(int depth) {
    List<Ops.Parallel> loops = new ArrayList<>();
    List<Value> initial = new ArrayList<>();
    for (FusionStage stage : stages) {
      loops.add(stage.levels.get(depth));
      initial.addAll(map(stage.levels.get(depth).initial()));
    }
    Label label = new Label();
    List<Region> regions = new ArrayList<>(List.of(body(loops, depth, label, initial)));
    if (!initial.isEmpty()) {
      List<Value> left = Value.parametersLike(initial);
      List<Value> right = Value.parametersLike(initial);
      List<Value> both = new ArrayList<>(left);
      both.addAll(right);
      regions.add(builder.yielding(List.of(), () -> concatenate(loops, 1, List.of())));
      regions.add(builder.yielding(both, () -> concatenate(loops, 2, List.of(left, right))));
    }
    List<Value> operands = new ArrayList<>(List.of(map(loops.get(0).count())));
    operands.addAll(initial);
    builder.at(loops.get(0).position());
    List<Value> results =
        builder.construct(
            Opcode.PARALLEL, LoopMark.PARALLEL, label, operands, Value.types(initial), regions);
    int first = 0;
    for (Ops.Parallel loop : loops) {
      bind(loop.results(), results.subList(first, first + loop.results().size()));
      first += loop.results().size();
    }
    return results;
  }

  private Region body(List<Ops.Parallel> loops, int depth, Label label, List<Value> initial) {
    List<Value> parameters =
        new ArrayList<>(List.of(Value.parameter(loops.get(0).counter().type())));
    parameters.addAll(Value.parametersLike(initial));
    builder.begin(parameters);
    boolean innermost = depth == stages.get(0).levels.size() - 1;
    for (Value array : innermost ? transients : Set.<Value>of()) {
      cells.put(
          array, builder.emit(Opcode.NEW_ARRAY, Allocation.ZEROED, array.type(), Value.of(1)));
    }
    List<Instruction> after = new ArrayList<>();
    List<Value> next = new ArrayList<>();
    for (int i = 0; i < loops.size(); i++) {
      Region body = loops.get(i).body();
      List<Instruction> code = body.leading();
      int first = 1 + next.size();
      bind(body.parameter(0), parameters.get(0));
      bind(
          body.parametersFrom(1), parameters.subList(first, first + loops.get(i).results().size()));
      int split = innermost ? code.size() : code.indexOf(stages.get(i).levels.get(depth + 1));
      visit(code.subList(0, split));
      after.addAll(code.subList(Math.min(split + 1, code.size()), code.size()));
      next.addAll(body.terminator().operands());
    }
    if (!innermost) {
      build(depth + 1);
    }
    visit(after);
    if (!builder.isTerminated()) {
      builder.exit(Opcode.CONTINUE, label, map(next));
    }
    return builder.end();
  }

  /** Inlines one region of each loop that reduces, on that loop's share of each set of values. */
  private List<Value> concatenate(List<Ops.Parallel> loops, int region, List<List<Value>> sets) {
    List<Value> yielded = new ArrayList<>();
    for (Ops.Parallel loop : loops) {
      List<Value> arguments = new ArrayList<>();
      for (List<Value> set : sets) {
        arguments.addAll(set.subList(yielded.size(), yielded.size() + loop.results().size()));
      }
      if (!loop.results().isEmpty()) {
        yielded.addAll(inline(loop.regions().get(region), arguments));
      }
    }
    return yielded;
  }
}
