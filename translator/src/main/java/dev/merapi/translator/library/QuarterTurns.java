package dev.merapi.translator.library;

/**
 * Payne and Hanek's reduction of a large angle: significand * 2^exponent * 2 / pi, modulo 4, with
 * 126 bits after the point. Only a window of the bits of 2 / pi matters, since those before it add
 * whole turns, and those after it too little.
 */
final class QuarterTurns {
  /** The bits of 2 / pi, after a word of zeros for its whole part. */
  private static long word(int index) {
    // Selections, since a table would take memory in every kernel that has a sine.
    long word = 0;
    word = index == 1 ? 0xa2f9836e4e441529L : word;
    word = index == 2 ? 0xfc2757d1f534ddc0L : word;
    word = index == 3 ? 0xdb6295993c439041L : word;
    word = index == 4 ? 0xfe5163abdebbc561L : word;
    word = index == 5 ? 0xb7246e3a424dd2e0L : word;
    word = index == 6 ? 0x06492eea09d1921cL : word;
    word = index == 7 ? 0xfe1deb1cb129a73eL : word;
    word = index == 8 ? 0xe88235f52ebb4484L : word;
    word = index == 9 ? 0xe99c7026b45f7e41L : word;
    word = index == 10 ? 0x3991d639835339f4L : word;
    word = index == 11 ? 0x9c845f8bbdf9283bL : word;
    word = index == 12 ? 0x1ff897ffde05980fL : word;
    word = index == 13 ? 0xef2f118b5a0a6d1fL : word;
    word = index == 14 ? 0x6d367ecf27cb09b7L : word;
    word = index == 15 ? 0x4f463f669e5fea2dL : word;
    word = index == 16 ? 0x7527bac7ebe5f17bL : word;
    word = index == 17 ? 0x3d0739f78a5292eaL : word;
    word = index == 18 ? 0x6bfb5fb11f8d5d08L : word;
    word = index == 19 ? 0x56033046fc7b6babL : word;
    return word;
  }

  private QuarterTurns() {}

  static Wide ofFloat(long significand, int exponent) {
    int first = exponent + 62;
    // The mask tells a compiler how few words a float can reach.
    int index = (first >> 6) & 3;
    long middle = word(index + 1);
    return times(
        significand,
        Wide.funnel(word(index), middle, first),
        Wide.funnel(middle, word(index + 2), first));
  }

  static Wide ofDouble(long significand, int exponent) {
    int first = exponent + 62;
    int index = first >> 6;
    long second = word(index + 1);
    long third = word(index + 2);
    long carry =
        Hardware.unsignedMultiplyHigh(significand, Wide.funnel(third, word(index + 3), first));
    return times(
            significand, Wide.funnel(word(index), second, first), Wide.funnel(second, third, first))
        .plus(new Wide(0, carry));
  }

  private static Wide times(long significand, long hi, long lo) {
    return Wide.product(significand, lo).plus(new Wide(significand * hi, 0));
  }
}
