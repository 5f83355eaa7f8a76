package dev.merapi.random;

import java.util.Arrays;
import java.util.List;

/**
 * Loops in a row that invite fusion, over windows that overlap, rows that are shared, and arguments
 * that may be one array.
 */
final class OverlappingLoops implements LoopProgram {
  private static final List<String> ARRAYS = List.of("a", "b", "c", "d", "made");
  private static final int LENGTH = 8192;

  private final Dice dice;

  /** Arrays with the same number may be passed as one, so no loop copies between them. */
  private final int[] families;

  private final boolean flat;
  private final StringBuilder body = new StringBuilder("int[] made = new int[" + LENGTH + "];\n");
  private boolean hasRead;

  OverlappingLoops(Dice dice) {
    this.dice = dice;
    families = new int[] {0, 1, dice.below(3), dice.below(4), 4};
    flat = dice.oneIn(4);
    int subject = dice.below(ARRAYS.size());
    String window = window(subject);
    for (int loops = dice.between(2, 4); loops > 0; loops--) {
      if (dice.oneIn(4)) {
        subject = dice.below(ARRAYS.size());
        window = window(subject);
      }
      addLoop(subject, window);
    }
  }

  /** An element that several iterations may have. */
  private String window(int array) {
    if (!flat && dice.oneIn(5)) {
      return "rows[i][j]";
    }
    String index =
        flat
            ? dice.pick("i * hop", "i * hop + 1", "i", "i + 1", "i / 2")
            : dice.pick("i * hop + j", "i * hop + j * stride", "i + j", "j * hop + i", "i * m + j");
    return ARRAYS.get(array) + "[" + index + "]";
  }

  /** An element that one iteration has to itself. */
  private String own(int array) {
    return ARRAYS.get(array) + (flat ? "[i]" : "[i * m + j]");
  }

  private void addLoop(int subject, String window) {
    int other;
    do {
      other = dice.below(ARRAYS.size());
    } while (families[other] == families[subject]);
    String sum = dice.name("sum");
    // A read of the window and then a store to it is the pair that fusion most easily gets wrong.
    int kind = dice.oneIn(2) ? dice.below(7) : hasRead ? 2 : 0;
    hasRead = kind < 2;
    String statement =
        switch (kind) {
          case 0, 1 -> own(other) + dice.pick(" = ", " += ") + window + " + i;";
          case 2, 3 -> dice.pick("", "", "if (i % 3 > 0) ") + window + " = " + dice.below(9) + ";";
          case 4 -> own(subject) + " = " + own(other) + " * 3;";
          case 5 -> own(subject) + " ^= i;";
          default -> sum + " += " + window + " * (i + 1L);";
        };
    body.append("@Reduce long " + sum + " = 0;\n")
        .append("for (@Parallel int i = 0; i < n; i++) ")
        .append(flat ? "" : "for (@Parallel int j = 0; j < m; j++) ")
        .append(statement + "\nresult = result * 31 + " + sum + ";\n");
  }

  @Override
  public String parameters() {
    return "int[] a, int[] b, int[] c, int[] d, int[][] rows, int n, int m, int hop, int stride";
  }

  @Override
  public String body() {
    return body.toString();
  }

  @Override
  public Object[] arguments(Dice data) {
    int n = data.between(20, 50);
    int m = data.between(20, 50);
    int[][] arrays = new int[4][];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = numbers(data, LENGTH);
      for (int earlier = 0; earlier < i; earlier++) {
        arrays[i] = families[earlier] == families[i] && data.oneIn(2) ? arrays[earlier] : arrays[i];
      }
    }
    int[][] rows = new int[n][];
    boolean shares = data.oneIn(2);
    Arrays.setAll(rows, i -> shares && i > 0 && data.oneIn(3) ? rows[0] : numbers(data, m));
    int hop = data.pick(List.of(0, 1, m / 2, m - 1, m, n, 2 * m));
    int stride = data.pick(List.of(0, 1, 2, n));
    return new Object[] {arrays[0], arrays[1], arrays[2], arrays[3], rows, n, m, hop, stride};
  }

  private static int[] numbers(Dice data, int length) {
    int[] numbers = new int[length];
    Arrays.setAll(numbers, i -> data.between(10, 99));
    return numbers;
  }
}
