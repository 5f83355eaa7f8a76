package dev.merapi.translator.program;

import java.io.File;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.util.Enumeration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.jar.JarEntry;
import java.util.zip.CRC32;

/**
 * Tells one build of the translator from another, which a version number does not do for snapshots.
 */
final class TranslatorBuild {
  /**
   * The sum of the checksums of the translator's class files: the same in a folder, in a jar, and
   * in a jar that merges many. Where they cannot be listed it is random, and so matches no other.
   */
  static final long FINGERPRINT = fingerprint();

  private static final String CLASS_SUFFIX = ".class";

  private TranslatorBuild() {}

  private static long fingerprint() {
    URL member = TranslatorBuild.class.getResource("/dev/merapi/translator/Translator.class");
    try {
      if (member != null && member.getProtocol().equals("file")) {
        return sum(new File(member.toURI()).getParentFile());
      }
      if (member != null && member.openConnection() instanceof JarURLConnection jar) {
        return sum(jar);
      }
    } catch (IOException | URISyntaxException | IllegalArgumentException e) {
      // Precompiled programs only save time, so doing without them is always right.
    }
    return ThreadLocalRandom.current().nextLong();
  }

  private static long sum(File folder) throws IOException {
    File[] files = folder.listFiles();
    long sum = 0;
    for (File file : files == null ? new File[0] : files) {
      if (file.getName().endsWith(CLASS_SUFFIX)) {
        CRC32 checksum = new CRC32();
        checksum.update(Files.readAllBytes(file.toPath()));
        sum += checksum.getValue();
      } else {
        sum += sum(file);
      }
    }
    return sum;
  }

  /** A jar's directory already holds the checksums, so no class is read. */
  private static long sum(JarURLConnection jar) throws IOException {
    String member = jar.getEntryName();
    String folder = member.substring(0, member.lastIndexOf('/') + 1);
    long sum = 0;
    for (Enumeration<JarEntry> all = jar.getJarFile().entries(); all.hasMoreElements(); ) {
      JarEntry entry = all.nextElement();
      if (entry.getName().startsWith(folder) && entry.getName().endsWith(CLASS_SUFFIX)) {
        sum += entry.getCrc();
      }
    }
    return sum;
  }
}
