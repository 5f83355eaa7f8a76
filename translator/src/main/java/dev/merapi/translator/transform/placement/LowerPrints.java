package dev.merapi.translator.transform.placement;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Printout;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Makes device code print by appending to the launch's log, which the host reads at the end.
 *
 * <p>Input: a function whose device code is all inside PARALLEL and DISPATCH instructions, and
 * whose called functions do not print.
 *
 * <p>Output: only host code has a PRINT. The log's first element counts the words that were asked
 * for. Each entry is its printout's number, from 1, and the bits of its operands; an entry that
 * does not fit is dropped, and leaves the count above the log's size.
 */
public final class LowerPrints extends Rewriter {
  private final Map<Instruction, Integer> numbers = new HashMap<>();
  private @Nullable Value log;

  private LowerPrints() {}

  public static Function apply(Function function) {
    return function.body().contains(Opcode.PRINT) ? new LowerPrints().run(function) : function;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (log != null && instruction.opcode() == Opcode.PRINT) {
      append(log, instruction);
    } else if (log == null
        && instruction.isParallel()
        && instruction.body().contains(Opcode.PRINT)) {
      log = builder.emit(Opcode.PRINT_LOG, table(instruction.body()), Type.I32.array());
      copy(instruction);
      log = null;
    } else {
      copy(instruction);
    }
  }

  private Printout.Table table(Region region) {
    int first = numbers.size() + 1;
    List<Printout> printouts = new ArrayList<>();
    for (Instruction instruction : region.flatten()) {
      if (instruction.opcode() == Opcode.PRINT) {
        numbers.put(instruction, first + printouts.size());
        printouts.add(instruction.attribute(Printout.class));
      }
    }
    return new Printout.Table(first, printouts);
  }

  private void append(Value array, Instruction print) {
    List<Value> words =
        new ArrayList<>(List.of(Value.of(Objects.requireNonNull(numbers.get(print)))));
    for (Value operand : map(print.operands())) {
      addWords(operand, words);
    }
    Value count = Value.of(0);
    Value start =
        builder.emit(
            Opcode.ATOMIC, AtomicOperation.ADD, Type.I32, array, count, Value.of(words.size()));
    builder.ifElse(
        builder.emit(Opcode.UNSIGNED_LT, start, Value.of(Printout.LOG_WORDS - words.size())),
        () -> {
          for (int i = 0; i < words.size(); i++) {
            builder.store(array, builder.add(start, 1 + i), words.get(i));
          }
          return List.of();
        },
        () -> {
          // Left to grow, the count would wrap round, and new entries would overwrite old ones.
          builder.emit(
              Opcode.ATOMIC,
              AtomicOperation.MIN,
              Type.I32,
              array,
              count,
              Value.of(Printout.LOG_WORDS));
          return List.of();
        });
  }

  /** Every operand takes two words, the lower first. */
  private void addWords(Value operand, List<Value> words) {
    Value bits = builder.bits(operand);
    boolean wide = bits.type() == Type.I64;
    words.add(builder.convert(bits, Type.I32));
    words.add(
        wide
            ? builder.convert(builder.emit(Opcode.SHR, bits, Value.of(Integer.SIZE)), Type.I32)
            : Value.of(0));
  }
}
