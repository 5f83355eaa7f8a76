package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of the JDK a kernel may reach. The core of java.lang and java.util is inlined like
 * any other code, as far as that works; what is sure not to work is refused here, with fitting
 * advice.
 */
final class PlatformLibrary {
  private PlatformLibrary() {}

  /** Refuses a use of a member, or of the class itself by {@code <init>}. */
  static void refuseIfExcluded(String owner, String member) {
    if (!JavaClass.isPlatform(owner)) {
      return;
    }
    Diagnostic diagnostic = exclusion(owner, member);
    if (diagnostic != null) {
      throw new Refusal(diagnostic, JavaMethod.describe(owner, member));
    }
  }

  private static @Nullable Diagnostic exclusion(String owner, String member) {
    String name = owner.substring(owner.lastIndexOf('/') + 1);
    String home = owner.substring(0, owner.lastIndexOf('/'));
    if (name.endsWith("Exception") || name.endsWith("Error")) {
      return null;
    } else if (name.contains("Random")
            && !name.equals("SplittableRandom")
            && !home.equals("jdk/internal/util/random")
            && !home.equals("java/util/random")
        || name.endsWith("Math") && member.equals("random")) {
      return Diagnostic.RANDOM;
    } else if (home.startsWith("java/io")
        || home.startsWith("java/nio/file")
        || home.startsWith("java/net")
        || home.equals("java/util/logging")
        || name.equals("Scanner")
        || name.equals("System") && member.equals("in")) {
      return Diagnostic.INPUT_OUTPUT;
    } else if (name.startsWith("String") || member.equals("toString")) {
      return Diagnostic.STRING;
    } else if (home.startsWith("java/util/concurrent") || name.equals("Thread")) {
      return Diagnostic.LOCK;
    }
    return switch (home) {
      case "java/lang",
          "java/util",
          "java/util/function",
          "java/util/random",
          "jdk/internal/util/random" ->
          null;
      default -> Diagnostic.UNSUPPORTED_CALL;
    };
  }
}
