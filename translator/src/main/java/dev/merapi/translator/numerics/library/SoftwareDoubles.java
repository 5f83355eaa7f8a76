package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.LongWords.high;
import static dev.merapi.translator.numerics.library.LongWords.join;

/**
 * Sums, products and comparisons for a device that has no doubles. A double here is only its bits.
 * Such a device's registers have 32 bits, so signs and exponents are handled in the upper word.
 */
@SuppressWarnings("ShortCircuitBoolean") // One test of several conditions makes one branch.
final class SoftwareDoubles {
  static final int FRACTION_BITS = 52;
  static final int FLOAT_FRACTION_BITS = 23;
  static final int BIAS = Double.MAX_EXPONENT;

  /** How many of the fraction's bits lie in the upper word. */
  private static final int UPPER_FRACTION_BITS = FRACTION_BITS - Integer.SIZE;

  private static final int HIDDEN_BIT = 1 << UPPER_FRACTION_BITS;
  private static final int SPECIAL_FIELD = 2 * BIAS + 1;
  private static final long INFINITY = (long) SPECIAL_FIELD << FRACTION_BITS;

  /** A sum has this many bits below its significand, and two above for the carry and the sign. */
  private static final int GUARD_BITS = 9;

  private SoftwareDoubles() {}

  /** The biased exponent. */
  static int field(double x) {
    return (high(bits(x)) & Integer.MAX_VALUE) >>> UPPER_FRACTION_BITS;
  }

  static boolean isNormal(int field) {
    return Hardware.isBelowUnsigned(field - 1, SPECIAL_FIELD - 1);
  }

  static long normalSignificand(double x) {
    return join((high(bits(x)) & (HIDDEN_BIT - 1)) | HIDDEN_BIT, (int) bits(x));
  }

  /** The biased exponent that goes with {@link #significand}. */
  private static int scale(double x) {
    return Math.max(field(x), 1);
  }

  /** The significand of any finite number. A subnormal's is not normalised. */
  private static long significand(double x) {
    int upper = (high(bits(x)) & Integer.MAX_VALUE) + HIDDEN_BIT - scale(x) * HIDDEN_BIT;
    return join(upper, (int) bits(x));
  }

  /** A positive number. The hidden bit, or the carry out of it, adds itself to the exponent. */
  static double pack(int field, long significand) {
    return fromBits(join(high(significand) + (field - 1) * HIDDEN_BIT, (int) significand));
  }

  static double add(double a, double b) {
    boolean swaps = Bits.magnitude(a) < Bits.magnitude(b);
    double larger = swaps ? b : a;
    double smaller = swaps ? a : b;
    // One more place to the left and back again, so that neither shift below is by 64.
    long raised = significand(smaller) << (GUARD_BITS + 1);
    int distance = Math.min(scale(larger) - scale(smaller) + 1, Long.SIZE - 1);
    long aligned = (raised >>> distance) | ((raised << -distance) != 0 ? 1 : 0);
    boolean subtracts = (high(bits(a)) ^ high(bits(b))) < 0;
    long sum = (significand(larger) << GUARD_BITS) + (subtracts ? -aligned : aligned);
    double size = rounded(sum, Integer.numberOfLeadingZeros(high(sum)), scale(larger));
    return (high(sum) != 0) & (scale(larger) < SPECIAL_FIELD - 1)
        ? fromBits(bits(size) | (bits(larger) & Long.MIN_VALUE))
        : unusualSum(larger, smaller, sum);
  }

  /**
   * Finishes a sum that has lost its upper word, may overflow, or has a term that is not finite.
   */
  private static double unusualSum(double larger, double smaller, long sum) {
    Hardware.outOfLine();
    double size = limited(rounded(sum, Long.numberOfLeadingZeros(sum), scale(larger)));
    double finite = sum == 0 ? sumOfZeros(larger, smaller) : Bits.flipSign(size, larger);
    return field(larger) == SPECIAL_FIELD ? specialSum(larger, smaller) : finite;
  }

  private static double sumOfZeros(double a, double b) {
    return fromBits(bits(a) & bits(b) & Long.MIN_VALUE);
  }

  /** The sum of an infinity or NaN, and a number of no greater magnitude. */
  private static double specialSum(double larger, double smaller) {
    return isNaN(larger) | ((bits(larger) ^ bits(smaller)) == Long.MIN_VALUE) ? Double.NaN : larger;
  }

  /** Rounds a positive sum with so many leading zeros, as far as {@link #limited} completes. */
  private static double rounded(long sum, int zeros, int scale) {
    // A subnormal result is left short of the top.
    int shift = Math.min(zeros - 1, scale);
    return roundedFromTop(sum << shift, scale + 1 - shift);
  }

  /** Rounds a significand whose hidden bit lies just below the sign's place. */
  private static double roundedFromTop(long top, int field) {
    int odd = ((int) top >>> (GUARD_BITS + 1)) & 1;
    return pack(field, (top + join(0, (1 << GUARD_BITS) - 1 + odd)) >>> (GUARD_BITS + 1));
  }

  /** Turns a magnitude whose exponent has overflowed into infinity. */
  private static double limited(double size) {
    return Hardware.isBelowUnsigned(high(bits(size)), high(INFINITY)) ? size : fromBits(INFINITY);
  }

  static double multiply(double a, double b) {
    Wide product = product(normalSignificand(a), normalSignificand(b));
    int carry = high(product.hi()) >>> (2 * FRACTION_BITS + 1 - 3 * Integer.SIZE);
    int shift = Long.SIZE - FRACTION_BITS - carry;
    int upper = high(product.hi() << shift);
    long lower = join((int) product.hi(), high(product.lo())) << shift;
    // With the odd bit among those dropped, a tie is above one half just when it rounds up.
    int dropped = (int) lower | ((int) product.lo() != 0 ? 1 : 0) | (high(lower) & 1);
    long kept =
        join(upper, high(lower)) + (Hardware.isBelowUnsigned(Integer.MIN_VALUE, dropped) ? 1 : 0);
    int field = field(a) + field(b) - BIAS + carry;
    return isNormal(field(a)) & isNormal(field(b)) & isNormal(field)
        ? withSignOfProduct(pack(field, kept), a, b)
        : unusualProduct(a, b);
  }

  private static double unusualProduct(double a, double b) {
    Hardware.outOfLine();
    Wide product = product(Bits.significand(a), Bits.significand(b));
    int dropped = FRACTION_BITS - GUARD_BITS;
    long leading =
        (product.hi() << (Long.SIZE - dropped)) | Wide.shiftedRightSticky(product.lo(), dropped);
    int exponent = Bits.exponent(a) + Bits.exponent(b) + dropped - 2 * FRACTION_BITS;
    double finite = isZero(a) | isZero(b) ? 0 : Bits.round(leading, exponent);
    return withSignOfProduct(areFinite(a, b) ? finite : specialProduct(a, b), a, b);
  }

  /** The magnitude of a product with a factor that is not finite. */
  private static double specialProduct(double a, double b) {
    boolean invalid = isNaN(a) | isNaN(b) | isZero(a) | isZero(b);
    return invalid ? Double.NaN : Double.POSITIVE_INFINITY;
  }

  static double withSignOfProduct(double size, double a, double b) {
    return fromBits(bits(size) | ((bits(a) ^ bits(b)) & Long.MIN_VALUE));
  }

  /** The product of factors below 2^63, whose middle terms add up without a carry. */
  private static Wide product(long a, long b) {
    long low = join(0, (int) a) * join(0, (int) b);
    long middle =
        join(0, high(a)) * join(0, (int) b)
            + join(0, high(low))
            + join(0, (int) a) * join(0, high(b));
    return new Wide(
        join(0, high(a)) * join(0, high(b)) + join(0, high(middle)), join((int) middle, (int) low));
  }

  /**
   * Adds in 128 bits, of which the upper 64 are laid out as in {@link #add}. Subnormal operands
   * need no normalising: even a product with one keeps 20 bits below the place of rounding.
   */
  static double fma(double a, double b, double c) {
    Wide product = product(significand(a) << (GUARD_BITS + 1), significand(b) << (GUARD_BITS + 1));
    int productScale = isZero(a) | isZero(b) ? 0 : scale(a) + scale(b) - BIAS + 1;
    long addend = significand(c) << GUARD_BITS;
    boolean productLeads = productScale > scale(c);
    Wide leading = new Wide(productLeads ? product.hi() : addend, productLeads ? product.lo() : 0);
    Wide other = new Wide(productLeads ? addend : product.hi(), productLeads ? 0 : product.lo());
    int scale = Math.max(productScale, scale(c));
    double productSign = withSignOfProduct(0, a, b);
    Wide signed =
        other
            .shiftedRightSticky(Math.abs(productScale - scale(c)))
            .negatedIf((bits(productSign) ^ bits(c)) < 0)
            .plus(leading);
    Wide sum = signed.negatedIf(signed.hi() < 0);
    int shift = Math.min(sum.leadingZeros() - 1, scale);
    Wide top = sum.shiftedLeft(shift);
    int field = Math.min(scale + 1 - shift, SPECIAL_FIELD);
    double size = limited(roundedFromTop(top.hi() | (top.lo() != 0 ? 1 : 0), field));
    long sign = (bits(productLeads ? productSign : c) ^ signed.hi()) & Long.MIN_VALUE;
    double finite =
        (sum.hi() | sum.lo()) == 0 ? sumOfZeros(productSign, c) : fromBits(bits(size) | sign);
    return areFinite(a, b) & (field(c) != SPECIAL_FIELD) ? finite : specialFma(a, b, c);
  }

  private static double specialFma(double a, double b, double c) {
    Hardware.outOfLine();
    double product = withSignOfProduct(specialProduct(a, b), a, b);
    return isNaN(c) ? Double.NaN : areFinite(a, b) ? c : specialSum(product, c);
  }

  /** One if a equals b, and otherwise zero, as for {@link #less} and {@link #lessOrEqual}. */
  static int equal(double a, double b) {
    return ((bits(a) == bits(b)) & !isNaN(a)) | (isZero(a) & isZero(b)) ? 1 : 0;
  }

  static int less(double a, double b) {
    return (rank(a) < rank(b)) & !isNaN(a) & !isNaN(b) ? 1 : 0;
  }

  static int lessOrEqual(double a, double b) {
    return (rank(a) <= rank(b)) & !isNaN(a) & !isNaN(b) ? 1 : 0;
  }

  /** An integer that is ordered as the number is, and the same for both zeros. */
  private static long rank(double x) {
    return Bits.isNegative(x) ? -Bits.magnitude(x) : bits(x);
  }

  static double min(double a, double b) {
    return isNaN(a) | isNaN(b) ? Double.NaN : ExactArithmetic.precedes(a, b) ? a : b;
  }

  static double max(double a, double b) {
    return isNaN(a) | isNaN(b) ? Double.NaN : ExactArithmetic.precedes(a, b) ? b : a;
  }

  /** Needs no rounding, and so is much shorter than the conversion of a long. */
  static double widen(int n) {
    return withSign(scaled(Math.abs(n), 0), n);
  }

  static double widen(float x) {
    int bits = Float.floatToRawIntBits(x);
    int magnitude = bits & Integer.MAX_VALUE;
    int binades = Math.max((magnitude >>> FLOAT_FRACTION_BITS) - 1, 0);
    int significand = magnitude - (binades << FLOAT_FRACTION_BITS);
    double finite = scaled(significand, binades + Float.MIN_EXPONENT - FLOAT_FRACTION_BITS);
    double special =
        fromBits(INFINITY | (join(0, magnitude) << (FRACTION_BITS - FLOAT_FRACTION_BITS)));
    return withSign(binades < 2 * Float.MAX_EXPONENT ? finite : special, bits);
  }

  /** An unsigned int times 2^exponent, where that is zero or normal. */
  private static double scaled(int unsigned, int exponent) {
    int top = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(unsigned);
    double size = pack(top + exponent + BIAS, join(0, unsigned) << (FRACTION_BITS - top));
    return unsigned == 0 ? 0 : size;
  }

  private static double withSign(double size, int sign) {
    return fromBits(bits(size) | join(sign & Integer.MIN_VALUE, 0));
  }

  private static boolean isNaN(double x) {
    return Bits.magnitude(x) > INFINITY;
  }

  private static boolean isZero(double x) {
    return Bits.magnitude(x) == 0;
  }

  private static boolean areFinite(double a, double b) {
    return Math.max(field(a), field(b)) != SPECIAL_FIELD;
  }
}
