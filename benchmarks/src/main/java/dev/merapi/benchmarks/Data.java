package dev.merapi.benchmarks;

import dev.merapi.Gpu;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.DoubleArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes a workload's arrays, on the device or on the heap. Their contents depend only on the order
 * in which they are made, and are the same as in the CUDA baseline.
 */
final class Data implements AutoCloseable {
  private final boolean onDevice;
  private final List<DeviceArray<?>> allocated = new ArrayList<>();
  private final List<Supplier<Object>> results = new ArrayList<>();
  private int seeds;

  private Data(boolean onDevice) {
    this.onDevice = onDevice;
  }

  static Data onDevice() {
    return new Data(true);
  }

  /** Returns data whose {@code asArray()} works outside a launch, so kernels run as plain Java. */
  static Data onHeap() {
    return new Data(false);
  }

  /** Returns 24 scrambled bits. */
  static int noise(int seed, int index) {
    int bits = index * 0x9E3779B9 + seed * 0x7F4A7C15;
    bits = (bits ^ bits >>> 16) * 0x85EBCA6B;
    bits = (bits ^ bits >>> 13) * 0xC2B2AE35;
    return bits >>> 8;
  }

  private static float centredNoise(int seed, int index) {
    return noise(seed, index) * 0x1p-24f - 0.5f;
  }

  /** Returns a plain array of values from -0.5 to 0.5. */
  float[] plainFloats(int length) {
    int seed = ++seeds;
    float[] values = new float[length];
    IntStream.range(0, length).parallel().forEach(i -> values[i] = centredNoise(seed, i));
    return values;
  }

  /** Returns values from -0.5 to 0.5. */
  FloatArray floats(int length) {
    return place(FloatArray.class, plainFloats(length), Gpu::floats);
  }

  /** Returns values from -0.5 to 0.5. */
  DoubleArray doubles(int length) {
    int seed = ++seeds;
    double[] values = new double[length];
    Arrays.parallelSetAll(values, i -> centredNoise(seed, i));
    return of(values);
  }

  /** Returns values from 0 up to, but not including, {@code bound}. */
  IntArray ints(int length, int bound) {
    int seed = ++seeds;
    int[] values = new int[length];
    Arrays.parallelSetAll(values, i -> noise(seed, i) % bound);
    return of(values);
  }

  /** Returns values from -0.5 to 0.5. */
  HalfArray halves(int length) {
    float[] values = plainFloats(length);
    IntStream.range(0, length)
        .parallel()
        .forEach(i -> values[i] = Half.toFloat(Half.fromFloat(values[i])));
    return place(HalfArray.class, values, Gpu::halves);
  }

  ByteArray bytes(int length) {
    int seed = ++seeds;
    byte[] values = new byte[length];
    IntStream.range(0, length).parallel().forEach(i -> values[i] = (byte) noise(seed, i));
    return place(ByteArray.class, values, Gpu::bytes);
  }

  FloatArray of(float[] values) {
    return place(FloatArray.class, values, Gpu::floats);
  }

  DoubleArray of(double[] values) {
    return place(DoubleArray.class, values, Gpu::doubles);
  }

  IntArray of(int[] values) {
    return place(IntArray.class, values, Gpu::ints);
  }

  /** Overwrites one of these arrays with another. */
  void copy(IntArray from, IntArray to) {
    if (onDevice) {
      Gpu.forEach(to.length(), i -> to.set(i, from.get(i)));
    } else {
      System.arraycopy(from.asArray(), 0, to.asArray(), 0, to.asArray().length);
    }
  }

  /** Marks an array, plain or not, as one to check. */
  <T> T result(T array) {
    results.add(() -> array instanceof DeviceArray<?> held ? held.toArray() : array);
    return array;
  }

  /** Marks what has to be read out of objects or rows, into a plain array, as one to check. */
  void derivedResult(Supplier<Object> array) {
    results.add(array);
  }

  /** Returns what the marked arrays now hold, as plain arrays. */
  List<Object> results() {
    return results.stream().map(Supplier::get).toList();
  }

  private <A, D extends DeviceArray<A>> D place(Class<D> type, A values, Function<A, D> upload) {
    if (!onDevice) {
      return type.cast(
          Proxy.newProxyInstance(
              type.getClassLoader(),
              new Class<?>[] {type},
              (proxy, method, arguments) ->
                  switch (method.getName()) {
                    case "asArray", "toArray" -> values;
                    default -> throw new UnsupportedOperationException(method.getName());
                  }));
    }
    D array = upload.apply(values);
    allocated.add(array);
    return array;
  }

  @Override
  public void close() {
    allocated.forEach(DeviceArray::close);
  }
}
