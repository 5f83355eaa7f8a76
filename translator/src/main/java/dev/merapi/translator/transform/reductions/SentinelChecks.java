package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.PartialValues;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Also checks that no index which starts from "none yet" is assigned a value that means none. The
 * next candidate would then win whatever its key, so the result would depend on the order.
 */
final class SentinelChecks extends AssignmentFlags {
  private static final Fault NONE_AGAIN =
      new Fault(
          Fault.OVERLAP.exception(),
          "a @Reduce index is assigned "
              + Fault.ARGUMENT
              + ", which its test takes for none yet, so the order of iterations would matter:"
              + " skip such values, or mark none by one that cannot occur",
          "J");

  /** A value that is assigned if some SELECTs choose it, and the test for none. */
  private record Candidate(Value value, List<Updates.Guard> guards, Instruction test) {}

  /** By the instruction that each is checked before. */
  private final Map<Instruction, Candidate> candidates = new NodeMap<>();

  SentinelChecks(Builder builder, ValueFlow flow, Set<Value> versions) {
    super(builder, flow, versions);
  }

  /** Asks for a check of the one assignment among an index's updates. */
  void watch(Updates index, Instruction test) {
    Updates.Assignment assignment = index.assignments().get(0);
    Value version = assignment.result();
    Instruction place = version.definition();
    List<Updates.Guard> guards = new ArrayList<>();
    while (!version.equals(assignment.value())) {
      PartialValues.Choice choice = Objects.requireNonNull(PartialValues.choice(version));
      boolean holds = choice.no().equals(assignment.old());
      Ops.If branch = version.definedBy(Ops.If.class);
      if (branch == null) {
        guards.add(new Updates.Guard(choice.condition(), holds));
      } else {
        place = branch.side(holds).terminator();
        guards.clear();
      }
      version = holds ? choice.yes() : choice.no();
    }
    candidates.put(Objects.requireNonNull(place), new Candidate(version, guards, test));
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Candidate candidate = candidates.get(instruction);
    if (candidate != null) {
      Value chosen = Value.TRUE;
      for (Updates.Guard guard : candidate.guards) {
        Value condition = map(guard.condition());
        chosen = builder.and(chosen, guard.holds() ? condition : builder.not(condition));
      }
      builder.ifElse(chosen, () -> check(map(candidate.value), candidate.test), List::of);
    }
    super.rewrite(instruction);
  }

  private List<Value> check(Value index, Instruction test) {
    Value isSome =
        test.opcode() == Opcode.EQ || test.opcode() == Opcode.NE
            ? builder.not(builder.eq(index, Value.constant(index.type(), -1)))
            : builder.le(Value.zero(index.type()), index);
    builder.check(isSome, NONE_AGAIN, builder.wide(index));
    return List.of();
  }
}
