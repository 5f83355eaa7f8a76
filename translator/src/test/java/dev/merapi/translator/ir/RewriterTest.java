package dev.merapi.translator.ir;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class RewriterTest {
  /** {@code a < b ? a * b : a - b}, and then {@code a + b}. */
  private static Function sample() {
    Value a = Value.parameter(Type.I32);
    Value b = Value.parameter(Type.I32);
    Builder builder = new Builder();
    builder.begin(List.of(a, b));
    List<Value> chosen =
        builder.ifElse(
            builder.lt(a, b), () -> List.of(builder.mul(a, b)), () -> List.of(builder.sub(a, b)));
    builder.exit(Opcode.RETURN, null, List.of(chosen.get(0), builder.add(a, b)));
    return new Function("sample", List.of(Type.I32, Type.I32), builder.end());
  }

  @Test
  void aCopySharesNothing() {
    Function original = sample();
    Function copy = new Rewriter().run(original);
    assertThat(copy).hasToString(original.toString());
    assertThat(copy.body().flatten()).doesNotContainAnyElementsOf(original.body().flatten());
  }

  @Test
  void inPlaceOnlyWhatChangesIsNew() {
    Function original = sample();
    String text = original.toString();
    Function changed =
        new Rewriter() {
          @Override
          protected void rewrite(Instruction instruction) {
            if (instruction.opcode() == Opcode.MUL) {
              bind(
                  instruction.result(),
                  builder.max(instruction.operand(0), instruction.operand(1)));
            } else {
              copy(instruction);
            }
          }
        }.runInPlace(original);
    assertThat(changed.body().flatten())
        .filteredOn(instruction -> !original.body().flatten().contains(instruction))
        .extracting(Instruction::opcode)
        .containsExactly(Opcode.IF, Opcode.MAX, Opcode.YIELD, Opcode.RETURN);
    assertThat(changed.body().instructions().get(1).regions().get(1))
        .isSameAs(original.body().instructions().get(1).regions().get(1));
    assertThat(original).hasToString(text);
  }
}
