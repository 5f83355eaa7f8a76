package dev.merapi.translator.backend.spirv;

import dev.merapi.translator.backend.spirv.module.SpirvTools;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.List;
import java.util.Map;

/** Makes shaders from the IR's text form. Emitting one validates it. */
public final class Shaders {
  private Shaders() {}

  /** A program whose last function has these parameters, and runs {@code body} in 64 lanes. */
  public static Program program(Target target, String callees, String parameters, String body) {
    String text =
        callees
            + """
        func @kernel "kernel" -> () (%s) {
          dispatch ^all(1, 1, 1, 64, 1, 1) {
            %%i: i32 = local_id 0()
            %s
            yield()
          }
          return()
        }
        """
                .formatted(parameters, body);
    return outline(target, text);
  }

  public static Program outline(Target target, String text) {
    return Outliner.outline(Parser.parse(text), target, List.of(), Map.of());
  }

  public static Shader shader(Target target, String parameters, String body) {
    return program(target, "", parameters, body).shaders().get(0);
  }

  static String assembly(Target target, String parameters, String body) {
    return SpirvTools.disassemble(shader(target, parameters, body).code().spirv());
  }
}
