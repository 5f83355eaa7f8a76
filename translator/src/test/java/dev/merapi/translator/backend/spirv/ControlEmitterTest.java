package dev.merapi.translator.backend.spirv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.ShaderCode;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ControlEmitterTest {
  private static ShaderCode code(String body) {
    return Shaders.shader(Target.BASELINE, "%a: i32[], %n: i32", body).code();
  }

  private static long count(ShaderCode code, String opcode) {
    return SpirvTools.disassemble(code.spirv())
        .lines()
        .filter(line -> line.contains(opcode))
        .count();
  }

  private static String loop(String end, String body) {
    return "for ^loop [LT, false](0, "
        + end
        + ", 1) (%k: i32) {\n"
        + body
        + "\ncontinue ^loop() }\n";
  }

  @Test
  void aShortLoopDoesNotPoll() {
    ShaderCode code = code(loop("1000", "store(%a, %k, %i)"));
    assertThat(code.faultSites()).isEmpty();
    assertThat(count(code, "OpLoopMerge")).isOne();
  }

  @Test
  void aLongLoopPollsOnlyBetweenStrips() {
    ShaderCode code = code(loop("%n", "store(%a, %k, %i)"));
    assertThat(code.mayRunLong()).isTrue();
    assertThat(code.mayFault()).isFalse();
    String assembly = SpirvTools.disassemble(code.spirv());
    int inner = assembly.indexOf("OpLoopMerge", assembly.indexOf("OpLoopMerge") + 1);
    String innerEnd = assembly.substring(inner).split(" ", -1)[1] + " = OpLabel";
    assertThat(assembly.substring(inner, assembly.indexOf(innerEnd)))
        .containsOnlyOnce("OpStore")
        .doesNotContain("OpLoad", "Atomic", "OpSelectionMerge");
  }

  @Test
  void exitsLeaveAnyNumberOfConstructs() {
    ShaderCode code =
        code(
            """
        %r: i32, %f: f32 = block ^out() {
          %s: i32 = loop ^outer SERIAL(0) (%x: i32) {
            for ^inner [GE, false](%n, 0, -3) (%k: i32) {
              %v: i32 = load(%a, %k)
              block ^cases() {
                %zero: bool = eq(%v, 0)
                if (%zero) { break ^out(%k, 1.5f) } { yield() }
                %one: bool = eq(%v, 1)
                if (%one) { continue ^outer(%v) } { yield() }
                %two: bool = eq(%v, 2)
                if (%two) { break ^outer(%x) } { yield() }
                %three: bool = eq(%v, 3)
                if (%three) { continue ^inner() } { yield() }
                %four: bool = eq(%v, 4)
                if (%four) { break ^all() } { break ^cases() }
                unreachable()
              }
              break ^inner()
            }
            continue ^outer(%i)
          }
          yield(%s, 0.0f)
        }
        %bits: i32 = bitcast(%f)
        store(%a, %r, %bits)
        """);
    assertThat(count(code, "OpVariable %_ptr_Function")).isZero();
  }

  @Test
  void aVoteIsTheBarrierThatWasThereAnyway() {
    String checked =
        """
        check_index(%k, %i)
        %v: i32 = load(%a, %k)
        barrier false()
        store(%a, %i, %v)
        barrier false()
        """;
    String tail = "check_index(%i, %n)";
    ShaderCode code = code(loop("1000", checked) + tail);
    assertThat(count(code, "OpControlBarrier")).as("one more, to clear the flag").isEqualTo(3);
    ShaderCode unchecked = code(loop("1000", "barrier false()") + tail);
    assertThat(count(unchecked, "OpControlBarrier")).isOne();
    assertThat(unchecked.traits().sharedBytes()).isEmpty();
  }

  @Test
  void aFaultInACalledFunctionHasEachCallersLine() {
    Program program =
        Shaders.program(
            Target.BASELINE,
            """
        func @get "get" -> (i32, bool) (%k: i32) {
          check_index(%k, 3) at ["K", "get", "K.java", 1, false, null]
          return(%k, true)
        }
        """,
            "%n: i32",
            """
        %x: i32, %p: bool = call @get(%i) at ["K", "run", "K.java", 7, false, null]
        %y: i32, %q: bool = call @get(%n) at ["K", "run", "K.java", 8, false, null]
        """);
    assertThat(program.shaders().get(0).code().faultSites())
        .extracting(site -> Arrays.toString(site.position().stackTrace()))
        .containsExactly(
            "[K.get(K.java:1), K.run(K.java:7)]", "[K.get(K.java:1), K.run(K.java:8)]");
  }

  @Test
  void namesAndLinesAreThereOnlyOnRequest() {
    String body = loop("%n", "store(%a, %k, %i) at [\"K\", \"run\", \"K.java\", 7, false, null]");
    assertThat(SpirvTools.disassemble(code(body).spirv()))
        .doesNotContain("OpName", "OpLine", "OpString");
    System.setProperty("merapi.debug", "true");
    try {
      assertThat(SpirvTools.disassemble(code(body).spirv()))
          .contains("OpName", "OpString \"K.java\"")
          .containsPattern("OpLine %\\d+ 7 0");
    } finally {
      System.clearProperty("merapi.debug");
    }
  }

  @Test
  void exactArithmeticIsNeitherFusedNorRoundedFreely() {
    String product =
        """
        %x: f32 = load(%a, %i)
        %y: f32 = mul(%x, %x) at ["K", "run", "K.java", 1, FAST, null]
        store(%a, %i, %y)
        """;
    assertThat(Shaders.assembly(Target.BASELINE, "%a: f32[]", product.replace("FAST", "false")))
        .contains("NoContraction", "RoundingModeRTE 32", "SignedZeroInfNanPreserve 32");
    assertThat(Shaders.assembly(Target.BASELINE, "%a: f32[]", product.replace("FAST", "true")))
        .doesNotContain("NoContraction", "RoundingModeRTE", "SignedZeroInfNanPreserve");
  }
}
