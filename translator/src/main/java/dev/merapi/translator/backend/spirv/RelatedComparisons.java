package dev.merapi.translator.backend.spirv;

import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the integer comparisons of one function that could make a three-way comparison with an
 * earlier one. NVIDIA's compiler joins such a pair, in any source form, into an instruction that it
 * then fails to compile if the module also divides. So the later one must be disguised.
 */
final class RelatedComparisons {
  /** A compiler rewrites {@code x <= c} as {@code x < c + 1}, so near constants are related. */
  private static final int NEAR = 2;

  private final Set<List<Value>> compared = new HashSet<>();
  private final Map<List<Object>, Integer> numbers = new HashMap<>();
  private int count;

  /** Zero if this needs no disguise, else a number that only its repeats and its negation share. */
  int disguise(Ops.Compare comparison) {
    Opcode opcode = comparison.opcode();
    Value a = opcode == Opcode.LE ? comparison.right() : comparison.left();
    Value b = opcode == Opcode.LE ? comparison.left() : comparison.right();
    List<Object> test =
        List.of(opcode == Opcode.LE ? Opcode.LT : opcode == Opcode.NE ? Opcode.EQ : opcode, a, b);
    Integer number = numbers.get(test);
    if (number == null) {
      number = (a.isConstant() ? isRelated(b, a) : isRelated(a, b)) ? ++count : 0;
      numbers.put(test, number);
      compared.add(List.of(a, b));
      compared.add(List.of(b, a));
    }
    return number;
  }

  private boolean isRelated(Value variable, Value other) {
    if (!other.isConstant()) {
      return compared.contains(List.of(variable, other));
    }
    for (int offset = -NEAR; offset <= NEAR; offset++) {
      if (compared.contains(
          List.of(variable, Value.constant(other.type(), other.bits() + offset)))) {
        return true;
      }
    }
    return false;
  }
}
