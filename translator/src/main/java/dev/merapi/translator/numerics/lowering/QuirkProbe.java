package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Finds some of a driver's quirks, by trying its instructions on operands that are hard to get
 * right. Its function takes {@link #operands()} and an array of {@link #resultCount()} longs.
 */
public final class QuirkProbe {
  /** A shader from this class has no instruction replaced. */
  public static final String CLASS_NAME = "dev.merapi.translator.numerics.lowering.QuirkProbe";

  private static final int GROUP_SIZE = 64;

  private final List<InstructionTrial> trials;
  private final long[] cases;

  public QuirkProbe(Quirk.Probe probe, Target target) {
    Type type =
        probe == Quirk.Probe.INTEGERS
            ? Type.I64
            : probe == Quirk.Probe.DOUBLES ? Type.F64 : Type.F32;
    trials = InstructionTrials.of(probe, target);
    cases = new HardOperands(type).cases();
  }

  /** The bits of three operands and of an integer, for each case in turn. */
  public long[] operands() {
    return cases;
  }

  public int resultCount() {
    return groups() * GROUP_SIZE * trials.size();
  }

  /** The groups in the dispatch. */
  public int groups() {
    return cases.length / HardOperands.WIDTH / GROUP_SIZE;
  }

  /** One DISPATCH, at a position in this class or, to try the replacements, in another. */
  public Function function(String className) {
    Value operands = Value.parameter(Type.I64.array());
    Value results = Value.parameter(Type.I64.array());
    Builder builder = new Builder();
    builder.at(new Position(className, "selfTest", null, -1, false, null));
    builder.begin(List.of(operands, results));
    Region body = builder.yielding(List.of(), () -> tryAll(builder, operands, results));
    Value one = Value.of(1);
    List<Value> shape = List.of(Value.of(groups()), one, one, Value.of(GROUP_SIZE), one, one);
    builder.construct(Opcode.DISPATCH, null, new Label(), shape, List.of(), List.of(body));
    builder.exit(Opcode.RETURN, null, List.of());
    return new Function("selfTest", List.of(), builder.end());
  }

  private List<Value> tryAll(Builder builder, Value operands, Value results) {
    Value group = builder.emit(Opcode.GROUP_ID, 0, Type.I32);
    Value index =
        builder.add(builder.mul(group, GROUP_SIZE), builder.emit(Opcode.LOCAL_ID, 0, Type.I32));
    List<Value> bits = new ArrayList<>();
    for (int i = 0; i < HardOperands.WIDTH; i++) {
      bits.add(builder.load(operands, builder.add(builder.mul(index, HardOperands.WIDTH), i)));
    }
    Value first = builder.mul(index, trials.size());
    for (int i = 0; i < trials.size(); i++) {
      Value result = trials.get(i).attempt(builder, bits);
      Type integer = InstructionTrial.bitsOf(result.type());
      Value word =
          result.type().isFloating()
              ? builder.emit(Opcode.BITCAST, null, integer, result)
              : builder.convert(result, integer);
      builder.store(results, builder.add(first, i), builder.wide(word));
    }
    return List.of();
  }

  /**
   * The quirks that the results disprove, each with a case that shows it. An instruction that is
   * wrong only on subnormals is still used, and then the driver does not keep them.
   */
  public Map<Quirk, String> defects(long[] results) {
    Map<Quirk, String> wrong = new EnumMap<>(Quirk.class);
    Map<Quirk, String> flushing = new EnumMap<>(Quirk.class);
    for (int slot = 0; slot < results.length; slot++) {
      judge(slot, results[slot], wrong, flushing);
    }
    for (Map.Entry<Quirk, String> flush : flushing.entrySet()) {
      if (!wrong.containsKey(flush.getKey())) {
        wrong.put(Quirk.KEEPS_SUBNORMALS, flush.getValue());
      }
    }
    return wrong;
  }

  private void judge(int slot, long actual, Map<Quirk, String> wrong, Map<Quirk, String> flushing) {
    InstructionTrial trial = trials.get(slot % trials.size());
    int at = slot / trials.size() * HardOperands.WIDTH;
    long a = trial.operand(0, cases, at);
    long b = trial.operand(1, cases, at);
    long c = trial.operand(2, cases, at);
    long expected = trial.expected(a, b, c);
    if (expected == actual || trial.accepts(a, b, expected, actual)) {
      return;
    }
    boolean subnormal =
        InstructionTrial.isSubnormal(trial.from(), a)
            || InstructionTrial.isSubnormal(trial.from(), b)
            || InstructionTrial.isSubnormal(trial.from(), c)
            || InstructionTrial.isSubnormal(trial.to(), expected);
    Map<Quirk, String> found = subnormal ? flushing : wrong;
    if (!found.containsKey(trial.quirk())) {
      found.put(trial.quirk(), trial.describe(cases, at, expected, actual));
    }
  }
}
