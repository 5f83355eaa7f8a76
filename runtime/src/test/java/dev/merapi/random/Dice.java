package dev.merapi.random;

import java.util.List;
import java.util.Random;

/** The random choices of one program, and its fresh names. */
final class Dice {
  private final Random random;
  private int names;

  Dice(long seed) {
    random = new Random(new java.util.SplittableRandom(seed).nextLong());
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  int between(int least, int most) {
    return least + below(most - least + 1);
  }

  boolean oneIn(int odds) {
    return below(odds) == 0;
  }

  long bits() {
    return random.nextLong();
  }

  <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  String pick(String... choices) {
    return choices[below(choices.length)];
  }

  String name(String prefix) {
    return prefix + names++;
  }
}
