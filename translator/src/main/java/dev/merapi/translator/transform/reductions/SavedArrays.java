package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Copies that the plan makes of some flat arrays, so that it can undo a loop's updates. */
final class SavedArrays {
  /** Builds code for one element of an array, given its saved value. */
  interface ElementCode {
    void build(Value array, Value index, Value saved);
  }

  private final Builder builder;
  private final Map<Value, Value> copies = new LinkedHashMap<>();

  /** Builds the copies, which are empty unless a condition holds. */
  SavedArrays(Builder builder, Collection<Value> arrays, Value wanted) {
    this.builder = builder;
    for (Value array : arrays) {
      Value length =
          builder.select(wanted, builder.max(builder.length(array), Value.of(0)), Value.of(0));
      copies.put(array, builder.emit(Opcode.NEW_ARRAY, Allocation.SCRATCH, array.type(), length));
    }
    copies.forEach(
        (array, copy) ->
            forEachIndex(copy, index -> builder.store(copy, index, builder.load(array, index))));
  }

  /** Builds a parallel loop over each array. */
  void forEach(ElementCode code) {
    copies.forEach(
        (array, copy) ->
            forEachIndex(copy, index -> code.build(array, index, builder.load(copy, index))));
  }

  /** Stores back only what has changed, since other threads may own the other elements. */
  void restore() {
    forEach(
        (array, index, saved) -> {
          Value same = builder.eq(builder.bits(builder.load(array, index)), builder.bits(saved));
          builder.when(builder.not(same), () -> builder.store(array, index, saved));
        });
  }

  private void forEachIndex(Value array, Consumer<Value> body) {
    forEachIndex(builder, builder.length(array), body);
  }

  /** Builds a parallel loop over the indices below an i32. */
  static void forEachIndex(Builder builder, Value length, Consumer<Value> body) {
    builder.parallel(builder.wide(length), body);
  }
}
