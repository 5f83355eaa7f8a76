package dev.merapi.internal.program;

import dev.merapi.KernelCompileException;
import dev.merapi.VoidKernel;
import dev.merapi.internal.ForEach;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.interpreter.Frame;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The method that a serializable lambda or method reference stands for, and the values that it
 * captured. An object of an ordinary class that implements a kernel interface stands for its own
 * {@code run} method, and captures itself.
 *
 * <p>All objects of one class stand for one method, so it is found once and kept with that class.
 */
public final class KernelMethod {
  private static final ClassValue<AtomicReference<KernelMethod>> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected AtomicReference<KernelMethod> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  private final int kind;
  private final Class<?> owner;
  private final String name;
  private final MethodType type;
  private final Class<?>[] parameterTypes;

  /** For a loop of {@link dev.merapi.internal.ForEach}, which operand is its body; else -1. */
  private final int bodyIndex;

  /** The method's translations, which all references to it share. */
  private final VariantCache asKernel;

  /** The translations of a loop around this lambda. Kept here, they do not crowd out others'. */
  private final VariantCache asBody = new VariantCache();

  private final boolean returnsValue;

  /** Where a lambda keeps what it captured; null if the function is an ordinary object. */
  private final Field @Nullable [] captures;

  private KernelMethod(
      int kind,
      Class<?> owner,
      String name,
      MethodType type,
      boolean returnsValue,
      Field @Nullable [] captures) {
    this.returnsValue = returnsValue;
    this.kind = kind;
    this.owner = owner;
    this.name = name;
    this.type = type;
    this.parameterTypes = type.parameterArray();
    this.bodyIndex = owner == ForEach.class ? ForEach.bodyIndex(type) : -1;
    this.asKernel = VariantCache.of(owner, name.concat(type.descriptorString()));
    this.captures = captures;
  }

  /** Returns the method that a function stands for. */
  public static KernelMethod of(Object function) {
    AtomicReference<KernelMethod> known = BY_CLASS.get(function.getClass());
    KernelMethod method = known.get();
    if (method == null) {
      method = isLambda(function.getClass()) ? ofLambda(function) : ofObject(function.getClass());
      known.set(method);
    }
    return method;
  }

  /** Returns whether the JVM made a class for a lambda, so that it has no class file. */
  public static boolean isLambda(Class<?> type) {
    return type.isHidden() && type.getName().contains("$$Lambda");
  }

  private static KernelMethod ofLambda(Object function) {
    Class<?> lambdaClass = function.getClass();
    try {
      Method describe = Members.open(lambdaClass.getDeclaredMethod("writeReplace"));
      SerializedLambda lambda = (SerializedLambda) describe.invoke(function);
      ClassLoader loader = lambdaClass.getClassLoader();
      return new KernelMethod(
          lambda.getImplMethodKind(),
          Class.forName(lambda.getImplClass().replace('/', '.'), false, loader),
          lambda.getImplMethodName(),
          MethodType.fromMethodDescriptorString(lambda.getImplMethodSignature(), loader),
          !lambda.getFunctionalInterfaceMethodSignature().endsWith(")V"),
          captures(lambdaClass).toArray(new Field[0]));
    } catch (ReflectiveOperationException e) {
      throw new KernelCompileException(
          "The JVM does not tell which method " + lambdaClass.getName() + " stands for", e);
    }
  }

  private static KernelMethod ofObject(Class<?> functionClass) {
    Method method = Objects.requireNonNull(interfaceMethod(functionClass));
    return new KernelMethod(
        MethodHandleInfo.REF_invokeInterface,
        method.getDeclaringClass(),
        method.getName(),
        MethodType.methodType(method.getReturnType(), method.getParameterTypes()),
        method.getReturnType() != void.class,
        null);
  }

  /** Returns the method of the kernel interface that a class implements, if it implements one. */
  static @Nullable Method interfaceMethod(Class<?> type) {
    if (type.isInterface() && type.getPackage() == VoidKernel.class.getPackage()) {
      return type.getMethods()[0];
    }
    for (Class<?> parent : type.getInterfaces()) {
      Method method = interfaceMethod(parent);
      if (method != null) {
        return method;
      }
    }
    return type.getSuperclass() == null ? null : interfaceMethod(type.getSuperclass());
  }

  /** Returns the fields in which a lambda keeps what it captured, in order. */
  public static List<Field> captures(Class<?> lambdaClass) {
    List<Field> fields = new ArrayList<>();
    while (true) {
      String name = "arg$".concat(Integer.toString(fields.size() + 1));
      Field field = Members.field(lambdaClass, "", name);
      if (field == null) {
        return fields;
      }
      fields.add(field);
    }
  }

  /** Returns the name of the method, or of one that overrides it, in a class. */
  public MethodName in(Class<?> declaringClass) {
    return new MethodName(Members.internalName(declaringClass), name, type.descriptorString());
  }

  /** Returns the user's code in a launch of this method: the body of a forEach, or else itself. */
  public KernelMethod subject(@Nullable Object[] operands) {
    return bodyIndex < 0 ? this : of(Objects.requireNonNull(operands[bodyIndex], "body"));
  }

  /** Returns the translations among which a launch of this method finds its own. */
  VariantCache variants(@Nullable Object[] operands) {
    return bodyIndex < 0 ? asKernel : subject(operands).asBody;
  }

  /** Gives a plan its parameters, unboxed and widened as in a call. */
  public void bind(@Nullable Object[] operands, Frame frame) {
    int first = operands.length - parameterTypes.length;
    for (int index = 0; index < operands.length; index++) {
      if (index >= first && parameterTypes[index - first].isPrimitive()) {
        frame.setParameter(index, Scalars.unbox(operands[index], parameterTypes[index - first]));
      } else {
        frame.setParameter(index, operands[index]);
      }
    }
  }

  /**
   * Returns the class whose code runs for these operands: the receiver's may override the method.
   */
  public Class<?> declaringClass(@Nullable Object[] operands) {
    boolean virtual =
        kind == MethodHandleInfo.REF_invokeVirtual || kind == MethodHandleInfo.REF_invokeInterface;
    Method named = declaredBy(owner);
    if (named != null && (!virtual || Modifier.isPrivate(named.getModifiers()))) {
      return owner;
    }
    Class<?> start = virtual ? Objects.requireNonNull(operands[0]).getClass() : owner;
    for (Class<?> candidate = start; candidate != null; candidate = candidate.getSuperclass()) {
      if (declaredBy(candidate) != null && (named == null || canOverride(candidate, named))) {
        return candidate;
      }
    }
    try {
      return start.getMethod(name, type.parameterArray()).getDeclaringClass();
    } catch (NoSuchMethodException e) {
      throw new KernelCompileException(
          "A constructor cannot be a kernel. Launch a method of " + owner.getName() + ".", e);
    }
  }

  private static boolean canOverride(Class<?> subclass, Method method) {
    return (method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        || subclass.getPackage() == method.getDeclaringClass().getPackage();
  }

  private @Nullable Method declaredBy(Class<?> candidate) {
    for (Method method : candidate.getDeclaredMethods()) {
      if (matches(method, name, type)) {
        return method;
      }
    }
    return null;
  }

  private static boolean matches(Method method, String name, MethodType type) {
    return method.getName().equals(name)
        && method.getReturnType() == type.returnType()
        && Arrays.equals(method.getParameterTypes(), type.parameterArray());
  }

  /** Returns how the method is called, as one of {@link MethodHandleInfo}'s reference kinds. */
  public int kind() {
    return kind;
  }

  /** Returns the class that the reference names. The receiver's class may override the method. */
  public Class<?> owner() {
    return owner;
  }

  /** Returns the method's name. */
  public String name() {
    return name;
  }

  /** Returns the method's parameter and result types, without the receiver. */
  public MethodType type() {
    return type;
  }

  /** Returns whether the function passes the method's value on. One of a void type drops it. */
  public boolean returnsValue() {
    return returnsValue;
  }

  /** Returns whether the method's first operand is its receiver. */
  public boolean hasReceiver() {
    return kind != MethodHandleInfo.REF_invokeStatic
        && kind != MethodHandleInfo.REF_newInvokeSpecial;
  }

  /** Returns the values that a function captured and then the arguments. Do not change them. */
  public @Nullable Object[] operands(Object function, @Nullable Object[] arguments) {
    if (captures != null && captures.length == 0) {
      return arguments;
    }
    int captured = captures == null ? 1 : captures.length;
    @Nullable Object[] operands = new Object[captured + arguments.length];
    for (int index = 0; index < captured; index++) {
      operands[index] = captures == null ? function : Members.read(captures[index], function);
    }
    System.arraycopy(arguments, 0, operands, captured, arguments.length);
    return operands;
  }
}
