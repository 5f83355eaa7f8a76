package dev.merapi.translator.outline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.junit.jupiter.api.Test;

class DisjointnessTest {
  @Test
  void aTestIsFoundAtTheFarEndOfALongCondition() {
    Value first = Value.parameter(Type.of(Kind.I32, 1));
    Value second = Value.parameter(Type.of(Kind.I32, 1));
    Builder builder = new Builder();
    Value condition = builder.not(builder.emit(Opcode.OVERLAP, first, second));
    for (int test = 0; test < 50_000; test++) {
      condition = builder.and(condition, Value.parameter(Type.BOOL));
    }
    Disjointness known = new Disjointness();
    known.assume(condition, true);
    assertThat(known.among(List.of(first, second))).hasSize(1);
  }
}
