package dev.merapi.internal.jvm;

import dev.merapi.Device;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.launch.Backend;
import dev.merapi.internal.launch.DirectCall;
import dev.merapi.internal.launch.RaceCheck;
import dev.merapi.internal.program.Invocation;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.kernel.Grid;
import dev.merapi.translator.hardware.Subgroups;
import java.lang.invoke.MethodHandleInfo;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The device that runs kernels on JVM threads. */
public final class JvmBackend implements Backend {
  /** That of most GPUs. */
  public static final int DEFAULT_SUBGROUP_SIZE = 32;

  /** Spares programs that never use this device the loading of its classes. */
  private static volatile boolean started;

  private final int subgroupSize;

  /** Makes a device whose subgroups have this many lanes, unless a kernel requires another size. */
  public JvmBackend(int subgroupSize) {
    this.subgroupSize = checkSubgroupSize(subgroupSize);
  }

  static int checkSubgroupSize(int size) {
    if (size < 1 || size > 128 || Integer.bitCount(size) != 1) {
      throw new IllegalArgumentException(
          "A subgroup size is a power of two from 1 to 128, not " + size);
    }
    return size;
  }

  /** Returns the device whose kernel this thread is running, or null if it runs none. */
  public static @Nullable Backend running() {
    return started && JvmLaunch.current() != null ? JvmLaunch.running().backend() : null;
  }

  @Override
  public String name() {
    return "JVM";
  }

  @Override
  public Device.Kind kind() {
    return Device.Kind.JVM;
  }

  @Override
  public boolean supportsDoubles() {
    return true;
  }

  @Override
  public boolean keepsSubnormals() {
    return true;
  }

  @Override
  public Subgroups subgroups() {
    return Subgroups.of(subgroupSize);
  }

  @Override
  public @Nullable Object run(Invocation invocation) {
    if (JvmLaunch.current() != null) {
      return call(invocation);
    }
    started = true;
    DirectCall.awaitTurn(invocation, null);
    Twins.dropIfStale();
    return new JvmLaunch(this, RaceCheck.mayAlias(invocation)).supervise(() -> call(invocation));
  }

  /** Runs the call at once: the cores that it would be queued for are the caller's own. */
  @Override
  public CompletableFuture<?> submit(Invocation invocation) {
    return DirectCall.submit(invocation, null, () -> run(invocation));
  }

  private @Nullable Object call(Invocation invocation) {
    KernelMethod kernel = invocation.method();
    @Nullable Object[] operands = invocation.operands();
    Class<?> owner =
        kernel.hasReceiver() ? Objects.requireNonNull(operands[0]).getClass() : kernel.owner();
    Method method =
        Twins.find(
            kernel.kind() == MethodHandleInfo.REF_invokeSpecial ? kernel.owner() : owner,
            kernel.name(),
            kernel.type());
    if (method == null) {
      throw new KernelCompileException("A constructor cannot be a kernel: launch a method");
    }
    // A lambda's own first parameter follows what it captured.
    int first =
        Math.max(operands.length - invocation.arguments().length, kernel.hasReceiver() ? 1 : 0);
    if (first < operands.length && operands[first] instanceof Grid) {
      new GridRun(method, operands, first, subgroupSize).run();
      return null;
    }
    return Twins.invoke(Twins.handle(method, Twins.Purpose.LOOPS), operands);
  }
}
