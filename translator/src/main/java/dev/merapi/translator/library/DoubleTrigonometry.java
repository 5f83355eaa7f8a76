package dev.merapi.translator.library;

import static dev.merapi.translator.library.DoubleBits.bits;
import static dev.merapi.translator.library.DoubleBits.fromBits;
import static dev.merapi.translator.library.DoublePair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/**
 * The sine, cosine and tangent of a double, in double arithmetic. The sine and the cosine of one
 * angle differ only in their last steps, so a kernel that needs both pays little for the second.
 */
final class DoubleTrigonometry {
  private static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;
  private static final double HALF_PI_HI = 0x1.921fb54442d18p0;
  private static final double HALF_PI_MID = 0x1.1a62633145c07p-54;
  private static final double HALF_PI_LO = -0x1.f1976b7ed8fbcp-110;

  /** Below this magnitude, three doubles hold enough of pi. */
  private static final double MODERATE = 0x1p31;

  /** The cubic coefficient of the sine. */
  private static final double SINE_CUBIC = -0x1.5555555555548p-3;

  private DoubleTrigonometry() {}

  static double sin(double x) {
    double result = DoubleRounding.orSelfIfTiny(x, Angle.ofModerate(x).sin(0));
    return Math.abs(x) < MODERATE ? result : sinOfLarge(x, 0);
  }

  static double cos(double x) {
    double result = Angle.ofModerate(x).sin(1);
    return Math.abs(x) < MODERATE ? result : sinOfLarge(x, 1);
  }

  private static double sinOfLarge(double x, int quarterTurns) {
    Hardware.outOfLine();
    return Double.isFinite(x) ? Angle.ofLarge(x).sin(quarterTurns) : Double.NaN;
  }

  static double tan(double x) {
    double result = DoubleRounding.orSelfIfTiny(x, Angle.ofModerate(x).tan());
    return Math.abs(x) < MODERATE ? result : tanOfLarge(x);
  }

  private static double tanOfLarge(double x) {
    Hardware.outOfLine();
    return Double.isFinite(x) ? Angle.ofLarge(x).tan() : Double.NaN;
  }

  /** An angle as whole quarter turns and a rest of at most about pi / 4. */
  private record Angle(int quadrant, DoublePair rest) {
    static Angle ofModerate(double x) {
      DoubleRounding.Nearest k = DoubleRounding.nearest(x, TWO_OVER_PI);
      DoublePair middle = DoublePair.product(k.value(), -HALF_PI_MID);
      double tail = mulAdd(k.value(), -HALF_PI_LO, middle.lo());
      double head = fused(k.value(), -HALF_PI_HI, x);
      return new Angle(k.integer(), new DoublePair(middle.hi(), tail).addedTo(head));
    }

    static Angle ofLarge(double x) {
      int exponent = DoubleBits.exponent(x) - DoubleBits.FRACTION_BITS;
      Wide turns = QuarterTurns.ofDouble(DoubleBits.significand(x), exponent);
      turns = turns.negatedIf(DoubleBits.isNegative(x));
      int quadrant = (int) ((turns.hi() + (1L << 61)) >>> 62);
      // What remains is a signed fraction of a quarter turn.
      Wide fraction = turns.shiftedLeft(2);
      double sign = fraction.hi() < 0 ? -1 : 1;
      fraction = fraction.negatedIf(fraction.hi() < 0);
      int zeros = fraction.leadingZeros();
      Wide top = fraction.shiftedLeft(zeros);
      double hi = (double) (top.hi() >>> 11) * 0x1p-53;
      double lo = (double) (top.shiftedLeft(53).hi() >>> 11) * 0x1p-106;
      DoublePair rest =
          new DoublePair(hi, lo).times(new DoublePair(HALF_PI_HI, HALF_PI_MID)).normalised();
      return new Angle(quadrant, rest.scaled(sign * DoubleBits.powerOfTwo(-zeros)));
    }

    /** The sine of this angle plus some quarter turns. */
    double sin(int quarterTurns) {
      double r = rest.hi();
      double s = r * r;
      double cube = s * r;
      double sine = r + fused(cube, mulAdd(sineSeries(s), s, SINE_CUBIC), rest.lo());
      double cosine = fused(r, mulAdd(r, -0.5, mulAdd(cube, cosineSeries(s), -rest.lo())), 1);
      int turns = quadrant + quarterTurns;
      double result = (turns & 1) == 0 ? sine : cosine;
      return fromBits(bits(result) ^ ((long) (turns & 2) << (Double.SIZE - 2)));
    }

    double tan() {
      DoublePair r = rest.normalised();
      DoublePair square = r.times(r);
      double s = square.hi();
      DoublePair sineTerms =
          DoublePair.orderedSum(SINE_CUBIC, s * sineSeries(s)).times(square).times(r);
      DoublePair sine = sineTerms.addedTo(r.hi(), r.lo());
      DoublePair cosine = DoublePair.orderedSum(-0.5, s * cosineSeries(s)).times(square).addedTo(1);
      boolean even = (quadrant & 1) == 0;
      DoublePair above =
          new DoublePair(even ? sine.hi() : -cosine.hi(), even ? sine.lo() : -cosine.lo());
      DoublePair below =
          new DoublePair(even ? cosine.hi() : sine.hi(), even ? cosine.lo() : sine.lo());
      return above.dividedBy(below).rounded();
    }
  }

  /** Minimax for (sin r - r - SINE_CUBIC r^3) / r^5 in s = r^2, on |r| <= pi / 4. */
  private static double sineSeries(double s) {
    double p = mulAdd(0x1.5d8b55e3de929p-33, s, -0x1.ae5e4b84cbccbp-26);
    p = mulAdd(p, s, 0x1.71de35552c25p-19);
    p = mulAdd(p, s, -0x1.a01a019be921ep-13);
    p = mulAdd(p, s, 0x1.111111110f73p-7);
    return p;
  }

  /** Minimax for (cos r - 1 + r^2 / 2) / r^4 in s = r^2, on |r| <= pi / 4. */
  private static double cosineSeries(double s) {
    double p = mulAdd(-0x1.8fa65dea42202p-37, s, 0x1.1ee9db8d56de3p-29);
    p = mulAdd(p, s, -0x1.27e4f7f1405ap-22);
    p = mulAdd(p, s, 0x1.a01a019c8ed01p-16);
    p = mulAdd(p, s, -0x1.6c16c16c15013p-10);
    p = mulAdd(p, s, 0x1.555555555554bp-5);
    return p;
  }
}
