package dev.merapi.internal.capture;

import dev.merapi.GpuException;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a plain array that a queued call only reads, which stands in for it. */
final class ArrayCapture extends InputCapture {
  /** From this size an array goes straight to the device, so that it is still copied only once. */
  private static final long UPLOADED_BYTES = 1 << 18;

  private final Engine engine;
  private @Nullable OutOfMemoryError failure;

  ArrayCapture(Engine engine) {
    this.engine = engine;
  }

  @Override
  void take(@Nullable Object array) {
    try {
      Object uploaded = upload(Objects.requireNonNull(array));
      super.take(uploaded != null ? uploaded : copy(array));
    } catch (OutOfMemoryError e) {
      // This may be the turn of the call that wrote the array, which is not at fault.
      failure = e;
    }
  }

  private @Nullable Object upload(Object array) {
    long bytes = Operands.bytes(array);
    try {
      return bytes >= UPLOADED_BYTES && engine.hasRoomFor(bytes)
          ? DeviceArrays.copyOf(engine, array)
          : null;
    } catch (GpuException e) {
      // The heap serves as well, and the call itself reports a device that has failed.
      return null;
    }
  }

  private static Object copy(Object array) {
    Class<?> element = array.getClass().getComponentType();
    Class<?> innermost = element;
    while (innermost.isArray()) {
      innermost = innermost.getComponentType();
    }
    // The stand-in of a row may be a device array.
    boolean isTable = element.isArray() && innermost.isPrimitive();
    int length = Array.getLength(array);
    Object copy = Array.newInstance(isTable ? Object.class : element, length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  @Override
  Object value() {
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(super.value());
  }

  void free() {
    if (super.value() instanceof DeviceArray<?> uploaded) {
      uploaded.close();
    }
  }
}
