package dev.merapi.internal.reflect;

import dev.merapi.translator.ir.attribute.Member;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Executable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a plan calls to make an object: a constructor, a static method such as {@code
 * Integer.valueOf}, or the creation of an array from its lengths.
 */
public final class Factory {
  private static final ClassValue<Map<String, Factory>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected Map<String, Factory> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Class<?> owner;
  private final Class<?>[] parameterTypes;

  /** Null for an array. */
  private final @Nullable Executable code;

  private Factory(Class<?> owner, Member member) {
    this.owner = owner;
    this.parameterTypes =
        MethodType.fromMethodDescriptorString(member.descriptor(), owner.getClassLoader())
            .parameterArray();
    if (owner.isArray()) {
      code = null;
    } else if (member.name().equals("<init>")) {
      code = Members.constructor(owner, parameterTypes);
    } else {
      code = Members.method(owner, member.name(), parameterTypes);
    }
  }

  public static Factory of(Member member, ClassSpace space) {
    Class<?> owner = space.get(member.owner());
    Map<String, Factory> factories = BY_CLASS.get(owner);
    String key = member.name().concat(member.descriptor());
    Factory factory = factories.get(key);
    if (factory == null) {
      factory = new Factory(owner, member);
      factories.put(key, factory);
    }
    return factory;
  }

  public Class<?> parameterType(int index) {
    return code == null ? int.class : parameterTypes[index];
  }

  public Object make(@Nullable Object[] arguments) {
    if (code != null) {
      return Members.call(code, arguments);
    }
    Class<?> element = owner;
    int[] lengths = new int[arguments.length];
    for (int axis = 0; axis < lengths.length; axis++) {
      lengths[axis] = (int) Scalars.unbox(arguments[axis], int.class);
      element = element.getComponentType();
    }
    return Array.newInstance(element, lengths);
  }
}
