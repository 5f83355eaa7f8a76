package dev.merapi.internal.jvm;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.spi.GridPoint;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One launch of a grid kernel: its sizes, and its groups spread over the cores. */
final class GridRun {
  /** Each waiting invocation holds a thread, so this bounds the groups that run at once. */
  private static final int MAX_THREADS = 4096;

  private static final int MAX_GROUP = 1024;

  private final MethodHandle kernel;
  private final @Nullable Object[] operands;
  private final int gridOperand;
  private final int subgroupSize;
  private final int[] localSize = new int[3];
  private final int[] size = new int[3];

  GridRun(Method method, @Nullable Object[] operands, int gridOperand, int defaultSubgroupSize) {
    MethodHandle handle = Twins.handle(method, Twins.Purpose.GRID);
    this.kernel =
        handle.asType(handle.type().generic()).asSpreader(Object[].class, operands.length);
    this.operands = operands;
    this.gridOperand = gridOperand;
    Kernel options = method.getAnnotation(Kernel.class);
    int[] annotated = options == null ? new int[] {Kernel.DEFAULT_LOCAL_SIZE} : options.localSize();
    if (method.getReturnType() != void.class
        || annotated.length < 1
        || annotated.length > 3
        || Arrays.stream(annotated).anyMatch(each -> each < 1)) {
      throw new KernelCompileException(
          method.getName()
              + " is a grid kernel, so it must return void, and its localSize must be one to three positive numbers");
    }
    this.subgroupSize =
        options == null || options.subgroupSize() == 0
            ? defaultSubgroupSize
            : JvmBackend.checkSubgroupSize(options.subgroupSize());
    Grid grid = (Grid) Objects.requireNonNull(operands[gridOperand]);
    for (int axis = 0; axis < 3; axis++) {
      localSize[axis] =
          Grid.Launch.localSize(grid, axis, axis < annotated.length ? annotated[axis] : 1);
      size[axis] = Grid.Launch.size(grid, axis, localSize[axis]);
    }
    if ((double) localSize[0] * localSize[1] * localSize[2] > MAX_GROUP) {
      throw new GpuException(
          "The kernel asks for groups of "
              + Arrays.toString(localSize)
              + " invocations, and the JVM device allows "
              + MAX_GROUP
              + " in all");
    }
  }

  void run() {
    JvmLaunch launch = JvmLaunch.running();
    long plane = groups(0) * groups(1);
    launch.forEach(
        Math.multiplyExact(plane, groups(2)),
        Math.min(JvmLaunch.CORES, MAX_THREADS / localCount()),
        index ->
            new Group(
                    this,
                    launch,
                    new int[] {
                      (int) (index % groups(0)),
                      (int) (index % plane / groups(0)),
                      (int) (index / plane)
                    })
                .run());
  }

  void invoke(GridPoint point) {
    @Nullable Object[] arguments = operands.clone();
    arguments[gridOperand] = Grid.Launch.at(point);
    try {
      Object unused = kernel.invokeExact(arguments);
    } catch (Throwable thrown) {
      throw Twins.unchecked(thrown);
    }
  }

  void requireWholeGroups() {
    for (int axis = 0; axis < 3; axis++) {
      if (size[axis] % localSize[axis] != 0) {
        throw new IllegalArgumentException(
            "A kernel with barriers needs whole groups, but "
                + size[axis]
                + " invocations are no multiple of the local size "
                + localSize[axis]);
      }
    }
  }

  int size(int axis) {
    return size[axis];
  }

  int localSize(int axis) {
    return localSize[axis];
  }

  int localCount() {
    return localSize[0] * localSize[1] * localSize[2];
  }

  int subgroupSize() {
    return subgroupSize;
  }

  private long groups(int axis) {
    return ((long) size[axis] + localSize[axis] - 1) / localSize[axis];
  }
}
