package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.verify.Snapshot;
import dev.merapi.internal.verify.Tolerance;
import dev.merapi.kernel.Grid;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Compares a launch with a direct call of the same method.
 *
 * <pre>{@code
 * Oracle.check(Call.of(Kernels::saxpy, 2f, x, y));
 * Oracle.check(Call.forEach(n, i -> y[i] = a * x[i]));
 * }</pre>
 *
 * <p>Both runs start from the same state of all that the call reaches: its arguments, what it
 * captured, and through their fields and elements. Pass a {@code Class} as an extra root to cover
 * its static fields too. Each check has two rounds, the second starting from the first's results,
 * and leaves the state as after one call.
 */
public final class Oracle {
  private Oracle() {}

  /** Asserts that the default device gives the JVM's bits, and returns the kernel's value. */
  public static <R> R check(Call<R> call, Object... extraRoots) {
    return check(Gpu.device(), call, extraRoots);
  }

  /** Asserts that a device gives the JVM's bits, and returns the kernel's value. */
  public static <R> R check(Device device, Call<R> call, Object... extraRoots) {
    Object[] roots = roots(call, extraRoots);
    R result = round(device, call, roots);
    Snapshot afterOne = snapshot(roots, null);
    round(device, call, roots);
    afterOne.restore();
    return result;
  }

  /**
   * Asserts that the default device throws what the JVM throws, with its message and at its line,
   * and changes no plain array or field. Only one iteration may fault, or all alike.
   */
  public static Throwable checkThrows(Call<?> call, Object... extraRoots) {
    Object[] roots = roots(call, extraRoots);
    Snapshot before = snapshot(roots, null);
    Throwable expected = catchThrowable(() -> callOnJvm(call));
    assertThat(expected).as("what the JVM throws").isNotNull();
    Throwable actual = null;
    for (int round = 0; round < 2; round++) {
      before.restore();
      actual = catchThrowable(() -> Gpu.device().run(call));
      assertThat(actual).as("what the launch throws").isExactlyInstanceOf(expected.getClass());
      // The JVM words these from the bytecode around the fault.
      if (!(expected instanceof NullPointerException || expected instanceof ClassCastException)) {
        assertThat(actual.getMessage()).isEqualTo(expected.getMessage());
      }
      assertThat(userLine(actual)).isEqualTo(userLine(expected));
      assertThat(before.plainDifference(snapshot(roots, null))).as("the change").isNull();
    }
    return actual;
  }

  /** Asserts that a call cannot be translated, and returns the message that says why. */
  public static String refusal(Call<?> call) {
    KernelCompileException refusal =
        catchThrowableOfType(KernelCompileException.class, () -> Gpu.device().run(call));
    assertThat(refusal).as("the refusal").isNotNull();
    return refusal.getMessage();
  }

  private static <R> R round(Device device, Call<R> call, Object[] roots) {
    Snapshot before = snapshot(roots, null);
    Object expectedResult = callOnJvm(call);
    Snapshot expected = snapshot(roots, expectedResult);
    before.restore();
    R result = device.run(call);
    assertThat(expected.difference(snapshot(roots, result), Tolerance.NONE))
        .as("the difference")
        .isNull();
    return result;
  }

  private static Snapshot snapshot(Object[] roots, Object result) {
    Map<String, Object> named = new LinkedHashMap<>();
    named.put("operands", roots[0]);
    named.put("extraRoots", roots[1]);
    named.put("result", result);
    return new Snapshot(named, field -> true);
  }

  private static Object[] roots(Call<?> call, Object[] extraRoots) {
    return new Object[] {call.invocation().operands(), extraRoots};
  }

  /**
   * Calls the kernel directly; a grid kernel, which cannot be called so, runs on the JVM device.
   */
  private static Object callOnJvm(Call<?> call) {
    Invocation invocation = call.invocation();
    boolean grid = Arrays.stream(invocation.operands()).anyMatch(Grid.class::isInstance);
    return grid ? Gpu.jvm(Gpu.device().subgroupSize()).run(call) : invocation.callDirectly();
  }

  private static Map.Entry<String, Integer> userLine(Throwable thrown) {
    return Arrays.stream(thrown.getStackTrace())
        .filter(
            frame ->
                !frame
                    .getClassName()
                    .matches("(java|jdk|dev.merapi.(kernel|internal|translator))[.].*"))
        .findFirst()
        .map(frame -> Map.entry(frame.getClassName(), frame.getLineNumber()))
        .orElseThrow();
  }
}
