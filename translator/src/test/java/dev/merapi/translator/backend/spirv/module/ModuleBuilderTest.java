package dev.merapi.translator.backend.spirv.module;

import static org.assertj.core.api.Assertions.assertThat;
import static org.lwjgl.util.spvc.Spv.SpvAddressingModelLogical;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityShader;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeLocalSize;
import static org.lwjgl.util.spvc.Spv.SpvMemoryModelGLSL450;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;

import java.util.Arrays;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class ModuleBuilderTest {
  private final ModuleBuilder module = new ModuleBuilder();
  private final FunctionBuilder code =
      new FunctionBuilder(module, module.entryPoint(), module.voidType());

  private int[] assemble() {
    code.terminate(SpvOpReturn);
    code.finish();
    module.capability(SpvCapabilityShader);
    module.executionMode(SpvExecutionModeLocalSize, 1, 1, 1);
    return module.assemble("main", SpvAddressingModelLogical, SpvMemoryModelGLSL450);
  }

  @Test
  void declaresEachThingOnce() {
    module.capability(SpvCapabilityShader);
    assertThat(module.intConstant(7))
        .isEqualTo(module.intConstant(7))
        .isNotEqualTo(module.intConstant(8));
    int[] words = assemble();
    SpirvTools.validate(words);
    assertThat(SpirvTools.disassemble(words))
        .containsOnlyOnce("OpCapability")
        .containsOnlyOnce("OpTypeInt");
  }

  @Test
  void extendedInstructionsHaveKhronosNumbers() {
    for (Glsl instruction : Glsl.values()) {
      int[] operands = new int[arity(instruction)];
      Arrays.fill(operands, module.intConstant(0));
      code.glsl(instruction, module.intType(), operands);
    }
    assertThat(
            SpirvTools.disassemble(assemble())
                .lines()
                .filter(line -> line.contains("OpExtInst "))
                .map(line -> line.split(" ", -1)[5].toUpperCase(Locale.ROOT)))
        .containsExactlyElementsOf(
            Arrays.stream(Glsl.values()).map(value -> value.name().replace("_", "")).toList());
  }

  private static int arity(Glsl instruction) {
    if (instruction.name().matches("FMA|._CLAMP")) {
      return 3;
    }
    return instruction.name().matches("ATAN2|POW|LDEXP|._MIN|._MAX") ? 2 : 1;
  }
}
