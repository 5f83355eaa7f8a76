package dev.merapi.internal.jvm;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The bootstrap methods of the call sites that {@link Relinker} writes. */
public final class Linker {
  private Linker() {}

  /** Binds a use of a member. Its arguments are those of {@link #constant}. */
  public static CallSite member(
      MethodHandles.Lookup caller,
      String siteName,
      MethodType type,
      Class<?> original,
      int kind,
      Class<?> owner,
      String name,
      String descriptor,
      String purpose)
      throws ReflectiveOperationException {
    MethodHandle target =
        constant(
            caller, siteName, MethodHandle.class, original, kind, owner, name, descriptor, purpose);
    return new ConstantCallSite(target.asFixedArity().asType(type));
  }

  /**
   * Resolves a member as {@code original} would.
   *
   * @param purpose names the kind of twin to take in place of a method, or is empty for none
   */
  public static MethodHandle constant(
      MethodHandles.Lookup caller,
      String constantName,
      Class<?> constantType,
      Class<?> original,
      int kind,
      Class<?> owner,
      String name,
      String descriptor,
      String purpose)
      throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(original, caller);
    boolean isField = kind <= Opcodes.H_PUTSTATIC;
    MethodType type =
        MethodType.fromMethodDescriptorString(
            isField ? "()" + descriptor : descriptor, original.getClassLoader());
    MethodHandle plain =
        switch (kind) {
          case Opcodes.H_GETFIELD -> lookup.findGetter(owner, name, type.returnType());
          case Opcodes.H_GETSTATIC -> lookup.findStaticGetter(owner, name, type.returnType());
          case Opcodes.H_PUTFIELD -> lookup.findSetter(owner, name, type.returnType());
          case Opcodes.H_PUTSTATIC -> lookup.findStaticSetter(owner, name, type.returnType());
          case Opcodes.H_INVOKESTATIC -> lookup.findStatic(owner, name, type);
          case Opcodes.H_INVOKESPECIAL -> lookup.findSpecial(owner, name, type, original);
          case Opcodes.H_NEWINVOKESPECIAL -> lookup.findConstructor(owner, type);
          default -> lookup.findVirtual(owner, name, type);
        };
    Method method = isField || purpose.isEmpty() ? null : Twins.find(owner, name, type);
    if (method == null || !Twins.exists(method)) {
      return plain;
    }
    MethodHandle twin = Twins.handle(method, Twins.Purpose.valueOf(purpose));
    if (kind == Opcodes.H_INVOKESTATIC || name.startsWith("lambda$")) {
      return twin;
    }
    // A null receiver must still throw, and a subclass may override.
    boolean overridable =
        kind != Opcodes.H_INVOKESPECIAL && !Modifier.isPrivate(method.getModifiers());
    MethodHandle test =
        MethodHandles.lookup()
            .findStatic(
                Linker.class,
                "runsOwnMethod",
                MethodType.methodType(boolean.class, Class.class, Object.class));
    test =
        MethodHandles.insertArguments(test, 0, overridable ? owner : null)
            .asType(MethodType.methodType(boolean.class, plain.type().parameterType(0)));
    return MethodHandles.guardWithTest(test, twin.asType(plain.type()), plain.asFixedArity());
  }

  /** Runs the bootstrap method of one of the original's own call sites, in the original's name. */
  public static CallSite dynamic(
      MethodHandles.Lookup caller,
      String name,
      MethodType type,
      Class<?> original,
      MethodHandle bootstrap,
      Object... arguments)
      throws Throwable {
    List<Object> all =
        new ArrayList<>(List.of(MethodHandles.privateLookupIn(original, caller), name, type));
    all.addAll(Arrays.asList(arguments));
    return (CallSite) bootstrap.invokeWithArguments(all);
  }

  static boolean runsOwnMethod(@Nullable Class<?> exactly, @Nullable Object receiver) {
    return receiver != null && (exactly == null || receiver.getClass() == exactly);
  }
}
