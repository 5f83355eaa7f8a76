package dev.merapi.translator.outline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.backend.spirv.Shaders;
import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OutlinerTest {
  private static String effects(Shader shader) {
    List<String> effects = new ArrayList<>();
    for (Argument argument : shader.arguments()) {
      effects.add(
          argument.type()
              + (argument.reads() ? " read" : "")
              + (argument.writes() ? " written" : "")
              + (argument.lengthOffset() == Argument.ABSENT ? "" : " measured"));
    }
    return String.join(", ", effects);
  }

  @Test
  void effectsFollowLoopsRowsAndCalls() {
    Program program =
        Shaders.program(
            Target.BASELINE,
            """
        func @set "set" -> () (%array: f32[]) {
          store(%array, 0, 1.0f)
          return()
        }
        """,
            "%a: i32[], %b: i32[], %table: f32[][]",
            """
        %u: i32[], %v: i32[] = for ^swap [LT, false](0, %i, 1, %a, %b) (%k: i32, %p: i32[], %q: i32[]) {
          %n: i32 = length(%p)
          %x: i32 = load(%p, %n)
          continue ^swap(%q, %p)
        }
        %row: f32[] = row(%table, %i)
        %width: i32 = length(%row)
        %part: f32[] = slice(%row, 1, %width)
        call @set(%part)
        """);
    Shader shader = program.shaders().get(0);
    assertThat(effects(shader))
        .isEqualTo("i32[] read measured, i32[] read measured, f32[][] written");
    assertThat(shader.code().mayRunLong()).isTrue();
    assertThat(program.plan().toString())
        .contains("launch 0(1, 1, 1, %0, %1, %2)")
        .doesNotContain("dispatch");
  }

  @Test
  void anArrayThatIsOnlyMeasuredStaysOnTheHost() {
    Shader shader =
        Shaders.shader(
            Target.BASELINE,
            "%a: f64[], %out: i32[]",
            """
        %n: i32 = length(%a)
        store(%out, %i, %n)
        """);
    assertThat(effects(shader)).isEqualTo("i32[] written, i32");
  }

  @Test
  void anArrayIsReadOnlyWhereTheHostHasRuledOutOverlap() {
    String copy =
        """
        dispatch ^all(1, 1, 1, 1, 1, 1) {
          %x: i32 = load(%in, 0)
          store(%out, 0, %x)
          yield()
        }
        yield()
        """;
    Program program =
        Shaders.outline(
            Target.BASELINE,
            """
        func @copy "copy" -> () (%%in: i32[], %%out: i32[]) {
          %%shared: bool = overlap(%%in, %%out)
          if (%%shared) { %s } { %s }
          return()
        }
        """
                .formatted(copy, copy));
    assertThat(SpirvTools.disassemble(program.shaders().get(0).code().spirv()))
        .doesNotContain("NonWritable");
    assertThat(SpirvTools.disassemble(program.shaders().get(1).code().spirv()))
        .contains("NonWritable");
  }

  @Test
  void argumentsThatCannotBePushedSpill() {
    StringBuilder parameters = new StringBuilder("%wide: i64[]");
    StringBuilder body = new StringBuilder();
    for (int i = 0; i < 14; i++) {
      parameters.append(", %p" + i + ": i64");
      body.append("store(%wide, " + i + ", %p" + i + ")\n");
    }
    Shader small = Shaders.shader(Target.MINIMAL, parameters.toString(), body.toString());
    assertThat(small.spills()).isTrue();
    assertThat(small.obstacle(Target.MINIMAL, new long[0])).isNull();
    Shader large = Shaders.shader(Target.BASELINE, parameters.toString(), body.toString());
    assertThat(large.obstacle(Target.MINIMAL, new long[0]))
        .contains("144 bytes of push constants", "allows 128");
  }

  @Test
  void obstaclesNameTheFeatureOrBothNumbers() {
    Shader doubles =
        Shaders.shader(
            Target.BASELINE,
            "%a: f64[]",
            """
        %x: f64 = load(%a, %i) at ["app.Physics", "step", "Physics.java", 12, false, null]
        """);
    assertThat(doubles.obstacle(Target.MINIMAL, new long[0]))
        .contains("Physics.java:12", "shaderFloat64");
    Shader sized =
        Shaders.outline(
                Target.MINIMAL,
                """
        func @sized "sized" -> () (%lanes: i32, %n: i32) {
          dispatch ^all(1, 1, 1, %lanes, 2, 1) {
            %twice: i32 = mul(%n, 2)
            %tile: i32[] = shared_array 1(%twice)
            store(%tile, 0, %lanes)
            yield()
          }
          return()
        }
        """)
            .shaders()
            .get(0);
    assertThat(sized.obstacle(Target.MINIMAL, new long[] {64, 4096})).isNull();
    assertThat(sized.obstacle(Target.MINIMAL, new long[] {65, 1}))
        .contains("130 invocations", "128");
    assertThat(sized.obstacle(Target.MINIMAL, new long[] {1, 4097}))
        .contains("16388 bytes", "16384");
  }
}
