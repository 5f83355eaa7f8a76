package dev.merapi.internal.jvm;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;

/** A comparison of two numbers. The constants are in the order of the JVM's jumps. */
enum JumpTest {
  EQUAL,
  NOT_EQUAL,
  LESS,
  GREATER_OR_EQUAL,
  GREATER,
  LESS_OR_EQUAL;

  /** Returns what holds when a jump on numbers is not taken, or null for any other instruction. */
  static @Nullable JumpTest onFallingThrough(@Nullable AbstractInsnNode jump) {
    if (jump == null || jump.getOpcode() < Opcodes.IFEQ || jump.getOpcode() > Opcodes.IF_ICMPLE) {
      return null;
    }
    return values()[(jump.getOpcode() - Opcodes.IFEQ) % values().length ^ 1];
  }

  /** Returns whether it holds of two numbers, given the sign of their difference. */
  boolean holds(int sign) {
    return switch (this) {
      case EQUAL -> sign == 0;
      case NOT_EQUAL -> sign != 0;
      case LESS -> sign < 0;
      case GREATER_OR_EQUAL -> sign >= 0;
      case GREATER -> sign > 0;
      case LESS_OR_EQUAL -> sign <= 0;
    };
  }
}
