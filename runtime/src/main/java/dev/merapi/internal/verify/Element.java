package dev.merapi.internal.verify;

import dev.merapi.translator.ir.attribute.Position;
import org.jspecify.annotations.Nullable;

/**
 * An element of an array during the search for races: its value, and for each use of it, two
 * accesses that are concurrent if any were. A third party is concurrent with one of those.
 */
final class Element {
  /** The ways to use an element. */
  enum Use {
    READ("reads it"),
    WRITE("writes it"),
    ATOMIC_READ("reads it atomically"),
    ATOMIC_UPDATE("updates it atomically");

    final String words;

    Use(String words) {
      this.words = words;
    }

    boolean conflictsWith(Use other) {
      return this == WRITE
          || other == WRITE
          || (this == READ && other == ATOMIC_UPDATE)
          || (this == ATOMIC_UPDATE && other == READ);
    }
  }

  /**
   * One use of an element.
   *
   * @param fences how many acquiring fences anyone had passed. Which accesses a fence orders is not
   *     worked out, so it counts as ordering all.
   */
  record Access(Actor actor, Use use, Position position, long fences) {
    boolean isConcurrentWith(@Nullable Access other) {
      return other != null && fences == other.fences && actor.isConcurrentWith(other.actor);
    }

    @Override
    public String toString() {
      return actor.name() + " " + use.words + " at " + position.outsideKernelApi().stackTrace()[0];
    }
  }

  private static final int REMEMBERED = 2 * Use.values().length;

  long bits;
  boolean isWritten;
  private final @Nullable Access[] accesses = new Access[REMEMBERED];

  Element(long bits) {
    this.bits = bits;
  }

  /** Notes an access, unless it races with an earlier one, which is then returned. */
  @Nullable Access note(Access access) {
    for (Access earlier : accesses) {
      if (earlier != null
          && earlier.use().conflictsWith(access.use())
          && access.isConcurrentWith(earlier)) {
        return earlier;
      }
    }
    int first = 2 * access.use().ordinal();
    accesses[access.isConcurrentWith(accesses[first]) ? first + 1 : first] = access;
    return null;
  }
}
