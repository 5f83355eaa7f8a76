package dev.merapi.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Counts this executor's translations, from the first time that it is asked. */
final class Translations {
  private static final Recording RECORDING = new Recording();

  static {
    RECORDING.enable("dev.merapi.Translation");
    RECORDING.start();
  }

  private Translations() {}

  static long count() {
    try {
      Path file = Path.of("translations.jfr");
      RECORDING.dump(file);
      return RecordingFile.readAllEvents(file).stream()
          .filter(event -> event.getEventType().getName().equals("dev.merapi.Translation"))
          .count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
