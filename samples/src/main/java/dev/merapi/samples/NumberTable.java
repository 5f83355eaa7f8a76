package dev.merapi.samples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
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

  record Row(long line, List<String> cells) {
    String cell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    private boolean isData() {
      return cells.stream().filter(DecimalMark::isNumber).count() >= 2;
    }

    private boolean isComment() {
      return cell(0).startsWith("#");
    }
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

  private static NumberTable of(List<Row> rows) {
    List<Row> above = rows.stream().takeWhile(row -> row.isComment() || !row.isData()).toList();
    List<Row> body = rows.stream().skip(above.size()).filter(row -> !row.isComment()).toList();
    int width = body.isEmpty() ? 0 : body.get(0).cells().size();
    List<String> header = List.of();
    for (Row row : above) {
      // Astronomers' tools write the header as a comment.
      List<String> names = row.cells().subList(row.cell(0).equals("#") ? 1 : 0, row.cells().size());
      boolean fits = !row.isComment() || names.size() == width;
      if (fits
          && names.stream().filter(name -> !name.isEmpty()).count() >= 2
          && names.stream().noneMatch(DecimalMark::isNumber)) {
        header = names;
      }
    }
    return new NumberTable(header, body);
  }
}
