package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Nothing that one launch saw is used in the next. */
class StaleStateTest {
  private static int offset;

  @Kernel
  static void scale(int[] a, int k) {
    for (@Parallel int i = 0; i < a.length; i++) {
      a[i] *= k;
    }
  }

  @Test
  void scalarsAndCapturedValuesAreReadEachTime() {
    int[] a = {1, 1};
    int[] b = {1, 1};
    for (int k : new int[] {2, 5}) {
      Gpu.launch(StaleStateTest::scale, a, k);
      Gpu.forEach(b.length, i -> b[i] *= k);
    }
    assertThat(a).containsExactly(10, 10).isEqualTo(b);
  }

  @Test
  void eachLengthIsProcessedInFull() {
    for (int length : new int[] {8, 1000, 8}) {
      Oracle.check(Call.of(StaleStateTest::scale, IntStream.range(0, length).toArray(), 3));
    }
  }

  static final class Holder {
    int[] values = {1, 2};
    int launches;

    @Kernel
    void shift() {
      launches++;
      for (@Parallel int i = 0; i < 2; i++) {
        values[i] += offset;
      }
    }
  }

  @Test
  void elementsFieldsAndStaticsAreReadEachTime() {
    Holder holder = new Holder();
    offset = 10;
    Gpu.launch(holder::shift);
    holder.values[0] = 100;
    offset = 20;
    Gpu.launch(holder::shift);
    assertThat(holder.values).containsExactly(120, 32);
    holder.values = new int[] {5, 6};
    Gpu.launch(holder::shift);
    assertThat(holder.values).containsExactly(25, 26);
    assertThat(holder.launches).isEqualTo(3);
  }

  @Test
  void aFailedLaunchWritesNoField() {
    Holder holder = new Holder();
    holder.values = new int[1];
    Oracle.checkThrows(Call.of(holder::shift));
    assertThat(holder.launches).isZero();
  }

  @Test
  void submitReadsFieldsAtOnce() {
    Holder holder = new Holder();
    int[] first = holder.values;
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    for (offset = 1; offset <= 20; offset++) {
      calls.add(Gpu.device().submit(Call.of(holder::shift)));
    }
    holder.values = null;
    calls.forEach(CompletableFuture::join);
    assertThat(first).containsExactly(211, 212);
    assertThat(holder.values).isNull();
  }

  @Test
  void elementsThatAreNotWrittenKeepTheirValues() {
    int[] a = {9, 9, 9, 9};
    Gpu.forEach(2, i -> a[2 * i] = 0);
    assertThat(a).containsExactly(0, 9, 0, 9);
  }

  @Kernel
  static void map(int[] a, IntUnaryOperator function) {
    for (@Parallel int i = 0; i < a.length; i++) {
      a[i] = function.applyAsInt(a[i]);
    }
  }

  record Add(int amount) implements IntUnaryOperator {
    @Override
    public int applyAsInt(int value) {
      return value + amount;
    }
  }

  @Test
  void anArgumentOfAnotherClassGetsItsOwnCode() {
    IntUnaryOperator negate = value -> -value;
    for (IntUnaryOperator function : List.of(new Add(1), negate, new Add(2), negate)) {
      Oracle.check(Call.of(StaleStateTest::map, new int[] {3, 4}, function));
    }
    Oracle.checkThrows(Call.of(StaleStateTest::map, new int[1], null));
  }
}
