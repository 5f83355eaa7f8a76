package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Bits.fromBits;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Pair.fused;
import static dev.merapi.translator.numerics.library.Precision.isFloat;
import static dev.merapi.translator.numerics.library.Precision.pick;

/**
 * The sine, cosine and tangent. The sine and the cosine of one angle differ only in their last
 * steps, so a kernel that needs both pays little for the second.
 */
final class Trigonometry {
  private static final double TWO_OVER_PI = 0x1.45f306dc9c883p-1;
  private static final double HALF_PI_HI = 0x1.921fb54442d18p0;

  private Trigonometry() {}

  private static double halfPiMid() {
    return pick(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54);
  }

  private static double halfPiLo() {
    return pick(-0x1.ee59dap-50f, -0x1.f1976b7ed8fbcp-110);
  }

  /** Below this magnitude, three numbers hold enough of pi. */
  private static double moderate() {
    return pick(0x1p18f, 0x1p31);
  }

  /** The cubic coefficient of the sine. */
  private static double sineCubic() {
    return pick(-0x1.555544p-3f, -0x1.5555555555548p-3);
  }

  static double sin(double x) {
    double result = Rounding.orSelfIfTiny(x, Angle.ofModerate(x).sin(0));
    return Math.abs(x) < moderate() ? result : sinOfLarge(x, 0);
  }

  static double cos(double x) {
    double result = Angle.ofModerate(x).sin(1);
    return Math.abs(x) < moderate() ? result : sinOfLarge(x, 1);
  }

  private static double sinOfLarge(double x, int quarterTurns) {
    Hardware.outOfLine();
    return Double.isFinite(x) ? Angle.ofLarge(x).sin(quarterTurns) : Double.NaN;
  }

  static double tan(double x) {
    double result = Rounding.orSelfIfTiny(x, Angle.ofModerate(x).tan());
    return Math.abs(x) < moderate() ? result : tanOfLarge(x);
  }

  private static double tanOfLarge(double x) {
    Hardware.outOfLine();
    return Double.isFinite(x) ? Angle.ofLarge(x).tan() : Double.NaN;
  }

  /** An angle as whole quarter turns and a rest of at most about pi / 4. */
  private record Angle(int quadrant, Pair rest) {
    static Angle ofModerate(double x) {
      Rounding.Nearest k = Rounding.nearest(x, TWO_OVER_PI);
      Pair middle = Pair.product(k.value(), -halfPiMid());
      double tail = mulAdd(k.value(), -halfPiLo(), middle.lo());
      double head = fused(k.value(), -HALF_PI_HI, x);
      return new Angle(k.integer(), new Pair(middle.hi(), tail).addedTo(head));
    }

    static Angle ofLarge(double x) {
      int exponent = Bits.exponent(x) - Bits.fractionBits();
      QuarterTurns turns = QuarterTurns.of(Bits.isNegative(x), Bits.significand(x), exponent);
      double sign = turns.fallsShort() ? -1 : 1;
      double hi = isFloat() ? turns.firstFloat() : turns.firstDouble();
      double lo = isFloat() ? turns.secondFloat() : turns.secondDouble();
      Pair rest = new Pair(hi, lo).times(new Pair(HALF_PI_HI, halfPiMid())).normalised();
      return new Angle(turns.quadrant(), rest.scaled(sign * Bits.powerOfTwo(-turns.zeros())));
    }

    /** The sine of this angle plus some quarter turns. */
    double sin(int quarterTurns) {
      double r = rest.hi();
      double s = r * r;
      double cube = s * r;
      double sine = r + fused(cube, mulAdd(sineSeries(s), s, sineCubic()), rest.lo());
      double cosine = fused(r, mulAdd(r, -0.5, mulAdd(cube, cosineSeries(s), -rest.lo())), 1);
      int turns = quadrant + quarterTurns;
      double result = (turns & 1) == 0 ? sine : cosine;
      return fromBits(bits(result) ^ ((long) (turns & 2) << (Bits.size() - 2)));
    }

    double tan() {
      Pair r = rest.normalised();
      Pair square = r.times(r);
      double s = square.hi();
      Pair sineTerms = Pair.orderedSum(sineCubic(), s * sineSeries(s)).times(square).times(r);
      Pair sine = sineTerms.addedTo(r.hi(), r.lo());
      Pair cosine = Pair.orderedSum(-0.5, s * cosineSeries(s)).times(square).addedTo(1);
      boolean even = (quadrant & 1) == 0;
      Pair above = new Pair(even ? sine.hi() : -cosine.hi(), even ? sine.lo() : -cosine.lo());
      Pair below = new Pair(even ? cosine.hi() : sine.hi(), even ? cosine.lo() : sine.lo());
      return above.dividedBy(below).rounded();
    }
  }

  /** Minimax for (sin r - r - sineCubic r^3) / r^5 in s = r^2, on |r| <= pi / 4. */
  private static double sineSeries(double s) {
    if (isFloat()) {
      return mulAdd(-0x1.991c26p-13f, s, 0x1.1106c6p-7f);
    }
    double p = mulAdd(0x1.5d8b55e3de929p-33, s, -0x1.ae5e4b84cbccbp-26);
    p = mulAdd(p, s, 0x1.71de35552c25p-19);
    p = mulAdd(p, s, -0x1.a01a019be921ep-13);
    return mulAdd(p, s, 0x1.111111110f73p-7);
  }

  /** Minimax for (cos r - 1 + r^2 / 2) / r^4 in s = r^2, on |r| <= pi / 4. */
  private static double cosineSeries(double s) {
    if (isFloat()) {
      double p = mulAdd(0x1.99e336p-16f, s, -0x1.6c0c1ep-10f);
      return mulAdd(p, s, 0x1.55554ap-5f);
    }
    double p = mulAdd(-0x1.8fa65dea42202p-37, s, 0x1.1ee9db8d56de3p-29);
    p = mulAdd(p, s, -0x1.27e4f7f1405ap-22);
    p = mulAdd(p, s, 0x1.a01a019c8ed01p-16);
    p = mulAdd(p, s, -0x1.6c16c16c15013p-10);
    return mulAdd(p, s, 0x1.555555555554bp-5);
  }
}
