package dev.merapi.translator.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The pass that the page on the architecture shows. */
class ExamplePassTest {
  static final class FindMinima extends Rewriter {
    @Override
    protected void rewrite(Instruction instruction) {
      if (instruction instanceof Ops.Select select
          && select.condition().definedBy(Opcode.LT) instanceof Ops.Compare less
          && less.left().type().isInteger() // On floats, NaN and -0.0 would differ.
          && less.operands().equals(List.of(select.ifTrue(), select.ifFalse()))) {
        bind(select.result(), builder.min(map(less.left()), map(less.right())));
      } else {
        copy(instruction);
      }
    }
  }

  private static List<Instruction> rewritten(String type) {
    String text =
        """
        func @0 "f" -> (TYPE) (%a: TYPE, %b: TYPE) {
          %less: bool = lt(%a, %b)
          %least: TYPE = select(%less, %a, %b)
          return(%least)
        }
        """;
    Function function = new FindMinima().runInPlace(Parser.parse(text.replace("TYPE", type)));
    return DeadCode.remove(IrVerifier.verify(function)).body().leading();
  }

  @Test
  void onlyAChoiceBetweenIntegersBecomesAMinimum() {
    assertThat(rewritten("i32")).extracting(Instruction::opcode).containsExactly(Opcode.MIN);
    assertThat(rewritten("f32"))
        .extracting(Instruction::opcode)
        .containsExactly(Opcode.LT, Opcode.SELECT);
  }
}
