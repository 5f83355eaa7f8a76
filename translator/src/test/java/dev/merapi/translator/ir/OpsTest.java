package dev.merapi.translator.ir;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpsTest {
  @ParameterizedTest
  @CsvSource({
    "LT, 1, 1, true, true",
    // These two never end if the bound is the last int.
    "LE, 1, 1, false, false",
    "GE, -1, 1, false, false",
    "GT, -1, 1, true, false",
    "LT, 3, 3, false, false",
    "GT, 1, -1, false, false",
    "LT, %n, 0, false, false"
  })
  void aCountedLoopKnowsItsForm(
      String test, String step, long stride, boolean alwaysEnds, boolean canonical) {
    String text =
        """
        func @0 "f" -> () (%n: i32) {
          for ^f [TEST, false](0, %n, STEP) (%i: i32) {
            continue ^f()
          }
          return()
        }
        """;
    Function function = Parser.parse(text.replace("TEST", test).replace("STEP", step));
    Ops.For loop = (Ops.For) function.body().instructions().get(0);
    assertThat(loop.end()).isSameAs(function.parameters().get(0));
    assertThat(loop.stride()).isEqualTo(stride);
    assertThat(loop.alwaysEnds()).isEqualTo(alwaysEnds);
    assertThat(loop.isCanonical()).isEqualTo(canonical);
  }
}
