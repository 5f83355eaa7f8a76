package dev.merapi.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/** Runs other programs. */
final class Processes {
  private Processes() {}

  /** Runs a command to its end, and returns its standard output. Its errors go to ours. */
  static String output(List<String> command) throws IOException {
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    int status = process.onExit().join().exitValue();
    if (status != 0) {
      throw new IOException(command.get(0) + " ended with status " + status);
    }
    return output;
  }
}
