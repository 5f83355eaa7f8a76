package dev.merapi.translator;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.outline.ShaderSource;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.Specializations;
import org.jspecify.annotations.Nullable;

/** Emits for stored programs, and loads the back end only when one of them asks. */
public enum StoredEmitter implements Specializations.Emitter {
  INSTANCE;

  @Override
  public ShaderCode emit(
      Function body,
      Shader.Signature signature,
      Specializations.Terms terms,
      long @Nullable [] arguments) {
    return ShaderSource.specialize(body, signature, terms, arguments);
  }
}
