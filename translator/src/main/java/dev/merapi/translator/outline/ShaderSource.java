package dev.merapi.translator.outline;

import dev.merapi.translator.backend.spirv.ShaderEmitter;
import dev.merapi.translator.backend.spirv.module.ModuleValidator;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.numerics.lowering.LowerNumbers;
import dev.merapi.translator.program.Shader;
import dev.merapi.translator.program.ShaderCode;
import dev.merapi.translator.program.Specializations;
import dev.merapi.translator.transform.simplify.Specialize;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.Supplier;

/**
 * All that is kept of a dispatch until its code is wanted.
 *
 * @param body a function over the launch's arguments
 * @param unchanging which arguments are arrays that nothing writes while the shader runs
 * @param isBounded whether only launches that {@link WorkBound} finds short use it
 */
record ShaderSource(
    Function body, Shader.Signature signature, BitSet unchanging, Target target, boolean isBounded)
    implements Supplier<ShaderCode> {
  /** The shader, which is emitted apart for each combination of any arguments named here. */
  Shader shader(BitSet constantArguments) {
    if (constantArguments.isEmpty()) {
      return new Shader(signature, this);
    }
    BitSet fixed = (BitSet) constantArguments.clone();
    fixed.set(0, signature.sizeArguments());
    return new Shader(
        signature, this, new Specializations(fixed, arguments -> specialize(fixed, arguments)));
  }

  private Shader specialize(BitSet fixed, long[] arguments) {
    Map<Value, Value> constants = new HashMap<>();
    for (int index = fixed.nextSetBit(0); index >= 0; index = fixed.nextSetBit(index + 1)) {
      constants.put(body.parameters().get(index), Value.of((int) arguments[index]));
    }
    return new Shader(
        signature,
        () ->
            new ShaderSource(
                    Specialize.apply(body, constants), signature, unchanging, target, isBounded)
                .get());
  }

  @Override
  public ShaderCode get() {
    ShaderCode code =
        new ShaderEmitter(LowerNumbers.run(body, target), signature, unchanging, target, isBounded)
            .emit();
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
