package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;

/** What generated code may use at one point. A block works on a copy. */
final class Scope {
  /** A local, a field or an array element that can be named without side effects. */
  record Variable(String name, String type, boolean assignable) {}

  /** An array with at least {@code mask + 1} elements. */
  record Table(String name, String type, int mask, boolean assignable) {}

  record Helper(String name, String type, List<String> parameters) {}

  final List<Variable> variables = new ArrayList<>();
  final List<Table> tables = new ArrayList<>();
  final List<Helper> helpers = new ArrayList<>();

  /** Statements such as {@code break outer;} that are allowed here. */
  final List<String> jumps = new ArrayList<>();

  /** The type that a {@code return} takes, or null where there may be none. */
  String returnType;

  int loops;
  boolean mayFault;

  Scope copy() {
    Scope copy = new Scope();
    copy.variables.addAll(variables);
    copy.tables.addAll(tables);
    copy.helpers.addAll(helpers);
    copy.jumps.addAll(jumps);
    copy.returnType = returnType;
    copy.loops = loops;
    copy.mayFault = mayFault;
    return copy;
  }

  /** The scope of a parallel iteration: it can change nothing outside, and cannot jump out. */
  Scope isolated() {
    Scope copy = copy();
    copy.variables.replaceAll(variable -> new Variable(variable.name, variable.type, false));
    copy.tables.replaceAll(table -> new Table(table.name, table.type, table.mask, false));
    copy.jumps.clear();
    copy.returnType = null;
    return copy;
  }

  Scope declare(String name, String type, boolean assignable) {
    variables.add(new Variable(name, type, assignable));
    return this;
  }

  List<Variable> assignable() {
    return variables.stream().filter(Variable::assignable).toList();
  }
}
