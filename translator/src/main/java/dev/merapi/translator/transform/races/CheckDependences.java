package dev.merapi.translator.transform.races;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dependence.ParallelNest;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import java.util.List;

/**
 * Refuses parallel loops that are shown to race, and guards the others against arguments that would
 * make them race. Also refuses device code that still needs the host.
 *
 * <p>Input: PARALLELs made, invariants hoisted, and {@code @Reduce} arrays updated atomically.
 */
public final class CheckDependences extends Rewriter {
  private final Aliases aliases;
  private final Polynomial.Expander expander;
  private boolean onDevice;

  private CheckDependences(Function function) {
    aliases = new Aliases(function);
    expander = new Polynomial.Expander(function.body().definedValues());
  }

  public static Function apply(Function function) {
    return new CheckDependences(function).run(function);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (onDevice || !instruction.isParallel()) {
      copy(instruction);
      return;
    }
    refuseHostCode(instruction.body());
    if (instruction instanceof Ops.Parallel parallel) {
      ParallelNest nest = new ParallelNest(parallel, expander);
      RaceChecks.emit(builder, this, nest, aliases);
      SharedRows.emit(builder, this, nest);
    }
    builder.at(instruction.position());
    onDevice = true;
    copy(instruction);
    onDevice = false;
  }

  private static void refuseHostCode(Region body) {
    List<Instruction> code = body.flatten();
    for (Instruction instruction : code) {
      if (instruction instanceof Ops.Field field && field.results().isEmpty()) {
        throw new TranslationException(
            Diagnostic.CARRIED_FIELD, instruction.position(), field.member().name());
      }
    }
    for (Instruction instruction : code) {
      if (needsHost(instruction)) {
        throw new TranslationException(Diagnostic.HOST_OBJECT, instruction.position());
      }
    }
  }

  /** Whether only the host can run this instruction, whatever its regions hold. */
  public static boolean needsHost(Instruction instruction) {
    for (Value operand : instruction.operands()) {
      if (operand.type().kind() == Kind.REF) {
        return true;
      }
    }
    return instruction.opcode().place() == Opcode.Place.HOST
        || (instruction instanceof Ops.Store store && store.value().type().isReference());
  }
}
