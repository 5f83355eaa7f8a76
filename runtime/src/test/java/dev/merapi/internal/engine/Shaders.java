package dev.merapi.internal.engine;

import static org.lwjgl.util.shaderc.Shaderc.*;

import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.internal.residency.Operands;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.FaultSite.Cause;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.ShaderSize;
import dev.merapi.translator.program.Size;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Set;

/**
 * Small shaders in GLSL, so that the engine is tested with footprints, faults and loops of the
 * test's choosing, whatever the translator would make of the same Java.
 */
final class Shaders {
  static final int GROUP = 64;

  private static final Type INTS = Type.I32.array();

  private static final String TEMPLATE =
      """
      #version 460
      #extension GL_EXT_buffer_reference : require
      layout(local_size_x = 64) in;
      layout(buffer_reference, buffer_reference_align = 4) buffer Ints { int at[]; };
      struct Row { Ints elements; int size; int padding; };
      layout(buffer_reference, buffer_reference_align = 16) buffer Rows { Row at[]; };
      layout(buffer_reference, buffer_reference_align = 8) volatile buffer Status {
        uint fault; uint stop; uvec2 operands[2];
      };
      layout(push_constant) uniform Parameters {
        Status status; uint baseX; uint baseY; uint baseZ; uint siteBase;
        X_TYPE x; Ints y; int xLength; int yLength; int k;
      };
      void fail(int a, int b) {
        if (atomicCompSwap(status.fault, 0u, siteBase + 1u) == 0u) {
          status.operands[0] = uvec2(a, 0);
          status.operands[1] = uvec2(b, 0);
        }
      }
      void main() {
        if (siteBase != 0u && status.fault - 1u < siteBase) return;
        int i = int((gl_WorkGroupID.x + baseX) * 64u + gl_LocalInvocationID.x);
        if (i >= yLength) return;
        BODY
      }
      """;

  /** {@code y[i] += k * x[i]}. */
  static final Shader ADD = shader(INTS, true, null, "y.at[i] += k * x.at[i];");

  /** {@code y[i] = x[i] + k}. */
  static final Shader SET = shader(INTS, false, null, "y.at[i] = x.at[i] + k;");

  /** {@code y[i] = x[i + k]}, checked. */
  static final Shader SHIFT =
      shader(
          INTS,
          false,
          new FaultSite(Cause.CHECK, Fault.INDEX, Position.UNKNOWN),
          "if (i + k < xLength) y.at[i] = x.at[i + k]; else fail(i + k, xLength);");

  /** {@code y[i] += x[i]} after k steps of a loop that polls the stop word. */
  static final Shader SLOW =
      shader(
          INTS,
          true,
          new FaultSite(Cause.STOPPED, null, Position.UNKNOWN),
          "for (int step = 0; step < k; step++) if (status.stop != 0u) return; y.at[i] += x.at[i];");

  /** {@code y[i]} = the length of row i, whose last element is increased by k. */
  static final Shader ROWS =
      shader(
          INTS.array(),
          false,
          null,
          "int n = x.at[i].size; y.at[i] = n; if (n > 0) x.at[i].elements.at[n - 1] += k;");

  private Shaders() {}

  /** Every shader takes (x, y, k), and writes y. */
  private static Shader shader(Type x, boolean readsY, FaultSite site, String body) {
    List<Argument> arguments =
        List.of(
            new Argument(x, 24, 40, true, x != INTS, null),
            new Argument(INTS, 32, 44, readsY, true, null),
            new Argument(Type.I32, 48, Argument.ABSENT, false, false, null));
    String source = TEMPLATE.replace("X_TYPE", x == INTS ? "Ints" : "Rows").replace("BODY", body);
    List<Size> size = List.of(Size.of(GROUP), Size.of(1), Size.of(1));
    ShaderCode.Traits traits =
        new ShaderCode.Traits(
            site == null ? List.of() : List.of(site),
            List.of(),
            Set.of(),
            List.of(),
            SubgroupUse.NONE,
            0,
            1,
            new ShaderSize(1),
            List.of());
    return new Shader(
        new Shader.Signature("test", Position.UNKNOWN, arguments, 0, 52, false, size),
        () -> new ShaderCode(compile(source), traits));
  }

  private static int[] compile(String source) {
    long compiler = shaderc_compiler_initialize();
    long options = shaderc_compile_options_initialize();
    shaderc_compile_options_set_target_env(
        options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
    long result =
        shaderc_compile_into_spv(compiler, source, shaderc_compute_shader, "test", "main", options);
    if (shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
      throw new AssertionError(shaderc_result_get_error_message(result));
    }
    IntBuffer words = shaderc_result_get_bytes(result).order(ByteOrder.nativeOrder()).asIntBuffer();
    int[] spirv = new int[words.remaining()];
    words.get(spirv);
    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return spirv;
  }

  /** Runs a shader over y, with no footprints. */
  static void dispatch(Launch launch, Shader shader, Object x, Object y, int k) {
    int groups = (int) ((Operands.length(y) + GROUP - 1L) / GROUP);
    launch.dispatch(shader, groups, 1, 1, new long[] {0, 0, k}, new Object[] {x, y, null});
  }

  /** Runs ADD or SET over y, with exact footprints. */
  static void dispatchWithWindows(Launch launch, Shader shader, Object x, Object y, int k) {
    int length = Operands.length(y);
    launch.footprint(x, Coverage.PARTIAL, 0, length, 0, 0, GROUP, GROUP);
    launch.footprint(
        y, shader == SET ? Coverage.OVERWRITE : Coverage.FULL, 0, length, 0, 0, GROUP, GROUP);
    dispatch(launch, shader, x, y, k);
  }
}
