package dev.merapi.internal.context;

import static dev.merapi.translator.program.Argument.ABSENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.internal.residency.Dispatch;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Argument;
import java.util.List;
import org.junit.jupiter.api.Test;

class WatchdogBudgetTest {
  private static final List<Argument> ARGUMENTS =
      List.of(
          new Argument(Type.I32, 0, ABSENT, false, false, null),
          new Argument(Type.I64, 8, ABSENT, false, false, null),
          new Argument(Type.I32.array(), 16, 4, true, false, null),
          new Argument(Type.F32, 24, ABSENT, false, false, null));

  private static Dispatch dispatch(int steps, long rounds, int length, float factor) {
    Dispatch dispatch = new Dispatch();
    dispatch.block = new long[4];
    dispatch.putInt(0, steps);
    dispatch.putLong(8, rounds);
    dispatch.putInt(4, length);
    dispatch.putInt(24, Float.floatToRawIntBits(factor));
    return dispatch;
  }

  @Test
  void eachIntegerThatGrowsCountsAndNoneThatShrinks() {
    WatchdogBudget pace = new WatchdogBudget(1000, dispatch(9, 9, 9, 0), ARGUMENTS);
    assertThat(pace.slowdown(dispatch(9, 0, 9, 1e30f))).isEqualTo(1);
    assertThat(pace.slowdown(dispatch(-99, 0, 0, 0))).isEqualTo(10);
    assertThat(pace.slowdown(dispatch(19, 49, 99, 0))).isEqualTo(100);
  }
}
