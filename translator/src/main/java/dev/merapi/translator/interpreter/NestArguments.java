package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.ir.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an isolated nest is given, by parameter. */
public final class NestArguments {
  final DependenceTable table;
  final Set<Value> steering;
  final long[] bits;
  final int rowLength;
  final @Nullable Object[] objects;

  /** For an array, the first parameter that has the same storage, and where in that it starts. */
  final int[] storage;

  final long[] offsets;
  private final @Nullable Host host;

  /**
   * Arguments whose arrays do not overlap, and are known only by their lengths.
   *
   * @param steering the values that a replay on samples must take as they are
   * @param rowLength that of the rows of an array of arrays that is not given
   * @param host null at compile time
   */
  public NestArguments(
      DependenceTable table, Set<Value> steering, long[] bits, int rowLength, @Nullable Host host) {
    this.rowLength = rowLength;
    this.table = table;
    this.steering = steering;
    this.bits = bits;
    this.host = host;
    objects = new Object[bits.length];
    storage = new int[bits.length];
    offsets = new long[bits.length];
    for (int i = 0; i < storage.length; i++) {
      storage[i] = i;
    }
  }

  Host host() {
    return Objects.requireNonNull(host);
  }

  /** Notes that the second array starts that many elements after the first. */
  void overlap(int first, int second, long shift) {
    int merged = storage[second];
    long move = offsets[first] + shift - offsets[second];
    int kept = storage[first];
    for (int i = 0; i < storage.length && merged != kept; i++) {
      if (storage[i] == merged) {
        storage[i] = kept;
        offsets[i] += move;
      }
    }
  }

  /** The integers and booleans, as constants. */
  public Map<Value, AffineForm> forms() {
    Map<Value, AffineForm> forms = new HashMap<>();
    List<Value> parameters = table.function.parameters();
    for (int i = 0; i < bits.length; i++) {
      Value parameter = parameters.get(i);
      if (!parameter.type().isReference() && !parameter.type().isFloating()) {
        forms.put(parameter, AffineForm.of(bits[i]));
      }
    }
    return forms;
  }
}
