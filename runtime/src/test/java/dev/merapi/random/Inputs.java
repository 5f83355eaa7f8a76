package dev.merapi.random;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;

/** The arguments of one run of a program, which can be made again and again. */
final class Inputs {
  static final int FIRST_ARRAY = 4;
  static final int MAIN_ARRAYS = 4;
  private static final int LARGEST_INTERPRETED = 48;

  private final long seed;
  private final Class<?>[] types;
  private final int n;
  private final int m;

  /** Whether the device gets the main arrays as slices of device arrays. */
  final boolean sliced;

  /** Whether two of the arrays are the same one. */
  final boolean overlaps;

  /** Only programs whose accesses are all regular get large or overlapping arguments. */
  Inputs(long seed, Class<?>[] types, boolean regular) {
    this.seed = seed;
    this.types = types;
    Dice dice = new Dice(~seed);
    int most = regular && dice.oneIn(8) ? 200 : dice.oneIn(4) ? 40 : 12;
    boolean round = dice.oneIn(4);
    n = size(dice, most, round);
    m = size(dice, most, round);
    overlaps = regular && dice.oneIn(4);
    sliced = dice.oneIn(3);
  }

  private static int size(Dice dice, int most, boolean round) {
    int size = dice.oneIn(12) ? dice.below(2) : dice.between(most / 4, most);
    return round ? size & -4 : size;
  }

  boolean isSmall() {
    return Math.max(n, m) <= LARGEST_INTERPRETED;
  }

  Object[] make() {
    Dice dice = new Dice(seed);
    Object[] arguments = new Object[types.length];
    System.arraycopy(
        new Object[] {n, m, dice.bits() >> dice.below(64), (float) number(dice, true)},
        0,
        arguments,
        0,
        FIRST_ARRAY);
    int side = Math.max(n, m) + Nests.MARGIN;
    boolean wild = dice.oneIn(3);
    for (int i = FIRST_ARRAY; i < types.length - 1; i++) {
      // Now and then an array ends just where the loops do, or just before.
      int length = dice.oneIn(24) ? Math.max(32, n * m + dice.between(-1, 1)) : side * side;
      arguments[i] = array(dice, types[i].getComponentType(), length, wild);
    }
    Class<?> row = types[types.length - 1].getComponentType();
    Object[] rows = (Object[]) Array.newInstance(row, n);
    boolean jagged = dice.oneIn(2);
    Arrays.setAll(
        rows, i -> array(dice, row.getComponentType(), jagged ? dice.below(m + 1) : m, wild));
    arguments[types.length - 1] = rows;
    if (overlaps) {
      int first = dice.below(MAIN_ARRAYS);
      arguments[FIRST_ARRAY + first] =
          arguments[FIRST_ARRAY + (first + dice.between(1, 3)) % MAIN_ARRAYS];
    }
    return arguments;
  }

  private static Object array(Dice dice, Class<?> type, int length, boolean wild) {
    Object array = Array.newInstance(type, length);
    for (int i = 0; i < length; i++) {
      long whole = wild && dice.oneIn(4) ? dice.bits() >> dice.below(64) : dice.between(-20, 20);
      Array.set(
          array,
          i,
          switch (type.getName()) {
            case "boolean" -> (Object) (whole > 0);
            case "byte" -> (byte) whole;
            case "short" -> (short) whole;
            case "char" -> (char) whole;
            case "int" -> (int) whole;
            case "long" -> whole;
            case "float" -> (float) number(dice, wild);
            default -> number(dice, wild);
          });
    }
    return array;
  }

  private static double number(Dice dice, boolean wild) {
    if (wild && dice.oneIn(16)) {
      return dice.pick(
          List.of(Double.NaN, -0.0, 0.0, Double.POSITIVE_INFINITY, -1e30, 2147483648.0));
    }
    return dice.oneIn(2) ? dice.between(-8, 8) : dice.between(-100_000, 100_000) / 997.0;
  }

  @Override
  public String toString() {
    return "n = "
        + n
        + ", m = "
        + m
        + (overlaps ? ", overlapping" : "")
        + (sliced ? ", sliced" : "");
  }
}
