package dev.merapi.translator.program;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.attribute.Position;

/**
 * How much a shader gives its driver to compile, with every call expanded as drivers expand it.
 *
 * @param operations all its code, in units of one arithmetic instruction
 * @param countedLoops its loops with a counter, less those that a driver unrolls
 */
public record ShaderSize(int operations, int countedLoops) {
  /** The limit of a GPU. */
  public static final ShaderSize GPU_LIMIT = new ShaderSize(2_000_000, Integer.MAX_VALUE);

  /** Lavapipe's time grows with the square of the size, to about twenty seconds here. */
  public static final ShaderSize SOFTWARE_LIMIT = new ShaderSize(200_000, Integer.MAX_VALUE);

  /** The same for Mesa 22.3, whose time also grows with the cube of the counted loops. */
  public static final ShaderSize OLD_SOFTWARE_LIMIT = new ShaderSize(150_000, 72);

  /** Throws a {@link TranslationException} for the code at a position, if this is over a limit. */
  public void requireWithin(ShaderSize limit, Position position, String device) {
    if (operations > limit.operations) {
      throw new TranslationException(
          Diagnostic.SHADER_TOO_LARGE,
          position,
          operations,
          "operations",
          device,
          limit.operations);
    } else if (countedLoops > limit.countedLoops) {
      throw new TranslationException(
          Diagnostic.SHADER_TOO_LARGE,
          position,
          countedLoops,
          "counted loops",
          device,
          limit.countedLoops);
    }
  }
}
