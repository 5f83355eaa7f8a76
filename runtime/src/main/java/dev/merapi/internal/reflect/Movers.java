package dev.merapi.internal.reflect;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Moves primitives between one class's objects and columns of the same types, without reflection's
 * boxes and type tests. The method handles last as long as the class, so the JIT compiles each
 * once.
 */
public final class Movers {
  private static final ClassValue<Movers> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected Movers computeValue(Class<?> type) {
          return new Movers(type);
        }
      };

  private final Class<?> type;

  // Each is (Object column, int index, Object holder)void.
  private final Map<Field, MethodHandle> readers = new ConcurrentHashMap<>();
  private final Map<Field, MethodHandle> writers = new ConcurrentHashMap<>();

  /** {@code (int index, Object[] components)Object}. */
  private volatile @Nullable MethodHandle maker;

  private Movers(Class<?> type) {
    this.type = type;
  }

  /**
   * Copies an opened field into a column, from one index on, for as long as the holders have it.
   *
   * @return the first index that is left
   */
  public static int read(Field field, @Nullable Object[] holders, Object column, int from, int to) {
    Movers movers = OF_CLASS.get(field.getDeclaringClass());
    MethodHandle reader = movers.readers.computeIfAbsent(field, Movers::reader);
    return movers.move(reader, holders, column, from, to);
  }

  /** As {@link #read}, the other way. */
  public static int write(
      Field field, @Nullable Object[] holders, Object column, int from, int to) {
    Movers movers = OF_CLASS.get(field.getDeclaringClass());
    MethodHandle writer = movers.writers.computeIfAbsent(field, Movers::writer);
    return movers.move(writer, holders, column, from, to);
  }

  /**
   * Returns what makes the record at an index.
   *
   * @param components a column for each primitive, and an {@link IntFunction} for each other
   */
  public static IntFunction<Object> records(Class<?> type, Object[] components) {
    MethodHandle maker = OF_CLASS.get(type).maker();
    return index -> {
      try {
        return (Object) maker.invokeExact(index, components);
      } catch (Throwable e) {
        throw Faults.rethrow(e);
      }
    };
  }

  private int move(
      MethodHandle mover, @Nullable Object[] holders, Object column, int from, int to) {
    int index = from;
    try {
      for (; index < to; index++) {
        // Read once: another thread may replace an element that the kernel does not use.
        Object holder = holders[index];
        if (!type.isInstance(holder)) {
          break;
        }
        mover.invokeExact(column, index, holder);
      }
    } catch (Throwable e) {
      throw Faults.rethrow(e);
    }
    return index;
  }

  private static MethodHandle reader(Field field) {
    try {
      MethodHandle store = MethodHandles.arrayElementSetter(field.getType().arrayType());
      MethodHandle get = MethodHandles.lookup().unreflectGetter(field);
      return MethodHandles.filterArguments(store, 2, get)
          .asType(methodType(void.class, Object.class, int.class, Object.class));
    } catch (IllegalAccessException e) {
      throw Members.inaccessible(field, e);
    }
  }

  private static MethodHandle writer(Field field) {
    try {
      MethodHandle load = MethodHandles.arrayElementGetter(field.getType().arrayType());
      MethodHandle set = MethodHandles.lookup().unreflectSetter(field);
      return MethodHandles.permuteArguments(
          MethodHandles.collectArguments(set, 1, load)
              .asType(methodType(void.class, Object.class, Object.class, int.class)),
          methodType(void.class, Object.class, int.class, Object.class),
          2,
          0,
          1);
    } catch (IllegalAccessException e) {
      throw Members.inaccessible(field, e);
    }
  }

  private MethodHandle maker() {
    MethodHandle known = maker;
    if (known == null) {
      known = newMaker();
      maker = known;
    }
    return known;
  }

  private MethodHandle newMaker() {
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    Arrays.setAll(types, place -> components[place].getType());
    Constructor<?> canonical = Members.constructor(type, types);
    Members.initialize(type);
    try {
      MethodHandle make = MethodHandles.lookup().unreflectConstructor(canonical);
      make = MethodHandles.dropArguments(make, types.length, int.class, Object[].class);
      // Each fold computes the last component that is left from the two arguments after it.
      for (int place = types.length - 1; place >= 0; place--) {
        make = MethodHandles.foldArguments(make, place, component(types[place], place));
      }
      return make.asType(make.type().changeReturnType(Object.class));
    } catch (ReflectiveOperationException e) {
      throw Members.inaccessible(canonical, e);
    }
  }

  /** Returns {@code (int index, Object[] components)type}. */
  private static MethodHandle component(Class<?> type, int place)
      throws ReflectiveOperationException {
    MethodHandle load =
        type.isPrimitive()
            ? MethodHandles.arrayElementGetter(type.arrayType())
            : MethodHandles.lookup()
                .findVirtual(IntFunction.class, "apply", methodType(Object.class, int.class));
    MethodHandle source =
        MethodHandles.insertArguments(MethodHandles.arrayElementGetter(Object[].class), 1, place);
    return MethodHandles.permuteArguments(
        MethodHandles.filterArguments(
            load.asType(methodType(type, Object.class, int.class)), 0, source),
        methodType(type, int.class, Object[].class),
        1,
        0);
  }
}
