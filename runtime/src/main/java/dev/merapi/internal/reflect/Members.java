package dev.merapi.internal.reflect;

import dev.merapi.KernelCompileException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reflective access to the members of a user's classes, private ones included. */
public final class Members {
  /** Fields of one name that a class has, its own or inherited, and those that it lacks. */
  private record Namesakes(String owner, @Nullable Field field, @Nullable Namesakes next) {}

  private static final ClassValue<Map<String, Namesakes>> FIELDS =
      new ClassValue<>() {
        @Override
        protected Map<String, Namesakes> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private Members() {}

  /**
   * Returns an opened field of a class, or null if the class has none such.
   *
   * @param owner the internal name of the class that declares it, or empty for {@code type} itself
   */
  public static @Nullable Field field(Class<?> type, String owner, String name) {
    Map<String, Namesakes> fields = FIELDS.get(type);
    Namesakes first = fields.get(name);
    for (Namesakes known = first; known != null; known = known.next()) {
      if (known.owner().equals(owner)) {
        return known.field();
      }
    }
    Field field = search(type, owner, name);
    fields.put(name, new Namesakes(owner, field, first));
    return field;
  }

  private static @Nullable Field search(Class<?> type, String owner, String name) {
    Class<?> declaring = type;
    while (declaring != null && !owner.isEmpty() && !internalName(declaring).equals(owner)) {
      declaring = declaring.getSuperclass();
    }
    if (declaring == null) {
      return null;
    }
    try {
      return open(declaring.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      return null;
    }
  }

  /** Returns a class's name as class files spell it; for an array, that is its descriptor. */
  public static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }

  /** Runs a class's static initialiser, unless it has run. */
  public static void initialize(Class<?> type) {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new LinkageError("The loader of " + type + " does not find it", e);
    }
  }

  /** Makes a member accessible, or says which package its module must open. */
  public static <T extends AccessibleObject & Member> T open(T member) {
    if (member.trySetAccessible()) {
      return member;
    }
    Class<?> owner = member.getDeclaringClass();
    String remedy =
        owner.getClassLoader() == null
            ? "Pass the values that it holds in arrays, records or classes of your own."
            : "Add `opens "
                + owner.getPackageName()
                + " to dev.merapi;` to that module's module-info.java.";
    throw new KernelCompileException(
        "A kernel uses "
            + owner.getNestHost().getName()
            + ", whose members "
            + owner.getModule()
            + " hides. "
            + remedy);
  }

  /** Reads a field that {@link #open} returned. */
  public static @Nullable Object read(Field field, @Nullable Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw inaccessible(field, e);
    }
  }

  /** Writes a field that {@link #open} returned, and that is not final. */
  public static void write(Field field, @Nullable Object object, @Nullable Object value) {
    try {
      field.set(object, value);
    } catch (IllegalAccessException e) {
      throw inaccessible(field, e);
    }
  }

  static Constructor<?> constructor(Class<?> type, Class<?>[] parameterTypes) {
    try {
      return open(type.getDeclaredConstructor(parameterTypes));
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type + " differs from its class file", e);
    }
  }

  static Method method(Class<?> type, String name, Class<?>[] parameterTypes) {
    try {
      return open(type.getDeclaredMethod(name, parameterTypes));
    } catch (NoSuchMethodException e) {
      throw new LinkageError(type + " differs from its class file", e);
    }
  }

  /** Calls an opened constructor or static method, and throws what it throws. */
  static Object call(Executable code, @Nullable Object[] arguments) {
    try {
      return code instanceof Method method
          ? method.invoke(null, arguments)
          : ((Constructor<?>) code).newInstance(arguments);
    } catch (InvocationTargetException e) {
      throw Faults.rethrow(e.getTargetException());
    } catch (ReflectiveOperationException e) {
      throw inaccessible(code, e);
    }
  }

  public static LinkageError inaccessible(Member member, ReflectiveOperationException cause) {
    return new LinkageError("An opened member cannot be used: " + member, cause);
  }
}
