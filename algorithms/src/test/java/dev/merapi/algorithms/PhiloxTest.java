package dev.merapi.algorithms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.merapi.Gpu;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;

class PhiloxTest {
  static void drawBlocks(long[] inputs, int[] words) {
    for (@Parallel int i = 0; i < inputs.length / 3; i++) {
      Int4 block = Philox.block(inputs[3 * i], inputs[3 * i + 1], inputs[3 * i + 2]);
      block.store(words, 4 * i);
    }
  }

  /** From the file kat_vectors of the authors' library, Random123. */
  @Test
  void givesThePublishedVectorsOnTheJvmAndOnTheDevice() {
    long[] inputs = {
      0, 0, 0, -1, -1, -1, 0x299f31d0a4093822L, 0x0370734413198a2eL, 0x85a308d3243f6a88L
    };
    int[] onJvm = new int[12];
    int[] onDevice = new int[12];
    drawBlocks(inputs, onJvm);
    Gpu.launch(PhiloxTest::drawBlocks, inputs, onDevice);
    assertThat(onDevice)
        .isEqualTo(onJvm)
        .startsWith(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8)
        .containsSequence(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd)
        .endsWith(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1);
  }

  @Test
  void aStreamIsItsBlocksInOrder() {
    Philox random = new Philox(7, 9);
    for (int index = 0; index < 3; index++) {
      assertThat(new Int4(random.nextInt(), random.nextInt(), random.nextInt(), random.nextInt()))
          .isEqualTo(Philox.block(7, 9, index));
    }
  }

  static void draw(long seed, double[] out) {
    for (@Parallel int i = 0; i < out.length / 10; i++) {
      Philox random = new Philox(seed, i);
      for (int at = 10 * i; at < 10 * i + 10; at += 5) {
        out[at] = random.nextFloat();
        out[at + 1] = random.nextGaussianFloat();
        out[at + 2] = random.nextInt(6);
        out[at + 3] = random.nextDouble();
        out[at + 4] = random.nextGaussian();
      }
    }
  }

  @Test
  void theDeviceGivesTheJvmsBits() {
    for (long seed = 1; seed <= 2; seed++) {
      double[] expected = new double[10_000];
      double[] actual = new double[expected.length];
      draw(seed, expected);
      Gpu.launch(PhiloxTest::draw, seed, actual);
      assertThat(actual).isEqualTo(expected);
    }
  }

  @Test
  void floatsNeedNoDoubles() {
    float[] noise = new float[10_000];
    Gpu.forEach(noise.length, i -> noise[i] = new Philox(3, i).nextGaussianFloat());
    for (int i = 0; i < noise.length; i++) {
      assertThat(noise[i]).isEqualTo(new Philox(3, i).nextGaussianFloat());
    }
  }

  /** Programs store results that came from seeds, so these bits may never change. */
  @Test
  void normalNumbersKeepTheirBits() {
    Philox random = new Philox(1, 2);
    long hash = 0;
    for (int i = 0; i < 10_000; i++) {
      hash = 31 * hash + Float.floatToRawIntBits(random.nextGaussianFloat());
      hash = 31 * hash + Double.doubleToRawLongBits(random.nextGaussian());
    }
    assertThat(hash).isEqualTo(-791595903947929135L);
  }

  @Test
  void distributionsHaveTheirMoments() {
    assertMoments(Philox::nextFloat, 1.0 / 2, 1.0 / 3, 1.0 / 5);
    assertMoments(Philox::nextDouble, 1.0 / 2, 1.0 / 3, 1.0 / 5);
    assertMoments(random -> random.nextInt(3), 1, 5.0 / 3, 17.0 / 3);
    assertMoments(Philox::nextGaussianFloat, 0, 1, 3);
    assertMoments(Philox::nextGaussian, 0, 1, 3);
  }

  @Test
  void aBoundMustBePositive() {
    assertThatIllegalArgumentException().isThrownBy(() -> new Philox(0, 0).nextInt(0));
  }

  private static void assertMoments(
      ToDoubleFunction<Philox> draw, double first, double second, double fourth) {
    Philox random = new Philox(1, 2);
    double[] samples = new double[200_000];
    Arrays.setAll(samples, i -> draw.applyAsDouble(random));
    assertThat(moment(samples, 1)).isCloseTo(first, within(0.01));
    assertThat(moment(samples, 2)).isCloseTo(second, within(0.015 * second));
    assertThat(moment(samples, 4)).isCloseTo(fourth, within(0.03 * fourth));
  }

  private static double moment(double[] samples, int order) {
    return Arrays.stream(samples).map(x -> Math.pow(x, order)).average().orElseThrow();
  }
}
