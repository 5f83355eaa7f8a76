package dev.merapi.translator.frontend.state;

import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The variables, the operand stack and the kernel's own objects at one point of a method. */
public final class State {
  public final Activation activation;
  public final @Nullable JavaValue[] locals;

  /** A long or a double takes one entry. */
  public final List<JavaValue> stack = new ArrayList<>();

  /** The fields or elements of each object. A list is replaced, never changed. */
  public final Map<Mutable, List<JavaValue>> heap;

  /** The index of the instruction in hand. */
  public int index;

  public State(Activation activation, int slots, Map<Mutable, List<JavaValue>> heap) {
    this.activation = activation;
    this.locals = new JavaValue[slots];
    this.heap = heap;
  }

  public State copy() {
    return copy(new LinkedHashMap<>(heap));
  }

  private State copy(Map<Mutable, List<JavaValue>> objects) {
    State copy = new State(activation, locals.length, objects);
    System.arraycopy(locals, 0, copy.locals, 0, locals.length);
    copy.stack.addAll(stack);
    copy.index = index;
    return copy;
  }

  /** This frame, once a call has returned. */
  public State withHeap(Map<Mutable, List<JavaValue>> after) {
    return after == heap ? this : copy(after);
  }

  public JavaValue local(int slot) {
    return Objects.requireNonNull(locals[slot]);
  }

  /** The number of variables and stack entries, which {@link #root} counts together. */
  public int roots() {
    return locals.length + stack.size();
  }

  public @Nullable JavaValue root(int index) {
    if (index < locals.length) {
      return locals[index];
    }
    return index < roots() ? stack.get(index - locals.length) : null;
  }

  public List<JavaValue> contents(Mutable object) {
    return Objects.requireNonNull(heap.get(object));
  }

  public Mutable allocate(String className, List<JavaValue> contents) {
    List<Object> origin = new ArrayList<>(List.of(className, contents.size()));
    for (State frame = this; frame != null; frame = frame.activation.callerState()) {
      origin.add(frame.activation.method());
      origin.add(frame.index);
    }
    Mutable object = new Mutable(className, origin);
    heap.put(object, contents);
    return object;
  }

  public void write(Mutable object, int index, JavaValue value) {
    List<JavaValue> contents = new ArrayList<>(contents(object));
    contents.set(index, value);
    heap.put(object, contents);
    share(value);
  }

  /** Notes that a reference now lies inside another value. */
  public static void share(JavaValue value) {
    if (value instanceof Mutable object) {
      object.shared = true;
    } else if (value instanceof Choice choice) {
      for (JavaValue option : choice.options()) {
        share(option);
      }
    }
  }

  /** Puts one value in the place of another, in every variable and stack entry. */
  public void replace(JavaValue old, JavaValue replacement) {
    for (int slot = 0; slot < locals.length; slot++) {
      locals[slot] = locals[slot] == old ? replacement : locals[slot];
    }
    for (int i = 0; i < stack.size(); i++) {
      stack.set(i, stack.get(i) == old ? replacement : stack.get(i));
    }
  }

  /** Adds the objects that can be reached from a value. */
  public void reach(@Nullable JavaValue value, Set<Mutable> reached) {
    if (value instanceof Mutable object) {
      // A dead variable may still name an object that a merge has dropped.
      if (heap.containsKey(object) && reached.add(object)) {
        reachAll(contents(object), reached);
      }
    } else if (value instanceof Choice choice) {
      reachAll(choice.options(), reached);
    } else if (value instanceof Composite composite) {
      reachAll(composite.parts(), reached);
    }
  }

  public void reachAll(Collection<? extends JavaValue> values, Set<Mutable> reached) {
    for (JavaValue value : values) {
      reach(value, reached);
    }
  }
}
