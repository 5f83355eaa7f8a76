package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.GroupLimits;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The kernel checks no index, so every tile that can be chosen is checked here. */
class FourierTilingTest {
  @ParameterizedTest
  @CsvSource({"128, 16384", "256, 32768", "1024, 16384", "1024, 49152", "1024, 65536"})
  void everyTileFitsItsGroup(int invocations, int sharedBytes) {
    for (int partBytes : new int[] {Float.BYTES, Double.BYTES}) {
      FourierTiling tiling =
          new FourierTiling(new GroupLimits(invocations, sharedBytes), partBytes);
      for (int n = 2; n <= tiling.longest(new Signals(1, n, 1)); n++) {
        if (Factors.isSmooth(n)) {
          checkTiles(tiling, n);
        }
      }
    }
  }

  private static void checkTiles(FourierTiling tiling, int n) {
    boolean spread = n <= tiling.longest(new Signals(2, n, 2));
    for (int times = 1; times <= (Factors.roundUp(n) == n ? 2 : 1); times++) {
      check(tiling, tiling.tile(n, n, true, true, times == 2), times);
      if (spread) {
        check(tiling, tiling.tile(n, n, false, true, times == 2), times);
      }
    }
    for (int width = 2; width < n && n <= tiling.capacity(); width++) {
      if (n % width == 0) {
        check(tiling, tiling.tile(n, width, true, true, false), 1);
      }
    }
  }

  private static void check(FourierTiling tiling, FourierTile tile, int times) {
    boolean fits =
        tile.columns() > 0
            && tile.invocations() <= tiling.limits().invocations()
            && tile.columns() * tile.pitch() * tiling.partBytes() <= tiling.limits().sharedBytes();
    long product = 1;
    for (Radices left = tile.radices(); !left.isEmpty(); left = left.rest()) {
      int radix = left.first();
      product *= radix;
      fits &= new FourierStage(tile, radix, 1, true).turns() * radix <= FourierTile.MOST_VALUES;
      fits &= tile.length() / radix <= tile.piece();
    }
    assertThat(fits && product == Math.pow(tile.length(), times)).as("%s", tile).isTrue();
  }
}
