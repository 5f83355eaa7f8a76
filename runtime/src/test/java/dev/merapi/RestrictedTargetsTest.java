package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** Devices that lack some features and have the rest, which neither extreme of target shows. */
class RestrictedTargetsTest {
  static final String LIKE_APPLE =
      "shaderFloat64,shaderBufferInt64Atomics,shaderSharedInt64Atomics,cooperativeMatrix";

  private final SplittableRandom random = new SplittableRandom(1);

  static void exactFloats(int[] bits, float[] out, @Reduce long[] totals) {
    for (@Parallel int i = 0; i < bits.length; i++) {
      float x = bits[i] >>> 8;
      out[i] = Math.fma((float) Math.sqrt(x), x / (i + 3), x % 7.3f) + (long) bits[i] * i;
      totals[bits[i] & 3] += (long) bits[i] << 20;
    }
  }

  @Test
  void withoutDoublesFloatsAreStillExact() {
    try (SeparateDevice apple = SeparateDevice.with("merapi.without", LIKE_APPLE)) {
      assertThat(apple.device().supportsDoubles()).isFalse();
      int[] bits = random.ints(1001).toArray();
      apple.check(
          Call.of(RestrictedTargetsTest::exactFloats, bits, new float[bits.length], new long[4]));
    }
  }

  static void narrow(byte[] bytes, short[] shorts, boolean[] flags) {
    for (@Parallel int i = 1; i < bytes.length - 1; i++) {
      bytes[i] = (byte) (bytes[i] * 3 + i);
      shorts[i] = (short) (bytes[i] << 5);
      flags[i] = bytes[i] < 0;
    }
  }

  @Test
  void withoutByteStorageNeighboursSurvive() {
    byte[] bytes = new byte[40_003];
    random.nextBytes(bytes);
    try (SeparateDevice wordy = SeparateDevice.with("merapi.without", "storageBuffer8BitAccess")) {
      wordy.check(
          Call.of(
              RestrictedTargetsTest::narrow,
              bytes,
              new short[bytes.length],
              new boolean[bytes.length]));
    }
  }

  @Test
  void unifiedMemoryNeedsNoStaging() {
    assumeTrue(Gpu.device().kind() == Device.Kind.SOFTWARE, "a GPU may have memory of its own");
    int[] values = new int[2 << 20];
    try (SeparateDevice unified = SeparateDevice.with("merapi.target", "device")) {
      unified.check(Call.forEach(values.length, i -> values[i] += i));
      // The array once, and the smallest block for the status of launches.
      assertThat(unified.device().memory().reserved()).isEqualTo((8 + 1) << 20);
    }
  }
}
