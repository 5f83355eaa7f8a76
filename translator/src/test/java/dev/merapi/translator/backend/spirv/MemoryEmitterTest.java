package dev.merapi.translator.backend.spirv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MemoryEmitterTest {
  private static final String COPY =
      """
      %v: VALUE = load(%a, %i)
      store(%a, 0, %v)
      """;

  private static String forKind(Kind kind, String text) {
    Type array = Type.of(kind, 1);
    return text.replace("ARRAY", array.toString()).replace("VALUE", array.loaded().toString());
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "REF")
  void everyAccessIsValidInEveryPlace(Kind kind) {
    StringBuilder body =
        new StringBuilder(
            """
        %shared: ARRAY = shared_array 2(%n)
        %local: ARRAY = new_array ZEROED(200)
        %first: bool = eq(%i, 0)
        %second: bool = eq(%i, 1)
        %variable: ARRAY = select(%first, %shared, %local)
        %any: ARRAY = select(%second, %variable, %global)
        %a: ARRAY = slice(%any, 2, %n)
        %x: VALUE, %y: VALUE = load_wide(%a, %i)
        store_wide(%a, %i, %y, %x)
        """
                + COPY);
    for (AtomicOperation operation : AtomicOperation.values()) {
      boolean bitwise = operation.name().matches("AND|OR|XOR");
      if (!bitwise || !Type.of(kind, 1).loaded().isFloating()) {
        String values =
            switch (operation) {
              case LOAD -> "";
              case COMPARE_AND_EXCHANGE -> ", %y, %x";
              default -> ", %x";
            };
        body.append("%old: VALUE = atomic " + operation + "(%a, %i" + values + ")\n");
      }
    }
    for (Target target : List.of(Target.MINIMAL, Target.BASELINE)) {
      Shader shader =
          Shaders.shader(
              target, forKind(kind, "%global: ARRAY, %n: i32"), forKind(kind, body.toString()));
      SpirvTools.validate(shader.code().spirvForHugeArrays());
      assertThat(shader.sizeArguments()).isOne();
    }
  }

  @Test
  void narrowStorageIsUsedOnlyWhereTheTargetHasIt() {
    String body = forKind(Kind.BYTE, COPY);
    assertThat(Shaders.assembly(Target.BASELINE, "%a: i8[]", body))
        .contains("StorageBuffer8BitAccess")
        .doesNotContain("Atomic", "16BitAccess", "Float64");
    assertThat(Shaders.assembly(Target.MINIMAL, "%a: i8[]", body))
        .contains("OpAtomicAnd")
        .doesNotContain("8BitAccess");
  }

  @Test
  void wideAccessesMoveVectors() {
    String assembly =
        Shaders.assembly(
            Target.BASELINE,
            "%a: f32[]",
            """
        %tile: f32[] = shared_array 4(256)
        %x: f32, %y: f32, %z: f32, %w: f32 = load_wide(%a, %i)
        store_wide(%tile, %i, %x, %y, %z, %w)
        """);
    assertThat(assembly)
        .containsPattern("OpLoad %v4float .* Aligned 16")
        .contains("OpTypeArray %v4float %uint_64");
  }

  @Test
  void hugeArraysAreIndexedInSixtyFourBits() {
    ShaderCode code = Shaders.shader(Target.BASELINE, "%a: f32[]", forKind(Kind.F32, COPY)).code();
    assertThat(SpirvTools.disassemble(code.spirv())).doesNotContain("OpIMul %ulong");
    assertThat(SpirvTools.disassemble(code.spirvForHugeArrays()))
        .containsPattern("OpIMul %ulong .* %ulong_4");
  }
}
