package dev.merapi.algorithms;

/**
 * Where signals of one length lie in an array.
 *
 * @param stride the distance between a signal's elements; so many signals are interleaved
 * @param width the length of a row if each signal is really a small image, and else its length
 */
record Signals(int count, int length, int stride, int width) {
  Signals(int count, int length, int stride) {
    this(count, length, stride, length);
  }
}
