package dev.merapi.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.GpuException;
import dev.merapi.internal.engine.Rig;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ChangedElementsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  /** The device takes an element from 12 to one value, while another thread takes it to 9. */
  @ParameterizedTest
  @CsvSource({
    "ADD,20,17",
    "MIN,10,9",
    "MAX,15,15",
    "AND,4,1",
    "OR,14,11",
    "XOR,5,0",
    "EXCHANGE,3,3"
  })
  void atomicUpdatesAreAppliedToTheOtherThreadsValue(
      AtomicOperation operation, long after, long both) {
    assertThat(updateBesideAnother(operation, after)).startsWith(both, after, 9, 12);
  }

  @Test
  void unlessTheirOrderMatters() {
    assertThatThrownBy(() -> updateBesideAnother(AtomicOperation.COMPARE_AND_EXCHANGE, 13))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("element 0");
  }

  private static long[] updateBesideAnother(AtomicOperation operation, long after) {
    Rig.engine();
    int length = 1000;
    long[] array = new long[length];
    Arrays.fill(array, 12);
    BaselineArena arena = new BaselineArena();
    try {
      SelfCopyingData data = arena.take(array, Kind.I64, 0, length).updatedBy(operation);
      long device = arena.take(array, Kind.I64, 0, length).copy();
      data.toNative(0, length, device);
      HostCopy.toNative(new long[] {after, after}, 0, 2, Kind.I64, device);
      array[0] = 9;
      array[2] = 9;
      data.fromNative(0, length, device);
      return array;
    } finally {
      arena.clear();
    }
  }

  /** The device flips one bit of some elements, and another thread stores to all the others. */
  @ParameterizedTest
  @EnumSource(names = {"BOOL", "BYTE", "SHORT", "CHAR", "I32", "I64", "F32", "F64"})
  void onlyWhatTheDeviceChangedIsStored(Kind kind) {
    Rig.engine();
    BaselineArena arena = new BaselineArena();
    for (int round = 0; round < 200; round++) {
      int length = 1 + random.nextInt(round % 4 == 0 ? 12_000 : 700);
      int from = random.nextInt(Math.min(length, 9));
      Object array = HeapArrays.allocate(kind, length);
      Object onDevice = HeapArrays.allocate(kind, length);
      Object expected = HeapArrays.allocate(kind, length);
      for (int i = 0; i < length; i++) {
        HeapArrays.store(array, i, round % 2 == 0 ? 0 : random.nextLong() & 0x3fff_ffff_3fff_ffffL);
      }
      Baseline baseline = arena.take(array, kind, from, length);
      long device = arena.take(array, kind, from, length).copy();
      baseline.toNative(from, length - from, device);
      int meanRun = 1 << random.nextInt(14);
      boolean changes = random.nextBoolean();
      for (int i = 0; i < length; i++) {
        changes ^= random.nextInt(meanRun) == 0;
        long old = HeapArrays.load(array, i);
        long flipped = old ^ 1L << (kind == Kind.BOOL ? 0 : random.nextInt(8 * kind.bytes()));
        HeapArrays.store(onDevice, i, changes ? flipped : old);
        HeapArrays.store(array, i, changes && i >= from ? old : flipped);
        HeapArrays.store(expected, i, flipped);
      }
      HostCopy.toNative(onDevice, from, length - from, kind, device);
      // The second part starts at an address that may not be aligned for words.
      int first = random.nextInt(Math.min(length - from, 9));
      baseline.fromNative(from, first, device);
      baseline.fromNative(
          from + first, length - from - first, device + (long) first * kind.bytes());
      assertThat(array).isEqualTo(expected);
      arena.clear();
    }
  }
}
