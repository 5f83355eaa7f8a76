package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Copies code so that all its loops run their iterations in order, and no later pass splits them.
 */
final class InOrder extends Rewriter {
  /** How many iterations one dispatch runs, if they are flat and if they hold loops. */
  private static final long FLAT_BATCH = 1 << 14;

  private static final long NESTED_BATCH = 16;

  InOrder(Builder builder) {
    super(builder);
  }

  /** Builds a FOR over the body of a PARALLEL, and gives its results. */
  List<Value> loop(Region body, Value count, List<Value> initial) {
    Type type = body.parameter(0).type();
    Value narrow = count.widenedFrom();
    Value end = narrow != null && type == Type.I32 ? narrow : count;
    return range(body, Value.zero(end.type()), end, initial);
  }

  /** As {@link #loop}, on the host, in batches that keep each dispatch short. */
  List<Value> batches(Region body, Value count, List<Value> initial) {
    long batch = new EffectSummary.Cache().of(body).hasLoop() ? NESTED_BATCH : FLAT_BATCH;
    return builder.forLoop(
        Counting.UPWARD,
        Value.of(0L),
        count,
        Value.of(batch),
        initial,
        (start, carried) -> {
          builder.effect(Opcode.STAY_ON_HOST, null);
          return range(body, start, builder.min(builder.add(start, batch), count), carried);
        });
  }

  /** As {@link #loop}, for the iterations from a start to an end. */
  List<Value> range(Region body, Value start, Value end, List<Value> initial) {
    return builder.range(
        start,
        end,
        initial,
        (counter, carried) -> {
          List<Value> arguments =
              new ArrayList<>(List.of(builder.convert(counter, body.parameter(0).type())));
          arguments.addAll(carried);
          return body.terminator().opcode() == Opcode.CONTINUE
              ? inlineLeading(body, arguments)
              : inline(body, arguments);
        });
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Value> operands = map(instruction.operands());
    if (instruction.opcode() == Opcode.PARALLEL) {
      List<Value> initial = operands.subList(1, operands.size());
      bind(instruction.results(), loop(instruction.body(), operands.get(0), initial));
    } else if (instruction.opcode() == Opcode.LOOP) {
      Label label = relabel(Objects.requireNonNull(instruction.label()));
      List<Region> body = List.of(rewriteRegion(instruction.body()));
      List<Type> types = instruction.resultTypes();
      builder.at(instruction.position());
      bind(
          instruction.results(),
          builder.construct(Opcode.LOOP, LoopMark.SERIAL, label, operands, types, body));
    } else if (instruction.opcode() == Opcode.REDUCED && !operands.get(0).type().isReference()) {
      bind(instruction.result(), operands.get(0));
    } else {
      copy(instruction);
    }
  }
}
