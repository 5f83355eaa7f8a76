package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;

/** Random expressions of every primitive type, whose results Java defines exactly. */
final class Expressions {
  static final List<String> WIDE = List.of("int", "long", "float", "double");
  static final List<String> NARROW = List.of("byte", "short", "char");
  static final List<String> ALL =
      List.of(
          "int", "int", "int", "long", "float", "float", "double", "boolean", "byte", "short",
          "char");

  private final Dice dice;

  Expressions(Dice dice) {
    this.dice = dice;
  }

  static boolean isFloating(String type) {
    return type.equals("float") || type.equals("double");
  }

  Node of(String type, Scope scope, int depth) {
    if (depth <= 0 || dice.oneIn(8)) {
      return leaf(type, scope);
    }
    int inner = depth - 1;
    Node made =
        switch (dice.below(14)) {
          case 0 ->
              Node.of(
                  type,
                  "(",
                  of("boolean", scope, inner),
                  " ? ",
                  of(type, scope, inner),
                  " : ",
                  of(type, scope, inner),
                  ")");
          case 1 -> call(type, scope, inner);
          case 2, 3 -> element(type, scope, inner);
          case 4 ->
              dice.oneIn(2)
                  ? effect(type, scope, inner)
                  : dice.oneIn(3) ? selection(type, scope, inner) : null;
          default -> null;
        };
    if (made != null) {
      return made;
    } else if (type.equals("boolean")) {
      return condition(scope, inner);
    } else if (NARROW.contains(type) || dice.oneIn(7)) {
      return cast(type, of(dice.pick(WIDE), scope, inner));
    }
    return isFloating(type) ? watched(floating(type, scope, inner)) : integer(type, scope, inner);
  }

  /** Any expression as one of another type. */
  static Node cast(String type, Node value) {
    if (type.equals(value.type())) {
      return value;
    } else if (type.equals("boolean")) {
      return Node.of(type, "(", value, " > 1)");
    } else if (value.type().equals("boolean")) {
      return Node.of(type, "((", type, ") (", value, " ? 1 : 0))");
    }
    return watched(Node.of(type, "((", type, ") ", value, ")"));
  }

  /** Lets the observed copy of the program see a floating-point value. */
  static Node watched(Node value) {
    return isFloating(value.type())
        ? Node.of(value.type(), Source.WATCH, "(", Node.of(null, value.parts()), ")")
        : value;
  }

  Node leaf(String type, Scope scope) {
    List<Scope.Variable> variables = scope.variables;
    if (variables.isEmpty() || dice.oneIn(5)) {
      return literal(type);
    }
    List<Scope.Variable> same =
        variables.stream().filter(each -> each.type().equals(type)).toList();
    List<Scope.Variable> pool = same.isEmpty() || dice.oneIn(5) ? variables : same;
    // Later variables depend on more, so they are the better ones to use.
    Scope.Variable chosen = pool.get(Math.max(dice.below(pool.size()), dice.below(pool.size())));
    return cast(type, Node.of(chosen.type(), chosen.name()));
  }

  Node literal(String type) {
    String small = String.valueOf(dice.between(-4, 12));
    String text =
        switch (type) {
          case "boolean" -> dice.pick("true", "false");
          case "int" ->
              dice.oneIn(4)
                  ? dice.pick(
                      "Integer.MIN_VALUE",
                      "Integer.MAX_VALUE",
                      "255",
                      "65535",
                      "32",
                      "" + (int) dice.bits())
                  : small;
          case "long" ->
              dice.oneIn(4)
                  ? dice.pick("Long.MIN_VALUE", "Long.MAX_VALUE", "64L", dice.bits() + "L")
                  : small + "L";
          case "float" ->
              dice.oneIn(6)
                  ? dice.pick(
                      "Float.NaN", "-0f", "3e9f", "Float.NEGATIVE_INFINITY", "0.1f", "1e-3f")
                  : small + dice.pick("f", ".5f", ".3f");
          case "double" ->
              dice.oneIn(6)
                  ? dice.pick("Double.NaN", "-0d", "1e19", "Double.POSITIVE_INFINITY", "0.1")
                  : small + dice.pick("d", ".5", ".3");
          default -> "(" + type + ") " + dice.between(-300, 300);
        };
    return Node.of(type, "(", text, ")");
  }

  private Node integer(String type, Scope scope, int depth) {
    String box = type.equals("int") ? "Integer" : "Long";
    Node a = of(type, scope, depth);
    return switch (dice.below(17)) {
      case 9 -> order(type, scope, depth);
      case 0 ->
          Node.of(
              type,
              "(",
              dice.pick(
                  "-",
                  "~",
                  "Math.abs",
                  box + ".reverse",
                  box + ".highestOneBit",
                  box + ".reverseBytes"),
              "(",
              a,
              "))");
      case 1 ->
          Node.of(
              type,
              "((",
              type,
              ") ",
              box,
              dice.pick(
                  ".bitCount(", ".numberOfLeadingZeros(", ".numberOfTrailingZeros(", ".signum("),
              a,
              "))");
      case 2, 3 ->
          Node.of(
              type, "(", a, dice.pick(" << ", " >> ", " >>> "), of("int", scope, depth - 1), ")");
      case 4, 5 -> Node.of(type, "(", a, dice.pick(" / ", " % "), divisor(type, scope, depth), ")");
      case 6 ->
          Node.of(
              type,
              dice.pick(
                  "Math.floorMod(",
                  "Math.floorDiv(",
                  box + ".divideUnsigned(",
                  box + ".remainderUnsigned("),
              a,
              ", ",
              divisor(type, scope, depth),
              ")");
      case 7 ->
          Node.of(type, dice.pick("Math.min(", "Math.max("), a, ", ", of(type, scope, depth), ")");
      case 8 ->
          dice.oneIn(2)
              ? Node.of(type, box, ".rotateLeft(", a, ", ", of("int", scope, depth), ")")
              : Node.of(
                  type,
                  "Math.round(",
                  of(type.equals("int") ? "float" : "double", scope, depth),
                  ")");
      default ->
          Node.of(
              type,
              "(",
              a,
              dice.pick(" + ", " + ", " - ", " * ", " & ", " | ", " ^ "),
              of(type, scope, depth),
              ")");
    };
  }

  /** A three-way comparison, which drivers' compilers single out. */
  private Node order(String type, Scope scope, int depth) {
    String compared = dice.pick(WIDE);
    Node a = leaf(compared, scope);
    Node b = of(compared, scope.isolated(), depth);
    String method =
        switch (compared) {
          case "int" -> dice.pick("Integer.compare(", "Integer.compareUnsigned(");
          case "long" -> dice.pick("Long.compare(", "Long.compareUnsigned(");
          default -> "Double.compare(";
        };
    return cast(
        type,
        switch (dice.below(3)) {
          case 0 -> Node.of("int", "(", a, " < ", b, " ? -1 : ", a, " > ", b, " ? 1 : 0)");
          case 1 -> Node.of("int", "((", a, " > ", b, " ? 1 : 0) - (", a, " < ", b, " ? 1 : 0))");
          default -> Node.of("int", method, a, ", ", b, ")");
        });
  }

  Node divisor(String type, Scope scope, int depth) {
    if (dice.oneIn(3)) {
      return Node.of(null, dice.pick("2", "3", "7", "(-1)", "(-8)", "16", "1000"));
    }
    boolean raw = scope.mayFault && dice.oneIn(4);
    return Node.of(null, "(", of(type, scope, depth), raw ? ")" : " | 1)");
  }

  private Node floating(String type, Scope scope, int depth) {
    Node a = of(type, scope, depth);
    return switch (dice.below(12)) {
      case 0 -> Node.of(type, dice.pick("-", "Math.abs", "Math.signum"), "(", a, ")");
      case 1 ->
          Node.of(
              type, "(", type, ") Math.", dice.pick("sqrt(", "floor(", "ceil(", "rint("), a, ")");
      case 2 ->
          Node.of(type, dice.pick("Math.min(", "Math.max("), a, ", ", of(type, scope, depth), ")");
      case 3 ->
          dice.oneIn(2)
              ? Node.of(type, a, " % ", of(type, scope, depth))
              : Node.of(
                  type, "Math.fma(", a, ", ", of(type, scope, depth), ", ", leaf(type, scope), ")");
      default ->
          Node.of(
              type, a, dice.pick(" + ", " + ", " - ", " * ", " * ", " / "), of(type, scope, depth));
    };
  }

  private Node condition(Scope scope, int depth) {
    String compared = dice.pick("int", "int", "int", "long", "float", "double");
    return switch (dice.below(8)) {
      case 0 -> Node.of("boolean", "(!", of("boolean", scope, depth), ")");
      case 1, 2, 3 ->
          Node.of(
              "boolean",
              "(",
              of("boolean", scope, depth),
              dice.pick(" && ", " || ", " && ", " || ", " ^ ", " & ", " == "),
              of("boolean", scope, depth),
              ")");
      default ->
          Node.of(
              "boolean",
              "(",
              of(compared, scope, depth),
              dice.pick(" < ", " <= ", " > ", " >= ", " == ", " != "),
              of(compared, scope, depth),
              ")");
    };
  }

  private Node call(String type, Scope scope, int depth) {
    if (scope.helpers.isEmpty() || dice.oneIn(4)) {
      Node pair = pair(scope, depth);
      return cast(
          type,
          dice.oneIn(2) ? Node.of("int", pair, ".count()") : Node.of("float", pair, ".weight()"));
    }
    Scope.Helper helper = dice.pick(scope.helpers);
    List<Object> arguments = new ArrayList<>();
    for (String parameter : helper.parameters()) {
      arguments.addAll(List.of(", ", of(parameter, scope, depth)));
    }
    return cast(type, Node.of(helper.type(), helper.name(), "(n", arguments, ")"));
  }

  /** A value of the record that every program declares. */
  Node pair(Scope scope, int depth) {
    return switch (depth <= 0 ? 0 : dice.below(4)) {
      case 1 -> Node.of(null, pair(scope, depth - 1), ".plus(", pair(scope, depth - 1), ")");
      case 2 ->
          Node.of(
              null,
              "(",
              of("boolean", scope, depth),
              " ? ",
              pair(scope, depth - 1),
              " : ",
              pair(scope, 0),
              ")");
      default ->
          Node.of(null, "new Pair(", of("int", scope, depth), ", ", of("float", scope, depth), ")");
    };
  }

  private Node element(String type, Scope scope, int depth) {
    if (scope.tables.isEmpty()) {
      return null;
    }
    Scope.Table table = dice.pick(scope.tables);
    return cast(type, Node.of(table.type(), table.name(), "[", index(table, scope, depth), "]"));
  }

  Node index(Scope.Table table, Scope scope, int depth) {
    if (dice.oneIn(table.assignable() ? 2 : 6)) {
      return Node.of(null, dice.below(table.mask() + 1));
    }
    boolean raw = scope.mayFault && dice.oneIn(5);
    return Node.of(null, of("int", scope, depth), raw ? " % 9" : " & " + table.mask());
  }

  private Node effect(String type, Scope scope, int depth) {
    if (scope.assignable().isEmpty()) {
      return null;
    }
    Scope.Variable target = dice.pick(scope.assignable());
    boolean counts = !target.type().equals("boolean") && dice.oneIn(2);
    return cast(
        type,
        counts
            ? Node.of(
                target.type(),
                "(",
                dice.oneIn(2) ? target.name() + dice.pick("++", "--") : "--" + target.name(),
                ")")
            : Node.of(
                target.type(), "(", target.name(), " = ", of(target.type(), scope, depth), ")"));
  }

  private Node selection(String type, Scope scope, int depth) {
    return Node.of(
        type,
        "(switch (",
        of("int", scope, depth),
        " & 7) { case 0, 3 -> ",
        of(type, scope, depth),
        "; case ",
        dice.pick("1", "4", "600"),
        " -> ",
        of(type, scope, depth),
        "; default -> ",
        leaf(type, scope),
        "; })");
  }
}
