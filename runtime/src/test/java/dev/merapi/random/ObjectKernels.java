package dev.merapi.random;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Generates kernels over the classes of {@link ObjectModel}: casts, virtual calls, boxes, nulls,
 * and stores into fields and arrays. An iteration uses only the elements at its own index, so two
 * meet only where the arguments share an object.
 */
final class ObjectKernels {
  static final String PARAMETERS =
      "Object[] anything, Thing[] things, Valued[] values, Coin[] coins, Coin[] spare,"
          + " Purse[] purses, Suit[] suits, Number[] numbers, Valued[][] table, Thing lone,"
          + " long[] out";

  private static final String MODEL = "dev.merapi.random.ObjectModel.";
  private static final String CLASSES = "Valued|Thing|Stone|Animal|Dog|Puppy|Hen|Coin|Purse|Suit";

  /** The expressions of type long on a reference {@code #} of each type. */
  private static final Map<String, List<String>> USES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("Thing", List.of("#.kind()", "#.count")),
              Map.entry("Animal", List.of("#.legs()", "(long) (#.weight * 4)", "#.kind()")),
              Map.entry("Dog", List.of("#.value()", "#.kind()")),
              Map.entry("Valued", List.of("#.value()")),
              Map.entry("Coin", List.of("#.value()", "#.hashCode()")),
              Map.entry("Purse", List.of("#.value()", "#.change()")),
              Map.entry("Suit", List.of("#.ordinal()", "#.value()")),
              Map.entry("Number", List.of("#.longValue()", "(long) (#.doubleValue() * 4)")),
              Map.entry("Integer", List.of("#.intValue()")),
              Map.entry("Double", List.of("#.hashCode()")),
              Map.entry("int[]", List.of("#[1]", "#.length")),
              Map.entry("float[]", List.of("(long) #[0]")),
              Map.entry("Coin[]", List.of("#.length", "#[2].value()"))));

  private static final List<String> TYPES = List.copyOf(USES.keySet());

  private record Variable(String type, String name) {}

  private final Dice dice;
  private final List<Variable> variables = new ArrayList<>();

  private ObjectKernels(long seed) {
    dice = new Dice(seed);
  }

  /** The members of a class with the method {@code kernel}, and {@code call} to launch it. */
  static Node generate(long seed) {
    return new ObjectKernels(seed).program();
  }

  private Node program() {
    List<Node> loops = new ArrayList<>();
    for (int count = dice.between(1, 2); count > 0; count--) {
      if (dice.oneIn(4)) {
        loops.add(Node.statement(loop(dice.pick("int i = 0; i < n", "int i = 1; i < 2"))));
      }
      loops.add(loop("@Parallel int i = 0; i < n"));
    }
    List<String> arguments = new ArrayList<>();
    for (String parameter : PARAMETERS.split(", ", -1)) {
      arguments.add("(" + parameter.split(" ", -1)[0] + ") a[" + arguments.size() + "]");
    }
    return Node.of(
        null,
        qualify("static void kernel(" + PARAMETERS + ") {\nint n = out.length;\n"),
        loops,
        "}\npublic static Call<?> call(Object[] a) { return Call.of(" + Source.CLASS + "::kernel, ",
        qualify(String.join(", ", arguments)),
        "); }\n");
  }

  private static String qualify(String code) {
    return code.replaceAll("\\b(" + CLASSES + ")\\b", MODEL + "$1");
  }

  private Node loop(String header) {
    variables.clear();
    List<Node> body = new ArrayList<>();
    for (int count = dice.between(2, 5); count > 0; count--) {
      body.add(Node.statement(qualify(statement())));
    }
    for (Variable variable : variables) {
      body.add(Node.statement(qualify(guarded(record(use(variable.type, variable.name))))));
    }
    return Node.of(null, "for (" + header + "; i++) {\n", body, "}\n");
  }

  private String statement() {
    if (dice.oneIn(4)) {
      // Read now and used last, so that stores come in between.
      String type = dice.pick("Object", "Valued", "Valued", "Coin", "Purse", "Thing", "Suit");
      String value = reference(type, 0);
      Variable variable = new Variable(type, dice.name("v"));
      variables.add(variable);
      return type + " " + variable.name + " = " + value + ";";
    }
    String action = action();
    return guarded(dice.oneIn(4) ? "if (" + condition() + ") " + action : action);
  }

  /** Most faults are caught and noted, since one that ends the launch hides all the rest. */
  private String guarded(String action) {
    if (dice.oneIn(30)) {
      return action;
    }
    return "try { "
        + action
        + " } catch (NullPointerException e) { out[i] += 1000; }"
        + " catch (ClassCastException e) { out[i] += 2000; }"
        + " catch (ArrayStoreException e) { out[i] += 3000; }";
  }

  private String action() {
    return switch (dice.below(14)) {
      case 0, 1 -> dice.pick("coins", "spare") + "[i] = " + orNull("Coin") + ";";
      case 2 -> "purses[i] = " + orNull("Purse") + ";";
      case 3 -> "suits[i] = " + orNull("Suit") + ";";
      case 4 ->
          dice.pick("table[i][1]", "table[i][1]", "values[i]")
              + " = "
              + orNull(dice.pick("Coin", "Suit"))
              + ";";
      case 5 -> "things[i].count += (int) " + number(1) + ";";
      case 6 ->
          "if (things[i] instanceof Animal a) " + dice.pick("a.weight *= 2;", "a.toy.count--;");
      default -> record(number(2));
    };
  }

  private static String record(String number) {
    return "out[i] = out[i] * 31 + " + number + ";";
  }

  private String orNull(String type) {
    return dice.oneIn(4) ? "null" : reference(type, 1);
  }

  private String number(int depth) {
    String type = dice.pick(TYPES);
    return switch (dice.below(depth == 0 ? 2 : 4)) {
      case 0 -> use(type, reference(type, depth));
      case 1 -> use("Object", reference("Object", depth));
      case 2 -> "(" + condition() + " ? " + number(depth - 1) + " : -7)";
      default -> "(" + number(depth - 1) + " - " + number(depth - 1) + ")";
    };
  }

  private String use(String type, String reference) {
    if (!type.equals("Object")) {
      return dice.pick(USES.get(type)).replace("#", reference);
    }
    String tested = dice.pick(TYPES);
    String name = dice.name("t");
    String otherwise = dice.oneIn(2) ? "-1" : use(type, reference);
    return "((Object) %s instanceof %s %s ? %s : %s)"
        .formatted(reference, tested, name, use(tested, name), otherwise);
  }

  private String condition() {
    return switch (dice.below(6)) {
      case 0 -> "i % 2 == 0";
      case 1 -> reference(dice.pick(TYPES), 1) + " == null";
      case 2 ->
          "(Object) "
              + reference("Object", 1)
              + " == "
              + reference(dice.pick("Thing", "Suit", "int[]"), 1);
      case 3 -> reference("Coin", 1) + ".equals(" + reference("Object", 0) + ")";
      case 4 ->
          "((Object) " + reference("Object", 1) + ").getClass() == " + dice.pick(TYPES) + ".class";
      default -> "(Object) " + reference("Object", 1) + " instanceof " + dice.pick(TYPES);
    };
  }

  /** An expression of a type. At depth 0 it cannot fault if the type has an array of its own. */
  private String reference(String type, int depth) {
    List<String> simple = new ArrayList<>(elementsOf(type));
    for (Variable variable : variables) {
      if (variable.type.equals(type)) {
        simple.add(variable.name);
      }
    }
    if (!simple.isEmpty() && (depth == 0 || dice.oneIn(2))) {
      return dice.pick(simple);
    } else if (simple.isEmpty() || dice.oneIn(4)) {
      return "((" + type + ") (Object) " + reference("Object", Math.max(depth - 1, 0)) + ")";
    } else if (dice.oneIn(3)) {
      return "((%s) (i %% 3 == 0 ? %s : %s))"
          .formatted(type, reference(type, depth - 1), reference(type, depth - 1));
    }
    return derived(type, depth - 1);
  }

  private String derived(String type, int depth) {
    return switch (type) {
      case "Object" ->
          dice.oneIn(2) ? reference("Thing", depth) + ".held" : reference(dice.pick(TYPES), depth);
      case "Thing" -> reference("Animal", depth) + ".toy";
      case "Valued" -> reference(dice.pick("Coin", "Purse", "Suit", "Dog"), depth);
      case "Coin" ->
          dice.oneIn(2) ? reference("Purse", depth) + ".coin()" : "new Coin((int) out[i] + i)";
      case "Purse" -> "new Purse(" + orNull("Coin") + ", " + orNull("Suit") + ", (short) out[i])";
      case "Suit" ->
          dice.oneIn(2)
              ? reference("Purse", depth) + ".suit()"
              : dice.pick("Suit.CLUBS", "Suit.HEARTS");
      default -> "((Number) " + dice.pick("Integer.valueOf(i)", "Double.valueOf(i / 2.0)") + ")";
    };
  }

  private static List<String> elementsOf(String type) {
    return switch (type) {
      case "Object" ->
          List.of("anything[i]", "anything[i]", "things[i]", "values[i]", "numbers[i]");
      case "Thing" -> List.of("things[i]", "things[i]", "lone");
      case "Valued" -> List.of("values[i]", "values[i]", "table[i][1]");
      case "Coin" -> List.of("coins[i]", "spare[i]");
      case "Purse" -> List.of("purses[i]");
      case "Suit" -> List.of("suits[i]");
      case "Number" -> List.of("numbers[i]");
      default -> List.of();
    };
  }
}
