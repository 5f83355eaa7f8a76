package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.JavaValue.Mutable;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of the JDK a kernel may call. The core of java.lang and java.util is inlined like any
 * other code, as far as that works; what is sure not to work is refused here, with fitting advice.
 */
final class PlatformLibrary {
  private static final Set<String> INLINED =
      Set.of("java/lang", "java/util", "java/util/function", "java/util/random");

  private PlatformLibrary() {}

  /** Refuses a user's use of a member, or of the class itself by {@code <init>}. */
  static void refuseIfExcluded(Machine machine, String owner, String member) {
    OtherLanguages.refuseIfLazy(member);
    if (JavaClass.isPlatform(owner) && !machine.state.activation.method().owner.isPlatform) {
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
  static Diagnostic failureOf(JavaMethod method) {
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
    } else if ((home.startsWith("java/util/concurrent") && !name.equals("TimeUnit"))
        || name.equals("Thread")) {
      return Diagnostic.LOCK;
    }
    return INLINED.contains(home) ? null : Diagnostic.UNSUPPORTED_CALL;
  }

  /** Expands the update of the seed inside a {@link java.util.Random} that the kernel made. */
  static @Nullable JavaValue expandAtomicLong(CallSite call) {
    State state = call.machine().state;
    if (call.arguments().isEmpty() || !(call.argument(0) instanceof Mutable cell)) {
      return null;
    } else if (call.name().equals("set")) {
      state.write(cell, 0, call.argument(1));
      return JavaValue.Null.NULL;
    } else if (!call.name().equals("compareAndSet")) {
      return null;
    }
    Builder builder = call.builder();
    Value old = JavaValue.valueOf(state.contents(cell).get(0));
    Value matches = builder.eq(old, call.value(1));
    state.write(cell, 0, new Primitive(builder.select(matches, call.value(2), old)));
    return Operators.asInt(builder, matches);
  }
}
