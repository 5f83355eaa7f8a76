package dev.merapi.translator.frontend;

import dev.merapi.translator.frontend.flow.Loop;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a translation learns too late to act on. If it has learnt anything, it is repeated with that
 * knowledge from the start.
 */
final class Findings {
  /** The variable that holds an array which a loop keeps, and the array's class. */
  record Holder(int slot, String className) {}

  /** The fields that the kernel stores. */
  final Set<String> written = new HashSet<>();

  /** Those of them that it stores in an object outside any array. */
  final Set<String> writtenByHost = new HashSet<>();

  /** The columns that it stores, by their path and part. */
  final Set<String> writtenColumns = new HashSet<>();

  /** The records and enums that it stores in arrays. */
  final Set<String> replaced = new HashSet<>();

  /** Whether arrays need their {@link ArrayIdentities}. */
  boolean comparesArrays;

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

  /** The methods whose handlers a fault reaches, which are then structured with ways to them. */
  final Set<JavaMethod> catching = new HashSet<>();

  /** Whether a row is stored into one of the {@link LocalTables}. */
  boolean exchangesRows;

  /** Whether local tables cannot serve, so that each row is an array of its own. */
  boolean separatesRows;

  /** The loops that fill an array with new objects, which takes a copy for each iteration. */
  final Set<Loop> unrolled = new HashSet<>();

  /** Those of them whose iterations have turned out not to be few and certain. */
  final Set<Loop> notUnrollable = new HashSet<>();

  /**
   * The loops that need a buffer for an array that they keep, and those of them that it turns out
   * not to serve.
   */
  final Map<Loop, Holder> buffered = new HashMap<>();

  final Set<Loop> unbuffered = new HashSet<>();

  boolean unrolls(Loop loop) {
    return unrolled.contains(loop) && !notUnrollable.contains(loop);
  }

  int size() {
    return (freezesUnchanged ? 1 : 0)
        + (exchangesRows ? 1 : 0)
        + (separatesRows ? 1 : 0)
        + buffered.size()
        + unbuffered.size()
        + unrolled.size()
        + notUnrollable.size()
        + catching.size()
        + changed.size()
        + written.size()
        + writtenByHost.size()
        + writtenColumns.size()
        + replaced.size()
        + (comparesArrays ? 1 : 0)
        + nullified.size()
        + carriedLengths.size()
        + sharedLengths.size()
        + copied.size();
  }
}
