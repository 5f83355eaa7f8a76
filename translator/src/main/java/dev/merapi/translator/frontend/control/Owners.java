package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.flow.BasicBlock;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts the references to each object at the start of a block. An object with only one has no
 * identity that anything could observe, so it may be renamed, or merged with an alternative to it.
 */
public final class Owners {
  private final State state;
  private final Map<Mutable, Integer> references = new HashMap<>();

  Owners(State state, BasicBlock block) {
    this.state = state;
    for (int root = 0; root < state.roots(); root++) {
      if (root >= state.locals.length || block.isLive(root)) {
        count(state.root(root));
      }
    }
    for (Mutable held : state.activation.held()) {
      // Callers may have any number of references.
      count(held);
      count(held);
    }
  }

  private void count(@Nullable JavaValue value) {
    List<JavaValue> inside = List.of();
    if (value instanceof Mutable object) {
      Integer before = references.put(object, references.getOrDefault(object, 0) + 1);
      inside = before == null ? state.heap.getOrDefault(object, inside) : inside;
    } else if (value instanceof Choice choice) {
      inside = choice.options();
    } else if (value instanceof Composite composite) {
      inside = composite.parts();
    }
    for (JavaValue each : inside) {
      count(each);
    }
  }

  boolean isShared(Mutable object) {
    return references.getOrDefault(object, 0) > 1;
  }

  /**
   * Makes one object of those that a variable alone may refer to. A loop such as {@code previous =
   * current; current = new State()} would otherwise seem to need more with each iteration.
   */
  public static void mergeAlternatives(Machine machine, BasicBlock header) {
    if (machine.state.heap.isEmpty()) {
      return;
    }
    Owners owners = new Owners(machine.state, header);
    for (int slot = 0; slot < machine.state.locals.length; slot++) {
      if (header.isLive(slot) && machine.state.locals[slot] instanceof Choice choice) {
        JavaValue merged = owners.merge(machine, choice);
        machine.state.locals[slot] = merged;
      }
    }
  }

  private JavaValue merge(Machine machine, Choice choice) {
    List<Value> guards = new ArrayList<>();
    List<JavaValue> options = new ArrayList<>();
    for (int i = 0; i < choice.options().size(); i++) {
      JavaValue option = choice.options().get(i);
      Value guard = choice.guards().get(i);
      int twin = 0;
      while (twin < options.size() && !canMerge(options.get(twin), option)) {
        twin++;
      }
      if (twin == options.size()) {
        options.add(option);
        guards.add(guard);
      } else {
        overlay(machine, (Mutable) options.get(twin), (Mutable) option, guard);
        guards.set(twin, machine.builder.or(guards.get(twin), guard));
      }
    }
    return options.size() == 1 ? options.get(0) : new Choice(guards, options);
  }

  private boolean canMerge(JavaValue first, JavaValue second) {
    return first instanceof Mutable a
        && second instanceof Mutable b
        && !isShared(a)
        && !isShared(b)
        && a.className().equals(b.className())
        && state.contents(a).size() == state.contents(b).size();
  }

  /** Gives an object the contents of another, if a condition holds. */
  private static void overlay(Machine machine, Mutable target, Mutable source, Value condition) {
    machine.control.branch(
        condition,
        () -> machine.state.heap.put(target, machine.state.contents(source)),
        () -> {},
        null);
  }
}
