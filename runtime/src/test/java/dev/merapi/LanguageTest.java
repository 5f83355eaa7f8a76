package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.Sources;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The translator's language scenarios, on the device. */
class LanguageTest {
  @TempDir Path folder;

  @TestFactory
  Stream<DynamicTest> scenariosAgreeWithTheJvm() throws Exception {
    Sources sources = new Sources(folder);
    StringBuilder calls = new StringBuilder("public class Calls {\n");
    for (String name : List.of("ControlFlow", "Values", "Faults", "Idioms")) {
      sources.add(name, Sources.scenario(name));
      for (String method : Sources.scenarioNames(name)) {
        calls.append(
            """
            public static dev.merapi.Call<?> %2$s(int[] a, int[] b, long[] out) {
              return dev.merapi.Call.forEach(out.length, i -> out[i] = %1$s.%2$s(a[i], b[i]));
            }
            """
                .formatted(name, method));
      }
    }
    sources.add("Calls", calls + "}");
    return Sources.publicStaticMethods(sources.compile().loadClass("Calls")).stream()
        .map(scenario -> dynamicTest(scenario.getName(), () -> check(scenario)));
  }

  @SuppressWarnings("CharacterGetNumericValue")
  private static int classify(int c) {
    return (Character.isLetterOrDigit(c) ? Character.digit(c, 16) : Character.getNumericValue(c))
        + (Character.isUpperCase(c) ? Character.toLowerCase(c) : Character.toUpperCase((char) c))
            * 100
        + (Character.isWhitespace(c) ? 50 : 0);
  }

  @Test
  void charactersFollowUnicodeAsFarAsTheirTablesGo() {
    int[] out = new int[Character.MAX_VALUE + 10];
    Oracle.check(Call.forEach(out.length, i -> out[i] = classify(i - 9)));
    assertThatExceptionOfType(GpuException.class)
        .isThrownBy(() -> Gpu.forEach(1, i -> out[i] = classify(out.length)))
        .withMessageContaining("U+FFFF");
  }

  @Test
  void nullsAndCastsAreExplained() {
    int[] absent = null;
    int[] out = new int[2];
    Object[] things = {1, 2.0};
    assertThat(Oracle.checkThrows(Call.forEach(1, i -> absent[i] = i)))
        .hasMessage("Cannot store to int array because \"absent\" is null");
    assertThat(Oracle.checkThrows(Call.forEach(2, i -> out[i] = (Integer) things[i])))
        .hasMessageEndingWith("cannot be cast to class java.lang.Integer");
  }

  static final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final long index;
    final float value;

    Rejected(long index, float value) {
      super("too large");
      this.index = index;
      this.value = value;
    }

    @Override
    public String getMessage() {
      return value + " at " + index + " is " + super.getMessage();
    }
  }

  @Test
  void anExceptionKeepsItsOwnFields() {
    float[] values = {1, 2.5f};
    Oracle.checkThrows(
        Call.forEach(
            2,
            i -> {
              if (values[i] > 2) {
                throw new Rejected(i, values[i]);
              }
            }));
  }

  @Test
  void aCapturedLambdaIsKnownByItsDeclaration() {
    int[] out = new int[3];
    IntUnaryOperator twice = value -> value * 2;
    IntUnaryOperator negated = value -> -value;
    IntUnaryOperator both = value -> twice.applyAsInt(value) + negated.applyAsInt(7);
    Oracle.check(Call.forEach(3, i -> out[i] = both.applyAsInt(i)));
    IntUnaryOperator either = out[0] == 0 ? value -> 1 : value -> 2;
    assertThat(Oracle.refusal(Call.forEach(3, i -> out[i] = either.applyAsInt(i))))
        .contains(Diagnostic.OPAQUE_LAMBDA.code());
  }

  /** Launches all the arguments that give a result at once, and one for each line that throws. */
  private static void check(Method scenario) throws ReflectiveOperationException {
    List<int[]> returning = new ArrayList<>();
    Set<String> thrown = new HashSet<>();
    for (int a : Sources.ARGUMENTS) {
      for (int b : Sources.ARGUMENTS) {
        int[] pair = {a, b};
        Call<?> call = call(scenario, List.of(pair));
        Throwable fault = catchThrowable(() -> call.invocation().callDirectly());
        if (fault == null) {
          returning.add(pair);
        } else if (thrown.add(fault.getClass() + " at " + fault.getStackTrace()[0])) {
          Oracle.checkThrows(call);
        }
      }
    }
    Oracle.check(call(scenario, returning));
  }

  private static Call<?> call(Method scenario, List<int[]> pairs)
      throws ReflectiveOperationException {
    int[] a = pairs.stream().mapToInt(pair -> pair[0]).toArray();
    int[] b = pairs.stream().mapToInt(pair -> pair[1]).toArray();
    return (Call<?>) scenario.invoke(null, a, b, new long[pairs.size()]);
  }
}
