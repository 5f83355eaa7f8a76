package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Parallel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Kernels that are costly to build. Each doubles its code by a recursion of constant depth. */
@Timeout(120)
class TranslationEndsTest {
  private static final class Node {
    int value;
    Node left;
    Node right;
  }

  private static int walk(Node node, int key) {
    return node.left == null ? node.value : walk(key < node.value ? node.left : node.right, key);
  }

  static void walks(Node root, int[] values) {
    for (@Parallel int i = 0; i < values.length; i++) {
      values[i] = walk(root, i);
    }
  }

  @Test
  void aWalkDownATreeIsRefusedAsRecursion() {
    Node root = new Node();
    root.left = new Node();
    root.right = new Node();
    assertThatThrownBy(() -> Gpu.launch(TranslationEndsTest::walks, root, new int[8]))
        .isInstanceOf(KernelCompileException.class)
        .hasMessageContainingAll("MERAPI010", "TranslationEndsTest.walk calls itself");
  }

  private static void loop(Node sum, int trips, int doublings) {
    if (doublings > 0) {
      loop(sum, trips, doublings - 1);
      loop(sum, trips, doublings - 1);
    } else {
      for (int trip = 0; trip < trips; trip++) {
        sum.value = sum.value * 3 + trip;
      }
    }
  }

  static void loops(int[] values, int trips) {
    for (@Parallel int i = 0; i < values.length; i++) {
      Node sum = new Node();
      sum.value = i;
      loop(sum, trips, 12);
      values[i] = sum.value;
    }
  }

  @Test
  void aShaderThatNoDriverShouldGetIsRefused() {
    assertThatThrownBy(() -> Gpu.launch(TranslationEndsTest::loops, new int[8], 3))
        .isInstanceOf(KernelCompileException.class)
        .hasMessageContainingAll("MERAPI009", "TranslationEndsTest.java:");
  }

  static void manyLoops(int[] values, int trips) {
    for (@Parallel int i = 0; i < values.length; i++) {
      Node sum = new Node();
      sum.value = i;
      loop(sum, trips, 7);
      values[i] = sum.value;
    }
  }

  @Test
  void overAHundredLoopsInARowRun() {
    Oracle.check(Call.of(TranslationEndsTest::manyLoops, new int[8], 3));
  }

  static void slowToCompile(int[] values, int trips) {
    for (@Parallel int i = 0; i < values.length; i++) {
      Node sum = new Node();
      sum.value = values[i];
      loop(sum, trips, 6);
      values[i] = sum.value;
    }
  }

  @Test
  void compilingDoesNotCountTowardsTheTimeout() {
    // With empty caches, lavapipe compiles this for about a second, at its first dispatch.
    System.setProperty("merapi.timeout", "0.5");
    try {
      Oracle.check(Call.of(TranslationEndsTest::slowToCompile, new int[8], 2));
    } finally {
      System.clearProperty("merapi.timeout");
    }
  }

  private static void update(Node sum, int term, int doublings) {
    if (doublings > 0) {
      update(sum, term, doublings - 1);
      update(sum, term, doublings - 1);
    } else {
      sum.value = sum.value * 3 + term;
    }
  }

  static void updates(int[] values) {
    for (@Parallel int i = 0; i < values.length; i++) {
      Node sum = new Node();
      sum.value = values[i];
      update(sum, i, 12);
      values[i] = sum.value;
    }
  }

  @Test
  void anInterruptedLaunchLeavesTheKernelFitToRun() {
    int[] values = {1, 2, 3};
    Oracle.check(Call.of(StoppingTest::churn, new int[1], 1));
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> Gpu.launch(TranslationEndsTest::updates, values))
          .isInstanceOf(GpuException.class)
          .hasMessageContaining("interrupted while its kernel was compiled");
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
    assertThat(values).containsExactly(1, 2, 3);
    Oracle.check(Call.of(TranslationEndsTest::updates, values));
  }
}
