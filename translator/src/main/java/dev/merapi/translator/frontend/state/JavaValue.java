package dev.merapi.translator.frontend.state;

import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a local variable, a stack entry or a field holds during translation. Only primitives and
 * arrays of them exist in the IR; every other object is known by its class and its parts.
 */
public sealed interface JavaValue {
  /** The class of a reference, or the nearest superclass known. */
  default String className() {
    return Descriptors.OBJECT;
  }

  /** A number. Booleans and narrow integers are ints, as on the JVM. */
  record Primitive(Value value) implements JavaValue {}

  /** An object, or a short array, that the kernel made. Its contents are in {@link State#heap}. */
  final class Mutable implements JavaValue {
    private final String className;

    /** Whether a reference to it has been put anywhere but in a variable. */
    public boolean shared;

    /** Equal for the objects of one allocation, however often its code is translated. */
    public final Object origin;

    public Mutable(String className) {
      this(className, new Object());
    }

    Mutable(String className, Object origin) {
      this.className = className;
      this.origin = origin;
    }

    @Override
    public String className() {
      return className;
    }
  }

  /** One of several references, none a choice itself: the one whose guard is true. */
  record Choice(List<Value> guards, List<JavaValue> options) implements JavaValue {}

  /** A reference that never changes. Two of one shape can be merged part by part. */
  sealed interface Composite extends JavaValue {
    /** A text that is equal for references of one shape. */
    String shape();

    default boolean hasShapeOf(Composite other) {
      return getClass() == other.getClass() && shape().equals(other.shape());
    }

    /** The same, less any claim to be one particular object. */
    default Composite anonymous() {
      return this;
    }

    default List<JavaValue> parts() {
      return List.of();
    }

    /** The same shape, with other parts. */
    default Composite with(List<JavaValue> parts) {
      return this;
    }
  }

  /** The null reference, which also stands for the result of a void method. */
  enum Null implements Composite {
    NULL;

    @Override
    public String shape() {
      return "null";
    }
  }

  /**
   * An array of primitives, a device array, or an array of either. It may be null.
   *
   * @param local whether it belongs to one invocation; a shader cannot choose between such arrays
   * @param buffer that of a {@link dev.merapi.translator.frontend.heap.KeptArray}, whose views a
   *     shader need not choose between
   * @param identities its {@link dev.merapi.translator.frontend.heap.ArrayIdentities}, if the
   *     kernel needs them
   */
  record Array(
      String className, Value value, boolean local, @Nullable Value buffer, List<Value> identities)
      implements Composite {
    public Array(String className, Value value, boolean local, @Nullable Value buffer) {
      this(className, value, local, buffer, List.of());
    }

    public Array(String className, Value value, boolean local) {
      this(className, value, local, null);
    }

    public Array(String className, Value value) {
      this(className, value, false);
    }

    public Array identifiedBy(List<Value> given) {
      return new Array(className, value, local, buffer, given);
    }

    @Override
    public String shape() {
      return className + value.type() + identities.size();
    }

    @Override
    public boolean hasShapeOf(Composite other) {
      return other instanceof Array that
          && (value == that.value
              || (buffer != null && buffer == that.buffer)
              || !(local || that.local))
          && shape().equals(that.shape());
    }

    @Override
    public List<JavaValue> parts() {
      List<JavaValue> parts = primitives(identities);
      parts.add(0, new Primitive(value));
      return parts;
    }

    @Override
    public Composite with(List<JavaValue> parts) {
      List<Value> values = values(parts);
      return new Array(className, values.remove(0), local, buffer, values);
    }
  }

  /**
   * A record, a box, or any other finished object whose fields are all final.
   *
   * @param identity what tells it from its equals: its {@link Mutable} origin, or the {@link Value}
   *     of the host's object that it copies; null once that has been lost
   */
  record Frozen(String className, List<JavaValue> parts, @Nullable Object identity)
      implements Composite {
    @Override
    public String shape() {
      return className;
    }

    @Override
    public Composite with(List<JavaValue> fields) {
      return new Frozen(className, fields, identity);
    }

    @Override
    public Composite anonymous() {
      return new Frozen(className, parts, null);
    }
  }

  /**
   * A lambda or a method reference, whose parts are the values that it captured.
   *
   * @param className its interface
   * @param kind how it calls its implementation, as a method handle's tag
   * @param markers its other interfaces, as in {@code (Runnable & Serializable)}
   */
  record Lambda(
      String className,
      List<String> markers,
      int kind,
      MethodName implementation,
      List<JavaValue> parts)
      implements Composite {
    @Override
    public String shape() {
      return className + markers + kind + implementation + parts.size();
    }

    @Override
    public Composite with(List<JavaValue> captured) {
      return new Lambda(className, markers, kind, implementation, captured);
    }
  }

  /**
   * An object, or an array of objects, on the Java heap. It may be null. A kernel cannot change the
   * references on its path, so the path and the indices along it say which object it is.
   *
   * @param root the object itself if there are no indices, and otherwise the outermost array
   */
  record HostObject(String className, AccessPath path, Value root, List<Value> indices)
      implements Composite {
    /** The path of an array that the kernel made, which no launch can be asked about. */
    public static final AccessPath NEW_ARRAY = AccessPath.ofParameter(Integer.MAX_VALUE);

    public HostObject as(String type) {
      return new HostObject(type, path, root, indices);
    }

    /** Whether the path takes one field a third time, as a walk down a list or a tree does. */
    public boolean followsLinks() {
      for (AccessPath.Step step : path.steps()) {
        if (!step.isElement()
            && !step.owner().isEmpty()
            && Collections.frequency(path.steps(), step) > 2) {
          return true;
        }
      }
      return false;
    }

    @Override
    public String shape() {
      return className + ' ' + path + ' ' + root.type();
    }

    @Override
    public List<JavaValue> parts() {
      List<JavaValue> parts = primitives(indices);
      parts.add(new Primitive(root));
      return parts;
    }

    @Override
    public Composite with(List<JavaValue> parts) {
      List<Value> values = values(parts);
      return new HostObject(className, path, values.remove(indices.size()), values);
    }
  }

  /** A constant of an enum, or null if the ordinal is -1. */
  record EnumConstant(String className, Value ordinal) implements Composite {
    @Override
    public String shape() {
      return className;
    }

    @Override
    public List<JavaValue> parts() {
      return List.of(new Primitive(ordinal));
    }

    @Override
    public Composite with(List<JavaValue> parts) {
      return new EnumConstant(className, values(parts).get(0));
    }
  }

  /** A string of constants and primitives, in the form of a {@link Fault}'s message. */
  record Text(String template, String formats, List<JavaValue> parts) implements Composite {
    public Text(String constant) {
      this(constant, "", List.of());
    }

    @Override
    public String className() {
      return Descriptors.STRING;
    }

    @Override
    public String shape() {
      return formats + ' ' + template;
    }

    @Override
    public Composite with(List<JavaValue> arguments) {
      return new Text(template, formats, arguments);
    }
  }

  /** An object that is wholly known: a class literal, or the table behind a switch on an enum. */
  record Opaque(String className, Object content) implements Composite {
    @Override
    public String shape() {
      return className + content;
    }
  }

  /** The value of a primitive. */
  static Value valueOf(JavaValue primitive) {
    return ((Primitive) primitive).value();
  }

  static List<Value> values(List<JavaValue> primitives) {
    List<Value> values = new ArrayList<>();
    for (JavaValue primitive : primitives) {
      values.add(valueOf(primitive));
    }
    return values;
  }

  static List<JavaValue> primitives(List<Value> values) {
    List<JavaValue> primitives = new ArrayList<>();
    for (Value value : values) {
      primitives.add(new Primitive(value));
    }
    return primitives;
  }

  /** What a new field or element of this type holds. */
  static JavaValue initial(String descriptor) {
    return Descriptors.isPrimitive(descriptor)
        ? new Primitive(Value.zero(Descriptors.type(descriptor)))
        : Null.NULL;
  }
}
