package dev.merapi.translator.schedule;

import java.util.List;
import java.util.Random;

/**
 * The source of a random kernel over {@code (a, b, c, d, bins, n, m, p)}. All its arithmetic is on
 * ints, so that every schedule owes the JVM's bits, and most of it tells one order from another.
 */
final class RandomNest {
  private static final List<String> HEADERS =
      List.of(
          "for (int k = 0; k < p; k++)",
          "for (int k = 1; k <= p - 1; k++)",
          "for (int k = p - 1; k >= 0; k--)",
          "for (int k = p; k > 2; k -= 3)",
          "for (int k = 0; k < p; k += 2)",
          "for (int k = 0; k < i; k++)",
          "for (int k = i; k < p; k++)",
          "for (int k = j; k >= 0; k--)",
          "for (int k = 0; k <= Math.min(i, j); k++)",
          "for (int q = 0; q < m / 8; q++) for (int k = 0; k < p; k++)",
          "for (int q = 0; q < p; q += 12) for (int k = q; k < Math.min(q + 12, p); k++)");
  private static final List<String> UPDATES =
      List.of(
          "s = s * 31 + %s * %s;",
          "s = s * 31 + %s * %s;",
          "s += %s * %s;",
          "s = Math.min(s, %s + %s);",
          "if (%s > 0) s = s * 3 + %s;");
  private static final List<String> FIRST_STEPS =
      List.of(
          "",
          "",
          "d[e] = d[e] * 2 + i;",
          "if (i > j) d[e] = j;",
          "for (int k = 0; k < p; k++) s = s * 5 + a[i * p + k];",
          "for (int k = 0; k < m % 3; k++) s = s * 7 + d[e] + k;");

  private final Random random;

  RandomNest(long seed) {
    random = new Random(seed);
  }

  /** A method of this name. Numbers that differ by one give different forms of loop. */
  String method(String name, int number) {
    int form = number % (HEADERS.size() + 7) - HEADERS.size();
    String last = pick(List.of("", "", "total += s;", "bins[s & 15] += i;"));
    String body =
        switch (form) {
          case 0 -> "s = a[Math.max(e - 1, 0)] * 3 + b[j * n + i];";
          case 1, 2 ->
              "@Reduce int r = 0; for (@Parallel int k = 0; k < p; k++) r += %s * b[k]; s = r;"
                  .formatted(row());
          case 3 ->
              HEADERS.get(random.nextInt(3)) + update(pick(List.of(row(), "a[k]")), "(b[k] + i)");
          case 4 -> HEADERS.get(0) + "s += %s * %s;".formatted(row(), column());
          case 5 ->
              """
    int t = 0;
    for (int q = 0; q < n % 3 + 1; q++) {
      int u = 0;
      for (int k = 0; k < p; k++) u = u * 3 + a[i * p + k] * t;
      for (int k = 0; k < p; k++) t = t * 5 + a[i * p + k] * b[k * m + j];
      t += u;
    }
    s = t;
    """;
          case 6 -> pick(FIRST_STEPS) + pick(HEADERS) + update("a[(z * n + i) * p + k]", column());
          default ->
              pick(FIRST_STEPS) + HEADERS.get(form + HEADERS.size()) + update(row(), column());
        };
    boolean line = form == 2 || form == 3;
    String columns =
        line
            ? "{ int j = 0;"
            : "for (@Parallel int j = 0; j < %s; j++) {"
                .formatted(random.nextInt(5) == 0 ? "Math.min(i, m)" : "m");
    return """
        public static int %s(int[] a, int[] b, int[] c, int[] d, @Reduce int[] bins, int n, int m, int p) {
          @Reduce int total = 0;
          %s for (@Parallel int i = 0; i < n; i++) %s
            int e = %s;
            int s = i - j;
            %s
            c[e] = s;
            %s
          }
          return total;
        }
        """
        .formatted(
            name,
            form == 6 ? "for (@Parallel int z = 0; z < 2 + n % 2; z++)" : "",
            columns,
            line ? "i" : form == 6 ? "(z * n + i) * m + j" : "i * m + j",
            body,
            form == 0 ? "bins[s & 15] += i;" : form == 4 ? "" : last);
  }

  private String update(String first, String second) {
    return pick(UPDATES).formatted(first, second);
  }

  private String row() {
    return pick(List.of("a[i * p + k]", "a[i * p + k]", "a[k * n + i]"));
  }

  private String column() {
    return pick(List.of("b[k * m + j]", "b[k * m + j]", "b[j * p + k]"));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
