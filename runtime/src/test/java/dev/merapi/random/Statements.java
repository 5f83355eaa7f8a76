package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;

/** Random serial statements. Every loop ends within a few iterations. */
final class Statements {
  private final Dice dice;
  private final Expressions expressions;

  Statements(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /** Some statements, whose declarations are added to the scope. */
  List<Node> several(Scope scope, int most, int depth) {
    List<Node> statements = new ArrayList<>();
    for (int i = dice.between(1, most); i > 0; i--) {
      statements.add(one(scope, depth));
    }
    return statements;
  }

  private Node block(Scope scope, int depth) {
    return Node.of(null, "{\n", several(scope.copy(), 3, depth - 1), "}");
  }

  private Node test(Scope scope) {
    return expressions.of("boolean", scope, 2);
  }

  private Node one(Scope scope, int depth) {
    if (scope.assignable().size() < 2) {
      return declaration(scope);
    }
    return switch (dice.below(depth <= 0 ? 8 : 17)) {
      case 0 -> declaration(scope);
      case 1 -> dice.oneIn(2) ? object(scope) : localArray(scope);
      case 2 -> store(scope);
      case 3, 4 -> jump(scope);
      case 5, 6, 7 -> assignment(scope);
      case 8, 9 -> Node.statement("if (", test(scope), ") ", block(scope, depth));
      case 10, 11 ->
          Node.statement(
              "if (", test(scope), ") ", block(scope, depth), " else ", block(scope, depth));
      case 12 -> dice.oneIn(2) ? selection(scope, depth) : labelled(scope, depth);
      default -> scope.loops < 3 ? loop(scope, depth) : assignment(scope);
    };
  }

  Node declaration(Scope scope) {
    String type = dice.pick(Expressions.ALL);
    String name = dice.name("v");
    Node value = expressions.of(type, scope, 3);
    scope.declare(name, type, true);
    return Node.statement(type, " ", name, " = ", value, ";");
  }

  private Node object(Scope scope) {
    String name = dice.name("o");
    if (dice.oneIn(2)) {
      Node value = expressions.of("long", scope, 2);
      scope.declare(name + ".state", "long", true);
      return Node.statement("Counter ", name, " = new Counter(", value, "); ", name, ".advance();");
    }
    Node first = expressions.pair(scope, 1);
    Node second = expressions.pair(scope, 1);
    Node rounds = bound(scope);
    scope.declare(name + ".count()", "int", false).declare(name + ".weight()", "float", false);
    String counter = dice.name("k");
    return Node.statement(
        "Pair ",
        name,
        " = ",
        first,
        "; for (int ",
        counter,
        " = ",
        rounds,
        "; ",
        counter,
        " > 0; ",
        counter,
        "--) ",
        name,
        " = ",
        name,
        ".plus(",
        second,
        ");");
  }

  private Node localArray(Scope scope) {
    String type = dice.pick(Expressions.ALL);
    String name = dice.name("t");
    Node values =
        dice.oneIn(2)
            ? Node.of(null, "new ", type, "[4]")
            : Node.of(
                null,
                "{",
                expressions.of(type, scope, 1),
                ", ",
                expressions.leaf(type, scope),
                ", ",
                expressions.literal(type),
                ", ",
                expressions.leaf(type, scope),
                "}");
    scope.tables.add(new Scope.Table(name, type, 3, true));
    scope.declare(name + "[" + dice.below(4) + "]", type, true);
    return Node.statement(type, "[] ", name, " = ", values, ";");
  }

  private Node store(Scope scope) {
    List<Scope.Table> tables = scope.tables.stream().filter(Scope.Table::assignable).toList();
    if (tables.isEmpty()) {
      return assignment(scope);
    }
    Scope.Table table = dice.pick(tables);
    return update(
        Node.of(null, table.name(), "[", expressions.index(table, scope, 1), "]"),
        table.type(),
        scope);
  }

  private Node assignment(Scope scope) {
    Scope.Variable target = dice.pick(scope.assignable());
    return update(Node.of(null, target.name()), target.type(), scope);
  }

  Node update(Node target, String type, Scope scope) {
    if (Expressions.isFloating(type)) {
      return Node.statement(
          Source.WATCH_UPDATE,
          target,
          dice.pick(" = ", " += ", " -= ", " *= "),
          expressions.of(type, scope, 3),
          Source.END_WATCH,
          ";");
    } else if (type.equals("boolean") || dice.oneIn(2)) {
      return Node.statement(
          target, dice.pick(" = ", " = ", " ^= ", " |= "), expressions.of(type, scope, 3), ";");
    }
    String operator = dice.pick(" += ", " += ", " -= ", " *= ", " >>>= ");
    String operand = operator.contains(">") || !dice.oneIn(4) ? "int" : dice.pick(Expressions.WIDE);
    return Node.statement(target, operator, expressions.of(operand, scope, 2), ";");
  }

  /** The test of n keeps a constant condition from making all the parallel loops unreachable. */
  private Node jump(Scope scope) {
    if (scope.mayFault && dice.oneIn(5)) {
      return Node.statement(
          "if (",
          test(scope),
          " && ",
          test(scope),
          " && n != 1) throw new IllegalStateException(\"at \" + ",
          expressions.leaf(dice.pick("int", "long", "char", "boolean"), scope),
          ");");
    } else if (scope.returnType != null && (scope.jumps.isEmpty() || dice.oneIn(4))) {
      return Node.statement(
          "if (",
          test(scope),
          " && n != 1) return ",
          expressions.of(scope.returnType, scope, 2),
          ";");
    }
    return scope.jumps.isEmpty()
        ? assignment(scope)
        : Node.statement("if (", test(scope), ") ", dice.pick(scope.jumps));
  }

  private Node labelled(Scope scope, int depth) {
    String label = dice.name("block");
    Scope inner = scope.copy();
    inner.jumps.add("break " + label + ";");
    return Node.statement(label, ": ", block(inner, depth));
  }

  private Node selection(Scope scope, int depth) {
    List<Object> cases = new ArrayList<>();
    List<String> labels =
        new ArrayList<>(
            List.of(
                "case 0",
                "case 1",
                "case 2: case 5",
                dice.oneIn(2) ? "case 3" : "case 700",
                "default"));
    for (int i = dice.between(2, 4); i > 0; i--) {
      cases.addAll(
          List.of(
              labels.remove(dice.below(labels.size())) + ": ",
              block(scope, depth),
              dice.oneIn(3) ? "\n" : " break;\n"));
    }
    return Node.statement("switch (", expressions.of("int", scope, 2), " & 7) {\n", cases, "}");
  }

  /** An int from 0 to 7, which is often a constant. */
  private Node bound(Scope scope) {
    Scope pure = scope.isolated();
    return dice.oneIn(3)
        ? Node.of(null, dice.below(6))
        : Node.of(null, "(", expressions.of("int", pure, 1), " & 7)");
  }

  private Node loop(Scope scope, int depth) {
    String label = dice.name("loop");
    String k = dice.name("k");
    Scope inner = scope.copy();
    inner.loops++;
    inner.jumps.addAll(List.of("break " + label + ";", "continue " + label + ";"));
    if (!scope.tables.isEmpty() && dice.oneIn(8)) {
      Scope.Table table = dice.pick(scope.tables);
      if (table.mask() == 3) {
        return Node.statement(
            label,
            ": for (",
            table.type(),
            " ",
            k,
            " : ",
            table.name(),
            ") ",
            block(inner.declare(k, table.type(), true), depth));
      }
    }
    String type = dice.oneIn(6) ? "long" : "int";
    Node end = bound(scope);
    inner.declare(k, type, false);
    String start = label + ": for (" + type + " " + k + " = ";
    String declared = type + " " + k + " = 0; " + label;
    Node made =
        switch (dice.below(10)) {
          case 0 ->
              Node.statement(
                  start,
                  end,
                  "; ",
                  k,
                  dice.pick(" >= 0; ", " > 0; "),
                  k,
                  dice.pick("--) ", " -= 2) "),
                  block(inner, depth));
          case 1 ->
              Node.statement(
                  start,
                  "-1; ",
                  k,
                  " <= ",
                  end,
                  "; ",
                  k,
                  dice.pick("++) ", " += 3) "),
                  block(inner, depth));
          case 2 ->
              Node.statement(
                  start,
                  "0; ",
                  k,
                  " < ",
                  end,
                  " && ",
                  test(inner),
                  "; ",
                  k,
                  "++) ",
                  block(inner, depth));
          case 3 ->
              Node.statement(
                  start,
                  "0; ",
                  test(inner),
                  " && ",
                  end,
                  " > ",
                  k,
                  "; ",
                  k,
                  "++) ",
                  block(inner, depth));
          case 4 ->
              Node.statement(declared, ": while (", k, "++ < ", end, ") ", block(inner, depth));
          case 5 ->
              Node.statement(
                  declared, ": do ", block(inner, depth), " while (++", k, " < ", end, ");");
          case 6 ->
              Node.statement(
                  declared,
                  ": for (;; ",
                  k,
                  "++) { if (",
                  k,
                  " >= ",
                  end,
                  ") break; ",
                  block(inner, depth),
                  "}");
          default ->
              Node.statement(start, "0; ", k, " < ", end, "; ", k, "++) ", block(inner, depth));
        };
    if (made.toString().startsWith(declared)) {
      scope.declare(k, type, false);
    }
    return made;
  }
}
