package dev.merapi.translator.passes;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.analysis.Aliases;
import dev.merapi.translator.analysis.Polynomial;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Kind;
import dev.merapi.translator.ir.Member;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.List;

/**
 * Refuses parallel loops that are shown to race, and guards the others against arguments that would
 * make them race. Also refuses device code that still needs the host.
 *
 * <p>Input: PARALLELs made, invariants hoisted, and {@code @Reduce} arrays updated atomically.
 */
final class CheckDependences extends Rewriter {
  private final Aliases aliases;
  private final Polynomial.Expander expander;
  private boolean onDevice;

  private CheckDependences(Function function) {
    aliases = new Aliases(function);
    expander = new Polynomial.Expander(function.body().definedValues());
  }

  static Function apply(Function function) {
    return new CheckDependences(function).run(function);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (onDevice || !instruction.isParallel()) {
      copy(instruction);
      return;
    }
    refuseHostCode(instruction.body());
    if (instruction.opcode() == Opcode.PARALLEL) {
      Nest nest = new Nest(instruction, expander);
      ProvenDependences.refuse(nest);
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
      if (instruction.opcode() == Opcode.PUT_FIELD || instruction.opcode() == Opcode.PUT_STATIC) {
        throw new TranslationException(
            Diagnostic.CARRIED_FIELD,
            instruction.position(),
            instruction.attribute(Member.class).name());
      }
    }
    for (Instruction instruction : code) {
      if (needsHost(instruction)) {
        throw new TranslationException(Diagnostic.HOST_OBJECT, instruction.position());
      }
    }
  }

  /** Whether only the host can run this instruction, whatever its regions hold. */
  static boolean needsHost(Instruction instruction) {
    for (Value operand : instruction.operands()) {
      if (operand.type().kind() == Kind.REF) {
        return true;
      }
    }
    return instruction.opcode().place() == Opcode.Place.HOST
        || (instruction.opcode() == Opcode.STORE && instruction.operand(2).type().isReference());
  }
}
