package dev.merapi.internal.profile;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes spans in the JSON trace event format, which Perfetto opens. */
final class TraceFile implements Consumer<Span> {
  private final String file;
  private final Set<String> tracks = new HashSet<>();
  private @Nullable Writer out;

  TraceFile(String file) {
    this.file = file;
    try {
      out = Files.newBufferedWriter(Path.of(file));
    } catch (IOException | InvalidPathException e) {
      giveUp(e);
    }
    write("[\n");
  }

  @Override
  public void accept(Span span) {
    // Spans on one track must nest, so each thread has its own. A device's come from any thread.
    String track = span.activity().label;
    if (span.activity() != Span.Activity.DISPATCH) {
      track += " (" + Thread.currentThread().getName() + ")";
    }
    int id = track.hashCode() >>> 1;
    if (tracks.add(track)) {
      write(name("thread_name", id, escape(track)) + ",\n");
    }
    write(
        String.format(
            Locale.ROOT,
            "{\"ph\":\"X\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"bytes\":%d}},%n",
            escape(span.subject()),
            id,
            span.start() / 1e3,
            span.nanos() / 1e3,
            span.bytes()));
  }

  void close() {
    write(name("process_name", 0, "Merapi") + "]\n");
    try (Writer closing = out) {
      out = null;
      if (closing != null) {
        closing.flush();
      }
    } catch (IOException e) {
      giveUp(e);
    }
  }

  private static String name(String what, int track, String name) {
    return String.format(
        Locale.ROOT,
        "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":1,\"tid\":%d,\"args\":{\"name\":\"%s\"}}",
        what,
        track,
        name);
  }

  private void write(String text) {
    try {
      if (out != null) {
        out.write(text);
      }
    } catch (IOException e) {
      giveUp(e);
    }
  }

  private void giveUp(Exception cause) {
    out = null;
    Profiler.warn("The trace " + file + " cannot be written: " + cause);
  }

  private static String escape(String text) {
    return text.replaceAll("[\"\\\\\\p{Cntrl}]", "_");
  }
}
