package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The default device is chosen once, so the JVM gets a process of its own. */
class FallbackTest {
  static final class Application {
    public static void main(String[] arguments) {
      assertThat(Fallback.applies()).isTrue();
      GpuArraysTest arrays = new GpuArraysTest();
      arrays.sumsIntsLongsAndFloats();
      arrays.findsExtremesAndTheirFirstIndices();
      arrays.extremesKnowNanAndNegativeZero();
      arrays.prefixSumIsInclusive();
      arrays.addsDoubles();
      arrays.anOperatorSeesOnlyNeighboursInOrder();
      arrays.sortWithValuesIsStable(7000);
      arrays.filterKeepsOrder();
      arrays.fillsGathersAndScatters();
      GroupingTest grouping = new GroupingTest();
      grouping.argSortAndDescendingSortsAreStable();
      grouping.filterIndicesKeepsOrder();
      grouping.distinctKnowsNanAndNegativeZero();
      grouping.reduceByKeyCombinesShortAndLongRunsInOrder();
      new SelectionTest().topKOfEachRowPrefersTheEarlierOfEquals(3, 2000, 100);
      new SelectionTest().selectGivesWhatASortWouldPutThere();
      new VectorSearchTest().nanComesLastAndZerosHaveNoAngle();
      new FourierTest().floatsMatchTheDefinitionAndInvert(16, 6, 2);
      new FourierTest().doublesMatchTheDefinitionAndInvert();
      new SparseProductTest().takesEmptyShortAndLongRows();
      multiplies();
    }

    private static void multiplies() {
      float[] a = {1, 2, 3, 4, 5, 6};
      float[] c = new float[4];
      Matrices.multiply(a, a, c, 2, 2, 3);
      assertThat(c).containsExactly(22, 28, 49, 64);
      Matrices.multiply(a, a, c, Product.of(2, 2, 3).withATransposed().withBTransposed());
      assertThat(c).containsExactly(22, 49, 28, 64);
      Matrices.multiply(a, a, c, Product.of(3, 1, 2).withATransposed());
      assertThat(c).containsExactly(9, 12, 15, 64);
    }
  }

  @Test
  void plainLoopsGiveTheSameResults() throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dmerapi.device=jvm",
                "-Dmerapi.cache=off",
                "-cp",
                System.getProperty("java.class.path"),
                Application.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
