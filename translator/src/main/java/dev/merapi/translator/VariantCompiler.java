package dev.merapi.translator;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.schedule.generate.Generator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Builds a program's deferred variants as its plan reaches them. It is safe for concurrent use. */
public final class VariantCompiler {
  private final Program program;
  private final IdentityHashMap<Deferred, Function> built = new IdentityHashMap<>();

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

  public Program program() {
    return program;
  }

  /** The program as it now stands, to be stored: each variant that is built is part of its plan. */
  public synchronized Program snapshot() {
    return new Program(
        link(program.plan(), new HashMap<>()),
        List.copyOf(program.shaders()),
        program.assumptions(),
        program.classHashes(),
        program.unbuilt(),
        program.hasTraps());
  }

  private Function link(Function function, Map<Function, Function> linked) {
    Function known = linked.get(function);
    if (known != null) {
      return known;
    }
    Function result =
        new Rewriter() {
          @Override
          protected void rewrite(Instruction instruction) {
            Function callee =
                instruction instanceof Ops.Call call
                    ? call.callee()
                    : instruction.attribute() instanceof Deferred variant
                        ? built.get(variant)
                        : null;
            if (callee == null) {
              copy(instruction);
            } else {
              bind(
                  instruction.results(),
                  builder.instruction(
                      Opcode.CALL,
                      link(callee, linked),
                      map(instruction.operands()),
                      instruction.resultTypes()));
            }
          }
        }.run(function);
    linked.put(function, result);
    return result;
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
