package dev.merapi.translator.outline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.backend.spirv.Shaders;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.FaultSite;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.ShaderCode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkBoundTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # test | start, end and step | n          | polls
          LT     | 0, %n, 1            | 1000       | false
          LT     | 0, %n, 1            | -5         | false
          LT     | 0, %n, 1            | 1000000    | true
          LT     | %i, %n, 64          | 1000000    | false
          GE     | %n, 0, -1           | 1000       | false
          LT     | 0, 1000, %n         | 7          | false
          LT     | 0, 1000, %n         | 0          | true
          LT     | 0, 1000, %n         | -1         | true
          LT     | 5, 1000, %n         | 2147483647 | true
          LT     | %n, 2147483647, 16  | 2147483640 | true
          LT     | 0, %loaded, 1       | 1          | true
          """)
  void loopsPollUnlessTheHostFindsThemShort(String test, String control, int n, boolean polls) {
    Program program =
        Shaders.program(
            Target.BASELINE,
            "",
            "%a: i32[], %n: i32",
            "%loaded: i32 = load(%a, 0)\nfor ^loop ["
                + test
                + ", false]("
                + control
                + ") (%k: i32) {\nstore(%a, %i, %k)\ncontinue ^loop() }");
    ShaderCode code = launched(program, n);
    assertThat(code.faultSites())
        .as("the looks at the stop word, of which one is before the start")
        .filteredOn(site -> site.cause() == FaultSite.Cause.STOPPED)
        .hasSize(polls ? 2 : 1);
  }

  private static ShaderCode launched(Program program, int n) {
    List<ShaderCode> launched = new ArrayList<>();
    Interpreter interpreter = new Interpreter(program.plan());
    Frame frame = interpreter.newFrame();
    frame.setParameter(1, n);
    interpreter.run(
        frame,
        new Host() {
          @Override
          public void execute(Instruction instruction, Frame operands) {
            if (instruction.opcode() == Opcode.PROCESSORS) {
              operands.setResult(132);
            } else {
              launched.add(program.shaders().get(instruction.attribute(Integer.class)).code());
            }
          }

          @Override
          public Throwable fault(Fault fault, Position position, long[] arguments) {
            return new AssertionError(fault);
          }
        });
    assertThat(launched).hasSize(1);
    return launched.get(0);
  }
}
