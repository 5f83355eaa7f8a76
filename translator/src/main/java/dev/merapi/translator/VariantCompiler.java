package dev.merapi.translator;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.schedule.generate.Generator;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;

/** Builds a program's deferred variants as its plan reaches them. It is safe for concurrent use. */
public final class VariantCompiler {
  private final Program program;
  private final Map<Deferred, Function> built = new IdentityHashMap<>();

  public VariantCompiler(Program program) {
    this.program = program;
  }

  /** The variant's part of the plan. Its shaders join the program's, and are not emitted yet. */
  public synchronized Function compile(Deferred variant) {
    Function function = built.get(variant);
    if (function == null) {
      Target target = Objects.requireNonNull(program.unbuilt()).target();
      function =
          Outliner.outline(variant, Generator.generate(variant, target), target, program.shaders());
      built.put(variant, function);
    }
    return function;
  }

  /** Builds every variant that some launch of a plan may pick. */
  void compileAll(Function plan) {
    for (Instruction instruction : plan.body().flatten()) {
      if (instruction.attribute() instanceof Deferred variant) {
        compileAll(compile(variant));
      }
    }
  }
}
