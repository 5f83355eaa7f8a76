package dev.merapi.internal.launch;

import dev.merapi.KernelCompileException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import org.jspecify.annotations.Nullable;

/** Reflective access to the members of a user's classes, private ones included. */
final class Members {
  private Members() {}

  /** Makes a member accessible, or says which package its module must open. */
  static <T extends AccessibleObject & Member> T open(T member) {
    if (member.trySetAccessible()) {
      return member;
    }
    Class<?> owner = member.getDeclaringClass();
    throw new KernelCompileException(
        "A kernel uses "
            + owner.getNestHost().getName()
            + ", whose members "
            + owner.getModule()
            + " hides. Add `opens "
            + owner.getPackageName()
            + ";` to that module's module-info.java, or pass the values as arguments.");
  }

  /** Reads a field that {@link #open} returned. */
  static @Nullable Object read(Field field, @Nullable Object object) {
    try {
      return field.get(object);
    } catch (IllegalAccessException e) {
      throw new LinkageError("An opened field cannot be read: " + field, e);
    }
  }
}
