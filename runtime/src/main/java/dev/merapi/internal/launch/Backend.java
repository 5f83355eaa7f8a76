package dev.merapi.internal.launch;

import dev.merapi.Device;
import dev.merapi.internal.program.Invocation;
import dev.merapi.translator.hardware.Subgroups;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What stands behind a {@link Device}, whose methods of the same names give the contracts. */
public interface Backend {
  /** Returns the device's name. */
  String name();

  /** Returns what does the work. */
  Device.Kind kind();

  /** Returns whether subnormal numbers are kept. */
  boolean keepsSubnormals();

  /** Returns whether kernels may compute in {@code double}. */
  boolean supportsDoubles();

  /** Returns what the subgroups of grid kernels are like. */
  Subgroups subgroups();

  /** Runs a kernel, and returns its boxed value or null. */
  @Nullable Object run(Invocation invocation);

  /** Queues a kernel. Every failure is delivered through the future. */
  CompletableFuture<?> submit(Invocation invocation);
}
