package dev.merapi.random;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Random parallel loop nests, in the shapes that the compiler treats specially. Each writes one
 * array, at an index of its own, and reads the others.
 */
final class Nests {
  /** Indices stay within arrays of {@code (max(n, m) + MARGIN)} squared elements. */
  static final int MARGIN = 6;

  private final Dice dice;
  private final Expressions expressions;
  private final Statements statements;
  private final Reducers reducers;
  private final String element;

  /** Whether every access is affine and unconditional, so that any harmful overlap can be found. */
  private final boolean regular;

  private Scope.Table output;
  private List<Scope.Table> inputs;
  private List<Reducers.Reducer> active;

  Nests(
      Dice dice, Expressions expressions, Statements statements, String element, boolean regular) {
    this.dice = dice;
    this.expressions = expressions;
    this.statements = statements;
    this.reducers = new Reducers(dice, expressions);
    this.element = element;
    this.regular = regular;
  }

  /** A nest with the declarations of its reductions, whose results join the scope. */
  Node one(Scope host, List<Scope.Table> arrays) {
    Scope.Table previous = output;
    output = dice.pick(arrays);
    inputs = new ArrayList<>(arrays);
    inputs.remove(output);
    // Reading what the nest before wrote is what gives fusion its chances.
    if (inputs.contains(previous)) {
      inputs.addAll(Collections.nCopies(inputs.size(), previous));
    }
    active = new ArrayList<>();
    for (int i = dice.oneIn(2) ? 0 : dice.between(1, 2); i > 0; i--) {
      active.add(reducers.one(host.isolated()));
    }
    Scope scope = host.isolated();
    scope.tables.removeIf(table -> regular || table.name().equals(output.name()));
    Node nest =
        switch (dice.below(regular ? 9 : 15)) {
          case 0, 1, 2 -> stream(scope, true);
          case 3 -> stream(scope, false);
          case 4, 5 -> plane(scope);
          case 6 -> contraction(scope);
          case 7 -> window(scope);
          case 8 -> rows(scope);
          case 9 -> triangle(scope);
          case 10 -> histogram(scope);
          case 11 -> box(scope);
          case 12 -> each(scope);
          case 13 -> records(scope);
          default -> jagged(scope);
        };
    List<Node> folds = new ArrayList<>();
    for (Reducers.Reducer reducer : active) {
      for (Scope.Variable result : reducer.results()) {
        folds.add(Programs.fold(result));
        if (dice.oneIn(3)) {
          host.variables.add(result);
        }
      }
    }
    return Node.statement(
        active.stream().map(Reducers.Reducer::declaration).toList(),
        nest,
        Source.END_NEST,
        "\n",
        folds);
  }

  private static Node parallel(String header, Object... body) {
    return Node.of(
        null,
        "for (@Parallel ",
        header,
        ") {",
        Source.ITERATION,
        "\n",
        Node.of(null, body),
        Source.END_ITERATION,
        "}\n");
  }

  private Node read(Scope scope, String index) {
    Scope.Table input = dice.pick(inputs);
    String name = dice.name("e");
    scope.declare(name, input.type(), false);
    return Node.statement(input.type(), " ", name, " = ", input.name(), "[", index, "];");
  }

  private List<Node> reads(Scope scope, String... indices) {
    List<Node> reads = new ArrayList<>();
    for (int i = dice.between(1, 3); i > 0; i--) {
      reads.add(read(scope, dice.pick(indices)));
    }
    return reads;
  }

  /** The rest of an iteration: some code, the reductions, and a store at its own index. */
  private Node finish(Scope scope, String own) {
    List<Node> code = new ArrayList<>();
    if (!regular) {
      scope.jumps.add("continue;");
      code.addAll(statements.several(scope, 4, 2));
    }
    for (Reducers.Reducer reducer : active) {
      for (int i = dice.oneIn(4) ? 2 : 1; i > 0; i--) {
        code.add(reduce(reducer, scope));
      }
    }
    if (own != null && (active.isEmpty() || !dice.oneIn(3))) {
      Node target = Node.of(null, output.name(), "[", own, "]");
      Node value = expressions.of(output.type(), scope, 2);
      code.add(
          dice.oneIn(4)
              ? statements.update(target, output.type(), scope)
              : Node.statement(target, " = ", mix(value, scope), ";"));
    }
    return Node.of(null, code);
  }

  /** Folds in the latest variables, so that little of what was generated is dead. */
  private Node mix(Node value, Scope scope) {
    String type = value.type();
    Node mixed = value;
    List<Scope.Variable> all = scope.variables;
    for (Scope.Variable variable :
        all.subList(Math.max(0, all.size() - (regular ? 2 : 5)), all.size())) {
      Node term = Node.of(variable.type(), variable.name());
      // Through int, or one NaN would hide all the rest.
      term = Expressions.cast(type, regular ? term : Expressions.cast("int", term));
      mixed =
          Expressions.watched(
              Node.of(
                  type,
                  "((",
                  type,
                  ") (",
                  mixed,
                  type.equals("boolean") ? " ^ " : " + ",
                  term,
                  "))"));
    }
    return mixed;
  }

  private Node reduce(Reducers.Reducer reducer, Scope outer) {
    Scope scope = outer.copy();
    String k = dice.name("k");
    return switch (dice.below(6)) {
      case 0 ->
          Node.statement(
              "if (",
              expressions.of("boolean", scope, 2),
              ") {",
              reducer.update().apply(scope),
              "}");
      case 1 ->
          Node.statement(
              "for (int ",
              k,
              " = 0; ",
              k,
              " < ",
              dice.pick("2", "(m & 3)", "(i & 3)"),
              "; ",
              k,
              "++) {",
              reducer.update().apply(scope.declare(k, "int", false)),
              "}");
      default -> reducer.update().apply(scope);
    };
  }

  private Node stream(Scope scope, boolean plain) {
    scope.declare("i", "int", false);
    if (plain) {
      return parallel("int i = 0; i < n * m; i++", reads(scope, "i"), finish(scope, "i"));
    }
    String header =
        dice.pick(
            "int i = 2; i < n * m; i++",
            "int i = n * m + 1; i >= 2; i--",
            "int i = 2; i <= n * m; i += 3",
            "int i = n * m; i > 1; i -= (m & 3) + 1",
            "int i = 2; i + 1 < n * m; i += 2",
            "int i = 2; i != n + 2; i++",
            "int i = m + 2; i < n; i++",
            "int i = 2; i < (long) n * m; i++");
    return parallel(
        header, reads(scope, "i", "i - 1", "i + 1", "i - 2", "i + n", "2"), finish(scope, "i"));
  }

  private Node plane(Scope scope) {
    scope.declare("i", "int", false).declare("j", "int", false);
    boolean stencil = dice.oneIn(2);
    String first = stencil ? "int i = 1; i < n - 1; i++" : "int i = 0; i < n; i++";
    String second = stencil ? "int j = 1; j < m - 1; j++" : "int j = 0; j < m; j++";
    List<Node> reads =
        stencil
            ? reads(
                scope,
                "i * m + j - 1",
                "i * m + j + 1",
                "(i - 1) * m + j",
                "(i + 1) * m + j + 1",
                "i * m + j")
            : reads(scope, "i * m + j", "i * m + j", "j * n + i", "i", "j");
    boolean swapped = dice.oneIn(4);
    return parallel(
        swapped ? second : first,
        parallel(swapped ? first : second, reads, finish(scope, "i * m + j")));
  }

  /** Declares a value that a serial loop accumulates from two arrays. */
  private Node accumulate(Scope scope, String loops, String left, String right) {
    String sum = dice.name("s");
    Node start = expressions.leaf(element, scope);
    Scope inner = scope.copy();
    List<Node> reads = List.of(read(inner, left), read(inner, right));
    List<Scope.Variable> last =
        inner.variables.subList(inner.variables.size() - 2, inner.variables.size());
    Node a = Expressions.cast(element, Node.of(last.get(0).type(), last.get(0).name()));
    Node b = Expressions.cast(element, Node.of(last.get(1).type(), last.get(1).name()));
    Node step =
        switch (dice.below(4)) {
          case 0 -> Node.of(element, "Math.min(", sum, ", ", a, " + ", b, ")");
          case 1 -> Node.of(element, sum, " + ", expressions.of(element, inner, 2), " - ", b);
          default ->
              Node.of(element, sum, " + ", Expressions.watched(Node.of(element, a, " * ", b)));
        };
    scope.declare(sum, element, false);
    return Node.statement(
        element,
        " ",
        sum,
        " = ",
        start,
        "; ",
        loops,
        " {\n",
        reads,
        sum,
        " = ",
        Expressions.watched(step),
        "; }");
  }

  private Node contraction(Scope scope) {
    scope.declare("i", "int", false).declare("j", "int", false);
    String depth = dice.pick("n", "m", "(n + 3)");
    Node sum =
        accumulate(
            scope,
            "for (int k = 0; k < " + depth + "; k++)",
            dice.pick("i * " + depth + " + k", "i * " + depth + " + k", "k * n + i"),
            dice.pick("k * m + j", "k * m + j", "j * " + depth + " + k"));
    return parallel(
        "int i = 0; i < n; i++",
        parallel("int j = 0; j < m; j++", sum, finish(scope, "i * m + j")));
  }

  private Node window(Scope scope) {
    scope.declare("i", "int", false).declare("j", "int", false);
    String radius = dice.pick("1", "2", "(m & 3)");
    String loops = "for (int y = -R; y <= R; y++) for (int x = -R; x <= R; x++)";
    String index = "(i + y + 3) * m + j + x + 3";
    String weight = "(y + 3) * 5 + x + 3";
    switch (regular ? 0 : dice.below(4)) {
      case 1 ->
          index = "Math.min(Math.max(i + y, 0), n - 1) * m + Math.max(Math.min(j + x, m - 1), 0)";
      case 2 -> {
        loops += " if (i + y >= 0 && i + y < n && j + x >= 0 && j + x < m)";
        index = "(i + y) * m + j + x";
      }
      case 3 -> {
        loops =
            "for (int y = Math.max(0, i - R); y <= Math.min(n - 1, i + R); y++)"
                + " for (int x = Math.max(0, j - R); x < Math.min(m, j + R + 1); x++)";
        index = "y * m + x";
        weight = "(y - i + 3) * 5 + x - j + 3";
      }
      default -> {}
    }
    Node sum = accumulate(scope, loops.replace("R", radius), index, weight);
    return parallel(
        "int i = 0; i < n; i++",
        parallel("int j = 0; j < m; j++", sum, finish(scope, "i * m + j")));
  }

  private Node rows(Scope scope) {
    scope.declare("i", "int", false);
    if (dice.oneIn(2)) {
      Node sum =
          accumulate(
              scope,
              "for (int k = 0; k < m; k++)",
              dice.pick("i * m + k", "k * n + i", "i + k", "k"),
              "k");
      return parallel("int i = 0; i < n; i++", sum, finish(scope, "i"));
    }
    Reducers.Reducer row = reducers.one(scope);
    Scope inner = scope.copy().declare("j", "int", false);
    Node body = Node.of(null, reads(inner, "i * m + j", "j"), row.update().apply(inner));
    Node loop =
        dice.oneIn(2)
            ? parallel("int j = 0; j < m; j++", body)
            : Node.of(null, "for (int j = 0; j < m; j++) {", body, "}\n");
    scope.variables.addAll(row.results());
    return parallel("int i = 0; i < n; i++", row.declaration(), loop, finish(scope, "i"));
  }

  /** Reads and writes, in any order, the adjacent elements that an iteration owns. */
  private Node records(Scope scope) {
    scope.declare("i", "int", false);
    int size = dice.pick(List.of(2, 3, 4, 6, 8));
    List<Node> steps = new ArrayList<>();
    for (int step = dice.between(size, 2 * size); step > 0; step--) {
      String to = output.name() + "[" + size + " * i + " + step % size + "]";
      String from = output.name() + "[" + size + " * i + " + dice.below(size) + "]";
      String operator = dice.pick(" = ", " += ", " -= ");
      steps.add(Node.statement(to, output.type().equals("boolean") ? " ^= " : operator, from, ";"));
    }
    return parallel("int i = 0; i < n * m / " + size + "; i++", steps, finish(scope, null));
  }

  private Node triangle(Scope scope) {
    scope.declare("i", "int", false).declare("j", "int", false);
    String inner =
        dice.pick("int j = i; j < n; j++", "int j = 0; j <= i; j++", "int j = i; j > 0; j -= 2");
    return parallel(
        "int i = 0; i < n; i++",
        parallel(inner, reads(scope, "i * n + j", "j * n + i"), finish(scope, "i * n + j")));
  }

  private Node box(Scope scope) {
    scope.declare("h", "long", false).declare("i", "int", false).declare("j", "int", false);
    String own = "((int) h * (n / 3) + i) * m + j";
    return parallel(
        "long h = 0; h < 3; h++",
        parallel(
            "int i = 0; i < n / 3; i++",
            parallel("int j = 0; j < m; j++", reads(scope, own, "j"), finish(scope, own))));
  }

  private Node each(Scope scope) {
    Scope.Table input = dice.pick(inputs);
    Node index = Expressions.cast("int", Node.of(input.type(), "each"));
    scope.declare("each", input.type(), false).declare("i", "int", false);
    return parallel(
        input.type() + " each : " + input.name(), "int i = ", index, ";\n", finish(scope, null));
  }

  private Node histogram(Scope scope) {
    scope.declare("i", "int", false);
    List<Node> reads = reads(scope, "i");
    Node bin =
        Node.of(null, "int bin = ", expressions.of("int", scope, 2), dice.pick(" & 7;", " & 31;"));
    Node value = Node.of(null, " int weight = ", expressions.of("int", scope, 2), "; ");
    String update =
        dice.pick(
            "bins[bin]++;",
            "bins[bin] += weight;",
            "bins[bin] ^= weight;",
            "bins[bin] -= weight; bins[0]++;",
            "bins[bin] = Math.max(bins[bin], weight);",
            "if (weight < bins[bin]) bins[bin] = weight;",
            "if (weight > 2) bins[bin] += 2; else bins[bin]--;");
    return parallel(
        "int i = 0; i < n * m; i++", reads, Node.statement(bin, value, update), finish(scope, "i"));
  }

  private Node jagged(Scope scope) {
    scope.declare("i", "int", false).declare("cell", element, false);
    if (dice.oneIn(2)) {
      return parallel(
          "int i = 0; i < rows.length; i++",
          element,
          " cell = 0; for (",
          element,
          " each : rows[i]) cell += each;\n",
          finish(scope, "i"));
    }
    scope.declare("j", "int", false);
    Node rest = finish(scope, null);
    Node store =
        Node.statement("rows[i][j] = ", mix(expressions.of(element, scope, 2), scope), ";");
    return parallel(
        "int i = 0; i < rows.length; i++",
        parallel(
            "int j = 0; j < rows[i].length; j++", element, " cell = rows[i][j];\n", rest, store));
  }
}
