package dev.merapi.translator.numerics.library;

/**
 * Payne and Hanek's reduction of a large angle: significand * 2^exponent * 2 / pi, modulo 4, with
 * 126 bits after the point. Only a window of the bits of 2 / pi matters, since those before it add
 * whole turns, and those after it too little.
 *
 * @param quadrant the nearest whole number of quarter turns
 * @param fallsShort whether the angle is less than that
 * @param distance how far it is, as a fraction of a quarter turn without its leading {@code zeros}
 */
record QuarterTurns(int quadrant, boolean fallsShort, Wide distance, int zeros) {
  /** Reduces a float. */
  static QuarterTurns of(boolean negative, int significand, int exponent) {
    return of(ofFloat(significand, exponent).negatedIf(negative));
  }

  /** Reduces a double. */
  static QuarterTurns of(boolean negative, long significand, int exponent) {
    return of(ofDouble(significand, exponent).negatedIf(negative));
  }

  private static QuarterTurns of(Wide turns) {
    int quadrant = (int) ((turns.hi() + (1L << 61)) >>> 62);
    Wide signed = turns.shiftedLeft(2);
    Wide distance = signed.negatedIf(signed.hi() < 0);
    int zeros = distance.leadingZeros();
    return new QuarterTurns(quadrant, signed.hi() < 0, distance.shiftedLeft(zeros), zeros);
  }

  /** The distance's first 24 bits. The next are {@link #secondFloat}, and so for doubles. */
  float firstFloat() {
    return (float) (int) (distance.hi() >>> 40) * 0x1p-24f;
  }

  float secondFloat() {
    return (float) ((int) (distance.hi() >>> 16) & 0xff_ffff) * 0x1p-48f;
  }

  double firstDouble() {
    return (double) (distance.hi() >>> 11) * 0x1p-53;
  }

  double secondDouble() {
    return (double) (distance.shiftedLeft(53).hi() >>> 11) * 0x1p-106;
  }

  /** Four adjacent words of 2 / pi, whose first word of all is its whole part. */
  private static long[] window(int index) {
    long[] words = {
      0,
      0xa2f9836e4e441529L,
      0xfc2757d1f534ddc0L,
      0xdb6295993c439041L,
      0xfe5163abdebbc561L,
      0xb7246e3a424dd2e0L,
      0x06492eea09d1921cL,
      0xfe1deb1cb129a73eL,
      0xe88235f52ebb4484L,
      0xe99c7026b45f7e41L,
      0x3991d639835339f4L,
      0x9c845f8bbdf9283bL,
      0x1ff897ffde05980fL,
      0xef2f118b5a0a6d1fL,
      0x6d367ecf27cb09b7L,
      0x4f463f669e5fea2dL,
      0x7527bac7ebe5f17bL,
      0x3d0739f78a5292eaL,
      0x6bfb5fb11f8d5d08L,
      0x56033046fc7b6babL
    };
    // Shifted by selections, since a table would take memory in every kernel that has a sine.
    shiftIf(index, 16, words, 4);
    shiftIf(index, 8, words, 11);
    shiftIf(index, 4, words, 7);
    shiftIf(index, 2, words, 5);
    shiftIf(index, 1, words, 4);
    return words;
  }

  private static void shiftIf(int index, int bit, long[] words, int wanted) {
    for (int i = 0; i < wanted; i++) {
      words[i] = (index & bit) != 0 ? words[i + bit] : words[i];
    }
  }

  private static Wide ofFloat(long significand, int exponent) {
    int first = exponent + 62;
    // The mask leaves out the shifts that no float needs.
    long[] words = window((first >> 6) & 3);
    return times(
        significand,
        Wide.funnel(words[0], words[1], first),
        Wide.funnel(words[1], words[2], first));
  }

  private static Wide ofDouble(long significand, int exponent) {
    int first = exponent + 62;
    long[] words = window(first >> 6);
    long carry = Hardware.unsignedMultiplyHigh(significand, Wide.funnel(words[2], words[3], first));
    return times(
            significand,
            Wide.funnel(words[0], words[1], first),
            Wide.funnel(words[1], words[2], first))
        .plus(new Wide(0, carry));
  }

  private static Wide times(long significand, long hi, long lo) {
    return Wide.product(significand, lo).plus(new Wide(significand * hi, 0));
  }
}
