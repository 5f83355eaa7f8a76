package dev.merapi;

import static dev.merapi.Numbers.bytes;
import static dev.merapi.Numbers.doubles;
import static dev.merapi.Numbers.floats;
import static dev.merapi.Numbers.ints;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loops in which an invocation takes several iterations, at sizes on both sides of each edge. */
class StreamScheduleTest {
  @Kernel
  static void saxpy(float a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) y[i] = a * x[i] + y[i];
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 4, 1023, 1024, 1029, 70_001})
  void streamsOfAnyLength(int length) {
    float[] x = floats(length);
    Oracle.check(Call.of(StreamScheduleTest::saxpy, 2f, x, floats(length)));
    Oracle.check(Call.of(StreamScheduleTest::saxpy, 2f, x, x));
  }

  @Kernel
  static void shift(double[] in, double[] out, int from, int to, int offset) {
    for (@Parallel int i = from; i < to; i++) out[i] = in[i + offset];
  }

  @ParameterizedTest
  @CsvSource({"0,2000,0", "1,1999,-1", "4,1000,3", "8,1500,4", "9,3,0"})
  void partsAtAnyAlignmentKeepTheRest(int from, int to, int offset) {
    Oracle.check(
        Call.of(StreamScheduleTest::shift, doubles(2000), doubles(2001), from, to, offset));
  }

  @Test
  void faultsAtEitherEndAreTheJvms() {
    Oracle.checkThrows(
        Call.of(StreamScheduleTest::shift, doubles(2000), doubles(2000), 0, 2000, 1));
    Oracle.checkThrows(
        Call.of(StreamScheduleTest::shift, doubles(2000), doubles(2000), 0, 2000, -1));
    Oracle.checkThrows(
        Call.of(StreamScheduleTest::shift, doubles(9), doubles(9), 3, 4, Integer.MAX_VALUE));
  }

  @Kernel
  static void swapChannels(byte[] in, byte[] out) {
    for (@Parallel int i = 0; i < in.length / 3; i++) {
      out[3 * i] = in[3 * i + 2];
      out[3 * i + 1] = (byte) (in[3 * i + 1] + 1);
      out[3 * i + 2] = in[3 * i];
    }
  }

  @Test
  void interleavedBytes() {
    Oracle.check(Call.of(StreamScheduleTest::swapChannels, bytes(30_002), bytes(30_003)));
    byte[] same = bytes(3000);
    Oracle.check(Call.of(StreamScheduleTest::swapChannels, same, same));
  }

  @Kernel
  static void jacobi(float[] in, float[] out, int width, int height) {
    for (@Parallel int y = 1; y < height - 1; y++)
      for (@Parallel int x = 1; x < width - 1; x++) {
        int i = y * width + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
      }
  }

  @Kernel
  static void guardedEdges(float[] in, float[] out, int width, int height) {
    for (@Parallel int x = 0; x < width; x++)
      for (@Parallel int y = 0; y < height; y++) {
        float left = in[y * width + Math.max(x - 1, 0)];
        if (x + 1 < width && y != 0) out[y * width + x] = left + in[(y - 1) * width + x + 1];
      }
  }

  @Kernel
  static void transpose(float[] in, float[] out, int width, int height) {
    for (@Parallel int y = 0; y < height; y++)
      for (@Parallel int x = 0; x < width; x++) out[x * height + y] = in[y * width + x];
  }

  @Kernel
  static void flat(float[] in, float[] out, int width, int height) {
    for (@Parallel int i = 0; i < width * height; i++) {
      int quotient = (-i - 7) / -width;
      out[i] = in[i % width * height + i / width] + quotient;
    }
  }

  @ParameterizedTest
  @CsvSource({"2,2", "3,300", "300,3", "128,64", "131,67"})
  void imagesOfAnyShape(int width, int height) {
    float[] in = floats(width * height);
    Oracle.check(Call.of(StreamScheduleTest::jacobi, in, floats(in.length + 1), width, height));
    Oracle.check(
        Call.of(StreamScheduleTest::guardedEdges, in, floats(in.length + 1), width, height));
    Oracle.check(Call.of(StreamScheduleTest::transpose, in, floats(in.length + 1), width, height));
    Oracle.check(Call.of(StreamScheduleTest::flat, in, floats(in.length + 1), width, height));
  }

  @Kernel
  static void escape(int[] out, int size, int limit) {
    for (@Parallel int y = 0; y < size; y++)
      for (@Parallel int x = 0; x < size; x++) {
        float cr = -2f + 3f * x / size;
        float ci = -1.5f + 3f * y / size;
        float zr = 0;
        float zi = 0;
        int steps = 0;
        for (; steps < limit && zr * zr + zi * zi <= 4f; steps++) {
          float next = zr * zr - zi * zi + cr;
          zi = 2f * zr * zi + ci;
          zr = next;
        }
        out[y * size + x] = steps;
      }
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, 0, 7, 8, 101})
  void unrolledLoopsLeaveAtTheRightStep(int limit) {
    Oracle.check(Call.of(StreamScheduleTest::escape, new int[49 * 49], 49, limit));
  }

  @Kernel
  static void gatherRows(int[] starts, int[] columns, float[] x, float[] y) {
    for (@Parallel int row = 0; row < y.length; row++) {
      float sum = 0;
      for (int k = starts[row]; k < starts[row + 1]; k++) sum += x[columns[k]];
      y[row] = sum;
    }
  }

  @Test
  void unrolledChecksFindTheFirstFault() {
    int[] starts = new int[41];
    Arrays.setAll(starts, row -> row * (row + 1) / 2);
    int[] columns = ints(starts[40], 50);
    Oracle.check(
        Call.of(StreamScheduleTest::gatherRows, starts, columns, floats(50), new float[40]));
    columns[801] = 77;
    columns[802] = -5;
    Oracle.checkThrows(
        Call.of(StreamScheduleTest::gatherRows, starts, columns, floats(50), new float[40]));
  }

  @Kernel
  static void convolve(float[] in, float[] weights, float[] out, int size, int radius) {
    for (@Parallel int y = 0; y < size; y++)
      for (@Parallel int x = 0; x < size; x++) {
        float sum = 0;
        for (int dy = -radius; dy <= radius; dy++)
          for (int dx = -radius; dx <= radius; dx++) {
            int row = Math.min(Math.max(y + dy, 0), size - 1);
            if (x + dx >= 0 && x + dx < size)
              sum +=
                  in[row * size + x + dx] * weights[(dy + radius) * (2 * radius + 1) + dx + radius];
          }
        out[y * size + x] = sum;
      }
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 150})
  void windows(int size) {
    Oracle.check(
        Call.of(
            StreamScheduleTest::convolve,
            floats(size * size),
            floats(25),
            new float[size * size],
            size,
            2));
  }

  @Kernel
  static void accumulateRows(float[] a, float[] x, float[] y) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] *= 0.5f;
      for (int k = 0; k < x.length; k++) y[i] += a[i * x.length + k] * x[k];
    }
  }

  @ParameterizedTest
  @CsvSource({"5,0", "5,3", "72,260", "70,261", "5000,12"})
  void elementsAccumulatedInALoop(int rows, int columns) {
    Oracle.check(
        Call.of(
            StreamScheduleTest::accumulateRows,
            floats(rows * columns),
            floats(columns),
            floats(rows)));
  }

  @Kernel
  static long countEveryOther(int from, int to) {
    @Reduce long sum = 0;
    for (@Parallel int i = from; i < to; i += 1 << 20) sum += i;
    return sum;
  }

  @Test
  void countersThatSpanAllInts() {
    Oracle.check(
        Call.of(
            StreamScheduleTest::countEveryOther, Integer.MIN_VALUE, Integer.MAX_VALUE - (1 << 20)));
  }

  @Kernel
  static float sum(FloatArray x) {
    @Reduce float sum = 0;
    for (@Parallel int i = 0; i < x.length(); i++) sum += x.get(i);
    return sum;
  }

  @Test
  void aSumsBitsDoNotDependOnAlignment() {
    float[] values = floats(300_001);
    try (FloatArray aligned = Gpu.floats(values);
        FloatArray padded = Gpu.floats(values.length + 1)) {
      FloatArray odd = padded.slice(1, values.length + 1);
      odd.copyFrom(values);
      float expected = Gpu.launch(StreamScheduleTest::sum, aligned);
      assertThat(Gpu.launch(StreamScheduleTest::sum, odd)).isEqualTo(expected);
      assertThat(expected).isCloseTo(sum(aligned), within(0.01f));
    }
  }

  @Kernel
  static int histogram(byte[] pixels, @Reduce int[] bins, @Reduce int[] peaks) {
    @Reduce int odd = 0;
    for (@Parallel int i = 0; i < pixels.length; i++) {
      bins[pixels[i] & 255]++;
      peaks[pixels[i] & 7] = Math.max(peaks[pixels[i] & 7], i);
      odd += pixels[i] & 1;
    }
    return odd;
  }

  @ParameterizedTest
  @CsvSource({"100,256", "100003,256", "100003,5000"})
  void histogramsWithAndWithoutPrivateCopies(int length, int bins) {
    Oracle.check(Call.of(StreamScheduleTest::histogram, bytes(length), ints(bins, 9), ints(8, 9)));
  }

  @Kernel
  static void tally(int[] keys, @Reduce int[] counts, @Reduce float[] peaks) {
    for (@Parallel int i = 0; i < keys.length; i++) {
      counts[keys[i]]++;
      peaks[keys[i]] = Math.max(peaks[keys[i]], i);
    }
  }

  @Test
  void largeTablesTakeFrequentAndRareKeys() {
    int[] keys = new Random(3).ints(70_001).map(key -> key >>> (key | 16)).toArray();
    Oracle.check(Call.of(StreamScheduleTest::tally, keys, ints(1 << 16, 9), new float[1 << 16]));
    keys[60_000] = -1;
    Oracle.checkThrows(
        Call.of(StreamScheduleTest::tally, keys, ints(1 << 16, 9), new float[1 << 16]));
  }

  @Kernel
  static void smear(int[] in, int[] out, int rows, int pitch, int step, int count) {
    for (@Parallel int row = 0; row < rows; row++)
      for (int j = 0; j < count; j++)
        for (int k = 0; k < 3; k++)
          out[row * pitch + j * step + k] += in[row * pitch + j] * (j + k);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void unmarkedLoopsStaySerialWhereTheirIterationsMeet(int step) {
    int[] in = ints(30 * 200, 9);
    Oracle.check(Call.of(StreamScheduleTest::smear, in, ints(30 * 200, 7), 30, 200, step, 60));
    Oracle.check(Call.of(StreamScheduleTest::smear, in, in, 30, 200, step, 60));
  }

  @Kernel
  static void runningSums(int[] in, int[] out, int rows, int columns, int lag) {
    for (@Parallel int column = 0; column < columns; column++) {
      int sum = 0;
      for (int row = rows - 1; row >= lag; row--) {
        sum += in[row * columns + column];
        if (sum == 700) break;
        out[(row - lag) * columns + column] = sum;
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void storesWaitOnlyWhereNothingReadsThem(int lag) {
    int[] in = ints(203 * 9, 9);
    Oracle.check(Call.of(StreamScheduleTest::runningSums, in, new int[in.length], 203, 9, lag));
    Oracle.check(Call.of(StreamScheduleTest::runningSums, in, in, 203, 9, lag));
  }

  @Kernel
  static void nearest(float[] points, float[] centres, int[] found, int count, int dimensions) {
    for (@Parallel int i = 0; i < found.length; i++) {
      float best = Float.MAX_VALUE;
      int where = -1;
      for (int centre = 0; centre < count; centre++) {
        float distance = 0;
        for (int d = 0; d < dimensions; d++) {
          float gap = points[i * dimensions + d] - centres[centre * dimensions + d];
          distance += gap * gap;
        }
        if (distance < best) {
          best = distance;
          where = centre;
        }
      }
      found[i] = where;
    }
  }

  @ParameterizedTest
  @CsvSource({"-1,3", "3,3", "11,12"})
  void severalSerialIterationsAtOnce(int count, int dimensions) {
    Oracle.check(
        Call.of(
            StreamScheduleTest::nearest,
            floats(300 * 12),
            floats(11 * 12),
            new int[300],
            count,
            dimensions));
  }

  @Kernel
  static void filter(float[] signal, float[] taps, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      float sum = 0;
      for (int k = 0; k < taps.length; k++) sum += signal[i + k] * taps[k];
      out[i] = sum;
    }
  }

  @Test
  void slidingWindows() {
    Oracle.check(Call.of(StreamScheduleTest::filter, floats(5100), floats(23), new float[5001]));
  }

  @Kernel
  static void volume(int[] in, int[] out, int width, int height) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int x = i % width;
      int y = i / width % height;
      int z = i / (width * height);
      if (y > 0 && z > 0)
        out[i] = in[i - width * height] - in[i - width] + in[Math.floorMod(x - 3, width)];
    }
  }

  @ParameterizedTest
  @CsvSource({"8,5,240", "8,5,243", "8,-5,240"})
  void flatVolumesAndPeriodicEdges(int width, int height, int length) {
    Oracle.check(
        Call.of(StreamScheduleTest::volume, ints(length, 99), new int[length], width, height));
  }

  @Kernel
  static void moveParticles(float[] particles, float step) {
    for (@Parallel int i = 0; i < particles.length / 6; i++)
      for (int axis = 0; axis < 3; axis++) {
        particles[6 * i + 3 + axis] -= step * particles[6 * i + axis];
        particles[6 * i + axis] += step * particles[6 * i + 3 + axis];
      }
  }

  @Test
  void recordsUpdatedInPlace() {
    Oracle.check(Call.of(StreamScheduleTest::moveParticles, floats(6 * 9001), 0.25f));
  }

  @Kernel
  static void editDistances(byte[] words, byte[] wanted, int[] distances, int length) {
    for (@Parallel int i = 0; i < distances.length; i++) {
      int[] row = new int[24];
      for (int j = 0; j <= length; j++) row[j] = j;
      for (int letter = 0; letter < length; letter++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= length; j++) {
          int change = diagonal + ((words[i * length + letter] ^ wanted[j - 1]) & 1);
          diagonal = row[j];
          row[j] = Math.min(Math.min(diagonal, row[j - 1]) + 1, change);
        }
      }
      distances[i] = row[length];
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8, 23})
  void storesThatTheNextIterationReadsStayInOrder(int length) {
    Oracle.check(
        Call.of(
            StreamScheduleTest::editDistances,
            bytes(50 * length),
            bytes(length),
            new int[50],
            length));
  }

  @Kernel
  static void idleThenCopy(int[] in, int[] places, int[] out, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      int[] table = new int[8];
      Objects.checkIndex(in[i] & 7, table.length);
    }
    for (@Parallel int i = 0; i < out.length; i++) out[i] = in[places[i]];
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aLoopWithNothingToDoLeavesNoFootprintBehind(int count) {
    int[] in = ints(300_000, 1000);
    Oracle.check(
        Call.of(StreamScheduleTest::idleThenCopy, in, ints(50, in.length), new int[50], count));
  }
}
