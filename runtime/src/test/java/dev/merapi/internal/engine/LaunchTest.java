package dev.merapi.internal.engine;

import static dev.merapi.internal.engine.Rig.launch;
import static dev.merapi.internal.engine.Rig.ramp;
import static dev.merapi.internal.engine.Shaders.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.IntArray;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Kind;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a launch's arrays are, and what the host sees of them. */
class LaunchTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 255, 257, 1009, 70_001, 65_535 * GROUP + 1})
  void visitsEachElementOnce(int length) {
    int[] x = ramp(length, 1, 0);
    int[] y = ramp(length, 0, 5);
    launch(launch -> dispatch(launch, ADD, x, y, 2));
    launch(launch -> dispatchWithWindows(launch, ADD, x, y, 3));
    assertArrayEquals(ramp(length, 5, 5), y);
    launch(launch -> dispatchWithWindows(launch, SET, x, y, 7));
    assertArrayEquals(ramp(length, 1, 7), y);
    assertArrayEquals(ramp(length, 1, 0), x);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 300_000})
  void theSameArrayStaysTheSame(int length) {
    int[] x = ramp(length, 1, 1);
    launch(launch -> dispatchWithWindows(launch, ADD, x, x, 2));
    launch(launch -> dispatchWithWindows(launch, SET, x, x, 1));
    assertArrayEquals(ramp(length, 3, 4), x);
  }

  @Test
  void aLongChainSeesEachStep() {
    int[] x = ramp(100, 1, 0);
    int[] y = new int[100];
    launch(
        launch -> {
          for (int step = 0; step < 500; step++) {
            dispatch(launch, SET, x, y, 1);
            dispatch(launch, SET, y, x, 1);
          }
        });
    assertArrayEquals(ramp(100, 1, 1000), x);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 100_000})
  void aFaultLeavesPlainArraysAndStopsWhatFollows(int length) {
    int[] x = ramp(length, 1, 0);
    int[] y = new int[length];
    int[] onHost = {4};
    try (IntArray later = DeviceArrays.ints(Rig.engine(), length)) {
      assertThatThrownBy(
              () ->
                  launch(
                      launch -> {
                        launch.store(onHost, 0, 9);
                        dispatchWithWindows(launch, SET, x, y, 1);
                        dispatch(launch, SHIFT, x, y, 0);
                        dispatch(launch, SHIFT, x, y, 1);
                        dispatch(launch, SET, x, later, 1);
                        launch.store(later, 1, 3);
                      }))
          .isInstanceOfSatisfying(
              KernelFault.class,
              fault -> assertThat(fault.operands()).containsExactly(length, length));
      assertArrayEquals(new int[length], y);
      assertArrayEquals(new int[length], later.toArray());
      assertThat(onHost).containsExactly(4);
    }
    launch(launch -> dispatch(launch, SHIFT, x, y, 0));
    assertArrayEquals(x, y);
  }

  @Test
  void onlyTheFootprintIsCopiedBack() {
    int[] y = ramp(1000, 0, 9);
    launch(
        launch -> {
          dispatchWithWindows(launch, SET, new int[10], Operands.slice(y, 20, 30), 1);
          launch.sync();
          y[500] = 7; // As another thread might.
        });
    assertThat(List.of(y[19], y[20], y[29], y[30], y[500])).containsExactly(9, 1, 1, 9, 7);
  }

  /** Random plans write some blocks of an array, and then another thread writes all the others. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30, 9000})
  void noOtherThreadsStoreIsUndone(int block) {
    Random random = new Random(block);
    for (int round = 0; round < 30; round++) {
      int[] y = ramp(16 * block, 1, 0);
      int[] expected = y.clone();
      BitSet owned = new BitSet();
      launch(
          launch -> {
            for (int step = random.nextInt(12); step >= 0; step--) {
              int from = random.nextInt(16) * block;
              owned.set(from, from + writeBlock(random, launch, y, expected, from, block));
            }
            launch.sync();
            for (int i = owned.nextClearBit(0); i < y.length; i = owned.nextClearBit(i + 1)) {
              y[i] = -1;
              expected[i] = -1;
            }
          });
      assertArrayEquals(expected, y);
    }
  }

  /** Takes one random step, and returns how many elements from {@code from} on it wrote. */
  private static int writeBlock(
      Random random, Launch launch, int[] y, int[] expected, int from, int block) {
    Object slice = Operands.slice(y, from, from + block);
    int k = random.nextInt(3);
    switch (random.nextInt(6)) {
      case 0 -> {
        dispatch(launch, SET, y, new int[y.length], 0);
        return 0;
      }
      case 1 -> {
        launch.store(y, from, from + k);
        expected[from] = from + k;
        return 1;
      }
      case 2 -> {
        assertThat(launch.load(y, from)).isEqualTo(expected[from]);
        return 0;
      }
      case 3 -> dispatch(launch, SET, ramp(block, 1, from), slice, k);
      case 4 -> dispatchWithWindows(launch, SET, ramp(block, 1, from), slice, k);
      default -> {
        int[] rest = new int[block];
        Arrays.setAll(rest, i -> from + i + k - expected[from + i]);
        dispatchWithWindows(launch, ADD, rest, slice, 1);
      }
    }
    System.arraycopy(ramp(block, 1, from + k), 0, expected, from, block);
    return block;
  }

  /** Dispatches on random slices, between host loads and stores, against the same on the heap. */
  @ParameterizedTest
  @ValueSource(ints = {300, 70_000})
  void randomPlansGiveTheHeapsResults(int length) {
    Random random = new Random(length);
    for (int round = 0; round < 12; round++) {
      int[][] expected = {
        ramp(length, 1, 0), ramp(length, 2, 1), ramp(length, 3, 2), new int[length]
      };
      Object[] arrays = {
        expected[0].clone(), expected[1].clone(), DeviceArrays.ints(Rig.engine(), expected[2]), null
      };
      launch(
          launch -> {
            arrays[3] = launch.newArray(Kind.I32, length, Allocation.ZEROED, Rig.emptyFrame());
            for (int step = random.nextInt(40); step >= 0; step--) {
              randomStep(random, launch, arrays, expected);
            }
            arrays[3] = launch.export(arrays[3]);
          });
      try (IntArray device = (IntArray) arrays[2]) {
        arrays[2] = device.toArray();
      }
      assertArrayEquals(expected, arrays);
    }
  }

  private static void randomStep(Random random, Launch launch, Object[] arrays, int[][] expected) {
    int source = random.nextInt(arrays.length);
    int target = (source + 1 + random.nextInt(arrays.length - 1)) % arrays.length;
    int from = random.nextInt(expected[0].length);
    int to = from + random.nextInt(expected[0].length - from + 1);
    int k = random.nextInt(100);
    switch (random.nextInt(4)) {
      case 0 -> assertThat(launch.load(arrays[source], from)).isEqualTo(expected[source][from]);
      case 1 -> {
        launch.store(arrays[target], from, k);
        expected[target][from] = k;
      }
      default -> {
        boolean adds = random.nextBoolean();
        Object x = Operands.slice(arrays[source], from, to);
        Object y = Operands.slice(arrays[target], from, to);
        dispatchWithWindows(launch, adds ? ADD : SET, x, y, k);
        for (int i = from; i < to; i++) {
          expected[target][i] =
              adds ? expected[target][i] + k * expected[source][i] : expected[source][i] + k;
        }
      }
    }
  }

  @Test
  void rowsMayBeJaggedNullOrShared() {
    int[] shared = {1, 2};
    int[][] rows = {{1}, {}, null, {2, 3, 4}, ramp(100_000, 1, 0), shared};
    int[] lengths = new int[rows.length];
    launch(
        launch -> {
          dispatch(launch, ROWS, rows, lengths, 10);
          dispatch(launch, ADD, new int[] {1, 1}, shared, 1);
          assertThat(launch.load(rows[3], 2)).isEqualTo(14);
          launch.storeRow(rows, 2, new int[] {7});
          dispatch(launch, ROWS, rows, lengths, 100);
        });
    assertThat(lengths).containsExactly(1, 0, 1, 3, 100_000, 2);
    assertArrayEquals(new int[][] {{111}, {}, {107}, {2, 3, 114}}, Arrays.copyOf(rows, 4));
    assertThat(rows[4][99_999]).isEqualTo(100_109);
    assertThat(shared).containsExactly(2, 113);
  }

  @Test
  void manySmallRowsTravelTogether() {
    int[][] rows = new int[30_000][];
    Arrays.setAll(rows, i -> ramp(1 + i % 7, 1, i));
    launch(launch -> dispatch(launch, ROWS, rows, new int[rows.length], 0));
    for (int i = 0; i < rows.length; i++) {
      assertArrayEquals(ramp(1 + i % 7, 1, i), rows[i]);
    }
  }

  @Test
  void aShaderOfUnknownSpeedRunsInSlices() {
    int[] x = ramp(50_000, 1, 0);
    int[] y = new int[x.length];
    launch(launch -> dispatch(launch, SLOW, x, y, 2));
    launch(launch -> dispatch(launch, SLOW, x, y, 2));
    assertArrayEquals(ramp(x.length, 2, 0), y);
  }

  @Test
  void aLaunchAllocatesUnderAKilobyte() {
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    int[] x = new int[100];
    int[] y = new int[100];
    Engine engine = Rig.engine();
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 5; round++) {
      long before = threads.getCurrentThreadAllocatedBytes();
      launch(engine, launch -> dispatchWithWindows(launch, ADD, x, y, 1));
      least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
    }
    assertThat(least).isLessThan(1024);
  }
}
