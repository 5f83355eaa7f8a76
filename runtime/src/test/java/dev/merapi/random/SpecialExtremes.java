package dev.merapi.random;

import java.lang.reflect.Array;
import java.util.List;

/** Minima, maxima and sums in every spelling and place, on data full of NaN and signed zeros. */
final class SpecialExtremes implements LoopProgram {
  private final Dice dice;
  private final String type;
  private final String beyond;
  private final String within;
  private final String call;
  private final String body;

  SpecialExtremes(Dice dice) {
    this.dice = dice;
    type = dice.pick("float", "float", "double");
    boolean most = dice.oneIn(2);
    beyond = most ? ">" : "<";
    within = most ? "<" : ">";
    call = most ? "Math.max" : "Math.min";
    body =
        switch (dice.below(6)) {
          case 0 -> intoArray();
          case 1 -> byRow();
          case 2 -> inFields();
          default -> scalars();
        };
  }

  /** A test that is true if the first is better, and either true or false for ties and NaN. */
  private String wins(String candidate, String held) {
    String equal = dice.pick(" ", "= ");
    return dice.oneIn(2)
        ? candidate + " " + beyond + equal + held
        : "!(" + candidate + " " + within + equal + held + ")";
  }

  private String plain(String held, String candidate) {
    return switch (dice.below(6)) {
      case 0 -> "%1$s = %3$s(%1$s, %2$s);".formatted(held, candidate, call);
      case 1, 2 -> "%1$s = %3$s ? %1$s : %2$s;".formatted(held, candidate, wins(held, candidate));
      case 3 -> "%1$s = %3$s ? %2$s : %1$s;".formatted(held, candidate, wins(candidate, held));
      default -> "if (%3$s) %1$s = %2$s;".formatted(held, candidate, wins(candidate, held));
    };
  }

  /** Updates {@code best} and {@code at} from {@code v}, which is {@code x[k]}. */
  private String update(boolean mayReadBack) {
    String take = ") { best = v; at = k; }";
    return switch (dice.below(mayReadBack ? 12 : 10)) {
      case 0, 1, 2 -> plain("best", "v");
      case 3 -> "{ " + plain("best", "v") + " " + plain("best", "w") + " }";
      case 4 -> "if (" + wins("v", "best") + take;
      case 5, 6 -> "if (at < 0 || " + wins("v", "best") + take;
      case 7 -> "if (v " + beyond + " best || v == best && k " + within + " at" + take;
      case 8 -> "if (" + wins("Math.abs(v)", "Math.abs(best)") + take;
      case 9 ->
          "if ("
              + (type.equals("float") ? "Float" : "Double")
              + ".compare(v, best) "
              + beyond
              + " 0"
              + take;
      case 10 -> "if (at < 0 || " + wins("x[k]", "x[at]") + ") at = k;";
      default -> "if (" + wins("x[k]", "x[first]") + ") first = k;";
    };
  }

  private String iteration(String update, String effect) {
    String guard = dice.oneIn(4) ? "if (keys[k] != 1) " : "";
    String value = dice.pick("x[k]", "x[k]", "x[k]", "Math.abs(x[k])");
    return "{ %1$s v = %2$s; %1$s w = y[k]; %3$s%4$s %5$s }\n"
        .formatted(type, value, guard, update, effect);
  }

  private String everyElement(String iteration) {
    String nest =
        "for (@Parallel int i = 0; i < n; i++) for (%sint j = 0; j < m; j++) { int k = i * m + j; %s }\n";
    return switch (dice.below(5)) {
      case 0 -> nest.formatted("@Parallel ", iteration);
      case 1 -> nest.formatted("", iteration);
      case 2 -> "for (@Parallel int k = n * m - 1; k >= 0; k--) " + iteration;
      default -> "for (@Parallel int k = 0; k < n * m; k++) " + iteration;
    };
  }

  private String variables() {
    return "@Reduce " + type + " best = start; @Reduce int at = -1; @Reduce int first = 0;\n";
  }

  private String scalars() {
    String effect = dice.pick("", "", "z[k] = v;", "x[k] = w;", "x[k] = 1; z[k] = x[k] + w;");
    boolean sums = dice.oneIn(8);
    String update = sums ? dice.pick("best += v;", "best -= v;") : update(effect.isEmpty());
    return variables()
        + everyElement(iteration(update, effect))
        + "result = Double.doubleToLongBits(best) + at * 31L + first;\n";
  }

  private String byRow() {
    String effect = dice.pick("", "", "z[k] = v;", "x[k] = w;");
    String update = dice.oneIn(6) ? "best += v;" : update(effect.isEmpty());
    return "for (@Parallel int i = 0; i < n; i++) {\n"
        + variables()
        + "for ("
        + dice.pick("", "@Parallel ")
        + "int k = i * m; k < i * m + m; k++) "
        + iteration(update, effect)
        + "cells[i] = best; places[i] = at * 31 + first; }\n";
  }

  private String inFields() {
    return "class Range { %1$s best; %1$s other; }\n".formatted(type)
        + "@Reduce Range range = new Range(); range.best = start; range.other = start;\n"
        + everyElement(
            iteration("{ " + plain("range.best", "v") + plain("range.other", "w") + " }", ""))
        + "result = Double.doubleToLongBits(range.best) / 3 + Double.doubleToLongBits(range.other);\n";
  }

  private String intoArray() {
    String update = dice.oneIn(6) ? "reduced[key] += v;" : plain("reduced[key]", "v");
    return "@Reduce "
        + type
        + "[] reduced = cells;\n"
        + everyElement(
            iteration(
                "{ int key = keys[k]; " + update + " }", dice.pick("", "z[k] = v;", "x[k] = w;")));
  }

  @Override
  public String parameters() {
    return "E[] x, E[] y, E[] z, E[] cells, int[] keys, int[] places, E start, int n, int m"
        .replace("E", type);
  }

  @Override
  public String body() {
    return body;
  }

  @Override
  public Object[] arguments(Dice data) {
    int n = data.between(1, 50);
    int m = data.oneIn(12) ? 0 : data.between(1, 120);
    List<Double> common =
        data.pick(
            List.of(
                List.of(-0.0),
                List.of(0.0, -0.0),
                List.of(0.0, -0.0, -1.0, -2.0),
                List.of(0.0, -0.0, 1.0, 2.0),
                List.of(-3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0)));
    List<Double> rare =
        data.pick(
            List.of(
                List.of(Double.NaN),
                List.of(Double.NaN, 9.0, -9.0, 20.0, -20.0),
                List.of(Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
                common));
    int odds = data.pick(List.of(2, 30, 1000));
    Object x = numbers(data, n * m + 1, common, rare, odds);
    Object y = numbers(data, n * m + 1, common, rare, odds);
    Object z =
        data.oneIn(4) && !body.contains("x[k] =")
            ? x
            : numbers(data, n * m + 1, common, rare, odds);
    int[] keys = new int[n * m];
    for (int k = 0; k < keys.length; k++) {
      keys[k] = data.below(n);
    }
    Object cells = numbers(data, n, common, rare, odds);
    Object start = Array.get(numbers(data, 1, common, rare, 3), 0);
    return new Object[] {x, y, z, cells, keys, new int[n], start, n, m};
  }

  private Object numbers(Dice data, int length, List<Double> common, List<Double> rare, int odds) {
    Object numbers = type.equals("float") ? new float[length] : new double[length];
    for (int i = 0; i < length; i++) {
      Array.setFloat(numbers, i, data.pick(data.oneIn(odds) ? rare : common).floatValue());
    }
    return numbers;
  }
}
