package dev.merapi.internal.reflect;

import dev.merapi.GpuException;
import dev.merapi.internal.SerializationConstructors;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.Position;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a failed check into the exception that the JVM would have thrown. */
public final class Faults {
  private Faults() {}

  /**
   * Makes the exception, whose stack trace starts at the kernel's line and goes on to its caller.
   */
  public static Throwable exception(
      Fault fault, Position position, long[] arguments, ClassSpace space) {
    Throwable exception =
        construct(space.get(fault.exception().replace('.', '/')), fault.format(arguments));
    int next = arguments.length - fault.fields().size();
    for (Member member : fault.fields()) {
      Field field =
          Objects.requireNonNull(
              Members.field(exception.getClass(), member.owner(), member.name()));
      Members.write(field, exception, Scalars.box(arguments[next++], field.getType()));
    }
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

  public static Throwable exception(KernelFault fault, ClassSpace space) {
    return exception(fault.fault(), fault.position(), fault.operands(), space);
  }

  private static boolean isInternal(String className) {
    return className.startsWith("dev.merapi.internal.")
        || className.startsWith("dev.merapi.translator.");
  }

  /**
   * The translator has already followed the exception's constructors to the final message, so only
   * Throwable's may run.
   */
  private static Throwable construct(Class<?> type, @Nullable String message) {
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
