package dev.merapi.translator.frontend.state;

import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Composite;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Some values and the objects that they reach, taken apart into a shape and a list of numbers. */
public final class Bundle {
  /** Equal for two bundles that differ in their numbers only. */
  public final StringBuilder shape = new StringBuilder();

  public final List<Value> numbers = new ArrayList<>();
  public final List<Mutable> objects = new ArrayList<>();
  public boolean hasLocalArray;

  private final List<JavaValue> roots;
  private final List<List<JavaValue>> contents = new ArrayList<>();

  /** Takes values apart. The objects start with {@code known}, in that order. */
  public Bundle(List<JavaValue> roots, List<Mutable> known, State state) {
    this.roots = roots;
    objects.addAll(known);
    visit(roots);
    for (int i = 0; i < objects.size(); i++) {
      contents.add(state.contents(objects.get(i)));
      shape.append(objects.get(i).className());
      visit(contents.get(i));
    }
  }

  private void visit(List<JavaValue> values) {
    shape.append('(');
    for (JavaValue value : values) {
      if (value instanceof Primitive number) {
        numbers.add(number.value());
        shape.append(number.value().type());
      } else if (value instanceof Mutable object) {
        if (!objects.contains(object)) {
          objects.add(object);
        }
        shape.append('#').append(objects.indexOf(object));
      } else if (value instanceof Choice choice) {
        numbers.addAll(choice.guards());
        visit(choice.options());
      } else {
        hasLocalArray |= value instanceof Array array && array.local();
        shape.append(((Composite) value).shape());
        visit(variableParts((Composite) value));
      }
      shape.append(',');
    }
    shape.append(')');
  }

  /** The root of a host's object follows from its path, and must stay what the prologue knows. */
  private static List<JavaValue> variableParts(Composite value) {
    return value instanceof HostObject object
            && object.path().parameter() != HostObject.NEW_ARRAY.parameter()
        ? JavaValue.primitives(object.indices())
        : value.parts();
  }

  /**
   * Puts the values together again from other numbers, and their objects into a state.
   *
   * @param known what stands for the first objects; the others are new
   */
  public List<JavaValue> assemble(List<Value> replacements, List<Mutable> known, State state) {
    List<Mutable> targets = new ArrayList<>(known);
    while (targets.size() < objects.size()) {
      targets.add(new Mutable(objects.get(targets.size()).className()));
    }
    Iterator<Value> next = replacements.iterator();
    List<JavaValue> assembled = assemble(roots, next, targets);
    for (int i = 0; i < targets.size(); i++) {
      targets.get(i).shared |= objects.get(i).shared;
      state.heap.put(targets.get(i), assemble(contents.get(i), next, targets));
    }
    return assembled;
  }

  private List<JavaValue> assemble(
      List<JavaValue> values, Iterator<Value> next, List<Mutable> targets) {
    List<JavaValue> assembled = new ArrayList<>();
    for (JavaValue value : values) {
      if (value instanceof Primitive) {
        assembled.add(new Primitive(next.next()));
      } else if (value instanceof Mutable object) {
        assembled.add(targets.get(objects.indexOf(object)));
      } else if (value instanceof Choice choice) {
        List<Value> guards = new ArrayList<>();
        while (guards.size() < choice.guards().size()) {
          guards.add(next.next());
        }
        assembled.add(new Choice(guards, assemble(choice.options(), next, targets)));
      } else {
        Composite composite = (Composite) value;
        List<JavaValue> parts = assemble(variableParts(composite), next, targets);
        parts.addAll(composite.parts().subList(parts.size(), composite.parts().size()));
        assembled.add(composite.with(parts).anonymous());
      }
    }
    return assembled;
  }
}
