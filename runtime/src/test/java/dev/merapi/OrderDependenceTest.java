package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import org.junit.jupiter.api.Test;

/** Loops whose results depend on the order only for some data, which must then be refused. */
class OrderDependenceTest {
  private static final float[] SCORES = {2, 7, 1, 3};

  static int bestLabel(float[] scores, int[] labels) {
    @Reduce float best = 0;
    @Reduce int label = -1;
    for (@Parallel int i = 0; i < scores.length; i++) {
      if (label < 0 || scores[i] > best) {
        label = labels[i];
        best = scores[i];
      }
    }
    return label;
  }

  static int bestOfTheLabelled(float[] scores, int[] labels) {
    @Reduce float best = 0;
    @Reduce int label = -1;
    for (@Parallel int i = 0; i < scores.length; i++) {
      float score = scores[i];
      int own = labels[i];
      if (own >= 0 && (label < 0 || score > best)) {
        best = score;
        label = own;
      }
    }
    return label;
  }

  static int bestLabelOfPairs(float[] scores, int[] labels) {
    @Reduce float best = 0;
    @Reduce int label = -1;
    for (@Parallel int pair = 0; pair < scores.length; pair += 2) {
      for (int i = pair; i < Math.min(pair + 2, scores.length); i++) {
        float score = scores[i];
        int own = labels[i];
        if (label == -1 || score > best) {
          best = score;
          label = own;
        }
      }
    }
    return label;
  }

  @Test
  void anIndexMayNotBecomeNoneAgain() {
    int[] labels = {4, -1, 5, 6};
    assertRefused(Call.of(OrderDependenceTest::bestLabel, SCORES, labels), "is assigned -1");
    assertRefused(Call.of(OrderDependenceTest::bestLabelOfPairs, SCORES, labels), "is assigned -1");
  }

  @Test
  void valuesThatAreSkippedOrDoNotMeanNoneAreFine() {
    int[] labels = {4, -2, 5, 6};
    Oracle.check(Call.of(OrderDependenceTest::bestOfTheLabelled, SCORES, labels));
    Oracle.check(Call.of(OrderDependenceTest::bestLabelOfPairs, SCORES, labels));
    Oracle.check(Call.of(OrderDependenceTest::bestLabel, SCORES, new int[] {4, 0, 5, 6}));
  }

  static void countUp(int[] count, int[] out, int first) {
    for (@Parallel int i = first; i < count[0]; i++) out[i] = i + 2;
  }

  static void countUpInRows(int[][] rows, int first) {
    for (@Parallel int r = 0; r < rows.length; r++) {
      int[] row = rows[r];
      for (@Parallel int i = first; i < row[0]; i++) row[i] = i + 2;
    }
  }

  @Test
  void aLoopMayNotChangeItsBound() {
    int[] counted = {4, 0, 0, 0};
    int[][] rows = {counted.clone(), counted.clone()};
    assertRefused(Call.of(OrderDependenceTest::countUp, counted, counted, 0), "its own test");
    assertRefused(Call.of(OrderDependenceTest::countUpInRows, rows, 0), "its own test");
    assertThat(counted).containsExactly(4, 0, 0, 0);
    Oracle.check(Call.of(OrderDependenceTest::countUp, counted, counted, 1));
    Oracle.check(Call.of(OrderDependenceTest::countUp, counted, new int[4], 0));
    Oracle.check(Call.of(OrderDependenceTest::countUpInRows, rows, 1));
  }

  private static void assertRefused(Call<?> call, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Gpu.device().run(call))
        .withMessageContaining(cause);
  }
}
