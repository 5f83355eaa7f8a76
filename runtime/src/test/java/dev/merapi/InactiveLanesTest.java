package dev.merapi;

import dev.merapi.kernel.Parallel;
import org.junit.jupiter.api.Test;

/**
 * A driver that runs code which no lane has reached must not load there: its registers then hold
 * anything. Each kernel reads a table at an index that all lanes share, where few of them go.
 */
class InactiveLanesTest {
  private final int[] keys = new int[512];
  private final int[] out = new int[keys.length];
  private final int[] table = {3, 1, 4, 1, 5};
  private final int[][] rows = {{2, 7}, {1, 8}, {2, 8}, {1, 8}};

  InactiveLanesTest() {
    keys[77] = 9;
    keys[300] = 5;
  }

  static int downRows(int key, int[][] rows) {
    int sum = 0;
    if (key > 0) {
      for (int row = rows.length - 1; row >= 0; row--) {
        sum = sum * key + rows[row][0];
      }
    }
    return sum;
  }

  static int downElements(int key, int[] table) {
    int sum = 0;
    if (key > 0) {
      for (int k = table.length - 1; k >= 0; k--) {
        sum = sum * key + table[k];
      }
    }
    return sum;
  }

  @Test
  void aLoopCountsDownThroughRows() {
    Oracle.check(Call.forEach(keys.length, i -> out[i] = downRows(keys[i], rows)));
  }

  @Test
  void aLoopCountsDownThroughElements() {
    Oracle.check(Call.forEach(keys.length, i -> out[i] = downElements(keys[i], table)));
  }

  static void alone(int[] keys, int[] table, int[][] rows, int[] out) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      out[i] = keys[i];
    }
    out[1] = downElements(out[0], table) + downRows(out[77], rows);
    for (@Parallel int i = 0; i < keys.length; i++) {
      keys[i] = out[i];
    }
  }

  @Test
  void oneInvocationRunsSerialCode() {
    Oracle.check(Call.of(InactiveLanesTest::alone, keys, table, rows, out));
  }
}
