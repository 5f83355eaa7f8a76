package dev.merapi.translator.schedule;

/** Temporary: a figure that is being measured. */
final class Knob {
  private Knob() {}

  static int of(String name, int fallback) {
    return Integer.getInteger("merapi.knob." + name, fallback);
  }
}
