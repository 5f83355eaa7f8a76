package dev.merapi.internal.copy;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.lwjgl.system.Pointer;

/**
 * The C library's {@code memcpy} between Java arrays and native memory, where Java 22's foreign
 * function API allows it.
 *
 * <p>When many threads copy at once, memory's bandwidth is the limit, and {@code memcpy} gets about
 * a sixth more through it than the JVM's own loop. The API is reached by reflection because this is
 * compiled for Java 17. An instance remembers the segments of a few arrays, which would otherwise
 * be garbage made for each piece of a copy.
 */
public final class Memcpy {
  private static final int FIRST_JAVA = 22;
  private static final String API = "java.lang.foreign.";
  private static final int MOST_REMEMBERED = 8;

  /**
   * The handles, in a class that only a large copy loads.
   *
   * @param wrappers by array class: {@code (Object array)Object}, which gives its segment
   * @param toNative {@code (Object segment, long offset, long address, long bytes)void}
   */
  private record Link(
      Map<Class<?>, MethodHandle> wrappers, MethodHandle toNative, MethodHandle fromNative) {
    static final @Nullable Link LINK = tryToLink();
  }

  private final IdentityHashMap<Object, Object> segments = new IdentityHashMap<>(MOST_REMEMBERED);

  /** What {@link #copy} takes for some data, or null if it cannot copy that. */
  @Nullable Object segment(Object data) {
    MethodHandle wrapper = Link.LINK == null ? null : Link.LINK.wrappers.get(data.getClass());
    Object segment = segments.get(data);
    if (segment == null && wrapper != null) {
      try {
        segment = (Object) wrapper.invokeExact(data);
      } catch (Throwable e) {
        throw new IllegalStateException("An array has no segment", e);
      }
      if (segments.size() == MOST_REMEMBERED) {
        forget();
      }
      segments.put(data, segment);
    }
    return segment;
  }

  /** Lets go of the arrays. */
  public void forget() {
    if (!segments.isEmpty()) {
      segments.clear();
    }
  }

  /** Copies bytes from or to an offset in an array's {@link #segment}. */
  static void copy(boolean toNative, Object segment, long offset, long address, long bytes) {
    Link link = Objects.requireNonNull(Link.LINK);
    try {
      if (toNative) {
        link.toNative.invokeExact(segment, offset, address, bytes);
      } else {
        link.fromNative.invokeExact(segment, offset, address, bytes);
      }
    } catch (Throwable e) {
      throw new IllegalStateException("memcpy failed", e);
    }
  }

  private static @Nullable Link tryToLink() {
    try {
      // Without native access, linking would print a warning of its own.
      return Runtime.version().feature() >= FIRST_JAVA
              && Pointer.BITS64
              && (Boolean)
                  Module.class.getMethod("isNativeAccessEnabled").invoke(Memcpy.class.getModule())
          ? link()
          : null;
    } catch (ReflectiveOperationException e) {
      return null; // The JVM's own copy does the same, a little slower.
    }
  }

  private static Link link() throws ReflectiveOperationException {
    Class<?> segment = Class.forName(API + "MemorySegment");
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    Map<Class<?>, MethodHandle> wrappers = new HashMap<>();
    for (Class<?> type :
        List.of(
            byte[].class,
            short[].class,
            char[].class,
            int[].class,
            long[].class,
            float[].class,
            double[].class)) {
      MethodHandle wrapper = lookup.findStatic(segment, "ofArray", methodType(segment, type));
      wrappers.put(type, wrapper.asType(methodType(Object.class, Object.class)));
    }
    // The slice has the length of the copy, so that it checks the array's bounds.
    MethodHandle part =
        lookup
            .findVirtual(segment, "asSlice", methodType(segment, long.class, long.class))
            .asType(methodType(segment, Object.class, long.class, long.class));
    return new Link(
        wrappers,
        arrange(downcall(segment, "JAVA_LONG", "ADDRESS"), 1, part, 2, 0, 1, 3, 3),
        arrange(downcall(segment, "ADDRESS", "JAVA_LONG"), 0, part, 0, 1, 3, 2, 3));
  }

  /** Gives one of a copy's parameters as part of an array, and puts them all in the usual order. */
  private static MethodHandle arrange(
      MethodHandle copy, int parameter, MethodHandle part, int... order) {
    return MethodHandles.permuteArguments(
        MethodHandles.collectArguments(copy, parameter, part),
        methodType(void.class, Object.class, long.class, long.class, long.class),
        order);
  }

  /**
   * {@code (to, from, long bytes)void}, with the heap allowed. The two are of the layouts so named:
   * a native address goes as a number, since a segment for it would be garbage.
   */
  private static MethodHandle downcall(Class<?> segment, String to, String from)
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
    Object parameters =
        arrayOf(
            layout,
            layouts.getField(to).get(null),
            layouts.getField(from).get(null),
            layouts.getField("JAVA_LONG").get(null));
    Object signature = descriptor.getMethod("ofVoid", layout.arrayType()).invoke(null, parameters);
    Object options =
        arrayOf(option, option.getMethod("critical", boolean.class).invoke(null, true));
    return (MethodHandle)
        linkerType
            .getMethod("downcallHandle", segment, descriptor, option.arrayType())
            .invoke(linker, symbol.orElseThrow(NoSuchMethodException::new), signature, options);
  }

  private static Object arrayOf(Class<?> type, Object... elements) {
    Object array = Array.newInstance(type, elements.length);
    System.arraycopy(elements, 0, array, 0, elements.length);
    return array;
  }
}
