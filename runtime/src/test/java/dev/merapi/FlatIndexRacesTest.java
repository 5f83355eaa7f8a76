package dev.merapi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Launches on both sides of the quick test that spares the solver for an index like y * w + x. */
class FlatIndexRacesTest {
  private final int[] cells = IntStream.range(0, 400).toArray();

  static void number(int[] cells, int height, int width, int stride) {
    for (@Parallel int y = 0; y < height; y++) {
      for (@Parallel int x = 0; x < width; x++) cells[y * stride + x] += y + 1;
    }
  }

  static void twoPasses(int[] cells, int height, int width, int stride) {
    for (@Parallel int y = 0; y < height; y++) {
      int sum = 0;
      for (int x = 1; x < width; x++) sum += cells[y * stride + x];
      for (int x = 1; x < width; x++) cells[y * stride + x] = sum + x;
    }
  }

  static void readsEveryRow(int[] cells, int count, int stride) {
    for (@Parallel int i = 0; i < count; i++) {
      @Reduce int sum = 0;
      for (@Parallel int j = 0; j < count; j++) sum += cells[j * stride];
      cells[i * stride] = sum + i;
    }
  }

  @Test
  void rowsMayTouchButNotOverlap() {
    Oracle.check(Call.of(FlatIndexRacesTest::number, cells, 10, 12, 12));
    Oracle.check(Call.of(FlatIndexRacesTest::twoPasses, cells, 10, 12, 11));
    assertRefused(Call.of(FlatIndexRacesTest::number, cells, 10, 12, 11));
    assertRefused(Call.of(FlatIndexRacesTest::number, cells, 10, 12, 0));
    assertRefused(Call.of(FlatIndexRacesTest::twoPasses, cells, 10, 12, 10));
  }

  @Test
  void anInnerLoopWithTheSameBoundsIsAnotherLoop() {
    assertRefused(Call.of(FlatIndexRacesTest::readsEveryRow, cells, 10, 3));
  }

  private static void assertRefused(Call<?> call) {
    assertThatThrownBy(() -> Gpu.device().run(call))
        .isInstanceOfAny(IllegalArgumentException.class, KernelCompileException.class)
        .hasMessageContaining("iterations");
  }
}
