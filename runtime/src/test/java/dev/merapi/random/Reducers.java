package dev.merapi.random;

import java.util.List;

/** Random reductions in many spellings, all of whose results are the same in any order. */
final class Reducers {
  /**
   * One reduction.
   *
   * @param update makes a statement that updates it from what a scope has
   * @param results the variables that hold it after the loop
   */
  record Reducer(
      Node declaration,
      java.util.function.Function<Scope, Node> update,
      List<Scope.Variable> results) {}

  private final Dice dice;
  private final Expressions expressions;

  Reducers(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  Reducer one(Scope outside) {
    String r = dice.name("r");
    return switch (dice.below(8)) {
      case 0, 1 -> arithmetic(r, outside);
      case 2 -> exactSum(r);
      case 3, 4 -> extremum(r, outside);
      case 5 -> flag(r, outside);
      default -> winner(r, outside);
    };
  }

  private static Reducer scalar(
      String r, String type, Node start, java.util.function.Function<Scope, Node> update) {
    return new Reducer(
        Node.statement("@Reduce ", type, " ", r, " = ", start, ";"),
        update,
        List.of(new Scope.Variable(r, type, false)));
  }

  private Reducer arithmetic(String r, Scope outside) {
    String type = dice.pick("int", "int", "long", "short", "byte", "char");
    String operator = dice.pick("+", "+", "*", "^", "&", "|");
    return scalar(
        r,
        type,
        expressions.leaf(type, outside),
        scope -> {
          Node value = expressions.of(dice.pick("int", "int", "long", "byte"), scope, 2);
          return switch (dice.below(4)) {
            case 0 -> Node.statement(r, " = (", type, ") (", value, " ", operator, " ", r, ");");
            case 1 ->
                operator.equals("+")
                    ? Node.statement(dice.pick(r + "++;", "--" + r + ";", r + " -= 3;"))
                    : Node.statement(r, " ", operator, "= ", value, ";");
            default -> Node.statement(r, " ", operator, "= ", value, ";");
          };
        });
  }

  private Reducer exactSum(String r) {
    String type = dice.pick("float", "double");
    return scalar(
        r,
        type,
        Node.of(null, dice.below(9)),
        scope ->
            Node.statement(
                r,
                dice.pick(" += (", " -= (", " += 0.5 * ("),
                expressions.of("int", scope, 2),
                " & 3);"));
  }

  /**
   * A value to compare. Adding zero rules out -0, whose place among equal zeros depends on order.
   */
  private Node key(String type, Scope scope, boolean numbers) {
    if (numbers && Expressions.isFloating(type)) {
      return Expressions.cast(type, expressions.of("int", scope, 2));
    }
    return Node.of(null, "(", expressions.of(type, scope, 2), dice.oneIn(2) ? " % 4" : "", " + 0)");
  }

  private Reducer extremum(String r, Scope outside) {
    String type = dice.pick(Expressions.WIDE);
    boolean most = dice.oneIn(2);
    int spelling = dice.below(5);
    String better = (most ? " >" : " <") + dice.pick(" ", "= ");
    return scalar(
        r,
        type,
        key(type, outside, spelling == 4),
        scope -> {
          String v = dice.name("x");
          Node test = expressions.of("boolean", scope, 1);
          Node update =
              switch (spelling) {
                case 0 ->
                    Node.of(null, r, most ? " = Math.max(" : " = Math.min(", r, ", ", v, ");");
                case 1 -> Node.of(null, "if (", v, better, r, ") ", r, " = ", v, ";");
                case 2 -> Node.of(null, "if (", test, " && ", v, better, r, ") ", r, " = ", v, ";");
                case 3 -> Node.of(null, r, " = ", v, better, r, " ? ", v, " : ", r, ";");
                default -> Node.of(null, r, " = ", r, better, v, " ? ", r, " : ", v, ";");
              };
          return Node.statement(
              "{ ", type, " ", v, " = ", key(type, scope, spelling == 4), "; ", update, " }");
        });
  }

  private Reducer flag(String r, Scope outside) {
    boolean any = dice.oneIn(2);
    return scalar(
        r,
        "boolean",
        dice.oneIn(4) ? expressions.leaf("boolean", outside) : Node.of(null, !any),
        scope -> {
          // What a short circuit skips must not fault, or the order would decide whether it does.
          Scope safe = scope.isolated();
          safe.mayFault = false;
          safe.helpers.clear();
          Node test = expressions.of("boolean", safe, 2);
          return switch (dice.below(4)) {
            case 0 -> Node.statement(r, any ? " |= " : " &= ", test, ";");
            case 1 -> Node.statement(r, " = ", r, any ? " || " : " && ", test, ";");
            case 2 -> Node.statement(r, " = ", test, any ? " || " : " && ", r, ";");
            default -> Node.statement("if (", test, ") ", r, " = ", any, ";");
          };
        });
  }

  private Reducer winner(String r, Scope outside) {
    String type = dice.pick(Expressions.WIDE);
    String where = r + "At";
    String better = dice.pick(" > ", " < ", " >= ", " <= ");
    boolean nested = dice.oneIn(4);
    return new Reducer(
        Node.statement(
            "@Reduce ",
            type,
            " ",
            r,
            " = ",
            key(type, outside, false),
            "; @Reduce int ",
            where,
            " = ",
            dice.between(-1, 3),
            ";"),
        scope -> {
          String v = dice.name("x");
          String label = dice.name("x");
          Node guard =
              dice.oneIn(3)
                  ? Node.of(null, expressions.of("boolean", scope, 2), nested ? ") if (" : " && ")
                  : Node.of(null);
          return Node.statement(
              "{ ",
              type,
              " ",
              v,
              " = ",
              key(type, scope, false),
              "; int ",
              label,
              " = ",
              dice.oneIn(2) ? Node.of(null, "i") : expressions.of("int", scope, 1),
              "; if (",
              guard,
              v,
              better,
              r,
              ") { ",
              r,
              " = ",
              v,
              "; ",
              where,
              " = ",
              label,
              "; } }");
        },
        List.of(new Scope.Variable(r, type, false), new Scope.Variable(where, "int", false)));
  }
}
