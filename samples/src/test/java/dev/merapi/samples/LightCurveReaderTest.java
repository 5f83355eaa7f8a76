package dev.merapi.samples;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class LightCurveReaderTest {
  private static final String PLAIN = "1000.5,1\n1001,-2.25\n1002,3\n1003,4\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        PLAIN,
        "flux,n,JD\nmJy,,(d)\n1,7,1000.5\n-2.25,8,1001\n3,7,1002\n4,8,1003\n",
        "\uFEFFtime,mag\r\n1000.5,1\r\n1001,-2.25\r\n1002,3\r\n1003,4",
        "RR Lyrae;\n;\nZeit;Helligkeit\n1.000,5;1\n1.001;-2,25\n;\n1002;3\n1003;4\n",
        "# a star\n#  mag   JD\n   1   1000.5\n -2.25 1001\n# cloud\n 3  1002\n 4  1003\n",
        "mag_err\tFlux (e/s)\tBJD_TDB\n9\t1\t1000.5\n9\t−2.25\t1001\n9\tNaN\t7\n9\t3\t1002\n9\t4\t1003",
        "\"t\", \"value\"\n\"1,000.5\", 1e0\n1001, -2.25\n1002, +3\n1003, 4.\n1004,\n"
      })
  void readsATableAsPeopleSaveIt(String text) throws IOException {
    assertIsTheCurve(read(write(text)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "Placeholders = 999,99.990,0.1|999.5,-99,0.1",
        "Placeholders = 999,99.98999786,0.1|999.5,29.999,0.1",
        "Placeholders = 999,-9999,0.1|999.5,1e30,0.1",
        "Placeholders = 999,2,99.999|0,2,0.1",
        "Placeholders = 999,124.99,0.1|999.5,-19.52,0.1",
        "Doubtful = 999,13.1:,|999.5,12:,",
        "Incomplete rows = 999,untrusted,|999.5,null,",
        "Limits = 999,<13.5,|999.5,>17.1,99.99",
        "Limits = 999,< 13.5,|999.5,[13.5,",
        "Incomplete rows = #DIV/0!,1,|999.5,#N/A,",
        "Incomplete rows = 999,INDEF,|999.5,...,",
        "Incomplete rows = 999,-inf,|999.5,*****,"
      })
  void skipsAndCountsWhatWasNotMeasured(String label, String lines) throws IOException {
    String measured = "|1000.5,1,0.1|1001,-2.25,0.2|1002,3,-99|1003,4,";
    Path file = write(("t,mag,mag_err|" + lines + measured).replace('|', '\n'));
    Map<String, Object> report = new HashMap<>();
    assertIsTheCurve(new LightCurveReader().read(file, report::put));
    assertThat(report).hasSize(2).containsEntry(label, "2, left out; the first is on line 2");
  }

  @Test
  void aWildPointDoesNotHidePlaceholders() throws IOException {
    StringBuilder table = new StringBuilder("t,flux\n1,99.99\n2,70.5\n");
    for (int i = 3; i < 43; i++) {
      table.append(i).append(',').append(13 + i % 3).append('\n');
    }
    assertThat(read(write(table.toString())).values()).hasSize(41).doesNotContain(99.99);
  }

  @Test
  void skipsALimitWhoseSignStandsApart() throws IOException {
    assertIsTheCurve(read(write("999 < 13.5\n" + PLAIN.replace(',', ' '))));
    assertIsTheCurve(read(write("t,l_mag,mag\n999,<,13.5\n" + PLAIN.replace(",", ",,"))));
  }

  @Test
  void keepsMeasurementsThatLookLikePlaceholders() throws IOException {
    assertThat(read(write("0,99.99\n1,100.2\n2,99.7\n3,100\n4,99\n5,40\n")).values()).hasSize(6);
  }

  @Test
  void readsUtf16() throws IOException {
    assertIsTheCurve(read(Files.writeString(folder.resolve("wide.csv"), PLAIN, UTF_16)));
  }

  @Test
  void takesTheColumnsThatAreAskedFor() throws IOException {
    Path file = write("time,v,when\n0,1,1000.5\n0,-2.25,1001\n0,3,1002\n0,4,1003\n");
    assertIsTheCurve(read(file, "--time", "When", "--value", "2"));
  }

  @Test
  void asksWhatAnAmbiguousCommaMeans() throws IOException {
    Path file = write("1,500;1\n2,500;2\n3,500;3\n4,500;4\n");
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining("--decimal");
    assertThat(read(file, "--decimal", "COMMA").times()).startsWith(1.5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '=',
      value = {
        "'' = no row holds two numbers",
        "t,mag|1,dim|2,2|3,3|4,4 = line 2, column 2",
        "1,2|3,4 = needs 4 rows",
        "1,1|2,1|3,1|4,1 = column 2 never changes",
        "t,mag|1,1||2,~15|3,3|4,4 = line 4, column 2: \"~15\" is not a number"
      })
  void namesWhatIsWrong(String lines, String cause) throws IOException {
    Path file = write(lines.replace('|', '\n'));
    assertThatIOException().isThrownBy(() -> read(file)).withMessageContaining(cause);
  }

  private Path write(String text) throws IOException {
    return Files.writeString(folder.resolve("curve.csv"), text);
  }

  private static LightCurve read(Path file, String... options) throws IOException {
    return CommandLine.populateCommand(new LightCurveReader(), options)
        .read(file, (label, value) -> {});
  }

  private static void assertIsTheCurve(LightCurve curve) {
    assertThat(curve.times()).containsExactly(1000.5, 1001, 1002, 1003);
    assertThat(curve.values()).containsExactly(1, -2.25, 3, 4);
  }
}
