package dev.merapi.translator.frontend.state;

import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.flow.NaturalLoop;
import dev.merapi.translator.ir.attribute.Position;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * What a translation learns too late to act on. If it has learnt anything, it is repeated with that
 * knowledge from the start.
 */
public final class Findings {
  /** The variable that holds an array which a loop keeps, and the array's class. */
  public record Holder(int slot, String className) {}

  /** An instruction of a method. */
  public record Site(JavaMethod method, int index) {}

  /** A call from the user's code into a standard library. */
  public record LibraryCall(Position site, JavaMethod method) {}

  /** The calls that are refused as a whole, since too much of a library follows a trap in them. */
  public final Map<LibraryCall, TranslationException> givenUp = new HashMap<>();

  /** The instructions that lead only to a throw whose exception the host must make. */
  public final Set<Site> throwsForHost = new HashSet<>();

  /** The calls among them that a device cannot make, though they give no object. */
  public final Set<Site> callsForHost = new HashSet<>();

  /** The methods whose recursion no constant ends. */
  public final Set<JavaMethod> recursive = new HashSet<>();

  /** The fields that the kernel stores. */
  public final Set<String> written = new HashSet<>();

  /** Those of them that it stores in an object outside any array. */
  public final Set<String> writtenByHost = new HashSet<>();

  /** The columns that it stores, by their path and part. */
  public final Set<String> writtenColumns = new HashSet<>();

  /** The records and enums that it stores in arrays. */
  public final Set<String> replaced = new HashSet<>();

  /** Whether arrays need their {@link dev.merapi.translator.frontend.heap.ArrayIdentities}. */
  public boolean comparesArrays;

  /** The records in whose place, in an array, the kernel may store null. */
  public final Set<String> nullified = new HashSet<>();

  /** The lengths of the local arrays that outlive the iteration in which they are made. */
  public final Set<Long> carriedLengths = new HashSet<>();

  /** The lengths of the local arrays that the iterations of an inner parallel loop write. */
  public final Set<Long> sharedLengths = new HashSet<>();

  /** The records of which a loop carries now the host's and now its own. They are best copied. */
  public final Set<String> copied = new HashSet<>();

  /**
   * Whether objects that the kernel never changes are values, though their fields are not final.
   * That loses their identity, so it is tried only once a loop has seemed to pile them up.
   */
  public boolean freezesUnchanged;

  /** The classes that have turned out to change, while {@link #freezesUnchanged}. */
  public final Set<String> changed = new HashSet<>();

  /** The methods whose handlers a fault reaches, which are then structured with ways to them. */
  public final Set<JavaMethod> catching = new HashSet<>();

  /**
   * Whether a row is stored into one of the {@link
   * dev.merapi.translator.frontend.heap.LocalTables}.
   */
  public boolean exchangesRows;

  /** Whether local tables cannot serve, so that each row is an array of its own. */
  public boolean separatesRows;

  /** The loops that fill an array with new objects, which takes a copy for each iteration. */
  public final Set<NaturalLoop> unrolled = new HashSet<>();

  /** Those of them whose iterations have turned out not to be few and certain. */
  public final Set<NaturalLoop> notUnrollable = new HashSet<>();

  /**
   * The loops that need a buffer for an array that they keep, and those of them that it turns out
   * not to serve.
   */
  public final Map<NaturalLoop, Holder> buffered = new HashMap<>();

  public final Set<NaturalLoop> unbuffered = new HashSet<>();

  public boolean unrolls(NaturalLoop loop) {
    return unrolled.contains(loop) && !notUnrollable.contains(loop);
  }

  public int size() {
    return (freezesUnchanged ? 1 : 0)
        + (exchangesRows ? 1 : 0)
        + (separatesRows ? 1 : 0)
        + throwsForHost.size()
        + callsForHost.size()
        + recursive.size()
        + givenUp.size()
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
