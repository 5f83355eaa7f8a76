package dev.merapi.samples.llama;

import dev.merapi.Gpu;
import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.FloatArray;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The device arrays of one model, which are freed together. */
final class Storage implements AutoCloseable {
  private final GgufFile file;
  private final List<DeviceArray<?>> arrays = new ArrayList<>();

  Storage(GgufFile file) {
    this.file = file;
  }

  /** Copies a tensor from the mapped file to the device, with no copy on the heap. */
  Weights load(String name, int rows, int columns) throws IOException {
    GgufFile.Tensor tensor = file.take(name + ".weight", rows, columns);
    int length = rows * columns;
    return switch (tensor.type()) {
      case F32 -> new Weights.Floats(filled(floats(length), tensor));
      case F16 -> new Weights.Halves(filled(keep(Gpu.halves(length)), tensor));
      case Q8_0 -> quantised(length, tensor);
    };
  }

  private Weights quantised(int length, GgufFile.Tensor tensor) {
    Weights.Quantised weights =
        new Weights.Quantised(
            keep(Gpu.bytes(length)), keep(Gpu.halves(length / tensor.type().blockLength)));
    try (ByteArray blocks = filled(Gpu.bytes(tensor.bytes().remaining()), tensor)) {
      Gpu.launch(weights::unpack, blocks);
    }
    return weights;
  }

  private static <A extends DeviceArray<?>> A filled(A array, GgufFile.Tensor tensor) {
    array.copyFrom(tensor.bytes());
    return array;
  }

  FloatArray floats(int length) {
    return keep(Gpu.floats(length));
  }

  private <A extends DeviceArray<?>> A keep(A array) {
    arrays.add(array);
    return array;
  }

  @Override
  public void close() {
    arrays.forEach(DeviceArray::close);
  }
}
