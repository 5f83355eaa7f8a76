package dev.merapi.internal.engine;

import static dev.merapi.internal.engine.Rig.launch;
import static dev.merapi.internal.engine.Rig.ramp;
import static dev.merapi.internal.engine.Shaders.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.merapi.GpuException;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.kernel.IntArray;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Kind;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** A device with 8 MiB of memory. */
class MemoryLimitTest {
  private static final int MEBIBYTE = (1 << 20) / Integer.BYTES;
  private static final Engine SMALL = Rig.separateEngine("8m");

  @AfterAll
  static void close() {
    Rig.close(SMALL);
  }

  @Test
  void arraysThatDoNotFitAreStreamed() {
    int[] x = ramp(9 * MEBIBYTE + 3, 1, 0);
    int[] y = new int[x.length];
    launch(
        SMALL,
        launch -> {
          dispatchWithWindows(launch, SET, x, y, 1);
          assertThat(launch.load(y, x.length - 1)).isEqualTo(x.length);
          dispatchWithWindows(launch, ADD, x, y, 2);
        });
    assertArrayEquals(ramp(x.length, 3, 1), y);
  }

  @Test
  void streamedWindowsMayOverlapAndAFaultIsStillExact() {
    int[] x = ramp(9 * MEBIBYTE, 1, 0);
    int[] y = new int[x.length];
    Consumer<Launch> shift =
        launch -> {
          launch.footprint(x, Coverage.PARTIAL, 0, x.length, 0, 0, GROUP, GROUP + 1);
          launch.footprint(y, Coverage.PARTIAL, 0, y.length, 0, 0, GROUP, GROUP);
          dispatch(launch, SHIFT, x, y, 1);
        };
    assertThatThrownBy(() -> launch(SMALL, shift))
        .isInstanceOfSatisfying(
            KernelFault.class,
            fault -> assertThat(fault.operands()).containsExactly(x.length, x.length));
    // Parts end in any order, so no particular one need have come back.
    assertThat(Arrays.stream(y).anyMatch(element -> element != 0)).isTrue();
    assertThat(IntStream.range(0, y.length).allMatch(i -> y[i] == 0 || y[i] == i + 1)).isTrue();
  }

  @Test
  void withoutFootprintsTheyAreRefusedWithTheSizes() {
    int[] x = new int[9 * MEBIBYTE];
    assertThatThrownBy(() -> launch(SMALL, launch -> dispatch(launch, ADD, x, x, 1)))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll("out of memory", "9 MiB", "8 MiB");
    int[] y = {1};
    launch(SMALL, launch -> dispatch(launch, ADD, y, y, 1));
    assertThat(y).containsExactly(2);
  }

  @Test
  void closedArraysAreFreedAndNewOnesAreZero() {
    for (int round = 0; round < 3; round++) {
      try (IntArray array = DeviceArrays.ints(SMALL, 5 * MEBIBYTE)) {
        assertThat(array.get(round)).isZero();
        array.slice(0, 100).copyFrom(ramp(100, 1, 1));
        assertThatThrownBy(() -> DeviceArrays.ints(SMALL, 5 * MEBIBYTE))
            .isInstanceOf(GpuException.class)
            .hasMessageContaining("in use");
      }
    }
  }

  @Test
  void droppedArraysAreFreed() {
    for (int round = 0; round < 4; round++) {
      assertThat(DeviceArrays.ints(SMALL, 5 * MEBIBYTE).get(0)).isZero();
    }
  }

  @Test
  void temporariesOfALoopAreFreed() {
    int[] sum = new int[10];
    Frame frame = Rig.emptyFrame();
    launch(
        SMALL,
        launch -> {
          for (int round = 0; round < 30; round++) {
            Object temporary = launch.newArray(Kind.I32, MEBIBYTE, Allocation.ZEROED, frame);
            launch.store(temporary, 3, launch.load(temporary, 3) + 1);
            dispatch(launch, ADD, temporary, sum, 1);
          }
        });
    assertThat(sum).containsExactly(0, 0, 0, 30, 0, 0, 0, 0, 0, 0);
  }

  @Test
  void launchesThatThrowLeakNothing() {
    Runnable round =
        () -> {
          launch(SMALL, launch -> dispatch(launch, ADD, new int[70_000], new int[99], 1));
          assertThatThrownBy(
                  () -> launch(SMALL, launch -> dispatch(launch, SHIFT, new int[9], new int[9], 1)))
              .isInstanceOf(KernelFault.class);
        };
    round.run();
    long used = SMALL.memory().used();
    for (int i = 0; i < 100; i++) {
      round.run();
    }
    assertThat(SMALL.memory().used()).isLessThanOrEqualTo(used);
  }

  @Test
  void anArrayMovesToTheDeviceThatLaunches() {
    try (IntArray array = DeviceArrays.ints(null, ramp(10_000, 1, 0))) {
      array.set(0, 0);
      launch(SMALL, launch -> dispatch(launch, ADD, array, array, 1));
      launch(launch -> dispatch(launch, ADD, array, array, 1));
      Rig.submit(SMALL, ADD, array, array, 1).join();
      assertArrayEquals(ramp(10_000, 8, 0), array.toArray());
    }
  }
}
