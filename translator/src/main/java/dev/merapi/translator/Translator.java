package dev.merapi.translator;

import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.passes.Passes;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.spirv.Outliner;

/** The whole way from class files to a program. */
public final class Translator {
  private Translator() {}

  /** Translates a kernel for a target, or throws {@link TranslationException}. */
  public static Program translate(KernelSource source, Target target) {
    Frontend.Result read = Frontend.read(source);
    Function canonical = Passes.run(read.function(), target);
    return Outliner.outline(canonical, target, read.assumptions(), read.classHashes());
  }
}
