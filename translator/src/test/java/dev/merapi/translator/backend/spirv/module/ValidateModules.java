package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvOpCodeMask;
import static org.lwjgl.util.spvc.Spv.SpvOpPhi;
import static org.lwjgl.util.spvc.Spv.SpvWordCountShift;

import java.util.HashSet;
import java.util.Set;

/** The service through which every module that any test emits is validated. */
public final class ValidateModules implements ModuleValidator {
  private static final int HEADER_WORDS = 5;

  @Override
  public void validate(int[] module) {
    SpirvTools.validate(module);
    refusePhisOfPhis(module);
  }

  /** A phi that takes an earlier one of its own block is valid, but can crash NVIDIA's compiler. */
  private static void refusePhisOfPhis(int[] module) {
    Set<Integer> earlier = new HashSet<>();
    for (int at = HEADER_WORDS; at < module.length; at += module[at] >>> SpvWordCountShift) {
      if ((module[at] & SpvOpCodeMask) != SpvOpPhi) {
        earlier.clear();
        continue;
      }
      for (int operand = 3; operand < module[at] >>> SpvWordCountShift; operand += 2) {
        if (earlier.contains(module[at + operand])) {
          throw new AssertionError(
              "phi " + module[at + 2] + " takes its neighbour\n" + SpirvTools.disassemble(module));
        }
      }
      earlier.add(module[at + 2]);
    }
  }
}
