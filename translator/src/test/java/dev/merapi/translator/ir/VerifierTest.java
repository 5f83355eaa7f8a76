package dev.merapi.translator.ir;

import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerifierTest {
  private static Function with(String instruction) {
    return Parser.parse(
        "func @f \"f\" -> () (%i: i32, %l: i64, %x: f32, %b: bool, %a: f32[], %t: f32[][]) {\n"
            + instruction
            + "\nreturn()\n}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %r: i32 = and(%i, %i)              | %r: f32 = and(%x, %x)
          %r: f32 = add(%x, %x)              | %r: bool = add(%b, %b)
          %r: i64 = shl(%l, %i)              | %r: i64 = shl(%l, %l)
          %r: f32 = sqrt(%x)                 | %r: i32 = sqrt(%i)
          %r: i32 = bitcast(%x)              | %r: i64 = bitcast(%x)
          %r: i32 = convert(%b)              | %r: bool = convert(%i)
          %r: f32 = math POW(%x, %x)         | %r: f32 = math POW(%x)
          %r: f32 = load(%a, %i)             | %r: f32[] = load(%t, %i)
          %r: f32[] = row(%t, %i)            | %r: f32 = row(%a, %i)
          %r: f32[] = slice(%a, %i, %i)      | %r: f32[] = slice(%a, %i)
          %r: f32 = atomic ADD(%a, %i, %x)   | %r: f32 = atomic COMPARE_AND_EXCHANGE(%a, %i, %x)
          store(%a, %i, %x)                  | store(%a, %i, %i)
          store_wide(%a, %i, %x, %x)         | store_wide(%a, %i, %x, %x, %x)
          %r: i32 = longest_row(%t)          | %r: i32 = longest_row(%a)
          """)
  void tellsRightTypesFromWrongOnes(String right, String wrong) {
    assertThatNoException().isThrownBy(() -> IrVerifier.verify(with(right)));
    assertThatIllegalStateException()
        .isThrownBy(() -> IrVerifier.verify(with(wrong)))
        .withMessageStartingWith("wrong types");
  }
}
