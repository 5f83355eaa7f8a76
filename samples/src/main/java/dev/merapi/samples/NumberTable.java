package dev.merapi.samples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A delimited table that is mostly numbers, without its titles, comments and empty rows.
 *
 * @param header the columns' names, or empty if the table has none
 */
record NumberTable(List<String> header, List<Row> rows) {
  /** In order of precedence: a comma or a space may also stand inside a number. */
  private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',', ' ');

  /** As {@code #N/A} and {@code #DIV/0!}, which start no comment. */
  static final Pattern SPREADSHEET_ERROR = Pattern.compile("#(N/A|[A-Z/0]+[!?])");

  /** Anything in brackets, a light curve's usual units, or nothing. */
  private static final Pattern UNIT =
      Pattern.compile("(?i)[(\\[].*[)\\]]|-*|[dhs]|m?mag|[mu]?Jy|counts?|adu|.+/s");

  private static final Pattern LIMIT_SIGN = Pattern.compile("([<>]=?|[≤≥(\\[])\\h*");

  record Row(long line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    private boolean isData() {
      return !isComment()
          && cells.stream().filter(cell -> DecimalMark.isNumber(cell) || isLimit(cell)).count()
              >= 2;
    }

    /** Astronomers' tools write the header as a comment, which then has a name for each column. */
    private boolean isHeader(int width) {
      return (!isComment() || names().size() == width)
          && names().stream().filter(name -> !name.isEmpty()).count() >= 2
          && names().stream().noneMatch(DecimalMark::isNumber);
    }

    private List<String> names() {
      return cells.subList(cell(0).equals("#") ? 1 : 0, cells.size());
    }

    private boolean isComment() {
      return cell(0).startsWith("#") && !SPREADSHEET_ERROR.matcher(cell(0)).matches();
    }

    private boolean isUnits() {
      return names().stream().allMatch(name -> UNIT.matcher(name).matches());
    }
  }

  /** Returns whether a cell gives only a bound, as {@code <13.5} and the older {@code [13.5} do. */
  static boolean isLimit(String cell) {
    Matcher sign = LIMIT_SIGN.matcher(cell);
    return sign.lookingAt() && DecimalMark.isNumber(cell.substring(sign.end()));
  }

  /** Splits the text at whichever delimiter gives the most rows of numbers. */
  static NumberTable parse(String text) throws IOException {
    List<Row> best = List.of();
    IOException malformed = null;
    for (char delimiter : DELIMITERS) {
      try {
        List<Row> rows = split(text, delimiter);
        best = countData(rows) > countData(best) ? rows : best;
      } catch (UncheckedIOException e) {
        malformed = e.getCause();
      }
    }
    if (best.isEmpty()) {
      throw malformed != null ? malformed : new IOException("no row holds two numbers");
    }
    return of(best);
  }

  private static long countData(List<Row> rows) {
    return rows.stream().filter(Row::isData).count();
  }

  private static List<Row> split(String text, char delimiter) throws IOException {
    CSVFormat format =
        CSVFormat.DEFAULT
            .builder()
            .setDelimiter(delimiter)
            .setIgnoreSurroundingSpaces(true)
            .setTrailingData(true)
            .setTrim(true)
            .get();
    String aligned =
        delimiter == ' ' ? text.replaceAll("(?m)^\\h+", "").replaceAll("\\h+", " ") : text;
    List<Row> rows = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(aligned, format)) {
      for (CSVRecord record : parser) {
        if (!record.stream().allMatch(String::isEmpty)) {
          rows.add(new Row(parser.getCurrentLineNumber(), record.toList()));
        }
      }
    }
    return rows;
  }

  /** The header is the last row of names above the numbers, or above their units. */
  private static NumberTable of(List<Row> rows) {
    int first = (int) rows.stream().takeWhile(row -> !row.isData()).count();
    int width = rows.get(first).cells().size();
    for (int above = first - 1; above >= 0; above--) {
      Row row = rows.get(above);
      if (above > 0 && row.isUnits() && rows.get(above - 1).isHeader(width)) {
        return new NumberTable(rows.get(above - 1).names(), withoutComments(rows, above + 1));
      } else if (row.isHeader(width)) {
        return new NumberTable(row.names(), withoutComments(rows, above + 1));
      }
    }
    return new NumberTable(List.of(), withoutComments(rows, first));
  }

  private static List<Row> withoutComments(List<Row> rows, int from) {
    return rows.stream().skip(from).filter(row -> !row.isComment()).toList();
  }
}
