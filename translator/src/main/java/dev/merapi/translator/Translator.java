package dev.merapi.translator;

import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.program.Program;

/** The whole way from class files to a program. */
public final class Translator {
  private Translator() {}

  /** Translates a kernel for a target, or throws {@link TranslationException}. */
  @SuppressWarnings("DoNotCallSuggester")
  public static Program translate(KernelSource source, Target target) {
    throw new UnsupportedOperationException("The passes are not connected yet");
  }
}
