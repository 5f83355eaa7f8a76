package example;

import dev.merapi.Call;
import dev.merapi.Gpu;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/** Launches a kernel of each kind, and prints "agrees" if all give what the JVM does. */
public final class Main {
  private record Scale(int factor) {}

  private Main() {}

  @Kernel
  static int sum(int[] values, Scale scale) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < values.length; i++) {
      sum += scale.factor() * Helper.term(values[i]);
    }
    return sum;
  }

  @Kernel
  static void increment(Grid grid, int[] values) {
    values[grid.x()]++;
  }

  public static void main(String[] arguments) {
    int[] values = new int[100];
    Gpu.forEach(values.length, i -> values[i] = i);
    Gpu.launch(Main::increment, Grid.of(values.length), values);
    Call<Integer> call = Call.of(Main::sum, values, new Scale(3));
    int expected = sum(values, new Scale(3));
    boolean agrees =
        values[99] == 100 && Gpu.device().run(call) == expected && Gpu.jvm().run(call) == expected;
    System.out.println(agrees ? "agrees" : "differs");
  }
}
