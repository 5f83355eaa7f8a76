package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.FloatBits.fromBits;
import static dev.merapi.translator.library.FloatPair.fused;
import static dev.merapi.translator.library.Hardware.mulAdd;

/**
 * The sine, cosine and tangent of a float, in float arithmetic. The sine and the cosine of one
 * angle differ only in their last steps, so a kernel that needs both pays little for the second.
 */
final class FloatTrigonometry {
  private static final float TWO_OVER_PI = 0x1.45f306p-1f;
  private static final float HALF_PI_HI = 0x1.921fb6p0f;
  private static final float HALF_PI_MID = -0x1.777a5cp-25f;
  private static final float HALF_PI_LO = -0x1.ee59dap-50f;

  /** Below this magnitude, three floats hold enough of pi. */
  private static final float MODERATE = 0x1p18f;

  /** The cubic coefficient of the sine. */
  private static final float SINE_CUBIC = -0x1.555544p-3f;

  private FloatTrigonometry() {}

  static float sin(float x) {
    float result = FloatRounding.orSelfIfTiny(x, Angle.ofModerate(x).sin(0));
    return Math.abs(x) < MODERATE ? result : sinOfLarge(x, 0);
  }

  static float cos(float x) {
    float result = Angle.ofModerate(x).sin(1);
    return Math.abs(x) < MODERATE ? result : sinOfLarge(x, 1);
  }

  private static float sinOfLarge(float x, int quarterTurns) {
    Hardware.outOfLine();
    return Float.isFinite(x) ? Angle.ofLarge(x).sin(quarterTurns) : Float.NaN;
  }

  static float tan(float x) {
    float result = FloatRounding.orSelfIfTiny(x, Angle.ofModerate(x).tan());
    return Math.abs(x) < MODERATE ? result : tanOfLarge(x);
  }

  private static float tanOfLarge(float x) {
    Hardware.outOfLine();
    return Float.isFinite(x) ? Angle.ofLarge(x).tan() : Float.NaN;
  }

  /** An angle as whole quarter turns and a rest of at most about pi / 4. */
  private record Angle(int quadrant, FloatPair rest) {
    static Angle ofModerate(float x) {
      FloatRounding.Nearest k = FloatRounding.nearest(x, TWO_OVER_PI);
      FloatPair middle = FloatPair.product(k.value(), -HALF_PI_MID);
      float tail = mulAdd(k.value(), -HALF_PI_LO, middle.lo());
      float head = fused(k.value(), -HALF_PI_HI, x);
      return new Angle(k.integer(), new FloatPair(middle.hi(), tail).addedTo(head));
    }

    static Angle ofLarge(float x) {
      int exponent = FloatBits.exponent(x) - FloatBits.FRACTION_BITS;
      Wide turns = QuarterTurns.ofFloat(FloatBits.significand(x), exponent);
      turns = turns.negatedIf(FloatBits.isNegative(x));
      int quadrant = (int) ((turns.hi() + (1L << 61)) >>> 62);
      // What remains is a signed fraction of a quarter turn.
      Wide fraction = turns.shiftedLeft(2);
      float sign = fraction.hi() < 0 ? -1 : 1;
      fraction = fraction.negatedIf(fraction.hi() < 0);
      int zeros = fraction.leadingZeros();
      Wide top = fraction.shiftedLeft(zeros);
      float hi = (float) (int) (top.hi() >>> 40) * 0x1p-24f;
      float lo = (float) ((int) (top.hi() >>> 16) & 0xff_ffff) * 0x1p-48f;
      FloatPair rest =
          new FloatPair(hi, lo).times(new FloatPair(HALF_PI_HI, HALF_PI_MID)).normalised();
      return new Angle(quadrant, rest.scaled(sign * FloatBits.powerOfTwo(-zeros)));
    }

    /** The sine of this angle plus some quarter turns. */
    float sin(int quarterTurns) {
      float r = rest.hi();
      float s = r * r;
      float cube = s * r;
      float sine = r + fused(cube, mulAdd(sineSeries(s), s, SINE_CUBIC), rest.lo());
      float cosine = fused(r, mulAdd(r, -0.5f, mulAdd(cube, cosineSeries(s), -rest.lo())), 1);
      int turns = quadrant + quarterTurns;
      float result = (turns & 1) == 0 ? sine : cosine;
      return fromBits(bits(result) ^ ((turns & 2) << (Float.SIZE - 2)));
    }

    float tan() {
      FloatPair r = rest.normalised();
      FloatPair square = r.times(r);
      float s = square.hi();
      FloatPair sineTerms =
          FloatPair.orderedSum(SINE_CUBIC, s * sineSeries(s)).times(square).times(r);
      FloatPair sine = sineTerms.addedTo(r.hi(), r.lo());
      FloatPair cosine = FloatPair.orderedSum(-0.5f, s * cosineSeries(s)).times(square).addedTo(1);
      boolean even = (quadrant & 1) == 0;
      FloatPair above =
          new FloatPair(even ? sine.hi() : -cosine.hi(), even ? sine.lo() : -cosine.lo());
      FloatPair below =
          new FloatPair(even ? cosine.hi() : sine.hi(), even ? cosine.lo() : sine.lo());
      return above.dividedBy(below).rounded();
    }
  }

  /** Minimax for (sin r - r - SINE_CUBIC r^3) / r^5 in s = r^2, on |r| <= pi / 4. */
  private static float sineSeries(float s) {
    float p = mulAdd(-0x1.991c26p-13f, s, 0x1.1106c6p-7f);
    return p;
  }

  /** Minimax for (cos r - 1 + r^2 / 2) / r^4 in s = r^2, on |r| <= pi / 4. */
  private static float cosineSeries(float s) {
    float p = mulAdd(0x1.99e336p-16f, s, -0x1.6c0c1ep-10f);
    p = mulAdd(p, s, 0x1.55554ap-5f);
    return p;
  }
}
