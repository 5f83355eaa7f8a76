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
  exports dev.merapi.translator.analysis.dataflow to
      dev.merapi;
  exports dev.merapi.translator.diagnostics to
      dev.merapi;
  exports dev.merapi.translator.frontend to
      dev.merapi;
  exports dev.merapi.translator.frontend.classfile to
      dev.merapi;
  exports dev.merapi.translator.frontend.substitutes to
      dev.merapi;
  exports dev.merapi.translator.input to
      dev.merapi;
  exports dev.merapi.translator.interpreter to
      dev.merapi;
  exports dev.merapi.translator.ir to
      dev.merapi;
  exports dev.merapi.translator.ir.attribute to
      dev.merapi;
  exports dev.merapi.translator.ir.collect to
      dev.merapi;
  exports dev.merapi.translator.ir.type to
      dev.merapi;
  exports dev.merapi.translator.numerics.lowering to
      dev.merapi;
  exports dev.merapi.translator.outline to
      dev.merapi;
  exports dev.merapi.translator.program to
      dev.merapi;
  exports dev.merapi.translator.hardware to
      dev.merapi;

  uses dev.merapi.translator.backend.spirv.module.ModuleValidator;
}
