package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.io.Serializable;
import org.junit.jupiter.api.Test;

/** Recursion that is shallow, bounded by constants or in tail position runs. Any other throws. */
class ShallowRecursionTest {
  interface Term extends Serializable {
    double at(int i);
  }

  @Kernel
  static void tabulate(double[] y, Term term) {
    for (@Parallel int i = 0; i < y.length; i++) {
      y[i] = term.at(i);
    }
  }

  private static Call<?> table(int length, Term term) {
    return Call.of(ShallowRecursionTest::tabulate, new double[length], term);
  }

  static double folded(double z) {
    return z < 0 ? -folded(-z) : z > 1 ? 2 - folded(1 / z) : Math.sqrt(z);
  }

  static double lower(double z) {
    return z > 0.5 ? 1 - upper(z) : z * z;
  }

  static double upper(double z) {
    return z <= 0.5 ? 1 - lower(z) : (1 - z) * z;
  }

  static class Bell {
    double width = 3;

    double tail(double z) {
      return z < 0 ? 1 - tail(-z) : width / (2 * width + z);
    }

    final long sumTo(int n, long sum) {
      return n == 0 ? sum : sumTo(n - 1, sum + ((long) width) * n);
    }
  }

  static int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
  }

  static long gcd(long a, long b) {
    return b != 0 ? gcd(b, a % b) : a;
  }

  static int collatz(long n, int steps) {
    while (n % 2 == 0) {
      n /= 2;
      steps++;
    }
    return n == 1 ? steps : collatz(3 * n + 1, steps + 1);
  }

  static int search(int[] sorted, int key, int low, int high) {
    if (low >= high) {
      return -1;
    }
    int middle = (low + high) >>> 1;
    if (sorted[middle] < key) {
      return search(sorted, key, middle + 1, high);
    }
    return sorted[middle] == key ? middle : search(sorted, key, low, middle);
  }

  static int countDown(int n) {
    return n == 0 ? 0 : countDown(n - 1);
  }

  @Test
  void reflectionsRun() {
    Bell bell = new Bell();
    Oracle.check(table(64, i -> folded((i - 32) / 8.0) + lower(i / 64.0) + bell.tail(i - 32)));
  }

  @Test
  void recursionOnConstantsIsFollowedToItsEnd() {
    Oracle.check(table(4, i -> i * fibonacci(10)));
  }

  @Test
  void tailCallsRun() {
    int[] sorted = {1, 3, 4, 8, 15, 16, 23, 42, 50};
    Bell bell = new Bell();
    Oracle.check(table(64, i -> gcd(832_040L * i, 1_346_269) + 1000L * collatz(i + 1, 0)));
    Oracle.check(table(64, i -> search(sorted, i, 0, sorted.length) + bell.sumTo(10 * i, 0)));
  }

  @Test
  void tailCallsWithoutAnEndOverflowTheStack() {
    assertThatThrownBy(() -> Gpu.device().run(table(2, i -> countDown(i - 1))))
        .isInstanceOf(StackOverflowError.class);
  }

  @Test
  void deeperRecursionThrowsItsDiagnostic() {
    Term term = i -> fibonacci(i);
    Oracle.check(table(4, term));
    assertThat(Oracle.refusal(table(5, term))).contains("MERAPI010", "fibonacci calls itself");
  }
}
