package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.Prologue;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The values that are in scope after a construct because they were before it. Whatever the code
 * inside can see from outside is in the state at its entry, or in the prologue.
 */
public final class OuterValues {
  private final State entry;
  private final Prologue prologue;
  private @Nullable Set<Value> inEntry;

  public OuterValues(State entry, Prologue prologue) {
    this.entry = entry;
    this.prologue = prologue;
  }

  public boolean contains(Value value) {
    if (value.isConstant() || prologue.contains(value)) {
      return true;
    }
    if (inEntry == null) {
      inEntry = new HashSet<>();
      for (int root = 0; root < entry.roots(); root++) {
        collect(entry.root(root), inEntry);
      }
      for (List<JavaValue> contents : entry.heap.values()) {
        collectAll(contents, inEntry);
      }
    }
    return inEntry.contains(value);
  }

  private static void collect(@Nullable JavaValue value, Set<Value> values) {
    if (value instanceof Primitive primitive) {
      values.add(primitive.value());
    } else if (value instanceof Choice choice) {
      values.addAll(choice.guards());
      collectAll(choice.options(), values);
    } else if (value instanceof Composite composite) {
      collectAll(composite.parts(), values);
    }
  }

  private static void collectAll(List<JavaValue> all, Set<Value> values) {
    for (JavaValue value : all) {
      collect(value, values);
    }
  }
}
