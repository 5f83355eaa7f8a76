package dev.merapi;

import dev.merapi.internal.jvm.JvmBackend;
import dev.merapi.internal.launch.Backend;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.LongArray;
import dev.merapi.kernel.ShortArray;
import java.util.List;

/**
 * Runs Java methods on the default device.
 *
 * <pre>{@code
 * Gpu.launch(Kernels::saxpy, 2f, x, y);
 * float d = Gpu.launch(Kernels::dot, x, y);
 * Gpu.launch(() -> saxpy(2, x, y));
 * Gpu.forEach(n, i -> y[i] = a * x[i]);
 * }</pre>
 *
 * <p>A launch takes a method reference, static or bound to an object, with up to 12 arguments; or a
 * lambda, whose body is a kernel's serial code. The lambda form serves overloaded and generic
 * kernels, widened arguments, any number of arguments, and several kernels in one launch.
 *
 * <p>A launch leaves every array and field that it can reach as calling the same method on the JVM
 * would, and returns the same value; or it throws, as {@link Device#run} describes. All methods may
 * be called from any thread.
 */
@SuppressWarnings({
  "overloads",
  "FunctionalInterfaceClash"
}) // A kernel's result type tells them apart.
public final class Gpu {
  private Gpu() {}

  /**
   * Returns the default device: the best real GPU, or a software Vulkan driver when there is none.
   *
   * <p>The property {@code merapi.device}, or else the variable {@code MERAPI_DEVICE}, replaces
   * that rule with a comma-separated list of preferences. Each is an index into {@link #devices()},
   * a kind ({@code gpu}, {@code software} or {@code jvm}), or part of a device's name. So {@code
   * gpu,jvm} asks for the JVM as a fallback. The choice is made once.
   *
   * @throws GpuException if no device fits, with what to install or to change
   */
  public static Device device() {
    return Devices.preferred();
  }

  /** Returns the Vulkan devices that can run kernels, best first. The list may be empty. */
  public static List<Device> devices() {
    return Devices.vulkan();
  }

  /** Returns the device that runs a kernel's own bytecode on JVM threads, and needs no driver. */
  public static Device jvm() {
    return Devices.jvm();
  }

  /**
   * Returns a JVM device with subgroups of another size than its usual 32, to test a grid kernel.
   *
   * @param subgroupSize a power of two from 1 to 128
   */
  public static Device jvm(int subgroupSize) {
    return new Device(new JvmBackend(subgroupSize));
  }

  /** Returns a new array of floats on the default device, all zero. */
  public static FloatArray floats(int length) {
    return device().floats(length);
  }

  /** Returns a copy of an array on the default device. */
  public static FloatArray floats(float[] values) {
    return device().floats(values);
  }

  /** Returns a new array of doubles on the default device, all zero. */
  public static DoubleArray doubles(int length) {
    return device().doubles(length);
  }

  /** Returns a copy of an array on the default device. */
  public static DoubleArray doubles(double[] values) {
    return device().doubles(values);
  }

  /** Returns a new array of ints on the default device, all zero. */
  public static IntArray ints(int length) {
    return device().ints(length);
  }

  /** Returns a copy of an array on the default device. */
  public static IntArray ints(int[] values) {
    return device().ints(values);
  }

  /** Returns a new array of longs on the default device, all zero. */
  public static LongArray longs(int length) {
    return device().longs(length);
  }

  /** Returns a copy of an array on the default device. */
  public static LongArray longs(long[] values) {
    return device().longs(values);
  }

  /** Returns a new array of shorts on the default device, all zero. */
  public static ShortArray shorts(int length) {
    return device().shorts(length);
  }

  /** Returns a copy of an array on the default device. */
  public static ShortArray shorts(short[] values) {
    return device().shorts(values);
  }

  /** Returns a new array of bytes on the default device, all zero. */
  public static ByteArray bytes(int length) {
    return device().bytes(length);
  }

  /** Returns a copy of an array on the default device. */
  public static ByteArray bytes(byte[] values) {
    return device().bytes(values);
  }

  /** Returns a new array of half-precision floats on the default device, all zero. */
  public static HalfArray halves(int length) {
    return device().halves(length);
  }

  /** Returns a copy of an array on the default device, rounded to half precision. */
  public static HalfArray halves(float[] values) {
    return device().halves(values);
  }

  /**
   * Runs {@code body} as a parallel loop, once for each index from 0 up to {@code count}, in any
   * order.
   */
  public static void forEach(int count, LoopBody.Of1 body) {
    run(Call.forEach(count, body));
  }

  /**
   * Runs {@code body} as a parallel loop, once for each point {@code (x, y)} of a rectangle, in any
   * order. Neighbours in {@code x} run side by side, so let {@code x} walk along memory.
   */
  public static void forEach(int width, int height, LoopBody.Of2 body) {
    run(Call.forEach(width, height, body));
  }

  /**
   * Runs {@code body} as a parallel loop, once for each point {@code (x, y, z)} of a box, in any
   * order. Neighbours in {@code x} run side by side, so let {@code x} walk along memory.
   */
  public static void forEach(int width, int height, int depth, LoopBody.Of3 body) {
    run(Call.forEach(width, height, depth, body));
  }

  /**
   * Combines {@code initial} with the terms at 0 up to {@code count}, as a parallel loop with a
   * {@code @Reduce} variable does: {@code Gpu.reduceInts(n, 0, i -> x[i] * y[i], Integer::sum)}.
   *
   * @param combiner a sum, product, minimum, maximum, and, or, or exclusive or
   * @throws KernelCompileException if the combiner is none of these
   */
  public static int reduceInts(
      int count, int initial, LoopBody.IntTerm term, LoopBody.IntCombiner combiner) {
    return run(Call.reduceInts(count, initial, term, combiner));
  }

  /** Does what {@link #reduceInts} does, for {@code long} values. */
  public static long reduceLongs(
      int count, long initial, LoopBody.LongTerm term, LoopBody.LongCombiner combiner) {
    return run(Call.reduceLongs(count, initial, term, combiner));
  }

  /** Does what {@link #reduceInts} does, for {@code float} values. */
  public static float reduceFloats(
      int count, float initial, LoopBody.FloatTerm term, LoopBody.FloatCombiner combiner) {
    return run(Call.reduceFloats(count, initial, term, combiner));
  }

  /** Does what {@link #reduceInts} does, for {@code double} values. */
  public static double reduceDoubles(
      int count, double initial, LoopBody.DoubleTerm term, LoopBody.DoubleCombiner combiner) {
    return run(Call.reduceDoubles(count, initial, term, combiner));
  }

  /** Runs a kernel of no arguments on the default device. */
  public static void launch(VoidKernel.Of0 kernel) {
    run(Call.of(kernel));
  }

  /** Runs a kernel of no arguments on the default device, and returns its value. */
  public static <R> R launch(ValueKernel.Of0<R> kernel) {
    return run(Call.of(kernel));
  }

  /** Runs a kernel of one argument on the default device. */
  public static <A> void launch(VoidKernel.Of1<A> kernel, A a) {
    run(Call.of(kernel, a));
  }

  /** Runs a kernel of one argument on the default device, and returns its value. */
  public static <A, R> R launch(ValueKernel.Of1<A, R> kernel, A a) {
    return run(Call.of(kernel, a));
  }

  /** Runs a kernel of two arguments on the default device. */
  public static <A, B> void launch(VoidKernel.Of2<A, B> kernel, A a, B b) {
    run(Call.of(kernel, a, b));
  }

  /** Runs a kernel of two arguments on the default device, and returns its value. */
  public static <A, B, R> R launch(ValueKernel.Of2<A, B, R> kernel, A a, B b) {
    return run(Call.of(kernel, a, b));
  }

  /** Runs a kernel of three arguments on the default device. */
  public static <A, B, C> void launch(VoidKernel.Of3<A, B, C> kernel, A a, B b, C c) {
    run(Call.of(kernel, a, b, c));
  }

  /** Runs a kernel of three arguments on the default device, and returns its value. */
  public static <A, B, C, R> R launch(ValueKernel.Of3<A, B, C, R> kernel, A a, B b, C c) {
    return run(Call.of(kernel, a, b, c));
  }

  /** Runs a kernel of four arguments on the default device. */
  public static <A, B, C, D> void launch(VoidKernel.Of4<A, B, C, D> kernel, A a, B b, C c, D d) {
    run(Call.of(kernel, a, b, c, d));
  }

  /** Runs a kernel of four arguments on the default device, and returns its value. */
  public static <A, B, C, D, R> R launch(
      ValueKernel.Of4<A, B, C, D, R> kernel, A a, B b, C c, D d) {
    return run(Call.of(kernel, a, b, c, d));
  }

  /** Runs a kernel of five arguments on the default device. */
  public static <A, B, C, D, E> void launch(
      VoidKernel.Of5<A, B, C, D, E> kernel, A a, B b, C c, D d, E e) {
    run(Call.of(kernel, a, b, c, d, e));
  }

  /** Runs a kernel of five arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, R> R launch(
      ValueKernel.Of5<A, B, C, D, E, R> kernel, A a, B b, C c, D d, E e) {
    return run(Call.of(kernel, a, b, c, d, e));
  }

  /** Runs a kernel of six arguments on the default device. */
  public static <A, B, C, D, E, F> void launch(
      VoidKernel.Of6<A, B, C, D, E, F> kernel, A a, B b, C c, D d, E e, F f) {
    run(Call.of(kernel, a, b, c, d, e, f));
  }

  /** Runs a kernel of six arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, R> R launch(
      ValueKernel.Of6<A, B, C, D, E, F, R> kernel, A a, B b, C c, D d, E e, F f) {
    return run(Call.of(kernel, a, b, c, d, e, f));
  }

  /** Runs a kernel of seven arguments on the default device. */
  public static <A, B, C, D, E, F, G> void launch(
      VoidKernel.Of7<A, B, C, D, E, F, G> kernel, A a, B b, C c, D d, E e, F f, G g) {
    run(Call.of(kernel, a, b, c, d, e, f, g));
  }

  /** Runs a kernel of seven arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, R> R launch(
      ValueKernel.Of7<A, B, C, D, E, F, G, R> kernel, A a, B b, C c, D d, E e, F f, G g) {
    return run(Call.of(kernel, a, b, c, d, e, f, g));
  }

  /** Runs a kernel of eight arguments on the default device. */
  public static <A, B, C, D, E, F, G, H> void launch(
      VoidKernel.Of8<A, B, C, D, E, F, G, H> kernel, A a, B b, C c, D d, E e, F f, G g, H h) {
    run(Call.of(kernel, a, b, c, d, e, f, g, h));
  }

  /** Runs a kernel of eight arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, H, R> R launch(
      ValueKernel.Of8<A, B, C, D, E, F, G, H, R> kernel, A a, B b, C c, D d, E e, F f, G g, H h) {
    return run(Call.of(kernel, a, b, c, d, e, f, g, h));
  }

  /** Runs a kernel of nine arguments on the default device. */
  public static <A, B, C, D, E, F, G, H, I> void launch(
      VoidKernel.Of9<A, B, C, D, E, F, G, H, I> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i) {
    run(Call.of(kernel, a, b, c, d, e, f, g, h, i));
  }

  /** Runs a kernel of nine arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, H, I, R> R launch(
      ValueKernel.Of9<A, B, C, D, E, F, G, H, I, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i) {
    return run(Call.of(kernel, a, b, c, d, e, f, g, h, i));
  }

  /** Runs a kernel of ten arguments on the default device. */
  public static <A, B, C, D, E, F, G, H, I, J> void launch(
      VoidKernel.Of10<A, B, C, D, E, F, G, H, I, J> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j) {
    run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j));
  }

  /** Runs a kernel of ten arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, H, I, J, R> R launch(
      ValueKernel.Of10<A, B, C, D, E, F, G, H, I, J, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j) {
    return run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j));
  }

  /** Runs a kernel of eleven arguments on the default device. */
  public static <A, B, C, D, E, F, G, H, I, J, K> void launch(
      VoidKernel.Of11<A, B, C, D, E, F, G, H, I, J, K> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k) {
    run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j, k));
  }

  /** Runs a kernel of eleven arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, H, I, J, K, R> R launch(
      ValueKernel.Of11<A, B, C, D, E, F, G, H, I, J, K, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k) {
    return run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j, k));
  }

  /** Runs a kernel of twelve arguments on the default device. */
  public static <A, B, C, D, E, F, G, H, I, J, K, L> void launch(
      VoidKernel.Of12<A, B, C, D, E, F, G, H, I, J, K, L> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k,
      L l) {
    run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j, k, l));
  }

  /** Runs a kernel of twelve arguments on the default device, and returns its value. */
  public static <A, B, C, D, E, F, G, H, I, J, K, L, R> R launch(
      ValueKernel.Of12<A, B, C, D, E, F, G, H, I, J, K, L, R> kernel,
      A a,
      B b,
      C c,
      D d,
      E e,
      F f,
      G g,
      H h,
      I i,
      J j,
      K k,
      L l) {
    return run(Call.of(kernel, a, b, c, d, e, f, g, h, i, j, k, l));
  }

  private static <R> R run(Call<R> call) {
    // A launch from inside a kernel on the JVM device stays there.
    Backend enclosing = JvmBackend.running();
    return (enclosing == null ? Devices.preferredFor(call.invocation()) : new Device(enclosing))
        .run(call);
  }
}
