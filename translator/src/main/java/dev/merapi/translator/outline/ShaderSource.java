package dev.merapi.translator.outline;

import dev.merapi.translator.analysis.cost.DoubleArithmetic;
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
import org.jspecify.annotations.Nullable;

/**
 * All that is kept of a dispatch until its code is wanted.
 *
 * @param body a function over the launch's arguments
 * @param unchanging which arguments are arrays that nothing writes while the shader runs
 * @param isBounded whether only launches that {@link WorkBound} finds short use it
 */
public record ShaderSource(
    Function body, Shader.Signature signature, BitSet unchanging, Target target, boolean isBounded)
    implements Supplier<ShaderCode> {
  /** The shader, which is emitted apart for each combination of any arguments named here. */
  Shader shader(BitSet constantArguments) {
    if (constantArguments.isEmpty()) {
      return new Shader(signature, this);
    }
    BitSet fixed = (BitSet) constantArguments.clone();
    fixed.set(0, signature.sizeArguments());
    Specializations.Terms terms =
        new Specializations.Terms(
            fixed.stream().boxed().toList(),
            unchanging.stream().boxed().toList(),
            target,
            isBounded);
    return new Specializations(() -> body, signature, terms, ShaderSource::specialize).shader();
  }

  /** The {@link Specializations.Emitter}. */
  public static ShaderCode specialize(
      Function body,
      Shader.Signature signature,
      Specializations.Terms terms,
      long @Nullable [] arguments) {
    Function version = body;
    if (arguments != null) {
      Map<Value, Value> constants = new HashMap<>();
      for (int index : terms.fixed()) {
        constants.put(body.parameters().get(index), Value.of((int) arguments[index]));
      }
      version = Specialize.apply(body, constants);
    }
    BitSet unchanging = new BitSet();
    terms.unchanging().forEach(unchanging::set);
    return new ShaderSource(version, signature, unchanging, terms.target(), terms.isBounded())
        .get();
  }

  @Override
  public ShaderCode get() {
    ShaderCode code =
        new ShaderEmitter(LowerNumbers.run(body, target), signature, unchanging, target, isBounded)
            .emit(DoubleArithmetic.softwareLines(body.body(), target));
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
