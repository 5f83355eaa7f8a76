package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;

/**
 * A piece of Java source as a tree, so that it can shrink.
 *
 * @param type an expression's Java type, {@link #STATEMENT}, or null for a piece that must stay
 * @param parts strings and nodes, in order
 */
record Node(String type, List<Object> parts) {
  static final String STATEMENT = "statement";

  static Node of(String type, Object... parts) {
    List<Object> flat = new ArrayList<>();
    for (Object part : parts) {
      if (part instanceof List<?> many) {
        flat.addAll(many);
      } else {
        flat.add(part instanceof Node ? part : String.valueOf(part));
      }
    }
    return new Node(type, flat);
  }

  static Node statement(Object... parts) {
    return of(STATEMENT, of(null, parts), "\n");
  }

  /** Every tree that is one step simpler, those that lose most first. Some will not compile. */
  List<Node> simplifications() {
    List<Node> simpler = new ArrayList<>();
    if (STATEMENT.equals(type)) {
      simpler.add(of(null));
    } else if (type != null && toString().length() > ("((" + type + ") 1)").length()) {
      simpler.add(of(type, type.equals("boolean") ? "(n > 1)" : "((" + type + ") 1)"));
    }
    if (type != null) {
      collect(type, simpler);
    }
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i) instanceof Node child) {
        for (Node replacement : child.simplifications()) {
          List<Object> changed = new ArrayList<>(parts);
          changed.set(i, replacement);
          simpler.add(new Node(type, changed));
        }
      }
    }
    return simpler;
  }

  private void collect(String wanted, List<Node> found) {
    for (Object part : parts) {
      if (part instanceof Node child && wanted.equals(child.type)) {
        found.add(child);
      } else if (part instanceof Node child) {
        child.collect(wanted, found);
      }
    }
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    parts.forEach(text::append);
    return text.toString();
  }
}
