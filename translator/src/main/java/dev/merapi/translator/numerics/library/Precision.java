package dev.merapi.translator.numerics.library;

import dev.merapi.translator.ir.attribute.Quirk;

/** Where floats and doubles differ. In the form for floats, each pick gives its first argument. */
@SuppressWarnings("unused")
final class Precision {
  private Precision() {}

  static boolean isFloat() {
    return pick(1, 0) != 0;
  }

  static int pick(int forFloats, int forDoubles) {
    return forDoubles;
  }

  static long pick(long forFloats, long forDoubles) {
    return forDoubles;
  }

  static double pick(double forFloats, double forDoubles) {
    return forDoubles;
  }

  static Quirk pick(Quirk forFloats, Quirk forDoubles) {
    return forDoubles;
  }
}
