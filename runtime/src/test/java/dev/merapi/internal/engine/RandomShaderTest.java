package dev.merapi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.outline.Outliner;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the emitter's control flow, on the device, with the IR's interpreter. */
class RandomShaderTest {
  private static final int INVOCATIONS = RandomShader.LANES * RandomShader.GROUPS;

  static LongStream seeds() {
    long first = Long.getLong("merapi.firstSeed", 0);
    return LongStream.range(first, first + Long.getLong("merapi.seeds", 8));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void exitsAndFaultsAgree(long seed) {
    Function function = IrVerifier.verify(new RandomShader(seed).build());
    Engine engine = Rig.engine();
    Program program = Outliner.outline(function, engine.target(), List.of(), Map.of());
    for (int poison : new int[] {-1, 0, 29, 46}) {
      String expected = run(function, new Machine(null, program), poison);
      Launch launch = engine.begin();
      try {
        assertThat(run(program.plan(), new Machine(launch, program), poison))
            .as("%s", function)
            .isEqualTo(expected);
      } finally {
        launch.abort();
      }
    }
  }

  /** Returns the output, or the fault's message. */
  private static String run(Function function, Machine machine, int poison) {
    int[] out = new int[INVOCATIONS];
    Interpreter interpreter = new Interpreter(function);
    Frame frame = interpreter.newFrame();
    frame.setParameter(0, out);
    frame.setParameter(1, 3);
    frame.setParameter(2, poison);
    try {
      interpreter.run(frame, machine);
      if (machine.launch() != null) {
        machine.launch().finish();
      }
      return Arrays.toString(out);
    } catch (KernelFault fault) {
      return fault.fault().format(fault.operands());
    } catch (ArithmeticException fault) {
      return fault.getMessage();
    }
  }

  /** Runs a LAUNCH on the device, and what a DISPATCH holds on the heap. */
  private record Machine(Launch launch, Program program) implements Host {
    @Override
    public void execute(Instruction instruction, Frame frame) {
      switch (instruction.opcode()) {
        case LOAD -> frame.setResult(HeapArrays.load(frame.object(0), frame.integer(1)));
        case STORE -> HeapArrays.store(frame.object(0), frame.integer(1), frame.bits(2));
        case PROCESSORS -> frame.setResult(launch.processors());
        case LAUNCH -> {
          long[] bits = new long[instruction.operands().size() - 3];
          Object[] arrays = new Object[bits.length];
          for (int i = 0; i < bits.length; i++) {
            bits[i] = frame.bits(3 + i);
            arrays[i] = frame.object(3 + i);
          }
          Shader shader = program.shaders().get(instruction.attribute(Integer.class));
          launch.dispatch(shader, RandomShader.GROUPS, 1, 1, bits, arrays);
        }
        default -> assertThat(instruction.opcode()).isEqualTo(Opcode.BARRIER);
      }
    }

    @Override
    public Throwable fault(Fault fault, Position position, long[] arguments) {
      return new ArithmeticException(fault.format(arguments));
    }
  }
}
