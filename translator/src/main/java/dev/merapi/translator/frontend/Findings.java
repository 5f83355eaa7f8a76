package dev.merapi.translator.frontend;

import java.util.HashSet;
import java.util.Set;

/**
 * What a translation learns too late to act on. If it has learnt anything, it is repeated with that
 * knowledge from the start.
 */
final class Findings {
  /** The fields, and the classes of array elements, that the kernel stores. */
  final Set<String> written = new HashSet<>();

  /** The records in whose place, in an array, the kernel may store null. */
  final Set<String> nullified = new HashSet<>();

  /** The lengths of the local arrays that outlive the iteration in which they are made. */
  final Set<Long> carriedLengths = new HashSet<>();

  /** The lengths of the local arrays that the iterations of an inner parallel loop write. */
  final Set<Long> sharedLengths = new HashSet<>();

  /** The records of which a loop carries now the host's and now its own. They are best copied. */
  final Set<String> copied = new HashSet<>();

  /**
   * Whether objects that the kernel never changes are values, though their fields are not final.
   * That loses their identity, so it is tried only once a loop has seemed to pile them up.
   */
  boolean freezesUnchanged;

  /** The classes that have turned out to change, while {@link #freezesUnchanged}. */
  final Set<String> changed = new HashSet<>();

  int size() {
    return (freezesUnchanged ? 1 : 0)
        + changed.size()
        + written.size()
        + nullified.size()
        + carriedLengths.size()
        + sharedLengths.size()
        + copied.size();
  }
}
