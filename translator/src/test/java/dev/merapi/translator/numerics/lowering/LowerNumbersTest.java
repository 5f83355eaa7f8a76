package dev.merapi.translator.numerics.lowering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.attribute.MathFunction;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The shape of lowered code, on which its speed depends. The runtime's tests check its results. */
class LowerNumbersTest {
  @ParameterizedTest
  @EnumSource(MathFunction.class)
  void aFunctionOfFloatsUsesNoDouble(MathFunction function) {
    boolean binary = List.of("POW", "HYPOT", "ATAN2", "IEEE_REMAINDER").contains(function.name());
    assertNoDouble(lower("%r: f32 = math " + function + (binary ? "(%x, %y)" : "(%x)")).body());
  }

  @Test
  void theSineAndTheCosineOfOneAngleShareTheirWork() {
    int alone = lower("%r: f32 = math SIN(%x)").body().instructions().size();
    Function both = lower("%s: f32 = math SIN(%x) %c: f32 = math COS(%x) %r: f32 = add(%s, %c)");
    assertThat(both.body().instructions()).hasSizeLessThan(alone + 15);
  }

  @Test
  void independentFunctionsShareOneBranch() {
    Function lowered = lower("%a: f32 = math EXP(%x) %b: f32 = math LOG(%y) %r: f32 = add(%a, %b)");
    assertThat(opcodes(lowered.body())).containsOnlyOnce(Opcode.IF);
  }

  @Test
  void aDependentFunctionWaitsForItsArgument() {
    Function lowered = lower("%a: f32 = math EXP(%x) %r: f32 = math LOG(%a)");
    assertThat(opcodes(lowered.body())).filteredOn(Opcode.IF::equals).hasSize(2);
  }

  @Test
  void divisionByAPowerOfTwoIsAProduct() {
    assertThat(opcodes(lower("%r: f32 = div(%x, -0.25f)").body()))
        .containsExactly(Opcode.MUL, Opcode.RETURN);
  }

  private static Function lower(String code) {
    Function function =
        Parser.parse("func @0 \"f\" -> (f32) (%x: f32, %y: f32) { " + code + " return(%r) }");
    return LowerNumbers.run(function, Target.BASELINE);
  }

  private static List<Opcode> opcodes(Region region) {
    return region.instructions().stream().map(Instruction::opcode).toList();
  }

  private static void assertNoDouble(Region region) {
    assertThat(region.definedValues()).noneMatch(value -> value.type() == Type.F64);
    for (Instruction instruction : region.flatten()) {
      if (instruction.attribute() instanceof Function callee) {
        assertNoDouble(callee.body());
      }
    }
  }
}
