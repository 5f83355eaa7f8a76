package dev.merapi.internal.launch;

import dev.merapi.KernelCompileException;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Position;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns a failed check into the exception that the JVM would have thrown. */
final class Faults {
  private Faults() {}

  /**
   * Makes the exception, whose stack trace starts at the kernel's line and goes on to its caller.
   */
  static Throwable exception(Fault fault, Position position, long[] arguments, ClassSpace space) {
    Throwable exception =
        construct(space.get(fault.exception().replace('.', '/')), fault.format(arguments));
    List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(position.stackTrace()));
    StackTraceElement[] here = new Throwable().getStackTrace();
    int first = 0;
    while (first < here.length && isInternal(here[first].getClassName())) {
      first++;
    }
    trace.addAll(Arrays.asList(here).subList(first, here.length));
    exception.setStackTrace(trace.toArray(new StackTraceElement[0]));
    return exception;
  }

  private static boolean isInternal(String className) {
    return className.startsWith("dev.merapi.internal.")
        || className.startsWith("dev.merapi.translator.");
  }

  private static Throwable construct(Class<?> type, @Nullable String message) {
    try {
      if (type == AssertionError.class) {
        return message == null ? new AssertionError() : new AssertionError(message);
      }
      Constructor<?> constructor =
          message == null
              ? type.getDeclaredConstructor()
              : type.getDeclaredConstructor(String.class);
      Object[] arguments = message == null ? new Object[0] : new Object[] {message};
      return (Throwable) Members.open(constructor).newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      return new KernelCompileException(
          "The kernel threw " + type.getName() + ", which cannot be made from a message", e);
    }
  }

  /** Throws anything as it is, since a kernel may throw an error or a checked exception. */
  @SuppressWarnings("unchecked")
  static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
