package dev.merapi.translator.frontend;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.Position;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Runs the front end's output in the interpreter, on a host of plain arrays. */
public final class Interpretation implements Host {
  private static final class Thrown extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Thrown(String outcome) {
      super(outcome, null, false, false);
    }
  }

  private final Interpreter interpreter;

  public Interpretation(Function function) {
    interpreter = new Interpreter(function);
  }

  static Function translate(Method method, ClassSource classes) {
    MethodName name =
        new MethodName(
            method.getDeclaringClass().getName().replace('.', '/'),
            method.getName(),
            org.objectweb.asm.Type.getMethodDescriptor(method));
    return translate(name, classes);
  }

  public static Function translate(MethodName name, ClassSource classes) {
    return IrVerifier.verify(
        Frontend.read(new KernelSource(name, classes, ClassOracle.UNKNOWN), Target.BASELINE)
            .function());
  }

  /** Asserts that a function gives what a method does, on every pair of the usual arguments. */
  static void assertAgrees(Function function, Method method) throws IllegalAccessException {
    Interpretation interpretation = new Interpretation(function);
    for (int a : Sources.ARGUMENTS) {
      for (int b : Sources.ARGUMENTS) {
        assertThat(interpretation.outcome(a, b))
            .as("%s(%d, %d)", method.getName(), a, b)
            .isEqualTo(outcome(method, a, b));
      }
    }
  }

  private static String outcome(Method method, int a, int b) throws IllegalAccessException {
    try {
      return method.invoke(null, a, b).toString();
    } catch (InvocationTargetException e) {
      return describe(e.getCause().getClass().getName(), e.getCause().getMessage());
    }
  }

  public String outcome(int a, int b) {
    Frame frame = interpreter.newFrame();
    frame.setParameter(0, a);
    frame.setParameter(1, b);
    try {
      interpreter.run(frame, this);
      return Long.toString(frame.returnedBits(0));
    } catch (Thrown thrown) {
      return thrown.getMessage();
    }
  }

  private static String describe(String exception, String message) {
    // The JVM words these from the bytecode around the fault.
    boolean worded = exception.matches("java.lang.(NullPointer|ClassCast)Exception");
    return worded ? exception : exception + ": " + message;
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new Thrown(describe(fault.exception(), fault.format(arguments)));
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case NEW_ARRAY ->
          frame.setResult(
              HeapArrays.allocate(instruction.result().type().kind(), frame.integer(0)));
      case NEW_OBJECT -> frame.setResult(new int[frame.integer(0)][frame.integer(1)]);
      case LENGTH -> frame.setResult(java.lang.reflect.Array.getLength(frame.nonNull(0)));
      case ROW -> frame.setResult(((Object[]) frame.nonNull(0))[frame.integer(1)]);
      // The rows of a local table are only ever reached through the whole.
      case SLICE -> frame.setResult(new Object());
      case LOAD -> frame.setResult(HeapArrays.load(frame.nonNull(0), frame.integer(1)));
      case STORE -> HeapArrays.store(frame.nonNull(0), frame.integer(1), frame.bits(2));
      case SAME, OVERLAP -> frame.setResult(frame.object(0) == frame.object(1));
      case GET_STATIC -> {
        assertThat(instruction.attribute(Member.class).name()).isEqualTo("$assertionsDisabled");
        frame.setResult(false);
      }
      default -> throw new AssertionError("unexpected " + instruction);
    }
  }
}
