package dev.merapi.internal.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SnapshotTest {
  record Series(float[] values) {}

  private final float[] values = {100, Float.NaN, 0};
  private final Snapshot before = snapshot();

  private Snapshot snapshot() {
    return new Snapshot(Map.of("all", new Series[] {new Series(values)}), field -> false);
  }

  @Test
  void theFirstDifferenceIsNamedByItsPath() {
    assertThat(before.difference(snapshot(), Tolerance.NONE)).isNull();
    values[2] = -0f;
    assertThat(before.difference(snapshot(), Tolerance.NONE))
        .isEqualTo("all[0].values[2] is -0.0 after the launch, and should be 0.0");
    before.restore();
    assertThat(before.difference(snapshot(), Tolerance.NONE)).isNull();
  }

  @Test
  void aToleranceIsRelativeToTheLargestElement() {
    values[2] = 0.5f;
    assertThat(before.difference(snapshot(), new Tolerance(0.01, false))).isNull();
    assertThat(before.difference(snapshot(), new Tolerance(0.001, false))).contains("values[2]");
    values[1] = 0;
    assertThat(before.difference(snapshot(), new Tolerance(0.01, false))).contains("values[1]");
  }
}
