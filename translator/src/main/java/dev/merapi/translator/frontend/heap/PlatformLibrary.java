package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of the JDK a kernel may call. The core of java.lang and java.util is inlined like any
 * other code, as far as that works; what is sure not to work is refused here, with fitting advice.
 */
public final class PlatformLibrary {
  public static final String PRINT_STREAM = "java/io/PrintStream";

  private static final Set<String> INLINED =
      Set.of("java/lang", "java/util", "java/util/function", "java/util/random");

  private PlatformLibrary() {}

  /** Refuses a user's use of a member, or of the class itself by {@code <init>}. */
  public static void refuseIfExcluded(HeapMachine machine, String owner, String member) {
    refuseIfLazy(member);
    if (JavaClass.isPlatform(owner)
        && !machine.state.activation.method().owner.isPlatform
        && !machine.classes.isSubtype(owner, "java/lang/Enum")) {
      boolean isCollection =
          owner.startsWith("java/util/")
              && (machine.classes.isSubtype(owner, "java/util/Collection")
                  || machine.classes.isSubtype(owner, "java/util/Map"));
      Diagnostic diagnostic = isCollection ? Diagnostic.UNSUPPORTED_CALL : exclusion(owner, member);
      if (diagnostic != null) {
        throw new Refusal(diagnostic, JavaMethod.describe(owner, member));
      }
    }
  }

  /** What to say of a method that was inlined and turned out not to translate. */
  public static Diagnostic failureOf(JavaMethod method) {
    boolean needsTables =
        method.name.equals("nextGaussian") || method.name.equals("nextExponential");
    return method.owner.name.contains("Random") && !needsTables
        ? Diagnostic.RANDOM
        : Diagnostic.UNSUPPORTED_CALL;
  }

  private static @Nullable Diagnostic exclusion(String owner, String member) {
    String name = owner.substring(owner.lastIndexOf('/') + 1);
    String home = owner.substring(0, owner.lastIndexOf('/'));
    if (name.endsWith("Exception") || name.endsWith("Error") || name.equals("Throwable")) {
      return null;
    } else if (name.equals("ThreadLocalRandom")
        || name.equals("SecureRandom")
        || member.equals("random")) {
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
    return INLINED.contains(home) ? null : Diagnostic.UNSUPPORTED_CALL;
  }

  /** Refuses the method that computes a Scala lazy val, whose locks would be blamed instead. */
  private static void refuseIfLazy(String method) {
    if (method.contains("$lzycompute") || method.contains("$lzyINIT")) {
      throw new Refusal(Diagnostic.UNSUPPORTED, "a lazy val");
    }
  }

  /** The value of a static field, if that is one of the two streams. */
  public static @Nullable JavaValue standardStream(String owner, String field) {
    boolean standard =
        owner.equals("java/lang/System") && (field.equals("out") || field.equals("err"));
    return standard ? new Opaque(PRINT_STREAM, field) : null;
  }
}
