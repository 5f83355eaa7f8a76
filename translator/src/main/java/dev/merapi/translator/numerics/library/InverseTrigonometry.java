package dev.merapi.translator.numerics.library;

import static dev.merapi.translator.numerics.library.Bits.bits;
import static dev.merapi.translator.numerics.library.Hardware.mulAdd;
import static dev.merapi.translator.numerics.library.Precision.isFloat;
import static dev.merapi.translator.numerics.library.Precision.pick;

/** The inverse sine, cosine and tangent. */
final class InverseTrigonometry {
  private static final double TAN_SIXTEENTH_TURN = 0.4142;

  private InverseTrigonometry() {}

  /** The high part of pi / 4, short enough that small multiples of it are exact. */
  private static double eighthTurnHi() {
    return pick(0x1.921fb8p-1f, 0x1.921fb54442d18p-1);
  }

  private static double eighthTurnLo() {
    return pick(-0x1.5dde98p-24f, 0x1.1a62633145c07p-55);
  }

  /** Beyond 2 to this power, a slope is as good as vertical, and its inverse is its own angle. */
  private static int steep() {
    return pick(30, 60);
  }

  static double asin(double x) {
    boolean direct = Math.abs(x) <= 0.5;
    double angle = plusEighthTurns(direct ? 0 : 2, reducedAsin(x).scaled(direct ? 1 : -2));
    return Rounding.orSelfIfTiny(x, Bits.flipSign(angle, x));
  }

  static double acos(double x) {
    boolean direct = Math.abs(x) <= 0.5;
    double factor = Bits.flipSign(direct ? -1 : 2, x);
    return plusEighthTurns(direct ? 2 : x < 0 ? 4 : 0, reducedAsin(x).scaled(factor));
  }

  /** The inverse sine of |x| up to one half, and above that of sqrt((1 - |x|) / 2). */
  private static Pair reducedAsin(double x) {
    double magnitude = Math.abs(x);
    boolean direct = magnitude <= 0.5;
    double s = direct ? x * x : mulAdd(magnitude, -0.5, 0.5);
    Pair root = Pair.of(s).sqrt().normalised();
    double hi = direct ? magnitude : s > 0 ? root.hi() : s == 0 ? 0 : Double.NaN;
    double lo = direct || (s == 0) ? 0 : root.lo();
    double p = asinSeries(s);
    return new Pair(hi, mulAdd(hi * s, p, lo));
  }

  private static double plusEighthTurns(double count, Pair angle) {
    return angle.addedTo(count * eighthTurnHi(), count * eighthTurnLo()).rounded();
  }

  static double atan(double x) {
    double limit = Bits.powerOfTwo(steep());
    double angle = angle(Math.abs(x) > limit ? limit : Math.abs(x), 1, false);
    return Rounding.orSelfIfTiny(x, Bits.flipSign(angle, x));
  }

  static double atan2(double y, double x) {
    double rise = Bits.abs(y);
    double run = Bits.abs(x);
    boolean leftwards = Bits.isNegative(x);
    boolean moderate = Bits.isModerate(rise) && Bits.isModerate(run);
    return Bits.flipSign(
        moderate ? angle(rise, run, leftwards) : extremeAngle(rise, run, leftwards), y);
  }

  private static double extremeAngle(double rise, double run, boolean leftwards) {
    Hardware.outOfLine();
    if (Double.isNaN(rise) || Double.isNaN(run)) {
      return Double.NaN;
    }
    int gap = bits(rise) == 0 ? -steep() : order(rise) - order(run);
    if ((gap <= -steep()) && !leftwards) {
      return bits(rise) == 0 ? 0 : rise / run;
    }
    double scaled =
        Bits.scaleNormal(Bits.mantissa(rise), Math.max(-steep(), Math.min(gap, steep())));
    return angle(scaled, Bits.mantissa(run), leftwards);
  }

  /** The exponent, with zero and infinity far beyond every other number. */
  private static int order(double magnitude) {
    return Bits.isOrdinary(magnitude)
        ? Bits.exponent(magnitude)
        : bits(magnitude) == 0 ? -10_000 : 10_000;
  }

  /** The direction of a point in the upper half plane, from the magnitudes of its coordinates. */
  private static double angle(double rise, double run, boolean leftwards) {
    boolean steep = rise > run;
    double smaller = steep ? run : rise;
    double larger = steep ? rise : run;
    // Near the diagonal, measure from it: atan q = pi / 4 + atan((q - 1) / (q + 1)).
    double diagonal = smaller > TAN_SIXTEENTH_TURN * larger ? 1 : 0;
    Pair t =
        Pair.orderedSum(-diagonal * larger, smaller)
            .dividedBy(Pair.orderedSum(larger, diagonal * smaller))
            .normalised();
    double s = t.hi() * t.hi();
    double p = atanSeries(s);
    Pair rest = new Pair(t.hi(), mulAdd(s, mulAdd(t.hi(), p, -t.lo()), t.lo()));
    double eighths = steep ? 2 - diagonal : diagonal;
    return plusEighthTurns(
        leftwards ? 4 - eighths : eighths, rest.scaled(steep == leftwards ? 1 : -1));
  }

  /** Minimax for (asin t - t) / t^3 in s = t^2, on |t| <= 1/2. */
  private static double asinSeries(double s) {
    if (isFloat()) {
      double p = mulAdd(0x1.349dcap-5f, s, 0x1.d58aa8p-7f);
      p = mulAdd(p, s, 0x1.04cd08p-5f);
      p = mulAdd(p, s, 0x1.6ca7dcp-5f);
      p = mulAdd(p, s, 0x1.3338aap-4f);
      return mulAdd(p, s, 0x1.55554cp-3f);
    }
    double p = mulAdd(0x1.0bdb6d16f19bp-5, s, -0x1.59dad6da67248p-6);
    p = mulAdd(p, s, 0x1.64ef360848bafp-6);
    p = mulAdd(p, s, 0x1.e19667ed08655p-9);
    p = mulAdd(p, s, 0x1.61870036bce5cp-7);
    p = mulAdd(p, s, 0x1.75782e3d7db3bp-7);
    p = mulAdd(p, s, 0x1.ca2131d3024acp-7);
    p = mulAdd(p, s, 0x1.1c49deb84d2f3p-6);
    p = mulAdd(p, s, 0x1.6e8bdfdd5694bp-6);
    p = mulAdd(p, s, 0x1.f1c71a8be6c1bp-6);
    p = mulAdd(p, s, 0x1.6db6db722ac21p-5);
    p = mulAdd(p, s, 0x1.333333332df1fp-4);
    return mulAdd(p, s, 0x1.5555555555578p-3);
  }

  /** Minimax for (atan t - t) / t^3 in s = t^2, on |t| <= tan(pi / 8). */
  private static double atanSeries(double s) {
    if (isFloat()) {
      double p = mulAdd(-0x1.f30782p-5f, s, 0x1.b22aecp-4f);
      p = mulAdd(p, s, -0x1.23ba0ap-3f);
      p = mulAdd(p, s, 0x1.9991e6p-3f);
      return mulAdd(p, s, -0x1.55554ap-2f);
    }
    double p = mulAdd(-0x1.257ca292e42e2p-6, s, 0x1.37dea3fe6fa8ep-5);
    p = mulAdd(p, s, -0x1.9cd686f9668a8p-5);
    p = mulAdd(p, s, 0x1.df102fb1d109p-5);
    p = mulAdd(p, s, -0x1.10ebc8c62290fp-4);
    p = mulAdd(p, s, 0x1.3b111a9d7442ap-4);
    p = mulAdd(p, s, -0x1.745cf8f268ab6p-4);
    p = mulAdd(p, s, 0x1.c71c70e6cf1e4p-4);
    p = mulAdd(p, s, -0x1.24924922af1bfp-3);
    p = mulAdd(p, s, 0x1.999999999589dp-3);
    return mulAdd(p, s, -0x1.555555555553dp-2);
  }
}
