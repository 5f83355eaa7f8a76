package dev.merapi.internal.launch;

import dev.merapi.KernelCompileException;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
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

  /** Where a lambda keeps what it captured; null if the function is an ordinary object. */
  private final Field @Nullable [] captures;

  private KernelMethod(
      int kind, Class<?> owner, String name, MethodType type, Field @Nullable [] captures) {
    this.kind = kind;
    this.owner = owner;
    this.name = name;
    this.type = type;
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
    return type.isHidden() && type.isSynthetic();
  }

  private static KernelMethod ofLambda(Object function) {
    Class<?> lambdaClass = function.getClass();
    try {
      Method describe = Members.open(lambdaClass.getDeclaredMethod("writeReplace"));
      SerializedLambda lambda = (SerializedLambda) describe.invoke(function);
      Field[] captures = new Field[lambda.getCapturedArgCount()];
      for (int index = 0; index < captures.length; index++) {
        captures[index] = Members.open(lambdaClass.getDeclaredField(captureName(index)));
      }
      ClassLoader loader = lambdaClass.getClassLoader();
      return new KernelMethod(
          lambda.getImplMethodKind(),
          Class.forName(lambda.getImplClass().replace('/', '.'), false, loader),
          lambda.getImplMethodName(),
          MethodType.fromMethodDescriptorString(lambda.getImplMethodSignature(), loader),
          captures);
    } catch (ReflectiveOperationException e) {
      throw new KernelCompileException(
          "The code of a lambda in "
              + lambdaClass.getNestHost().getName()
              + " cannot be found, because it is not serializable. Let its interface extend"
              + " java.io.Serializable, or write the lambda inside the kernel.",
          e);
    }
  }

  private static KernelMethod ofObject(Class<?> functionClass) {
    for (Method method : functionClass.getMethods()) {
      if (implementsKernelInterface(functionClass, method)) {
        MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        return new KernelMethod(
            MethodHandleInfo.REF_invokeVirtual, functionClass, method.getName(), type, null);
      }
    }
    throw new IllegalArgumentException(functionClass + " implements no kernel interface");
  }

  private static boolean implementsKernelInterface(Class<?> type, Method method) {
    for (Class<?> parent : type.getInterfaces()) {
      if (implementsKernelInterface(parent, method)) {
        return true;
      }
    }
    if (type.isInterface() && type.getPackageName().equals("dev.merapi")) {
      Method declared = type.getDeclaredMethods()[0];
      return !Modifier.isStatic(method.getModifiers())
          && declared.getName().equals(method.getName())
          && declared.getReturnType() == method.getReturnType()
          && Arrays.equals(declared.getParameterTypes(), method.getParameterTypes());
    }
    return type.getSuperclass() != null && implementsKernelInterface(type.getSuperclass(), method);
  }

  /** Returns the name of the field in which a lambda keeps one captured value. */
  static String captureName(int index) {
    return "arg$".concat(Integer.toString(index + 1));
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

  /** Returns whether the method's first operand is its receiver. */
  public boolean hasReceiver() {
    return kind != MethodHandleInfo.REF_invokeStatic
        && kind != MethodHandleInfo.REF_newInvokeSpecial;
  }

  /** Returns the values that a function captured and then the arguments, in a new array. */
  public @Nullable Object[] operands(Object function, @Nullable Object[] arguments) {
    int captured = captures == null ? 1 : captures.length;
    @Nullable Object[] operands = new Object[captured + arguments.length];
    for (int index = 0; index < captured; index++) {
      operands[index] = captures == null ? function : Members.read(captures[index], function);
    }
    System.arraycopy(arguments, 0, operands, captured, arguments.length);
    return operands;
  }
}
