package dev.merapi.samples;

import dev.merapi.samples.NumberTable.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Takes a light curve from two columns of a table, as these options say. */
final class LightCurveReader {
  private static final int FEWEST_POINTS = 4;
  private static final String UNCERTAINTY_NAME = ".*(err|sig|unc)";
  private static final Pattern TIME_NAME = columnName("time|t|[bhm]?jd|days?");
  private static final Pattern VALUE_NAME = columnName("\\w*flux|mag|magnitude|brightness|value");
  private static final Pattern MAGNITUDE_NAME = columnName("m|(?!mmag|milli)\\w*mag|magnitude");

  /** More magnitudes than any star changes by: a factor of a hundred million. */
  private static final double WIDEST_SWING = 20;

  private static final Set<String> SIGNS = Set.of("<", ">", "<=", ">=", "≤", "≥");
  private static final Pattern MISSING =
      Pattern.compile(
          "(?i)[-–—.*?]*|n/?a|[-+]?(nan|inf|infinity)|null|none|nil|indef|masked|missing|untrusted|\\\\N");

  @Option(
      names = "--time",
      paramLabel = "COLUMN",
      description = "A name, or a number from 1. Default: the column named like time or JD, or 1")
  private @Nullable String timeColumn;

  @Option(
      names = "--value",
      paramLabel = "COLUMN",
      description =
          "Likewise. Default: the column named like mag or flux, or the one after the time")
  private @Nullable String valueColumn;

  @Option(
      names = "--decimal",
      paramLabel = "MARK",
      description = "point or comma. Needed only where the numbers, like 1,234, could be either.")
  private @Nullable DecimalMark decimalMark;

  /** Matches a name with a unit or a time scale after it, as in "Time (d)" or "BJD_TDB". */
  private static Pattern columnName(String names) {
    return Pattern.compile("(?i)(?!" + UNCERTAINTY_NAME + ")#?\\s*(" + names + ")([^a-z].*)?");
  }

  /** Reads a file, and tells {@code report} what it took and what it left out. */
  LightCurve read(Path file, BiConsumer<String, Object> report) throws IOException {
    String text = TextFiles.read(file);
    try {
      return read(NumberTable.parse(text), report);
    } catch (IOException e) {
      throw new IOException(file + ": " + e.getMessage(), e);
    }
  }

  private LightCurve read(NumberTable table, BiConsumer<String, Object> report) throws IOException {
    int time = column(table.header(), timeColumn, TIME_NAME, 0);
    int value = column(table.header(), valueColumn, VALUE_NAME, time + 1);
    if (time == value) {
      throw new IOException("times and values are one column: choose with --time and --value");
    }
    report.accept("Columns", describe(table, time) + " and " + describe(table, value));
    List<Row> rows = new ArrayList<>(table.rows());
    leaveOut(rows, row -> isLimit(row, value), "Limits", report);
    leaveOut(
        rows,
        row -> isMissing(row.cell(time)) || isMissing(row.cell(value)),
        "Incomplete rows",
        report);
    leaveOut(rows, row -> isDoubtful(row.cell(value)), "Doubtful", report);
    DecimalMark mark = decimalMark != null ? decimalMark : findMark(rows, time, value);
    requireNumbers(rows, time, mark);
    requireNumbers(rows, value, mark);
    Predicate<Row> unmeasured =
        hasPlaceholder(rows, time, mark)
            .or(hasPlaceholder(rows, value, mark))
            .or(hasImpossibleMagnitude(describe(table, value), rows, value, mark))
            .or(hasVastUncertainty(table.header(), rows, value + 1, mark));
    leaveOut(rows, unmeasured, "Placeholders", report);
    if (rows.size() < FEWEST_POINTS) {
      throw new IOException("a search needs " + FEWEST_POINTS + " rows with a time and a value");
    }
    return new LightCurve(numbers(rows, time, mark), numbers(rows, value, mark));
  }

  private static void leaveOut(
      List<Row> rows, Predicate<Row> unusable, String label, BiConsumer<String, Object> report) {
    List<Row> found = rows.stream().filter(unusable).toList();
    if (!found.isEmpty()) {
      report.accept(
          label, found.size() + ", left out; the first is on line " + found.get(0).line());
      rows.removeIf(unusable);
    }
  }

  /** The sign may have a cell of its own, before the number or in its place. */
  private static boolean isLimit(Row row, int column) {
    return NumberTable.isLimit(row.cell(column))
        || SIGNS.contains(row.cell(column))
        || (column > 0 && SIGNS.contains(row.cell(column - 1)));
  }

  /** Observers put a colon after an estimate that they do not trust. */
  private static boolean isDoubtful(String cell) {
    return cell.endsWith(":") && DecimalMark.isNumber(cell.substring(0, cell.length() - 1));
  }

  private static Placeholders placeholders(List<Row> rows, int column, DecimalMark mark) {
    return new Placeholders(rows.stream().mapToDouble(row -> number(row, column, mark)).toArray());
  }

  private static Predicate<Row> hasPlaceholder(List<Row> rows, int column, DecimalMark mark) {
    Placeholders placeholders = placeholders(rows, column, mark);
    return row -> placeholders.test(number(row, column, mark));
  }

  /** A placeholder may have had a zero point added, and some surveys negate what they missed. */
  private static Predicate<Row> hasImpossibleMagnitude(
      String name, List<Row> rows, int column, DecimalMark mark) {
    double usual = placeholders(rows, column, mark).median();
    boolean apparent = MAGNITUDE_NAME.matcher(name).matches() && usual > 1 && usual < 30;
    return row -> apparent && Math.abs(number(row, column, mark) - usual) > WIDEST_SWING;
  }

  /** Some surveys give the faintest that they could have seen, with an uncertainty of 99.99. */
  private static Predicate<Row> hasVastUncertainty(
      List<String> header, List<Row> rows, int column, DecimalMark mark) {
    if (column >= header.size()
        || !header.get(column).matches("(?i)(e_|" + UNCERTAINTY_NAME + ").*")) {
      return row -> false;
    }
    return hasPlaceholder(rows, column, mark).and(row -> number(row, column, mark) > 0);
  }

  private static double number(Row row, int column, DecimalMark mark) {
    return mark.reads(row.cell(column)) ? mark.parse(row.cell(column)) : Double.NaN;
  }

  private static int column(
      List<String> header, @Nullable String choice, Pattern usual, int otherwise)
      throws IOException {
    IntStream columns = IntStream.range(0, header.size());
    if (choice == null) {
      return columns
          .filter(i -> usual.matcher(header.get(i)).matches())
          .findFirst()
          .orElse(otherwise);
    }
    if (choice.matches("[1-9][0-9]{0,5}")) {
      return Integer.parseInt(choice) - 1;
    }
    return columns
        .filter(i -> header.get(i).equalsIgnoreCase(choice))
        .findFirst()
        .orElseThrow(() -> new IOException("no column is named " + choice + " in " + header));
  }

  private static String describe(NumberTable table, int column) {
    return column < table.header().size() ? table.header().get(column) : "number " + (column + 1);
  }

  private static boolean isMissing(String cell) {
    return MISSING.matcher(cell).matches() || NumberTable.SPREADSHEET_ERROR.matcher(cell).matches();
  }

  /** Decides by the first number that only one mark can read. */
  private static DecimalMark findMark(List<Row> rows, int time, int value) throws IOException {
    List<String> cells =
        rows.stream().flatMap(row -> Stream.of(row.cell(time), row.cell(value))).toList();
    for (String cell : cells) {
      if (DecimalMark.POINT.reads(cell) != DecimalMark.COMMA.reads(cell)) {
        return DecimalMark.POINT.reads(cell) ? DecimalMark.POINT : DecimalMark.COMMA;
      }
    }
    for (String cell : cells) {
      if (cell.contains(",") && DecimalMark.isNumber(cell)) {
        throw new IOException(
            cell + " can be read two ways: add --decimal comma or --decimal point");
      }
    }
    return DecimalMark.POINT;
  }

  private static void requireNumbers(List<Row> rows, int column, DecimalMark mark)
      throws IOException {
    for (Row row : rows) {
      if (!mark.reads(row.cell(column))) {
        throw new IOException(
            "line %d, column %d: \"%s\" is not a number with a decimal %s"
                .formatted(
                    row.line(),
                    column + 1,
                    row.cell(column),
                    mark.name().toLowerCase(Locale.ROOT)));
      }
    }
  }

  private static double[] numbers(List<Row> rows, int column, DecimalMark mark) throws IOException {
    double[] numbers = rows.stream().mapToDouble(row -> mark.parse(row.cell(column))).toArray();
    if (Arrays.stream(numbers).allMatch(number -> number == numbers[0])) {
      throw new IOException("column " + (column + 1) + " never changes, so there is no period");
    }
    return numbers;
  }
}
