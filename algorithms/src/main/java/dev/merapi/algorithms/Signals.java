package dev.merapi.algorithms;

/**
 * Where signals of one length lie in an array.
 *
 * @param stride the distance between a signal's elements; so many signals are interleaved
 */
record Signals(int count, int length, int stride) {
  int index(int signal, int element) {
    return (signal / stride * length + element) * stride + signal % stride;
  }
}
