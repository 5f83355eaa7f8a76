package dev.merapi.internal.engine;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The C library's {@code memcpy} between Java arrays and native memory, where Java 22's foreign
 * function API allows it.
 *
 * <p>When many threads copy at once, memory's bandwidth is the limit, and {@code memcpy} gets about
 * a sixth more through it than the JVM's own loop. The API is reached by reflection because this is
 * compiled for Java 17.
 */
final class Memcpy {
  private static final int FIRST_JAVA = 22;
  private static final String API = "java.lang.foreign.";

  /** By array class: {@code (Object array, long offset, long address, long bytes)void}. */
  private static final Map<Class<?>, MethodHandle> TO_NATIVE = new HashMap<>();

  private static final Map<Class<?>, MethodHandle> FROM_NATIVE = new HashMap<>();

  static {
    try {
      // Without native access, linking would print a warning of its own.
      if (Runtime.version().feature() >= FIRST_JAVA
          && (Boolean)
              Module.class.getMethod("isNativeAccessEnabled").invoke(Memcpy.class.getModule())) {
        link();
      }
    } catch (ReflectiveOperationException e) {
      // The JVM's own copy does the same, a little slower.
    }
  }

  private Memcpy() {}

  /** Copies bytes from or to an offset in an array, or returns false if it cannot. */
  static boolean copy(boolean toNative, Object data, long offset, long address, long bytes) {
    MethodHandle copy = (toNative ? TO_NATIVE : FROM_NATIVE).get(data.getClass());
    if (copy == null) {
      return false;
    }
    try {
      copy.invokeExact(data, offset, address, bytes);
      return true;
    } catch (Throwable e) {
      throw new IllegalStateException("memcpy failed", e);
    }
  }

  private static void link() throws ReflectiveOperationException {
    Class<?> segment = Class.forName(API + "MemorySegment");
    MethodHandle memcpy = downcall(segment);
    if (memcpy == null) {
      return;
    }
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodHandle at = lookup.findStatic(segment, "ofAddress", methodType(segment, long.class));
    // The slice has the length of the copy, so that it checks the array's bounds.
    MethodHandle slice =
        lookup.findVirtual(segment, "asSlice", methodType(segment, long.class, long.class));
    for (Class<?> type :
        List.of(
            byte[].class,
            short[].class,
            char[].class,
            int[].class,
            long[].class,
            float[].class,
            double[].class)) {
      MethodHandle whole = lookup.findStatic(segment, "ofArray", methodType(segment, type));
      MethodHandle part =
          MethodHandles.filterArguments(slice, 0, whole.asType(methodType(segment, Object.class)));
      TO_NATIVE.put(
          type, arrange(MethodHandles.filterArguments(memcpy, 0, at), 1, part, 2, 0, 1, 3, 3));
      FROM_NATIVE.put(
          type, arrange(MethodHandles.filterArguments(memcpy, 1, at), 0, part, 0, 1, 3, 2, 3));
    }
  }

  /** Gives one of a copy's parameters as part of an array, and puts them all in the usual order. */
  private static MethodHandle arrange(
      MethodHandle copy, int parameter, MethodHandle part, int... order) {
    return MethodHandles.permuteArguments(
        MethodHandles.collectArguments(copy, parameter, part),
        methodType(void.class, Object.class, long.class, long.class, long.class),
        order);
  }

  /** {@code (MemorySegment to, MemorySegment from, long bytes)void}, with the heap allowed. */
  private static @Nullable MethodHandle downcall(Class<?> segment)
      throws ReflectiveOperationException {
    Class<?> linkerType = Class.forName(API + "Linker");
    Class<?> option = Class.forName(API + "Linker$Option");
    Class<?> descriptor = Class.forName(API + "FunctionDescriptor");
    Class<?> layout = Class.forName(API + "MemoryLayout");
    Class<?> layouts = Class.forName(API + "ValueLayout");
    Object linker = linkerType.getMethod("nativeLinker").invoke(null);
    Object symbols = linkerType.getMethod("defaultLookup").invoke(linker);
    Optional<?> symbol =
        (Optional<?>)
            Class.forName(API + "SymbolLookup")
                .getMethod("find", String.class)
                .invoke(symbols, "memcpy");
    if (symbol.isEmpty()) {
      return null;
    }
    Object address = layouts.getField("ADDRESS").get(null);
    Object parameters = arrayOf(layout, address, address, layouts.getField("JAVA_LONG").get(null));
    Object signature = descriptor.getMethod("ofVoid", layout.arrayType()).invoke(null, parameters);
    Object options =
        arrayOf(option, option.getMethod("critical", boolean.class).invoke(null, true));
    return (MethodHandle)
        linkerType
            .getMethod("downcallHandle", segment, descriptor, option.arrayType())
            .invoke(linker, symbol.get(), signature, options);
  }

  private static Object arrayOf(Class<?> type, Object... elements) {
    Object array = Array.newInstance(type, elements.length);
    System.arraycopy(elements, 0, array, 0, elements.length);
    return array;
  }
}
