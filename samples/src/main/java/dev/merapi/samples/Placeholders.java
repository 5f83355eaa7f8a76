package dev.merapi.samples;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.regex.Pattern;

/**
 * Tells the numbers that a survey writes for points that it did not measure. One must both look the
 * part and lie far from the rest of its column, since a flux can really be 99.99.
 */
final class Placeholders implements DoublePredicate {
  /** The digits of 99, -9.99, 99.999, -9999 and their like, and of ASAS's 29.999. */
  private static final Pattern NINES = Pattern.compile("99+|2999+");

  private static final Set<Double> ROUND =
      Set.of(-1.0, -9.0, 100.0, -100.0, 32767.0, -32767.0, -32768.0, 65535.0);
  private static final double HUGE = 1e8;

  /** How far from the measurements a placeholder lies, in multiples of their range. */
  private static final double DISTANCE = 2;

  /** One in this many of the measurements, at each end, may itself be wild. */
  private static final int OUTLIERS = 20;

  private final double[] measured;

  /** Takes a column, with NaN where it has no number. */
  Placeholders(double[] column) {
    measured =
        Arrays.stream(column)
            .filter(number -> !Double.isNaN(number) && !looksLikeOne(number))
            .sorted()
            .toArray();
  }

  @Override
  public boolean test(double number) {
    if (measured.length == 0) {
      return false;
    }
    int last = measured.length - 1;
    int wild = last / OUTLIERS;
    int ignored = measured[wild] < measured[last - wild] ? wild : 0;
    double low = measured[ignored];
    double high = measured[last - ignored];
    double margin = DISTANCE * (high - low);
    return margin > 0 && (number < low - margin || number > high + margin) && looksLikeOne(number);
  }

  /** The middle measurement, or NaN if there is none. */
  double median() {
    return measured.length == 0 ? Double.NaN : measured[measured.length / 2];
  }

  static boolean looksLikeOne(double number) {
    double size = Math.abs(number);
    // Many tables have been through floats, which make 99.98999786 of 99.99.
    return size >= HUGE
        || size == 0
        || ROUND.contains(number)
        || (size > 9 && NINES.matcher(digits((float) size)).matches());
  }

  private static String digits(float number) {
    return new BigDecimal(Float.toString(number)).stripTrailingZeros().unscaledValue().toString();
  }
}
