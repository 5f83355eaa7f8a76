package dev.merapi.translator.transform.races;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets parallel code set a field that it does not read, as in {@code status.changed = true}. The
 * device notes the store in a temporary, and the host makes it afterwards.
 *
 * <p>A loop must store one value from all its iterations. A grid, whose accesses are not checked,
 * may also store any value under a condition. Other stores to fields stay, and are refused later.
 */
public final class DeferFieldStores extends Rewriter {
  /** The arrays for whether a field was set, and for its value unless the host knows that. */
  private record Note(Value isSet, @Nullable Value value) {}

  private final Map<String, Note> notes = new HashMap<>();
  private boolean onDevice;

  private DeferFieldStores() {}

  public static Function apply(Function function) {
    return storesFields(function.body()) ? new DeferFieldStores().runInPlace(function) : function;
  }

  private static boolean storesFields(Region region) {
    return region.contains(Opcode.PUT_FIELD) || region.contains(Opcode.PUT_STATIC);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Note note = instruction instanceof Ops.Field field ? notes.get(field.member().name()) : null;
    if (note != null) {
      builder.store(note.isSet, Value.of(0), Value.of(1));
      if (note.value != null) {
        builder.store(note.value, Value.of(0), map(((Ops.Field) instruction).value()));
      }
    } else if (!onDevice && instruction.isParallel() && storesFields(instruction.body())) {
      defer(instruction);
    } else {
      copy(instruction);
    }
  }

  private void defer(Instruction parallel) {
    Map<String, List<Ops.Field>> uses = new LinkedHashMap<>();
    for (Instruction instruction : parallel.body().flatten()) {
      if (instruction instanceof Ops.Field field) {
        uses.computeIfAbsent(field.member().name(), name -> new ArrayList<>()).add(field);
      }
    }
    Set<Value> inside = parallel.body().definedValues();
    List<Ops.Field> deferred = new ArrayList<>();
    for (List<Ops.Field> all : uses.values()) {
      Ops.Field first = all.get(0);
      if (setOneField(all, inside)) {
        boolean uniform = true;
        boolean conditional = parallel.opcode() == Opcode.DISPATCH;
        for (Ops.Field store : all) {
          uniform &= store.value().equals(first.value()) && !inside.contains(store.value());
          conditional &= !parallel.body().instructions().contains(store);
        }
        if (uniform || conditional) {
          deferred.add(first);
          Value isSet = cell(Type.I32);
          notes.put(
              first.member().name(), new Note(isSet, uniform ? null : cell(first.value().type())));
        }
      }
    }
    onDevice = true;
    copy(parallel);
    onDevice = false;
    for (Ops.Field store : deferred) {
      Note note = notes.remove(store.member().name());
      if (note != null && !builder.isTerminated()) {
        builder.at(store.position());
        builder.when(
            builder.eq(builder.load(note.isSet, Value.of(0)), Value.of(1)),
            () -> storeOnHost(store, note.value));
      }
    }
  }

  private Value cell(Type type) {
    return builder.emit(Opcode.NEW_ARRAY, Allocation.ZEROED, type.array(), Value.of(1));
  }

  private void storeOnHost(Ops.Field store, @Nullable Value cell) {
    List<Value> operands = map(store.operands());
    if (cell != null) {
      operands.set(operands.size() - 1, builder.load(cell, Value.of(0)));
    }
    builder.instruction(store.opcode(), store.member(), operands, List.of());
  }

  /** Whether all are stores of primitives to the same field of one object that the host has. */
  private static boolean setOneField(List<Ops.Field> uses, Set<Value> inside) {
    Ops.Field first = uses.get(0);
    for (Ops.Field use : uses) {
      if (!use.results().isEmpty()
          || use.value().type().isReference()
          || !use.member().equals(first.member())
          || (use.opcode() == Opcode.PUT_FIELD
              && (inside.contains(use.operand(0)) || !use.operand(0).equals(first.operand(0))))) {
        return false;
      }
    }
    return true;
  }
}
