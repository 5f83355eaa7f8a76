package dev.merapi.translator.program;

import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.MethodName;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The files that the processor writes beside a user's classes, and the runtime in its cache. Each
 * holds a {@link ProgramFile}, after the fingerprint of the translator that made it.
 */
public final class Precompiled {
  /** The resource folder that holds them. */
  public static final String FOLDER = "META-INF/merapi/";

  private Precompiled() {}

  /**
   * Returns the name of a program's resource.
   *
   * @param subject the user's method that the program is for
   * @param entry the method that is translated: the subject, or the loop that calls it
   */
  public static String path(MethodName subject, MethodName entry) {
    byte[] names = subject.toString().concat(entry.toString()).getBytes(StandardCharsets.UTF_8);
    StringBuilder path = new StringBuilder(FOLDER);
    path.append(subject.owner().replace('/', '.')).append('/');
    for (char letter : subject.name().toCharArray()) {
      path.append(letter < 128 && Character.isLetterOrDigit(letter) ? letter : '_');
    }
    path.append('-').append(Long.toHexString(ClassSource.hash(names)));
    return path.append(".kernel").toString();
  }

  /** Returns the contents of a program's file. */
  public static byte[] write(Program program) {
    byte[] stored = ProgramFile.write(program);
    return ByteBuffer.allocate(Long.BYTES + stored.length)
        .putLong(TranslatorBuild.FINGERPRINT)
        .put(stored)
        .array();
  }

  /** Returns the program in a file, or null if it is damaged or another translator made it. */
  public static @Nullable Program read(byte[] file, Specializations.Emitter emitter) {
    if (file.length < Long.BYTES
        || ByteBuffer.wrap(file).getLong() != TranslatorBuild.FINGERPRINT) {
      return null;
    }
    try {
      return ProgramFile.read(Arrays.copyOfRange(file, Long.BYTES, file.length), emitter);
    } catch (IOException damaged) {
      return null;
    }
  }
}
