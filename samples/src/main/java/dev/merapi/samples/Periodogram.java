package dev.merapi.samples;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The power, from 0 to 1, at evenly spaced frequencies. */
record Periodogram(double lowest, double step, double[] powers) {
  private static final int WIDTH = 900;
  private static final int HEIGHT = 300;
  private static final int TICKS = 5;

  double frequency(int index) {
    return lowest + index * step;
  }

  double period(int index) {
    return 1 / frequency(index);
  }

  /** Returns the indices of the highest local maxima, the highest first. */
  List<Integer> peaks(int count) {
    return IntStream.range(0, powers.length)
        .filter(i -> i == 0 || powers[i] > powers[i - 1])
        .filter(i -> i == powers.length - 1 || powers[i] >= powers[i + 1])
        .boxed()
        .sorted(Comparator.comparingDouble(i -> -powers[i]))
        .limit(count)
        .toList();
  }

  /** Plots in SVG, which leaves the text to the viewer: a server's JDK often has no fonts. */
  String toSvg() {
    double top = Math.max(0.01, 1.05 * Arrays.stream(powers).max().orElseThrow());
    StringBuilder marks = new StringBuilder();
    for (int tick = 0; tick <= TICKS; tick++) {
      marks.append(
          format(
              "<text x='%d' y='%d'>%.3g</text><text x='-24' y='%d'>%.2f</text>%n",
              WIDTH * tick / TICKS,
              HEIGHT + 18,
              frequency(powers.length * tick / TICKS),
              HEIGHT - HEIGHT * tick / TICKS + 4,
              top * tick / TICKS));
    }
    return format(
        """
        <svg xmlns='http://www.w3.org/2000/svg' viewBox='-70 -20 1000 370'
             font-family='sans-serif' font-size='13' text-anchor='middle'>
        <rect x='-70' y='-20' width='1000' height='370' fill='white'/>
        <rect width='%d' height='%d' fill='none' stroke='gray'/>
        <path stroke='firebrick' d='%s'/>
        %s<text x='450' y='342'>frequency (cycles per unit of time)</text>
        <text transform='translate(-54 150) rotate(-90)'>power</text>
        </svg>
        """,
        WIDTH, HEIGHT, bars(top), marks);
  }

  /** Draws the highest power in each column, so that no narrow peak is lost between two. */
  private String bars(double top) {
    StringBuilder path = new StringBuilder();
    for (int x = 0; x < WIDTH; x++) {
      int from = (int) ((long) powers.length * x / WIDTH);
      int to = Math.max(from + 1, (int) ((long) powers.length * (x + 1) / WIDTH));
      double highest = Arrays.stream(powers, from, to).max().orElseThrow();
      path.append(format("M%d %dv%.1f", x, HEIGHT, -HEIGHT * highest / top));
    }
    return path.toString();
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency of its own.
  private static String format(String layout, Object... values) {
    return String.format(Locale.ROOT, layout, values);
  }
}
