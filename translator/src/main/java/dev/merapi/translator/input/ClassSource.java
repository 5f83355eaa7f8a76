package dev.merapi.translator.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Where the translator gets class files. */
@FunctionalInterface
public interface ClassSource {
  /** The class file with this internal name, or null if there is none. */
  byte @Nullable [] read(String internalName);

  /** The class files that a loader shows as resources; null stands for the system's loader. */
  static ClassSource of(@Nullable ClassLoader loader) {
    ClassLoader resources = loader == null ? ClassLoader.getSystemClassLoader() : loader;
    return name -> {
      try (InputStream in = resources.getResourceAsStream(name + ".class")) {
        return in == null ? null : in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read the class file of " + name, e);
      }
    };
  }

  /** The hash that tells whether a class has changed since a program was made from it. */
  static long hash(byte[] classFile) {
    // Two independent checksums give 64 bits without the start-up cost of a security provider.
    CRC32 high = new CRC32();
    CRC32C low = new CRC32C();
    high.update(classFile);
    low.update(classFile);
    return high.getValue() << 32 | low.getValue();
  }
}
