package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The types of class files. A class name here is an internal name, or an array's descriptor, as the
 * operand of a cast gives it.
 */
public final class Descriptors {
  public static final String OBJECT = "java/lang/Object";
  public static final String STRING = "java/lang/String";
  public static final String THROWABLE = "java/lang/Throwable";

  /** The device arrays, by the kind of their elements. */
  public static final Map<String, Kind> DEVICE_ARRAYS =
      Map.of(
          "dev/merapi/kernel/ByteArray", Kind.BYTE,
          "dev/merapi/kernel/ShortArray", Kind.SHORT,
          "dev/merapi/kernel/HalfArray", Kind.HALF,
          "dev/merapi/kernel/IntArray", Kind.I32,
          "dev/merapi/kernel/LongArray", Kind.I64,
          "dev/merapi/kernel/FloatArray", Kind.F32,
          "dev/merapi/kernel/DoubleArray", Kind.F64);

  private static final String PRIMITIVES = "ZBSCIJFD";
  private static final List<Kind> KINDS =
      List.of(Kind.BOOL, Kind.BYTE, Kind.SHORT, Kind.CHAR, Kind.I32, Kind.I64, Kind.F32, Kind.F64);
  private static final List<String> BOXES =
      List.of(
          "java/lang/Boolean",
          "java/lang/Byte",
          "java/lang/Short",
          "java/lang/Character",
          "java/lang/Integer",
          "java/lang/Long",
          "java/lang/Float",
          "java/lang/Double");

  private Descriptors() {}

  public static boolean isPrimitive(String descriptor) {
    return descriptor.length() == 1;
  }

  public static boolean isArray(String type) {
    return type.charAt(0) == '[';
  }

  public static String className(String descriptor) {
    return descriptor.charAt(0) == 'L'
        ? descriptor.substring(1, descriptor.length() - 1)
        : descriptor;
  }

  public static String descriptor(String className) {
    return isArray(className) ? className : 'L' + className + ';';
  }

  /** The descriptor of an array's elements. */
  public static String element(String array) {
    return array.substring(1);
  }

  public static List<String> parameters(String method) {
    List<String> parameters = new ArrayList<>();
    for (org.objectweb.asm.Type type : org.objectweb.asm.Type.getArgumentTypes(method)) {
      parameters.add(type.getDescriptor());
    }
    return parameters;
  }

  public static String result(String method) {
    return method.substring(method.lastIndexOf(')') + 1);
  }

  /** The type of an array with {@code rank} dimensions of this, or of this itself for rank 0. */
  public static Type type(String descriptor, int rank) {
    int dimensions = descriptor.lastIndexOf('[') + 1;
    String innermost = descriptor.substring(dimensions);
    if (isPrimitive(innermost)) {
      Kind kind = KINDS.get(PRIMITIVES.indexOf(innermost));
      return Type.of(kind, dimensions + rank + 1).loaded();
    }
    Kind device = DEVICE_ARRAYS.get(className(innermost));
    return device == null
        ? Type.of(Kind.REF, dimensions + rank)
        : Type.of(device, dimensions + rank + 1);
  }

  /** The type of a value with this descriptor. */
  public static Type type(String descriptor) {
    return type(descriptor, 0);
  }

  /** The class that boxes a primitive. */
  public static String box(String primitive) {
    return BOXES.get(PRIMITIVES.indexOf(primitive));
  }

  /** The primitive that a class boxes, if it is a box. */
  public static @Nullable String unboxed(String className) {
    int index = BOXES.indexOf(className);
    return index < 0 ? null : PRIMITIVES.substring(index, index + 1);
  }

  /** A class as its source names it, without the package. */
  public static String simpleName(String className) {
    String name = org.objectweb.asm.Type.getObjectType(className).getClassName();
    StringBuilder simple = new StringBuilder(name.substring(name.lastIndexOf('.') + 1));
    for (int i = 1; i + 1 < simple.length(); i++) {
      if (simple.charAt(i) == '$' && Character.isUpperCase(simple.charAt(i + 1))) {
        simple.setCharAt(i, '.');
      }
    }
    return simple.toString();
  }
}
