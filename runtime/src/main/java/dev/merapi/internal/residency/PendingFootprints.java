package dev.merapi.internal.residency;

import java.util.ArrayList;
import java.util.List;

/** The footprints that have been given for the next dispatch. */
public final class PendingFootprints {
  private final List<Footprint> given = new ArrayList<>();
  private int count;

  /** A footprint for the caller to fill in. */
  public Footprint add(Object array) {
    if (count == given.size()) {
      given.add(new Footprint());
    }
    Footprint footprint = given.get(count++);
    footprint.array = array;
    return footprint;
  }

  /**
   * Finds what a dispatch touches of an array. Each footprint speaks for one argument, so an object
   * that is passed more often than it has footprints may be touched anywhere.
   */
  void describe(Object array, int uses, int length, Footprint result) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      Footprint footprint = given.get(i);
      if (footprint.array == array && found++ == 0) {
        result.copyFrom(footprint);
      } else if (footprint.array == array) {
        result.include(footprint);
      }
    }
    if (found == 0 || found < uses) {
      result.setWhole(length);
    }
  }

  boolean isEmpty() {
    return count == 0;
  }

  public void clear() {
    for (int i = 0; i < count; i++) {
      given.get(i).array = null;
    }
    count = 0;
  }
}
