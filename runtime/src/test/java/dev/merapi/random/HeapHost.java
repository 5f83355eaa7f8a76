package dev.merapi.random;

import dev.merapi.internal.residency.Operands;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.lang.reflect.Array;
import java.util.Arrays;

/** Lets the interpreter run a whole kernel, device code included, on plain Java arrays. */
final class HeapHost implements Host {
  /** Runs a function that returns a long. */
  static Object run(Function function, Object[] arguments) {
    Interpreter interpreter = new Interpreter(function);
    Frame frame = interpreter.newFrame();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Float value) {
        frame.setParameter(i, Float.floatToRawIntBits(value));
      } else if (arguments[i] instanceof Number value) {
        frame.setParameter(i, value.longValue());
      } else {
        frame.setParameter(i, arguments[i]);
      }
    }
    interpreter.run(frame, new HeapHost());
    return frame.returnedBits(0);
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case LENGTH ->
          frame.setResult(frame.object(0) == null ? -1 : Array.getLength(frame.object(0)));
      case LOAD -> frame.setResult(HeapArrays.load(frame.nonNull(0), frame.integer(1)));
      case ROW -> frame.setResult(Array.get(frame.nonNull(0), frame.integer(1)));
      case STORE -> HeapArrays.store(frame.nonNull(0), frame.integer(1), frame.bits(2));
      case NEW_ARRAY ->
          frame.setResult(
              HeapArrays.allocate(instruction.result().type().kind(), frame.integer(0)));
      case SAME -> frame.setResult(frame.object(0) == frame.object(1));
      case OVERLAP -> frame.setResult(Operands.overlap(frame.object(0), frame.object(1)));
      case OFFSET -> frame.setResult(0);
      case SHARES_ROWS -> frame.setResult(false);
      case SHORTEST_ROW ->
          frame.setResult(
              Arrays.stream((Object[]) frame.nonNull(0))
                  .mapToInt(Operands::length)
                  .min()
                  .orElse(Integer.MAX_VALUE));
      case ATOMIC -> {
        Opcode operator = Opcode.valueOf(instruction.attribute(AtomicOperation.class).name());
        Type type = instruction.result().type();
        long old = HeapArrays.load(frame.nonNull(0), frame.integer(1));
        long updated = Arithmetic.evaluate(operator, null, type, type, old, frame.bits(2), 0);
        HeapArrays.store(frame.nonNull(0), frame.integer(1), updated);
        frame.setResult(old);
      }
      default -> throw new UnsupportedOperationException(instruction.toString());
    }
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    try {
      return Class.forName(fault.exception())
          .asSubclass(Throwable.class)
          .getConstructor(String.class)
          .newInstance(fault.format(arguments));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(fault.exception(), e);
    }
  }
}
