package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.heap.PlatformLibrary;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import org.jspecify.annotations.Nullable;

/** The few methods of Kotlin's and Scala's libraries that cannot be inlined like any other. */
public final class OtherLanguages {
  static final String KOTLIN_INTRINSICS = "kotlin/jvm/internal/Intrinsics";
  static final String SCALA_CONSOLE = "scala/Console$";

  static final String SCALA_STATICS = "scala/runtime/Statics";

  /** Ends most of Scala's pattern matches. It is thrown without the object that it describes. */
  static final String MATCH_ERROR = "scala/MatchError";

  private OtherLanguages() {}

  /** Whether a class belongs to the standard library of one of the two. */
  public static boolean isLibrary(String className) {
    return className.startsWith("kotlin/") || className.startsWith("scala/");
  }

  static @Nullable JavaValue expand(CallSite call) {
    return switch (call.name()) {
      case "checkNotNull",
          "checkNotNullParameter",
          "checkNotNullExpressionValue",
          "checkParameterIsNotNull",
          "checkExpressionValueIsNotNull" ->
          call.machine().references.requireNonNull(call.argument(0));
      case "sanitizeStackTrace" -> call.argument(0);
      // It publishes a new object, which no other invocation can see.
      case "releaseFence" -> Null.NULL;
      case "out", "err" -> PlatformLibrary.standardStream("java/lang/System", call.name());
      case "<init>" -> call.method().owner().equals(MATCH_ERROR) ? Null.NULL : null;
      default -> null;
    };
  }
}
