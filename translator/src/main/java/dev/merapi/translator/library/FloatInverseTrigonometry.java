package dev.merapi.translator.library;

import static dev.merapi.translator.library.FloatBits.bits;
import static dev.merapi.translator.library.Hardware.mulAdd;

/** The inverse sine, cosine and tangent of floats, in float arithmetic. */
final class FloatInverseTrigonometry {
  /** The high part of pi / 4, short enough that small multiples of it are exact. */
  private static final float EIGHTH_TURN_HI = 0x1.921fb8p-1f;

  private static final float EIGHTH_TURN_LO = -0x1.5dde98p-24f;
  private static final float TAN_SIXTEENTH_TURN = 0.4142f;

  /** Beyond 2 to this power, a slope is as good as vertical, and its inverse is its own angle. */
  private static final int STEEP = 30;

  private FloatInverseTrigonometry() {}

  static float asin(float x) {
    boolean direct = Math.abs(x) <= 0.5f;
    float angle = plusEighthTurns(direct ? 0 : 2, reducedAsin(x).scaled(direct ? 1 : -2));
    return FloatRounding.orSelfIfTiny(x, FloatBits.flipSign(angle, x));
  }

  static float acos(float x) {
    boolean direct = Math.abs(x) <= 0.5f;
    float factor = FloatBits.flipSign(direct ? -1 : 2, x);
    return plusEighthTurns(direct ? 2 : x < 0 ? 4 : 0, reducedAsin(x).scaled(factor));
  }

  /** The inverse sine of |x| up to one half, and above that of sqrt((1 - |x|) / 2). */
  private static FloatPair reducedAsin(float x) {
    float magnitude = Math.abs(x);
    boolean direct = magnitude <= 0.5f;
    float s = direct ? x * x : mulAdd(magnitude, -0.5f, 0.5f);
    FloatPair root = FloatPair.of(s).sqrt().normalised();
    float hi = direct ? magnitude : s > 0 ? root.hi() : s == 0 ? 0 : Float.NaN;
    float lo = direct || (s == 0) ? 0 : root.lo();
    // Minimax for (asin t - t) / t^3 in s = t^2, on |t| <= 1/2.
    float p = mulAdd(0x1.349dcap-5f, s, 0x1.d58aa8p-7f);
    p = mulAdd(p, s, 0x1.04cd08p-5f);
    p = mulAdd(p, s, 0x1.6ca7dcp-5f);
    p = mulAdd(p, s, 0x1.3338aap-4f);
    p = mulAdd(p, s, 0x1.55554cp-3f);
    return new FloatPair(hi, mulAdd(hi * s, p, lo));
  }

  private static float plusEighthTurns(float count, FloatPair angle) {
    return angle.addedTo(count * EIGHTH_TURN_HI, count * EIGHTH_TURN_LO).rounded();
  }

  static float atan(float x) {
    float limit = FloatBits.powerOfTwo(STEEP);
    float angle = angle(Math.abs(x) > limit ? limit : Math.abs(x), 1, false);
    return FloatRounding.orSelfIfTiny(x, FloatBits.flipSign(angle, x));
  }

  static float atan2(float y, float x) {
    float rise = FloatBits.abs(y);
    float run = FloatBits.abs(x);
    boolean leftwards = FloatBits.isNegative(x);
    boolean moderate = FloatBits.isModerate(rise) && FloatBits.isModerate(run);
    return FloatBits.flipSign(
        moderate ? angle(rise, run, leftwards) : extremeAngle(rise, run, leftwards), y);
  }

  private static float extremeAngle(float rise, float run, boolean leftwards) {
    Hardware.outOfLine();
    if (Float.isNaN(rise) || Float.isNaN(run)) {
      return Float.NaN;
    }
    int gap = bits(rise) == 0 ? -STEEP : order(rise) - order(run);
    if ((gap <= -STEEP) && !leftwards) {
      return bits(rise) == 0 ? 0 : rise / run;
    }
    float scaled =
        FloatBits.scaleNormal(FloatBits.mantissa(rise), Math.max(-STEEP, Math.min(gap, STEEP)));
    return angle(scaled, FloatBits.mantissa(run), leftwards);
  }

  /** The exponent, with zero and infinity far beyond every other number. */
  private static int order(float magnitude) {
    return FloatBits.isOrdinary(magnitude)
        ? FloatBits.exponent(magnitude)
        : bits(magnitude) == 0 ? -10_000 : 10_000;
  }

  /** The direction of a point in the upper half plane, from the magnitudes of its coordinates. */
  private static float angle(float rise, float run, boolean leftwards) {
    boolean steep = rise > run;
    float smaller = steep ? run : rise;
    float larger = steep ? rise : run;
    // Near the diagonal, measure from it: atan q = pi / 4 + atan((q - 1) / (q + 1)).
    float diagonal = smaller > TAN_SIXTEENTH_TURN * larger ? 1 : 0;
    FloatPair t =
        FloatPair.orderedSum(-diagonal * larger, smaller)
            .dividedBy(FloatPair.orderedSum(larger, diagonal * smaller))
            .normalised();
    float s = t.hi() * t.hi();
    // Minimax for (atan t - t) / t^3 in s = t^2, on |t| <= tan(pi / 8).
    float p = mulAdd(-0x1.f30782p-5f, s, 0x1.b22aecp-4f);
    p = mulAdd(p, s, -0x1.23ba0ap-3f);
    p = mulAdd(p, s, 0x1.9991e6p-3f);
    p = mulAdd(p, s, -0x1.55554ap-2f);
    FloatPair rest = new FloatPair(t.hi(), mulAdd(s, mulAdd(t.hi(), p, -t.lo()), t.lo()));
    float eighths = steep ? 2 - diagonal : diagonal;
    return plusEighthTurns(
        leftwards ? 4 - eighths : eighths, rest.scaled(steep == leftwards ? 1 : -1));
  }
}
