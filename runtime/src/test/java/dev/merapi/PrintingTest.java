package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PrintingTest {
  private enum Side {
    LEFT,
    RIGHT
  }

  private final PrintStream realOut = System.out;
  private final PrintStream realErr = System.err;
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();

  @BeforeEach
  void capture() {
    Gpu.device();
    System.setOut(new PrintStream(out, true, StandardCharsets.UTF_8));
    System.setErr(new PrintStream(err, true, StandardCharsets.UTF_8));
  }

  @AfterEach
  void restore() {
    System.setOut(realOut);
    System.setErr(realErr);
  }

  private static List<String> take(ByteArrayOutputStream stream) {
    List<String> lines = stream.toString(StandardCharsets.UTF_8).lines().toList();
    stream.reset();
    return lines;
  }

  static void chatter(float[] x, long big) {
    for (@Parallel int i = 0; i < x.length; i++) {
      System.out.println("x[" + i + "] = " + x[i] + (x[i] < 0 ? ", negative" : "") + " 100%");
      System.out.printf(
          "%3d %.2f %x %x %c %b %s %s%n",
          i,
          x[i],
          (byte) -i,
          big - i,
          (char) ('a' + i),
          i > 1,
          "it",
          i > 2 ? Side.LEFT : Side.RIGHT);
      System.out.println(big * i);
      System.out.println(i == 1);
      System.out.println();
    }
  }

  @Test
  void aStreamThatThrowsFailsOnlyItsCall() {
    System.setOut(
        new PrintStream(out) {
          @Override
          public void print(String text) {
            throw new IllegalStateException("closed");
          }
        });
    Device device = Gpu.device();
    int[] few = new int[1];
    assertThatThrownBy(device.submit(Call.forEach(2, i -> System.out.println(i)))::join)
        .hasRootCauseMessage("closed");
    Call<?> faulting =
        Call.forEach(
            2,
            i -> {
              System.out.println(i);
              few[i] = 1;
            });
    assertThatThrownBy(device.submit(faulting)::join)
        .hasRootCauseInstanceOf(ArrayIndexOutOfBoundsException.class);
    device.submit(Call.forEach(1, i -> few[i] = 7)).join();
    assertThat(few).containsExactly(7);
  }

  @Test
  void theLinesAreTheJvms() {
    float[] x = {1.5f, -0.1f, Float.NaN, 1e20f};
    chatter(x, Long.MIN_VALUE + 1);
    List<String> expected = take(out);
    Gpu.launch(PrintingTest::chatter, x, Long.MIN_VALUE + 1);
    assertThat(take(out)).containsExactlyInAnyOrderElementsOf(expected);
    Gpu.device().submit(Call.of(PrintingTest::chatter, x, Long.MIN_VALUE + 1)).join();
    assertThat(take(out)).containsExactlyInAnyOrderElementsOf(expected);
  }

  static void rounds(int[] a) {
    System.out.println("start");
    for (int round = 0; round < 3; round++) {
      @Reduce int total = 0;
      for (@Parallel int i = 0; i < a.length; i++) {
        @Reduce int row = 0;
        for (int k = 0; k < a.length; k++) {
          row += a[k] * i;
        }
        if (i == 7 + round) {
          System.out.print("row ");
          System.out.println(row);
        }
        total += row;
      }
      System.out.println("total " + total);
    }
  }

  @Test
  void hostAndDeviceKeepTheirOrder() {
    int[] a = new Random(1).ints(600).toArray();
    rounds(a);
    List<String> expected = take(out);
    Gpu.launch(PrintingTest::rounds, a);
    assertThat(take(out)).isEqualTo(expected);
  }

  static void fails(int[] a) {
    for (@Parallel int i = 0; i < a.length; i++) {
      System.err.println("dividing by " + a[i]);
      a[i] = 1 / a[i];
    }
  }

  @Test
  void whatCameBeforeAFaultIsPrinted() {
    assertThatExceptionOfType(ArithmeticException.class)
        .isThrownBy(() -> Gpu.launch(PrintingTest::fails, new int[1]));
    assertThat(Gpu.device().submit(Call.of(PrintingTest::fails, new int[1])))
        .failsWithin(Duration.ofMinutes(1));
    assertThat(take(err)).containsExactly("dividing by 0", "dividing by 0");
  }

  @Test
  void anOverflowIsReported() {
    Gpu.forEach(
        20_000, i -> System.out.printf("%d %d %d %d %d %d %d %d%n", i, i, i, i, i, i, i, i));
    assertThat(take(out)).hasSizeBetween(15_000, 19_999).doesNotHaveDuplicates();
    assertThat(take(err)).singleElement().asString().contains("overflowed");
  }

  @Test
  @SuppressWarnings("FormatString")
  void aFormatThatCannotWorkIsRefused() {
    assertThat(Oracle.refusal(Call.forEach(1, i -> System.out.printf("%d", 0.5f * i))))
        .contains("PrintingTest.java", "a format that does not fit");
  }
}
