package dev.merapi.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads the user's text files. */
final class TextFiles {
  private TextFiles() {}

  /** Returns a file's text, which is UTF-8 unless a byte-order mark says otherwise. */
  static String read(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no file " + file);
    }
    try (BOMInputStream bytes =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      String charset = requireNonNullElse(bytes.getBOMCharsetName(), UTF_8.name());
      return new String(bytes.readAllBytes(), charset);
    }
  }
}
