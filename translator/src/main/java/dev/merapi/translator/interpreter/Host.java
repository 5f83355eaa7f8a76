package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;

/** The world outside an {@link Interpreter}: arrays, objects and the device. */
public interface Host {
  /** Carries out any instruction that is not arithmetic, control flow, a check or IS_NULL. */
  void execute(Instruction instruction, Frame frame);

  /** The exception for a failed check, given the bits of its message's arguments. */
  Throwable fault(Fault fault, Position position, long[] arguments);

  /** Generates the variant that a plan has picked; throws to give up. */
  default Function build(Deferred deferred) {
    throw new UnsupportedOperationException("this host cannot generate variants");
  }

  /** Whether an element of an array can be loaded with no wait and no copy. */
  default boolean isAtHand(Object array, int index) {
    return false;
  }

  /** Called now and then in a loop; throws to stop it. */
  default void poll() {}
}
