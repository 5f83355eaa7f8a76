package dev.merapi.internal.classes;

import dev.merapi.internal.SerializationConstructors;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether JShell, a debugger or an agent has redefined any of some classes since they were
 * read. Asking costs a few loads for each class, so every launch does. The classes are held weakly.
 */
public final class Redefinitions {
  /** The count that HotSpot keeps in each class for reflection's caches; null on other JVMs. */
  private static final @Nullable VarHandle COUNT = findCount();

  private static final class Watched extends WeakReference<Class<?>> {
    final int count;

    Watched(Class<?> type, int count) {
      super(type);
      this.count = count;
    }
  }

  private volatile Watched[] watched = {};

  /** Watches nothing yet. */
  public Redefinitions() {}

  /** Watches a class from now on. Call it before reading the class, so that no change is missed. */
  public synchronized void watch(Class<?> type) {
    if (LoadedClassFile.isOfTheJdk(type)) {
      return;
    }
    List<Watched> alive = new ArrayList<>();
    for (Watched known : watched) {
      if (known.refersTo(type)) {
        return;
      } else if (!known.refersTo(null)) {
        alive.add(known);
      }
    }
    alive.add(new Watched(type, count(type)));
    watched = alive.toArray(new Watched[0]);
  }

  /** Returns whether a class has been redefined while it was watched. */
  public boolean happened() {
    for (Watched known : watched) {
      Class<?> type = known.get();
      if (type != null && count(type) != known.count) {
        return true;
      }
    }
    return false;
  }

  /** Returns how often a class or one of its superclasses has been redefined. */
  static int count(Class<?> type) {
    return COUNT == null ? 0 : (int) COUNT.getVolatile(type);
  }

  /** No API gives the count, and Unsafe would print a warning from Java 24 on. */
  private static @Nullable VarHandle findCount() {
    try {
      Class<?> lookup = MethodHandles.Lookup.class;
      Object inClass =
          SerializationConstructors.of(lookup, lookup.getDeclaredConstructor(Class.class))
              .newInstance(Class.class);
      return ((MethodHandles.Lookup) inClass)
          .findVarHandle(Class.class, "classRedefinedCount", int.class);
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
