package dev.merapi.translator.schedule.unroll;

import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Finds indices that neighbours have in common, as in {@code scales[i >>> 5]}: the numbers of one
 * aligned run have the same quotient by a power of two that is no shorter.
 */
final class Quotients {
  private static final int LONGEST_RUN_BITS = 2;

  private final Polynomial.Expander polynomials;
  private final BiPredicate<Polynomial, Integer> assumeDivisible;

  /** The first quotient that was seen of each run. */
  private final Map<List<Object>, Value> firsts = new HashMap<>();

  /**
   * @param assumeDivisible says whether a polynomial can be assumed a multiple of a power of two,
   *     and if so assumes it
   */
  Quotients(Polynomial.Expander polynomials, BiPredicate<Polynomial, Integer> assumeDivisible) {
    this.polynomials = polynomials;
    this.assumeDivisible = assumeDivisible;
  }

  /** The index, with each quotient replaced by the first that is equal to it. */
  Polynomial share(Polynomial index) {
    Polynomial shared = index;
    for (Value atom : index.atoms()) {
      Value first = firstEqualTo(atom);
      if (first != atom) {
        shared = shared.without(atom).plus(shared.coefficient(atom).times(Polynomial.atom(first)));
      }
    }
    return shared;
  }

  private Value firstEqualTo(Value quotient) {
    Instruction shift = quotient.definition();
    if (shift == null
        || (shift.opcode() != Opcode.SHR && shift.opcode() != Opcode.UNSIGNED_SHR)
        || !shift.operand(1).isConstant()) {
      return quotient;
    }
    int bits = (int) shift.operand(1).bits() & (Integer.SIZE - 1);
    int run = 1 << Math.min(bits, LONGEST_RUN_BITS);
    Polynomial number = polynomials.of(shift.operand(0));
    Polynomial start = number.plus(-(number.constant() & (run - 1)));
    Value first = firsts.putIfAbsent(List.of(shift.opcode(), bits, start), quotient);
    return first != null && first != quotient && assumeDivisible.test(start, run)
        ? first
        : quotient;
  }
}
