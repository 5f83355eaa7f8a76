package dev.merapi.internal.launch;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.Compilation;
import dev.merapi.internal.Preload;
import dev.merapi.internal.marshal.Columns;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.program.VariantCache;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.program.Precompiled;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;

/**
 * Work that needs no device, done in the third of a second that a driver takes to load. Nothing
 * depends on it but speed.
 */
public final class HeadStart {
  private HeadStart() {}

  /**
   * Makes the first launch's program for the baseline. A device that it suits adopts it, and for
   * any other it has served to load the translator.
   */
  public static void prepare(Invocation invocation) {
    try {
      Variant variant = VariantCache.find(invocation, invocation.operands(), Target.BASELINE);
      new Compilation<>(() -> emit(variant)).result();
      Preload.initialize(
          Execution.class, HostArrays.class, HostObjects.class, Columns.class, Scalars.class);
    } catch (KernelCompileException | GpuException e) {
      // The launch itself reports a refusal or an interrupt, unless it turns out to run on the JVM.
    }
  }

  private static Program emit(Variant variant) {
    Program program = variant.program();
    if (program.shaders().isEmpty()) {
      buildOneVariant(variant);
    }
    for (Shader shader : program.shaders()) {
      if (!shader.isSpecialized()) {
        shader.code();
      }
    }
    return program;
  }

  private static void buildOneVariant(Variant variant) {
    for (Instruction instruction : variant.program().plan().body().flatten()) {
      if (instruction.attribute() instanceof Deferred deferred) {
        variant.compiler().compile(deferred);
        return;
      }
    }
  }

  /** Whether the application was built with the processor. */
  public static boolean hasPrecompiledKernels() {
    return HeadStart.class.getClassLoader().getResource(Precompiled.FOLDER) != null;
  }
}
