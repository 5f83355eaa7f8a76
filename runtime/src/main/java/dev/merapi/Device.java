package dev.merapi;

import dev.merapi.internal.Settings;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.launch.Backend;
import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.internal.verify.LaunchVerifier;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.ShortArray;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Something that runs kernels: a GPU, a software Vulkan driver, or the JVM. Get one from {@link
 * Gpu#device()}, {@link Gpu#devices()} or {@link Gpu#jvm()}.
 *
 * <p>A device opens at its first use, closes when the JVM exits, and may be shared by all threads.
 */
public final class Device {
  /** What does a device's work. */
  public enum Kind {
    /** A hardware GPU, discrete or integrated. */
    GPU,
    /** A Vulkan driver that runs on the CPU, such as lavapipe. */
    SOFTWARE,
    /** Threads of this JVM, running the kernel's own bytecode. */
    JVM
  }

  /**
   * The bytes of a device's memory, and of staging memory on the host, that this process has.
   *
   * @param used what device arrays and running launches hold
   * @param reserved what has been taken from the driver, which includes pools kept for reuse
   */
  public record MemoryUse(long used, long reserved) {}

  private static final boolean VERIFYING = Settings.isVerifying();

  private final Backend backend;

  Device(Backend backend) {
    this.backend = backend;
  }

  /** Returns the name that the driver gives this device. */
  public String name() {
    return backend.name();
  }

  /**
   * Returns what tells this device from others of its model, in every process. For an NVIDIA GPU it
   * is what {@code nvidia-smi -L} prints after {@code GPU-}. The JVM device has none.
   */
  public Optional<UUID> uuid() {
    Engine engine = engine();
    return engine == null ? Optional.empty() : Optional.of(engine.uuid());
  }

  /** Returns what does this device's work. */
  public Kind kind() {
    return backend.kind();
  }

  /** Returns whether subnormal numbers are kept. If not, an operation may flush one to zero. */
  public boolean keepsSubnormals() {
    return backend.keepsSubnormals();
  }

  /**
   * Returns whether the device has hardware for {@code double}. If not, as on Apple's GPUs, kernels
   * compute doubles on integers: with the same results, but far more slowly than floats.
   */
  public boolean supportsDoubles() {
    return backend.supportsDoubles();
  }

  /** Returns the lanes in a subgroup of a grid kernel that requires no other number. */
  public int subgroupSize() {
    return backend.subgroups().size();
  }

  /** Returns the shapes of cooperative matrices that this device multiplies in hardware. */
  public List<MatrixShape> matrixShapes() {
    return backend.subgroups().matrixShapes();
  }

  /** Returns the memory held at this moment. The JVM device, which uses the heap, holds none. */
  public MemoryUse memory() {
    Engine engine = engine();
    return engine == null ? new MemoryUse(0, 0) : engine.memory();
  }

  /**
   * Runs a call and waits for it.
   *
   * <p>A fault in the kernel is thrown as the JVM's own exception, with a stack trace that points
   * at the Java line. Fields and plain arrays then hold what they held before, except on the JVM
   * device. Device arrays hold in each element the old value or one that the kernel stored.
   *
   * @return the kernel's value, or null if it returns nothing
   * @throws KernelCompileException if the kernel cannot be translated, or reaches neither a
   *     {@code @Parallel} loop nor a {@code Grid}
   * @throws GpuException if the device fails or lacks what the kernel needs, this thread is
   *     interrupted, or the kernel runs longer than {@code merapi.timeout} seconds
   * @throws IllegalArgumentException if overlapping arguments make parallel iterations depend on
   *     each other
   * @throws IllegalStateException if the kernel reaches a device array that is closed
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // R is the kernel's own result type, or Void.
  public <R> R run(Call<R> call) {
    if (VERIFYING && backend instanceof EngineBackend vulkan) {
      return (R) LaunchVerifier.run(call.invocation(), vulkan);
    }
    return (R) backend.run(call.invocation());
  }

  /**
   * Queues a call, and returns the future of what {@link #run} would return or throw.
   *
   * <p>A series of these calls does what the same series of launches would. The plain arrays and
   * fields that a call reads are captured before this returns, or else when an earlier queued call
   * has written them. A plain array that it writes, or a field that it writes in the objects of an
   * array, belongs to it until its future completes.
   *
   * <p>Completing the future in any way, such as by {@code cancel} or {@code orTimeout}, stops the
   * call. Until a failure has been thrown to user code or given to a handler, whatever uses the
   * call's output fails with the same exception.
   */
  @SuppressWarnings("unchecked") // R is the kernel's own result type, or Void.
  public <R> CompletableFuture<R> submit(Call<R> call) {
    if (VERIFYING && backend instanceof EngineBackend vulkan) {
      return (CompletableFuture<R>) LaunchVerifier.submit(call.invocation(), vulkan);
    }
    return (CompletableFuture<R>) backend.submit(call.invocation());
  }

  /** Returns a new array of floats on this device, all zero. */
  public FloatArray floats(int length) {
    return DeviceArrays.floats(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public FloatArray floats(float[] values) {
    return DeviceArrays.floats(engine(), values);
  }

  /** Returns a new array of doubles on this device, all zero. */
  public DoubleArray doubles(int length) {
    return DeviceArrays.doubles(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public DoubleArray doubles(double[] values) {
    return DeviceArrays.doubles(engine(), values);
  }

  /** Returns a new array of ints on this device, all zero. */
  public IntArray ints(int length) {
    return DeviceArrays.ints(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public IntArray ints(int[] values) {
    return DeviceArrays.ints(engine(), values);
  }

  /** Returns a new array of longs on this device, all zero. */
  public LongArray longs(int length) {
    return DeviceArrays.longs(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public LongArray longs(long[] values) {
    return DeviceArrays.longs(engine(), values);
  }

  /** Returns a new array of shorts on this device, all zero. */
  public ShortArray shorts(int length) {
    return DeviceArrays.shorts(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public ShortArray shorts(short[] values) {
    return DeviceArrays.shorts(engine(), values);
  }

  /** Returns a new array of bytes on this device, all zero. */
  public ByteArray bytes(int length) {
    return DeviceArrays.bytes(engine(), length);
  }

  /** Returns a copy of an array on this device. */
  public ByteArray bytes(byte[] values) {
    return DeviceArrays.bytes(engine(), values);
  }

  /** Returns a new array of half-precision floats on this device, all zero. */
  public HalfArray halves(int length) {
    return DeviceArrays.halves(engine(), length);
  }

  /** Returns a copy of an array on this device, rounded to half precision. */
  public HalfArray halves(float[] values) {
    return DeviceArrays.halves(engine(), values);
  }

  /** Returns the engine of a Vulkan device, and null for the JVM. */
  @Nullable Engine engine() {
    return backend instanceof EngineBackend vulkan ? vulkan.engine() : null;
  }

  /** Returns this device's {@link #name()}. */
  @Override
  public String toString() {
    return name();
  }
}
