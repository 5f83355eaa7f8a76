package dev.merapi.translator.backend.spirv.module;

/** A service that sees every module as it is emitted, while assertions are enabled. */
public interface ModuleValidator {
  /** Throws if the module is not valid. */
  void validate(int[] module);
}
