package dev.merapi.translator.passes;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import java.util.HashSet;
import java.util.Set;

/** Refuses an array that device code makes, unless its length is a small constant. */
public final class CheckLocalArrays {
  /** A GPU sets this much aside for each of the many thousand invocations that it runs at once. */
  private static final int MAX_LENGTH = 4096;

  private final Set<Function> deviceFunctions = new HashSet<>();

  private CheckLocalArrays() {}

  public static void apply(Function kernel) {
    new CheckLocalArrays().check(kernel.body(), false);
  }

  private void check(Region region, boolean onDevice) {
    for (Instruction instruction : region.instructions()) {
      if (onDevice && instruction.opcode() == Opcode.NEW_ARRAY) {
        if (!instruction.operand(0).isConstant() || instruction.operand(0).bits() > MAX_LENGTH) {
          throw new TranslationException(Diagnostic.ARRAY_SIZE, instruction.position(), MAX_LENGTH);
        }
      } else if (onDevice
          && instruction.attribute() instanceof Function callee
          && deviceFunctions.add(callee)) {
        check(callee.body(), true);
      }
      for (Region inner : instruction.regions()) {
        check(inner, onDevice || instruction.isParallel());
      }
    }
  }
}
