package dev.merapi.internal.program;

import dev.merapi.internal.reflect.Faults;
import dev.merapi.internal.reflect.Members;
import java.io.Serializable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel and what it is called with.
 *
 * @param function a {@code VoidKernel} or {@code ValueKernel} of as many parameters as there are
 *     arguments
 * @param method what the function stands for
 * @param arguments the arguments, boxed; never changed
 * @param fastMath whether the caller allows fast arithmetic, whatever the kernel's annotation says
 * @param unchecked whether the caller drops bounds checks, whatever the kernel's annotation says
 */
public record Invocation(
    Serializable function,
    KernelMethod method,
    @Nullable Object[] arguments,
    boolean fastMath,
    boolean unchecked) {

  /** Returns the invocation of a kernel with the options of its own annotation. */
  public static Invocation of(Serializable function, @Nullable Object... arguments) {
    KernelMethod method = KernelMethod.of(Objects.requireNonNull(function, "kernel"));
    return new Invocation(function, method, arguments, false, false);
  }

  /** Returns this invocation with fast arithmetic allowed. */
  public Invocation withFastMath() {
    return new Invocation(function, method, arguments, true, unchecked);
  }

  /** Returns this invocation without bounds checks. */
  public Invocation withoutChecks() {
    return new Invocation(function, method, arguments, fastMath, true);
  }

  /** Returns the method's receiver, if it has one, and then its parameters. Do not change them. */
  public @Nullable Object[] operands() {
    return method.operands(function, arguments);
  }

  /** Returns what reports call this launch: the kernel, or the body of a forEach. */
  public String title() {
    KernelMethod subject = method.subject(operands());
    return subject.owner().getSimpleName() + "." + subject.name();
  }

  /** Calls the kernel as plain Java, in this thread, and returns or throws what it does. */
  public @Nullable Object callDirectly() {
    Method run = Objects.requireNonNull(KernelMethod.interfaceMethod(function.getClass()));
    try {
      return run.invoke(function, arguments);
    } catch (InvocationTargetException e) {
      throw Faults.rethrow(e.getTargetException());
    } catch (IllegalAccessException e) {
      throw Members.inaccessible(run, e);
    }
  }
}
