package dev.merapi.translator.spirv;

import dev.merapi.translator.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.lowering.LowerNumbers;
import dev.merapi.translator.program.Code;
import dev.merapi.translator.program.Shader;
import java.util.BitSet;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * All that is kept of a dispatch until its code is wanted.
 *
 * @param body a function over the launch's arguments
 * @param unchanging which arguments are arrays that nothing writes while the shader runs
 */
record ShaderSource(Function body, Shader.Signature signature, BitSet unchanging, Target target)
    implements Supplier<Code> {
  @Override
  public Code get() {
    Code code =
        new ShaderEmitter(LowerNumbers.run(body, target), signature, unchanging, target).emit();
    assert validate(code.spirv());
    return code;
  }

  private static boolean validate(int[] module) {
    for (ModuleValidator validator :
        ServiceLoader.load(ModuleValidator.class, ModuleValidator.class.getClassLoader())) {
      validator.validate(module);
    }
    return true;
  }
}
