package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.Diagnostic;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ReductionsTest {
  private static final int[] INTS = new Random(1).ints(1009, -50, 50).toArray();

  private static float[] floats() {
    float[] values = new float[INTS.length];
    for (int i = 0; i < values.length; i++) {
      values[i] = INTS[i];
    }
    return values;
  }

  static void integers(int[] x, int n, long[] out) {
    @Reduce int sum = 100;
    @Reduce long wide = 0;
    @Reduce int product = 3;
    @Reduce int all = -1;
    @Reduce int any = 0;
    @Reduce int parity = 5;
    @Reduce int least = 99;
    @Reduce int most = -99;
    @Reduce int positives = 0;
    for (@Parallel int i = 0; i < n; i++) {
      sum -= x[i] * 100_000_000;
      wide = x[i] * 100_000_000L + wide + i;
      product *= x[i] | 1;
      all &= x[i] | 0x70;
      any |= x[i] & 0x155;
      parity ^= x[i];
      least = least < x[i] ? least : x[i];
      if (x[n - 1 - i] > 0 && i % 3 == 0 && x[i] > most) {
        most = x[i];
      }
      if (x[i] <= 0) {
        continue;
      }
      positives++;
    }
    long[] results = {sum, wide, product, all, any, parity, least, most, positives};
    System.arraycopy(results, 0, out, 0, results.length);
  }

  @Test
  void everyOperatorOverAnyRange() {
    for (int n : new int[] {-1, 0, 1, 257, INTS.length}) {
      Oracle.check(Call.of(ReductionsTest::integers, INTS, n, new long[9]));
    }
  }

  static long narrow(int[] x, byte[] bytes, boolean start) {
    @Reduce byte sum = 7;
    @Reduce char product = 'a';
    @Reduce byte most = Byte.MIN_VALUE;
    @Reduce boolean found = start;
    @Reduce boolean all = true;
    @Reduce boolean odd = false;
    @Reduce int code = -1;
    for (@Parallel int i = 0; i < bytes.length; i++) {
      sum += (byte) x[i];
      product *= (char) (x[i] | 1);
      most = (byte) Math.max(most, bytes[i]);
      found = found || x[i] == 17;
      all = all && x[i] < 49;
      odd ^= x[i] > 0;
      if (x[i] == -3) {
        code = 4;
      }
    }
    int flags = (found ? 1 : 0) | (all ? 2 : 0) | (odd ? 4 : 0);
    return ((((long) sum << 16 | product) << 8 | (most & 255)) << 8 | (code & 255)) << 3 | flags;
  }

  @Test
  void narrowTypesAndFlags() {
    for (int n : new int[] {0, 5, 1000}) {
      byte[] bytes = new byte[n];
      new Random(n).nextBytes(bytes);
      Oracle.check(Call.of(ReductionsTest::narrow, INTS, bytes, n == 0));
    }
  }

  static void extremes(float[] x, float start, float[] values, int[] places) {
    @Reduce float most = start;
    @Reduce int firstMost = -1;
    @Reduce float least = start;
    @Reduce int lastLeast = x.length - 1;
    @Reduce int largest = 0;
    @Reduce float plain = start;
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] > most) {
        most = x[i];
        firstMost = i;
      }
      if (x[i] <= least) {
        least = x[i];
        lastLeast = i;
      }
      if (Math.abs(x[i]) > Math.abs(x[largest])) {
        largest = i;
      }
      if (x[i] > plain) {
        plain = x[i];
      }
    }
    values[0] = most;
    values[1] = least;
    values[2] = plain;
    places[0] = firstMost;
    places[1] = lastLeast;
    places[2] = largest;
  }

  @Test
  void indicesOfExtremesBreakTiesAsTheJvmDoes() {
    float[] withNaN = floats();
    withNaN[500] = Float.NaN;
    float[] startingWithNaN = floats();
    startingWithNaN[0] = Float.NaN;
    for (float[] x : List.of(floats(), withNaN, startingWithNaN, new float[300], new float[0])) {
      for (float start : new float[] {0, 1000, Float.NaN}) {
        Oracle.check(Call.of(ReductionsTest::extremes, x, start, new float[3], new int[3]));
      }
    }
  }

  static long idioms(int[] x, float[] y) {
    @Reduce int least = -1;
    @Reduce int best = Integer.MIN_VALUE;
    @Reduce int bestAt = Integer.MAX_VALUE;
    @Reduce float nearest = 0;
    @Reduce int nearestAt = -1;
    for (@Parallel int i = x.length - 1; i >= 0; i--) {
      if (least < 0 || x[i] < x[least]) {
        least = i;
      }
      if (x[i] > best || (x[i] == best && i < bestAt)) {
        best = x[i];
        bestAt = i;
      }
      float distance = Math.abs(y[i] - 7.5f);
      if (nearestAt == -1 || distance < nearest) {
        nearest = distance;
        nearestAt = i;
      }
    }
    return ((long) least << 40) + ((long) bestAt << 20) + nearestAt;
  }

  @Test
  void sentinelsAndWrittenOutTiesAreUnderstood() {
    Oracle.check(Call.of(ReductionsTest::idioms, INTS, floats()));
    Oracle.check(Call.of(ReductionsTest::idioms, new int[0], floats()));
  }

  static long peak(int[] x, int rows, int columns) {
    @Reduce int best = Integer.MIN_VALUE;
    @Reduce int row = -1;
    @Reduce int column = -1;
    @Reduce int total = 0;
    for (@Parallel int r = rows - 1; r >= 0; r--) {
      for (@Parallel int c = 0; c < columns; c++) {
        for (int k = 0; k < (c & 3); k++) {
          total += k;
        }
        if (x[r * columns + c] >= best) {
          best = x[r * columns + c];
          row = r;
          column = c;
        }
      }
    }
    return (((long) total * 100 + best) * 100 + row) * 100 + column;
  }

  @Test
  void reductionsPassThroughNestedLoops() {
    Oracle.check(Call.of(ReductionsTest::peak, INTS, 31, 29));
    Oracle.check(Call.of(ReductionsTest::peak, INTS, 31, 0));
  }

  static void rowSums(float[] x, int columns, float[] sums) {
    for (@Parallel int row = 0; row < sums.length; row++) {
      @Reduce float sum = row;
      for (int c = 0; c < columns; c++) {
        sum += x[row * columns + c];
      }
      sums[row] = sum;
    }
  }

  @Test
  void aSerialReductionInAParallelLoopKeepsItsFirstFault() {
    Oracle.check(Call.of(ReductionsTest::rowSums, floats(), 333, new float[3]));
    Oracle.checkThrows(Call.of(ReductionsTest::rowSums, floats(), 600, new float[2]));
  }

  static void bins(int[] x, @Reduce int[] counts, @Reduce int[] peaks, @Reduce float[][] sums) {
    for (@Parallel int bin = 0; bin < counts.length; bin++) {
      counts[bin] *= 2;
    }
    for (@Parallel int i = 0; i < x.length; i++) {
      int bin = x[i] & 7;
      counts[bin]++;
      counts[0] = counts[0] + x[i] - 1;
      if (i > peaks[bin]) {
        peaks[bin] = i;
      }
      sums[bin & 1][bin] += x[i];
    }
  }

  @Test
  void arraysAccumulateOnTopOfTheirContents() {
    int[] counts = {10, 0, 0, 3, 0, 0, 0, 0};
    Oracle.check(Call.of(ReductionsTest::bins, INTS, counts, new int[8], new float[2][8]));
  }

  static void kinds(int[] x, @Reduce float[] wide, @Reduce byte[] narrow, @Reduce boolean[] all) {
    for (@Parallel int value : x) {
      int bin = value & 3;
      wide[bin] = value > wide[bin] ? value : wide[bin];
      narrow[bin] += (byte) value;
      all[bin] = all[bin] && value > -50;
    }
  }

  @Test
  void arraysOfOtherTypesAccumulate() {
    boolean[] all = {true, true, true, false};
    Oracle.check(Call.of(ReductionsTest::kinds, INTS, new float[4], new byte[4], all));
  }

  static int runningTotal(int[] x, int[] out) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum += x[i];
      out[i] = sum;
    }
    return sum;
  }

  static int improvements(int[] x) {
    @Reduce int best = 0;
    @Reduce int count = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      if (x[i] > best) {
        best = x[i];
        count++;
      }
    }
    return best + count;
  }

  static void slots(int[] x, @Reduce int[] counts, int[] out) {
    for (@Parallel int i = 0; i < x.length; i++) {
      out[i] = counts[x[i] & 7]++;
    }
  }

  @Test
  void partialValuesAreRefused() {
    String code = Diagnostic.PARTIAL_VALUE.code();
    assertThat(Oracle.refusal(Call.of(ReductionsTest::runningTotal, INTS, INTS)))
        .contains(code, "sum");
    assertThat(Oracle.refusal(Call.of(ReductionsTest::improvements, INTS))).contains(code, "best");
    assertThat(Oracle.refusal(Call.of(ReductionsTest::slots, INTS, INTS, INTS)))
        .contains(code, "counts");
  }

  static int hash(int[] x) {
    @Reduce int hash = 1;
    for (@Parallel int i = 0; i < x.length; i++) {
      hash = hash * 31 + x[i];
    }
    return hash;
  }

  static int truncating(float[] x) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum = (int) (sum + x[i]);
    }
    return sum;
  }

  static int alternating(int[] x) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      sum = x[i] - sum;
    }
    return sum;
  }

  static int overwriting(int[] x) {
    @Reduce int last = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      last = x[i];
    }
    return last;
  }

  static void mixed(int[] x, @Reduce int[] bins) {
    for (@Parallel int i = 0; i < x.length; i++) {
      bins[x[i] & 7] = bins[x[i] & 7] * 2 + 1;
    }
  }

  @Test
  void whatIsNotAssociativeIsRefused() {
    for (Call<?> call :
        List.of(
            Call.of(ReductionsTest::hash, INTS),
            Call.of(ReductionsTest::truncating, floats()),
            Call.of(ReductionsTest::alternating, INTS),
            Call.of(ReductionsTest::overwriting, INTS),
            Call.of(ReductionsTest::mixed, INTS, new int[8]))) {
      assertThat(Oracle.refusal(call)).contains(Diagnostic.NOT_A_REDUCTION.code());
    }
  }

  static int largestInRows(int[][] rows) {
    @Reduce int largest = 0;
    for (@Parallel int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        largest = Math.max(largest, rows[i][j]);
      }
    }
    return largest;
  }

  @Test
  void rowsThatRunToTheirOwnLengths() {
    Oracle.check(Call.of(ReductionsTest::largestInRows, new int[][] {{1, 7}, {9, 2}}));
    Oracle.check(Call.of(ReductionsTest::largestInRows, new int[][] {{1}, {}, {2, 8, 4}}));
  }

  static long sumOfChains(int count, int steps) {
    @Reduce long sum = 0;
    for (@Parallel int i = 0; i < count; i++) {
      int hash = i;
      for (int step = 0; step < steps; step++) {
        hash = hash * 31 + (hash >>> 7);
      }
      sum += hash;
    }
    return sum;
  }

  @Test
  void aLongReductionHasMoreGroupsThanOneRoundCombines() {
    Oracle.check(Call.of(ReductionsTest::sumOfChains, 2_500_001, 2));
  }

  static long byCompare(float[] x) {
    @Reduce float greatest = Float.NEGATIVE_INFINITY;
    @Reduce double least = 1;
    @Reduce int leastAt = -1;
    @Reduce int unsigned = 0;
    for (@Parallel int i = 0; i < x.length; i++) {
      greatest = Float.compare(x[i], greatest) > 0 ? x[i] : greatest;
      if (Double.compare(least, x[i]) >= 0) {
        least = x[i];
        leastAt = i;
      }
      if (Integer.compareUnsigned(unsigned, i - 3) < 0) {
        unsigned = i - 3;
      }
    }
    return (long) Float.floatToIntBits(greatest) * unsigned + leastAt;
  }

  @Test
  void compareMethodsOrderZerosAndNaN() {
    Oracle.check(Call.of(ReductionsTest::byCompare, new float[] {0, -0f, 2, -0f, 0}));
    Oracle.check(Call.of(ReductionsTest::byCompare, new float[] {3, Float.NaN, 4, -1}));
  }

  static int flagsOfEarlierLoops(int[] x, int wanted) {
    @Reduce boolean found = false;
    for (@Parallel int i = 0; i < x.length; i++) {
      found = x[i] == wanted || found;
    }
    @Reduce boolean any = false;
    @Reduce boolean all = true;
    for (@Parallel int i = 0; i < x.length; i++) {
      for (int k = 0; k < 2; k++) {
        any = x[i] + k > 2 * wanted || any;
      }
      any |= found;
      all = x[i] < wanted + 9 && all;
      all &= found;
    }
    return (found ? 1 : 0) + (any ? 2 : 0) + (all ? 4 : 0);
  }

  @Test
  void anEarlierLoopsFlagMayBeMixedIn() {
    for (int wanted : new int[] {1, 2, 7, 50}) {
      Oracle.check(Call.of(ReductionsTest::flagsOfEarlierLoops, new int[] {1, 7, 12}, wanted));
    }
  }

  static float alternations(int count, int none) {
    @Reduce boolean odd = true;
    @Reduce boolean differs = false;
    @Reduce float sign = 3;
    @Reduce int bits = -1;
    int zero = 0;
    for (@Parallel int i = 0; i < count; i++) {
      for (int k = 0; k < i % 3; k++) {
        odd = !odd;
      }
      differs = differs != (i % 5 == 0);
      sign = i % 7 == 0 ? -sign / 2 : sign;
      bits &= zero;
      for (int k = 0; k < none; k++) {
        bits &= k;
      }
    }
    return sign + (odd ? 10 : 0) + (differs ? 20 : 0) + bits;
  }

  @Test
  void togglesNegationsAndDivisionsReduce() {
    for (int count : new int[] {0, 2, 43, 101}) {
      Oracle.check(Call.of(ReductionsTest::alternations, count, 0));
    }
  }

  static final class Tally {
    final int[] byParity = new int[2];
    long sum;
    int most;

    void add(int value) {
      byParity[value & 1]++;
      sum += value;
      most = Math.max(most, value);
    }
  }

  record Sample(int value) {}

  static long tally(Sample[] samples) {
    @Reduce Tally tally = new Tally();
    @Reduce Sample least = samples[0];
    for (@Parallel Sample sample : samples) {
      tally.add(sample.value());
      least = sample.value() < least.value() ? sample : least;
    }
    return (tally.sum * 100 + tally.most) * tally.byParity[1] + least.value();
  }

  @Test
  void objectsReduceFieldByField() {
    Sample[] samples = new Sample[300];
    Arrays.setAll(samples, i -> new Sample((i + 5) * 37 % 101));
    Oracle.check(Call.of(ReductionsTest::tally, samples));
  }

  static void scaleToPeak(float[] x, float[] out, int count) {
    @Reduce float peak = 0.5f;
    for (@Parallel int i = 0; i < count; i++) peak = Math.max(peak, x[i]);
    float scale = 1 / peak;
    for (@Parallel int i = 0; i < count; i++) out[i] = x[i] * scale;
  }

  @Test
  void aShortReductionRunsWithTheLoopThatNeedsIt() {
    float[] x = new float[5000];
    for (int i = 0; i < x.length; i++) x[i] = i % 777;
    for (int count : new int[] {-1, 3, 4096, 5000}) {
      Oracle.check(Call.of(ReductionsTest::scaleToPeak, x.clone(), new float[5000], count));
    }
    Oracle.check(Call.of(ReductionsTest::scaleToPeak, x, x, 3000));
    Oracle.checkThrows(Call.of(ReductionsTest::scaleToPeak, new float[99], new float[9], 100));
    Oracle.checkThrows(Call.of(ReductionsTest::scaleToPeak, x, new float[99], 100));
  }

  static void standardise(float[] x, float[] out, int count, int fault) {
    @Reduce float sum = 3;
    @Reduce float peak = -1;
    for (@Parallel int i = 0; i < count; i++) {
      if (x[i] != 9) sum += x[i + fault];
      peak = Math.max(peak, x[i]);
    }
    float centre = sum - peak;
    @Reduce float spread = 0;
    for (@Parallel int i = 0; i < count; i++) spread = Math.max(spread, Math.abs(x[i] - centre));
    for (@Parallel int i = 0; i < out.length; i++) out[i] = (x[i] - centre) / (spread + peak + 2);
  }

  @Test
  void totalsThatOnlyLaterLoopsNeedStayOnTheDevice() {
    float[] x = new float[40_000];
    for (int i = 0; i < x.length; i++) x[i] = i % 10;
    for (int count : new int[] {0, 100, x.length}) {
      Oracle.check(Call.of(ReductionsTest::standardise, x, new float[50], count, 0));
    }
    // The host cannot prove this one's check, which passes.
    Oracle.check(Call.of(ReductionsTest::standardise, x, new float[50], x.length, 1));
    Oracle.checkThrows(Call.of(ReductionsTest::standardise, x, new float[50], x.length, 2));
  }

  private static int addOne(int sum, int[] bins, int value) {
    bins[value & 3]++;
    return value % 3 == 0 ? sum : sum + value;
  }

  private static int addFour(int sum, int[] bins, int value) {
    sum = addOne(addOne(sum, bins, value), bins, value + 1);
    return addOne(addOne(sum, bins, value * 5), bins, value ^ 9);
  }

  private static int addSixteen(int sum, int[] bins, int value) {
    sum = addFour(addFour(sum, bins, value), bins, value + 2);
    return addFour(addFour(sum, bins, value * 7), bins, value ^ 33);
  }

  private static int addSixtyFour(int sum, int[] bins, int value) {
    sum = addSixteen(addSixteen(sum, bins, value), bins, value + 3);
    return addSixteen(addSixteen(sum, bins, value * 11), bins, value ^ 65);
  }

  static int throughManyCalls(int count, @Reduce int[] bins) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < count; i++) {
      sum = addSixtyFour(addSixtyFour(addSixtyFour(sum, bins, i), bins, i + 4), bins, i * 13);
    }
    return sum;
  }

  @Test
  void aHelperThatIsCalledOftenMayReduce() {
    Oracle.check(Call.of(ReductionsTest::throughManyCalls, 100, new int[4]));
  }

  static void bySign(int[] values, @Reduce int[] below, @Reduce int[] above) {
    for (@Parallel int i = 0; i < values.length; i++) {
      (values[i] < 0 ? below : above)[values[i] & 3]++;
    }
  }

  static void byRow(int[] values, @Reduce int[][] bins) {
    for (@Parallel int i = 0; i < values.length; i++) {
      (values[i] < 0 ? bins[0] : bins[1])[values[i] & 3]++;
    }
  }

  static void byRemainder(int[] values, @Reduce int[] a, @Reduce int[] b, @Reduce int[] c) {
    for (@Parallel int i = 0; i < values.length; i++) {
      int[] peaks =
          switch (i % 3) {
            case 0 -> a;
            case 1 -> b;
            default -> c;
          };
      if (values[i] > peaks[i & 3]) peaks[i & 3] = values[i];
    }
  }

  @Test
  void anIterationMayPickTheArrayThatItReduces() {
    int[] values = new Random(1).ints(3000).toArray();
    int[] bins = new int[4];
    Oracle.check(Call.of(ReductionsTest::bySign, values, bins, new int[4]));
    Oracle.check(Call.of(ReductionsTest::bySign, values, bins, bins));
    Oracle.check(Call.of(ReductionsTest::byRemainder, values, bins, new int[4], new int[4]));
    assertThat(Oracle.refusal(Call.of(ReductionsTest::byRow, values, new int[2][4])))
        .contains("a choice among rows");
  }
}
