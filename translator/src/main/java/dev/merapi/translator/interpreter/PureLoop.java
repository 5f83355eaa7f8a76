package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A construct with a loop that only works out numbers from numbers, as a search for the best shape
 * of a grid does. A frame remembers its last few answers, since one launch may ask several times.
 *
 * @param memory the first of its slots: a count of the answers, and then the inputs and results of
 *     each
 */
record PureLoop(int[] inputs, int[] results, int memory) {
  private static final int ANSWERS = 16;

  /** A check that fails leaves no answer to remember. */
  private static final Set<Opcode> BESIDES_ARITHMETIC =
      EnumSet.of(
          Opcode.CHECK,
          Opcode.IF,
          Opcode.BLOCK,
          Opcode.LOOP,
          Opcode.FOR,
          Opcode.YIELD,
          Opcode.BREAK,
          Opcode.CONTINUE,
          Opcode.UNREACHABLE);

  /** The values that a construct reads, or null if it is no pure loop. */
  static @Nullable List<Value> inputsOf(Instruction construct, EffectSummary summary) {
    if (!summary.hasLoop() || summary.escapes()) {
      return null;
    }
    for (Opcode opcode : summary.opcodes()) {
      if (!opcode.isArithmetic() && !BESIDES_ARITHMETIC.contains(opcode)) {
        return null;
      }
    }
    Set<Value> inputs = new LinkedHashSet<>(construct.operands());
    for (Region region : construct.regions()) {
      inputs.addAll(region.freeValues());
    }
    List<Value> all = new ArrayList<>(inputs);
    all.addAll(construct.results());
    for (Value value : all) {
      if (value.type().isReference()) {
        return null;
      }
    }
    return all.subList(0, inputs.size());
  }

  /** The number of its slots. */
  int size() {
    return start(ANSWERS) - memory;
  }

  /** Sets the results if they are known for the present inputs, and says whether they were. */
  boolean recall(long[] bits) {
    for (int answer = 0; answer < Math.min(bits[memory], ANSWERS); answer++) {
      int same = 0;
      while (same < inputs.length && bits[start(answer) + same] == bits[inputs[same]]) {
        same++;
      }
      if (same == inputs.length) {
        for (int i = 0; i < results.length; i++) {
          bits[results[i]] = bits[start(answer) + inputs.length + i];
        }
        return true;
      }
    }
    return false;
  }

  /** Keeps the present results, in place of the oldest. */
  void remember(long[] bits) {
    int slot = start((int) (bits[memory]++ % ANSWERS));
    for (int input : inputs) {
      bits[slot++] = bits[input];
    }
    for (int result : results) {
      bits[slot++] = bits[result];
    }
  }

  private int start(int answer) {
    return memory + 1 + answer * (inputs.length + results.length);
  }
}
