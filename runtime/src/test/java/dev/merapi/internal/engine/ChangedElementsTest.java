package dev.merapi.internal.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.Kind;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChangedElementsTest {
  private final SplittableRandom random = new SplittableRandom(1);

  /** The device flips one bit of some elements, and another thread stores to all the others. */
  @ParameterizedTest
  @EnumSource(names = {"BOOL", "BYTE", "SHORT", "CHAR", "I32", "I64", "F32", "F64"})
  void onlyWhatTheDeviceChangedIsStored(Kind kind) {
    Rig.engine();
    Baselines arena = new Baselines();
    for (int round = 0; round < 200; round++) {
      int length = 1 + random.nextInt(700);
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
      int meanRun = 1 << random.nextInt(9);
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
      baseline.fromNative(from, length - from, device);
      assertThat(array).isEqualTo(expected);
      arena.clear();
    }
  }
}
