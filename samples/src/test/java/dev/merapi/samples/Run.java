package dev.merapi.samples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** A finished run of the samples' command line, with all that it printed. */
record Run(int status, String output) {
  static Run of(Object... arguments) {
    StringWriter output = new StringWriter();
    PrintWriter writer = new PrintWriter(output, true);
    int status =
        Samples.commandLine()
            .setOut(writer)
            .setErr(writer)
            .execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
    return new Run(status, output.toString());
  }

  String assertAgrees() {
    assertThat(output).containsPattern("Results agree +yes");
    assertThat(status).as(output).isZero();
    return output;
  }

  void assertRefused(String cause) {
    assertThat(output).contains(cause).doesNotContain("\tat ");
    assertThat(status).isNotZero();
  }
}
