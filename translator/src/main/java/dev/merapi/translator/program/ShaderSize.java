package dev.merapi.translator.program;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.attribute.Position;

/**
 * How much a shader gives its driver to compile, with every call expanded as drivers expand it.
 *
 * @param operations all its code, in units of one arithmetic instruction
 */
public record ShaderSize(int operations) {
  /** The limit of a GPU. */
  public static final ShaderSize GPU_LIMIT = new ShaderSize(2_000_000);

  /** Lavapipe's time grows with the square of the size, to about half a minute here. */
  public static final ShaderSize SOFTWARE_LIMIT = new ShaderSize(200_000);

  /** Throws a {@link TranslationException} for the code at a position, if this is over a limit. */
  public void requireWithin(ShaderSize limit, Position position, String device) {
    if (operations > limit.operations) {
      throw new TranslationException(
          Diagnostic.SHADER_TOO_LARGE, position, operations, device, limit.operations);
    }
  }
}
