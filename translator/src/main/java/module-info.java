/** Translates bytecode to SPIR-V. It is no public API. */
@SuppressWarnings("module") // The runtime is compiled after this module.
module dev.merapi.translator {
  requires transitive dev.merapi.kernel;
  requires org.objectweb.asm.tree;
  requires static org.jspecify;
  requires static org.lwjgl.shaderc;
  requires static org.lwjgl.spvc;

  exports dev.merapi.translator to
      dev.merapi;
  exports dev.merapi.translator.frontend to
      dev.merapi;
  exports dev.merapi.translator.input to
      dev.merapi;
  exports dev.merapi.translator.interpreter to
      dev.merapi;
  exports dev.merapi.translator.ir to
      dev.merapi;
  exports dev.merapi.translator.lowering to
      dev.merapi;
  exports dev.merapi.translator.program to
      dev.merapi;
  exports dev.merapi.translator.spirv to
      dev.merapi;
  exports dev.merapi.translator.substitutes to
      dev.merapi;

  uses dev.merapi.translator.spirv.ModuleValidator;
}
