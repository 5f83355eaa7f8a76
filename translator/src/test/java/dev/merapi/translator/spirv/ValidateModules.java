package dev.merapi.translator.spirv;

/** The service through which every module that any test emits is validated. */
public final class ValidateModules implements ModuleValidator {
  @Override
  public void validate(int[] module) {
    SpirvTools.validate(module);
  }
}
