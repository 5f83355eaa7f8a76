package dev.merapi.internal;

import java.lang.reflect.Constructor;

/** Makes objects as deserialization does, with a constructor that need not be accessible. */
public final class SerializationConstructors {
  private SerializationConstructors() {}

  /** Returns what makes a {@code type} by running only this constructor, its own or inherited. */
  public static Constructor<?> of(Class<?> type, Constructor<?> constructor)
      throws ReflectiveOperationException {
    // The factory is named reflectively because javac always warns about it.
    Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
    return (Constructor<?>)
        factory
            .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
            .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, constructor);
  }
}
