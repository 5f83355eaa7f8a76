package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;

/** Makes the class of a random kernel from a seed. */
final class Programs {
  private static final String LIBRARY =
      """
      record Pair(int count, float weight) {
        Pair plus(Pair other) { return new Pair(count * 3 + other.count, weight - other.weight); }
      }
      static final class Counter {
        long state;
        Counter(long seed) { state = seed; }
        void advance() { state = state * 6364136223846793005L + 1; }
      }
      """;

  private final Dice dice;
  private final Expressions expressions;
  private final Statements statements;
  private final boolean regular;
  private final String element;
  private final Scope scope = new Scope();
  private final List<Scope.Table> arrays = new ArrayList<>();

  private Programs(long seed) {
    dice = new Dice(seed);
    expressions = new Expressions(dice);
    statements = new Statements(dice, expressions);
    regular = dice.below(5) < 2;
    element = dice.pick("float", "float", "float", "int", "double", "long");
    scope.mayFault = dice.oneIn(5);
  }

  /** The members of the class. */
  static Node generate(long seed) {
    return new Programs(seed).members();
  }

  /** A statement that makes the kernel's result depend on a variable. */
  static Node fold(Scope.Variable variable) {
    String value = variable.name();
    if (Expressions.isFloating(variable.type())) {
      value = "Double.doubleToLongBits(" + value + ")";
    } else if (variable.type().equals("boolean")) {
      value = "(" + value + " ? 1 : 0)";
    }
    return Node.statement("result = result * 31 + ", value, ";");
  }

  private Node members() {
    List<Node> helpers = new ArrayList<>();
    for (int i = regular ? 0 : dice.below(3); i > 0; i--) {
      helpers.add(helper());
    }
    String narrow = dice.pick("byte", "short", "char", "boolean");
    String parameters =
        "int n, int m, long l, float f, E[] a, E[] b, E[] c, E[] d, int[] ints, N[] narrow, @Reduce int[] bins, E[][] rows"
            .replace("E[", element + "[")
            .replace("N[", narrow + "[");
    scope
        .declare("n", "int", false)
        .declare("m", "int", false)
        .declare("l", "long", false)
        .declare("f", "float", false);
    for (String name : List.of("a", "b", "c", "d")) {
      arrays.add(new Scope.Table(name, element, 31, true));
    }
    arrays.addAll(
        List.of(
            new Scope.Table("ints", "int", 31, true), new Scope.Table("narrow", narrow, 31, true)));
    scope.tables.addAll(regular ? List.of() : arrays);
    List<String> casts = new ArrayList<>();
    for (String parameter : parameters.replace("@Reduce ", "").split(", ", -1)) {
      casts.add("(" + parameter.substring(0, parameter.indexOf(' ')) + ") x[" + casts.size() + "]");
    }
    return Node.of(
        null,
        "public static final boolean REGULAR = ",
        regular,
        ";\n",
        LIBRARY,
        helpers,
        "@Kernel public static long kernel(",
        parameters,
        ") {\nlong result = 0;\n",
        body(),
        "return result;\n}\n",
        "public static Call<Long> call(Object[] x) { return Call.of(",
        Source.CLASS,
        "::kernel, ",
        String.join(", ", casts),
        "); }\n",
        onSlices(parameters, casts));
  }

  /** The same kernel, with the four main arrays on the device. */
  private String onSlices(String parameters, List<String> casts) {
    String type = Character.toUpperCase(element.charAt(0)) + element.substring(1) + "Array";
    List<String> arguments = new ArrayList<>(casts);
    for (int i = Inputs.FIRST_ARRAY; i < Inputs.FIRST_ARRAY + Inputs.MAIN_ARRAYS; i++) {
      arguments.set(i, "(" + type + ") x[" + i + "]");
    }
    return "static long sliced("
        + parameters.replaceAll(element + "\\[] ([a-d]),", type + " $1,")
        + ") { return kernel(n, m, l, f, a.asArray(), b.asArray(), c.asArray(), d.asArray(), ints, narrow, bins, rows); }\n"
        + "public static Call<Long> callSliced(Object[] x) { return Call.of("
        + Source.CLASS
        + "::sliced, "
        + String.join(", ", arguments)
        + "); }\n";
  }

  private Node helper() {
    Scope inside = scope.copy().declare("n", "int", false);
    inside.returnType = dice.pick(Expressions.ALL);
    inside.loops = 1;
    List<String> types = new ArrayList<>();
    StringBuilder parameters = new StringBuilder("int n");
    for (int i = dice.between(1, 3); i > 0; i--) {
      String name = dice.name("p");
      types.add(dice.pick(Expressions.ALL));
      inside.declare(name, types.get(types.size() - 1), true);
      parameters.append(", ").append(types.get(types.size() - 1)).append(' ').append(name);
    }
    String name = dice.name("helper");
    // A large helper that is called several times becomes a function of its own.
    List<Node> body = statements.several(inside, dice.oneIn(6) ? 16 : 4, 2);
    Node result = expressions.of(inside.returnType, inside, 3);
    scope.helpers.add(new Scope.Helper(name, inside.returnType, types));
    return Node.statement(
        "static ",
        inside.returnType,
        " ",
        name,
        "(",
        parameters,
        ") {\n",
        body,
        "return ",
        result,
        ";\n}");
  }

  private List<Node> body() {
    Nests nests = new Nests(dice, expressions, statements, element, regular);
    List<Node> code = new ArrayList<>();
    if (dice.oneIn(3)) {
      code.add(Node.statement(element, "[] temporary = new ", element, "[a.length];"));
      Scope.Table temporary = new Scope.Table("temporary", element, 31, true);
      arrays.addAll(List.of(temporary, temporary));
      arrays.remove(0);
    }
    for (int i = dice.between(1, regular ? 4 : 2); i > 0; i--) {
      if (!regular && dice.oneIn(3)) {
        code.addAll(serial());
      }
      List<Scope.Table> distinct = arrays.stream().distinct().toList();
      if (dice.oneIn(6)) {
        String sweep = dice.name("sweep");
        Scope inner = scope.copy().declare(sweep, "int", false);
        code.add(
            Node.statement(
                "for (int ",
                sweep,
                " = 0; ",
                sweep,
                " < ",
                dice.pick("2", "(m & 3)"),
                "; ",
                sweep,
                "++) {\n",
                nests.one(inner, distinct),
                Node.statement(element, "[] swapped = b; b = c; c = swapped;"),
                "}"));
      } else if (i > 1 && dice.oneIn(8)) {
        code.add(
            Node.statement(
                "if (",
                dice.pick("n > 4", "(m & 1) == 0", "result > 0"),
                ") {\n",
                nests.one(scope.copy(), distinct),
                dice.oneIn(2) ? "if (l > 0) return result;" : "",
                "}"));
      } else {
        code.add(nests.one(scope, distinct));
      }
    }
    code.addAll(!regular && dice.oneIn(3) ? serial() : List.of());
    return code;
  }

  private List<Node> serial() {
    Scope inner = scope.copy();
    inner.returnType = dice.oneIn(4) ? "long" : null;
    List<Node> code = new ArrayList<>(statements.several(inner, 5, 2));
    for (Scope.Variable variable :
        inner.variables.subList(scope.variables.size(), inner.variables.size())) {
      code.add(fold(variable));
    }
    return List.of(Node.statement("{\n", code, "}"));
  }
}
