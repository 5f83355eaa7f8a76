package dev.merapi.translator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.DeviceModel;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.nest.LoopForms;
import java.lang.reflect.Method;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which schedule a launch picks, on a device like an H100. */
class ChosenScheduleTest {
  static void product(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void inclusive(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k <= n - 1; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void downward(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = n - 1; k >= 0; k--) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void strided(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k += 2) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void triangular(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < i; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void blocked(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int q = 0; q < n; q += 64)
          for (int k = q; k < Math.min(q + 64, n); k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void loopFirst(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        float scale = 0;
        for (int k = 0; k < n; k++) scale += a[i * n + k];
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum * scale;
      }
    }
  }

  static void storeFirst(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        c[i * n + j] = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        if (sum > 0) c[i * n + j] = sum;
      }
    }
  }

  static void reduced(float[] a, float[] b, float[] c, int n) {
    @Reduce float total = 0;
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k * n + j];
        total += sum;
      }
    }
    c[0] = total;
  }

  static void band(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      for (@Parallel int j = 0; j < n; j++) {
        float sum = 0;
        for (int k = Math.max(i - 2, 0); k < Math.min(i + 3, n); k++)
          sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  }

  static void saxpy(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) c[i] = 2 * a[i] + b[i];
  }

  static void transpose(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++)
      for (@Parallel int j = 0; j < n; j++) c[j * n + i] = a[i * n + j];
  }

  static void filter(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      for (int k = 0; k < n % 1000; k++) sum += a[i + k] * b[k];
      c[i] = sum;
    }
  }

  static void timesVector(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) {
      float sum = 0;
      for (int k = 0; k < n; k++) sum += a[i * n + k] * b[k];
      c[i] = sum;
    }
  }

  static void rowSums(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < 4096; i++) {
      @Reduce float sum = 0;
      for (@Parallel int k = 0; k < n; k++) sum += a[i * n + k];
      c[i] = sum;
    }
  }

  static void fewLongRows(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < 3; i++) {
      @Reduce float sum = 0;
      for (@Parallel int k = 0; k < n; k++) sum += a[i * n + k];
      c[i] = sum;
    }
  }

  static void deepProduct(float[] a, float[] b, float[] c, int n) {
    for (@Parallel int i = 0; i < 64; i++) {
      for (@Parallel int j = 0; j < 64; j++) {
        @Reduce float sum = 0;
        for (@Parallel int k = 0; k < n; k++) sum += a[i * n + k] * b[k * 64 + j];
        c[i * 64 + j] = sum;
      }
    }
  }

  static void histogram(float[] a, float[] b, @Reduce float[] c, int n) {
    for (@Parallel int i = 0; i < n; i++) c[(int) a[i] & 0xFFFF] += b[i];
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
    saxpy       |     1000 | streams group=128 width=32 x=0,1,1,0 widen=safe
    saxpy       | 10000000 | streams group=256 width=32 x=0,4,1,0 widen=aligned
    transpose   |     8192 | streams group=256 width=8 x=0,4,1,0 y=1,4,1,0 widen=aligned
    filter      |     2500 | streams group=32 width=32 x=0,1,1,0 jam unroll=32 widen=aligned
    filter      |   100064 | streams group=128 width=32 x=0,1,1,0 jam unroll=8 widen=aligned
    filter      | 10000064 | streams group=128 width=32 x=0,4,1,0 jam unroll=16 widen=aligned
    histogram   | 10000000 | streams group=256 width=32 x=0,4,1,0 bins=cache widen=aligned
    timesVector |     4096 | tiles group=256 invocations=32,1 lanes=1,1 depth=128 vector=4 unroll=32 widen=aligned
    rowSums     |        4 | teams group=128 widen=aligned
    rowSums     |      300 | teams group=128 widen=aligned
    rowSums     |     5000 | teams group=256 size=256 widen=aligned
    fewLongRows | 10000000 | teams group=256 size=256 split widen=aligned
    product     |        8 | streams group=128 width=32 x=1,1,1,0 y=0,1,1,0 jam unroll=8 widen=aligned
    product     |      128 | tiles group=256 invocations=16,16 lanes=1,1 depth=64 vector=4 unroll=8 widen=safe
    product     |     1024 | tiles group=256 invocations=16,16 lanes=4,4 depth=32 vector=4 widen=aligned
    product     |     4096 | tiles group=128 invocations=16,8 lanes=8,16 depth=8 vector=4 widen=aligned
    product     |     4097 | tiles group=128 invocations=16,8 lanes=8,8 depth=16 vector=4 widen=aligned
    deepProduct |  1000000 | tiles group=64 invocations=8,8 lanes=8,8 depth=16 vector=4 split widen=aligned
    band        |     4096 | streams
    """)
  void picks(String kernel, int n, String schedule) throws NoSuchMethodException {
    assertThat(new Launch(kernel, n).schedules.get(0)).startsWith(schedule);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "inclusive",
        "downward",
        "strided",
        "triangular",
        "blocked",
        "loopFirst",
        "storeFirst",
        "reduced"
      })
  void everySpellingOfAProductGetsTheSameTiles(String kernel) throws NoSuchMethodException {
    assertThat(new Launch(kernel, 4096).schedules).isEqualTo(new Launch("product", 4096).schedules);
  }

  @Test
  void tuningIsOfferedRivalsOnlyWhereTheyGiveTheSameBits() throws NoSuchMethodException {
    assertThat(Integer.bitCount(new Launch("product", 1024).rivals)).isGreaterThan(1);
    assertThat(new Launch("reduced", 1024).rivals).isZero();
    assertThat(new Launch("rowSums", 2000).rivals).isZero();
    assertThat(new Launch("deepProduct", 1_000_000).rivals).isZero();
  }

  /** Runs a plan as for long, separate arrays, and only notes what it would dispatch. */
  private static final class Launch extends SimulatedDevice {
    /** The schedules that tuning may put in place of the choice, with that one. */
    int rivals;

    Launch(String kernel, int n) throws NoSuchMethodException {
      super(true);
      Method method =
          ChosenScheduleTest.class.getDeclaredMethod(
              kernel, float[].class, float[].class, float[].class, int.class);
      Function scheduled =
          Scheduler.run(
              simplify(method), Target.BASELINE, DeviceModel.H100, TranslationObserver.NONE);
      run(scheduled, new float[1], new float[1], new float[1], n);
    }

    @Override
    public Function build(Deferred variant) {
      schedules.add(variant.terms().schedule());
      Builder builder = new Builder();
      builder.begin(Value.parametersLike(LoopForms.plus(variant.inputs(), Value.of(0))));
      builder.exit(Opcode.RETURN, null, List.of(Value.of(0)));
      return new Function("nothing", List.of(Type.I32), builder.end());
    }

    @Override
    public void execute(Instruction instruction, Frame frame) {
      if (instruction.opcode() == Opcode.TUNING
          && (frame.integer(2) & 1 << frame.integer(1)) != 0) {
        rivals = frame.integer(2);
      }
      if (instruction.opcode() == Opcode.LENGTH) {
        frame.setResult(1 << 30);
      } else {
        super.execute(instruction, frame);
      }
    }
  }
}
