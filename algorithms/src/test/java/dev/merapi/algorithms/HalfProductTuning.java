package dev.merapi.algorithms;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.VoidKernel;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.launch.Invocation;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.translator.Target;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.Arrays;
import java.util.Random;

/** Times tilings of the product of halves on the default device, at the size given. */
final class HalfProductTuning {
  private HalfProductTuning() {}

  public static void main(String[] arguments) {
    System.setProperty("merapi.statistics", "true");
    System.setProperty("merapi.warmUp", "false");
    int n = Integer.parseInt(arguments[0]);
    float[] values = new float[n * n];
    Random random = new Random(1);
    for (int i = 0; i < values.length; i++) values[i] = random.nextFloat() - 0.5f;
    HalfArray a = Gpu.halves(values);
    HalfArray b = Gpu.halves(values);
    FloatArray c = Gpu.floats(n * n);
    time(0, "2,2,2,2,4,4,true", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true));
    time(0, "2,2,2,2,4,4,false", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false));
    time(2, "2,2,2,2,4,4,true", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true));
    time(11, "2,2,2,2,4,4,true", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, true));
    time(8, "2,2,2,2,4,4,false", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 4, false));
    time(0, "2,2,2,1,4,4,true", c, () -> run(a, b, c, n, 2, 2, 2, 1, 4, 4, true));
    time(0, "2,4,2,2,4,2,true", c, () -> run(a, b, c, n, 2, 4, 2, 2, 4, 2, true));
    time(0, "2,2,2,2,4,2,true", c, () -> run(a, b, c, n, 2, 2, 2, 2, 4, 2, true));
    time(0, "2,4,2,1,4,4,true", c, () -> run(a, b, c, n, 2, 4, 2, 1, 4, 4, true));
    time(0, "2,2,1,2,4,4,true", c, () -> run(a, b, c, n, 2, 2, 1, 2, 4, 4, true));
  }

  private static void run(
      HalfArray a,
      HalfArray b,
      FloatArray c,
      int n,
      int down,
      int across,
      int steps,
      int buffers,
      int high,
      int wide,
      boolean direct) {
    HalfProduct base = HalfProduct.onDevice();
    new HalfProduct(base.side(), base.lanes(), down, across, steps, buffers, high, wide, direct)
        .run(a, b, c, Product.of(n, n, n));
  }

  private static void time(int knobs, String name, FloatArray c, VoidKernel.Of0 kernel) {
    Call<?> call = Call.of(kernel);
    System.setProperty("merapi.tune.grid", "" + knobs);
    try {
      long[] nanos = new long[21];
      for (int i = 0; i < nanos.length; i++) {
        long start = System.nanoTime();
        Gpu.device().run(call);
        nanos[i] = System.nanoTime() - start;
      }
      Arrays.sort(nanos);
      System.out.println(knobs + " " + name + ": " + nanos[10] / 1000 + " us, " + c.get(12345));
      Engine engine = Engine.all().get(0);
      System.out.println(
          "   "
              + nanos[0] / 1000
              + " "
              + engine.statistics(shader(Invocation.of(kernel), engine), new long[0]));
    } catch (RuntimeException | ReflectiveOperationException e) {
      System.out.println(name + ": " + e);
    }
  }

  private static Shader shader(Invocation invocation, Engine engine)
      throws ReflectiveOperationException {
    var find =
        Class.forName("dev.merapi.internal.launch.Variants")
            .getDeclaredMethod("find", Invocation.class, Object[].class, Target.class);
    find.setAccessible(true);
    Object variant = find.invoke(null, invocation, invocation.operands(), engine.target());
    var program = variant.getClass().getDeclaredMethod("program");
    program.setAccessible(true);
    return ((Program) program.invoke(variant)).shaders().get(1);
  }
}
