package dev.merapi.internal.reflect;

import dev.merapi.GpuException;
import dev.merapi.internal.SerializationConstructors;
import dev.merapi.translator.ir.attribute.Position;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes and throws the exceptions of kernels. */
public final class Faults {
  private Faults() {}

  /** Makes an exception's stack trace start at the kernel's line, and go on to its caller. */
  public static Throwable locate(Throwable exception, Position position) {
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

  /**
   * The translator has already followed the exception's constructors to the final message, so only
   * Throwable's may run.
   */
  public static Throwable construct(Class<?> type, @Nullable String message) {
    try {
      Constructor<?> constructor =
          SerializationConstructors.of(type, Throwable.class.getConstructor(String.class));
      return (Throwable) constructor.newInstance(message);
    } catch (ReflectiveOperationException e) {
      return new GpuException("The kernel threw " + type.getName() + ": " + message, e);
    }
  }

  /** Throws anything as it is, since a kernel may throw an error or a checked exception. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
