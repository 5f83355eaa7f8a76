package dev.merapi.internal.jvm;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.classes.LoadedClassFile;
import dev.merapi.internal.classes.Redefinitions;
import dev.merapi.internal.reflect.Members;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** Finds, makes and keeps the twins of methods. */
final class Twins {
  /** What a twin is edited for. */
  enum Purpose {
    /** Its parallel loops run on all cores. */
    LOOPS,
    /** It records its progress, so that the lanes of a subgroup can be kept in step. */
    GRID
  }

  /** Sets off what is added to the names of classes and methods. */
  static final String MARK = "$$Merapi";

  private record Key(Method method, Purpose purpose) {}

  /** A class's file, or null if its methods need no twins, and the handles made so far. */
  private record Source(byte @Nullable [] classFile, Map<Key, MethodHandle> handles) {
    boolean hasTwin(Method method) {
      int without = Modifier.ABSTRACT | Modifier.NATIVE | Modifier.SYNCHRONIZED;
      return (method.getModifiers() & without) == 0 && classFile != null;
    }
  }

  private static final AtomicInteger NEXT_NUMBER = new AtomicInteger();

  /** The twins of classes since the last redefinition. They call each other, so go together. */
  private static final class Sources extends ClassValue<Source> {
    final Redefinitions redefinitions = new Redefinitions();

    @Override
    protected Source computeValue(Class<?> type) {
      redefinitions.watch(type);
      return new Source(relevantClassFile(type), new ConcurrentHashMap<>());
    }
  }

  private static volatile Sources sources = new Sources();

  private Twins() {}

  /** Drops all twins if a class has been redefined since they were made. */
  static void dropIfStale() {
    if (sources.redefinitions.happened()) {
      sources = new Sources();
    }
  }

  /** Returns the method that a call on exactly this class runs, or null if there is none. */
  static @Nullable Method find(Class<?> owner, String name, MethodType type) {
    List<Method> candidates = new ArrayList<>();
    for (Class<?> next = owner; next != null; next = next.getSuperclass()) {
      candidates.addAll(Arrays.asList(next.getDeclaredMethods()));
    }
    candidates.addAll(Arrays.asList(owner.getMethods()));
    for (Method method : candidates) {
      if (method.getName().equals(name)
          && method.getReturnType() == type.returnType()
          && Arrays.equals(method.getParameterTypes(), type.parameterArray())) {
        return method;
      }
    }
    return null;
  }

  /** Returns whether a method has a twin. Only code that mentions this library can need one. */
  static boolean exists(Method method) {
    return sources.get(method.getDeclaringClass()).hasTwin(method);
  }

  /** Returns a method's twin if it has one, and else the method. The receiver comes first. */
  static MethodHandle handle(Method method, Purpose purpose) {
    Source source = sources.get(method.getDeclaringClass());
    Key key = new Key(method, purpose);
    MethodHandle handle = source.handles().get(key);
    if (handle == null) {
      // Not computeIfAbsent: the owner's static initializer may launch a kernel.
      try {
        handle =
            source.hasTwin(method)
                ? define(key, Objects.requireNonNull(source.classFile()))
                : MethodHandles.lookup().unreflect(Members.open(method)).asFixedArity();
      } catch (ReflectiveOperationException e) {
        throw new GpuException("The JVM device cannot reach " + method, e);
      }
      source.handles().put(key, handle);
    }
    return handle;
  }

  static @Nullable Object invoke(MethodHandle handle, @Nullable Object[] operands) {
    try {
      return handle.invokeWithArguments(operands);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /** Returns what to throw for something that a kernel threw, or throws it if it is an error. */
  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof BootstrapMethodError
        && thrown.getCause() instanceof KernelCompileException refusal) {
      // A helper's twin is made when a call to it is first linked.
      return refusal;
    }
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException unchecked
        ? unchecked
        : new GpuException("The kernel threw a checked exception", thrown);
  }

  /** Makes a stack trace name the user's classes and methods in place of their twins. */
  static Throwable hideTwins(Throwable thrown) {
    StackTraceElement[] frames = thrown.getStackTrace();
    for (int index = 0; index < frames.length; index++) {
      StackTraceElement frame = frames[index];
      if (frame.getClassName().contains(MARK)) {
        frames[index] =
            new StackTraceElement(
                unmarked(frame.getClassName()),
                unmarked(frame.getMethodName()),
                frame.getFileName(),
                frame.getLineNumber());
      }
    }
    thrown.setStackTrace(frames);
    return thrown;
  }

  private static String unmarked(String name) {
    return name.contains(MARK) ? name.substring(0, name.indexOf(MARK)) : name;
  }

  private static MethodHandle define(Key key, byte[] classFile)
      throws ReflectiveOperationException {
    Method method = Members.open(key.method());
    Class<?> owner = method.getDeclaringClass();
    // On the module path a twin lives in the user's module, and calls into this package.
    Twins.class.getModule().addReads(owner.getModule());
    Twins.class.getModule().addExports(Twins.class.getPackageName(), owner.getModule());
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(owner, MethodHandles.lookup());
    lookup.ensureInitialized(owner);
    String name = Type.getInternalName(owner) + MARK + NEXT_NUMBER.getAndIncrement();
    TwinWriter writer = new TwinWriter(classFile, method, key.purpose(), name);
    Class<?> twin = lookup.defineClass(writer.write());
    writer.link(lookup, twin);
    return lookup.findStatic(twin, method.getName(), lookup.unreflect(method).type());
  }

  private static byte @Nullable [] relevantClassFile(Class<?> type) {
    if (type.getClassLoader() == null
        || !type.getModule().canRead(Twins.class.getModule())
        || type.isHidden()
        || Relinker.isLibrary(Type.getInternalName(type))) {
      return null;
    }
    byte[] classFile = LoadedClassFile.peek(type);
    boolean relevant =
        classFile != null
            && new String(classFile, StandardCharsets.ISO_8859_1).contains("dev/merapi/");
    return relevant ? LoadedClassFile.read(type) : null;
  }
}
