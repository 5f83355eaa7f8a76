package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/**
 * Makes objects and arrays. An object is only its fields. So is a short array in device code, and
 * an array of what cannot be stored in a column; any other array is memory.
 */
public final class Allocations {
  /** The longest array of primitives that device code keeps in variables. */
  private static final int MAX_IN_VARIABLES = 8;

  /** The longest array that is kept in variables when it cannot be memory. */
  private static final int MAX_WITHOUT_MEMORY = 256;

  /** The most elements of a table of such short rows that device code keeps in variables. */
  private static final int MAX_TABLE_IN_VARIABLES = 36;

  public static final Fault NEGATIVE_SIZE =
      new Fault("java.lang.NegativeArraySizeException", String.valueOf(Fault.ARGUMENT), "I");

  private final HeapMachine machine;
  private final Set<Long> localLengths = new HashSet<>();

  Allocations(HeapMachine machine) {
    this.machine = machine;
  }

  /** An object whose constructor has yet to run. */
  public JavaValue object(String className) {
    if (className.equals(Messages.BUILDER)) {
      return machine.messages.newBuilder();
    }
    PlatformLibrary.refuseIfExcluded(machine, className, "<init>");
    return machine.state.allocate(className, initialFields(className));
  }

  /** What the fields of a new object hold. */
  List<JavaValue> initialFields(String className) {
    List<JavaValue> fields = new ArrayList<>();
    for (JavaField field : machine.classes.layout(className)) {
      boolean isThrowables = field.owner.name.equals(Descriptors.THROWABLE);
      fields.add(isThrowables ? Null.NULL : JavaValue.initial(field.descriptor));
    }
    return fields;
  }

  /** Notes that a constructor has returned. An object that can no longer change becomes a value. */
  public void finish(JavaValue constructed) {
    State state = machine.state;
    // An object that a caller holds is that caller's `this`, and its constructor is still running.
    if (!(constructed instanceof Mutable object) || state.activation.held().contains(object)) {
      return;
    }
    if (machine.exceptions.isException(object.className())) {
      machine.exceptions.noteOrigin(object);
      return;
    } else if (object.shared || mayChange(object.className())) {
      return;
    }
    state.replace(object, new Frozen(object.className(), state.contents(object), object));
    state.heap.remove(object);
  }

  private boolean mayChange(String className) {
    if (machine.findings.freezesUnchanged
        && !machine.findings.changed.contains(className)
        && !JavaClass.isPlatform(className)) {
      return false;
    }
    for (JavaField field : machine.classes.layout(className)) {
      if (!field.has(Opcodes.ACC_FINAL)) {
        return true;
      }
    }
    return false;
  }

  /** An array, with the lengths of one or more of its dimensions. */
  public JavaValue array(String className, List<Value> lengths) {
    for (Value length : lengths) {
      machine.check(machine.builder.le(Value.of(0), length), NEGATIVE_SIZE, length);
    }
    return allocate(className, lengths);
  }

  private JavaValue allocate(String className, List<Value> lengths) {
    Type type = Descriptors.type(className);
    Value length = lengths.get(0);
    boolean onDevice = machine.deviceDepth > 0;
    if (Descriptors.isPrimitive(Descriptors.element(className))) {
      if (onDevice && length.isConstant() && fitsVariables(length.bits())) {
        return inVariables(className, lengths);
      }
      return inMemory(className, length);
    } else if (onDevice && isTable(className, lengths)) {
      return machine.tables.allocate(className, lengths);
    }
    if (!onDevice && fitsTheHost(className, lengths.size())) {
      Member constructor = new Member(className, "<init>", '(' + "I".repeat(lengths.size()) + ")V");
      Value array =
          machine.builder.emit(Opcode.NEW_OBJECT, constructor, type, lengths.toArray(new Value[0]));
      return machine.host.value(array, className, JavaValue.HostObject.NEW_ARRAY);
    }
    if (!length.isConstant() || length.bits() > MAX_WITHOUT_MEMORY) {
      throw new Refusal(
          Diagnostic.ARRAY_SIZE,
          "a constant length of at most "
              + MAX_WITHOUT_MEMORY
              + ", since the kernel stores references in it");
    }
    return inVariables(className, lengths);
  }

  /** An array of primitives that is not kept in variables. */
  Array inMemory(String className, Value length) {
    boolean onDevice = machine.deviceDepth > 0;
    if (onDevice && length.isConstant()) {
      localLengths.add(length.bits());
    }
    Type type = Descriptors.type(className);
    Value array = machine.builder.emit(Opcode.NEW_ARRAY, Allocation.ZEROED, type, length);
    return machine.references.identities.made(new Array(className, array, onDevice));
  }

  private boolean isTable(String className, List<Value> lengths) {
    boolean small = true;
    long size = 1;
    for (Value length : lengths) {
      size *= length.bits();
      small &=
          length.isConstant()
              && length.bits() <= MAX_IN_VARIABLES
              && size <= MAX_TABLE_IN_VARIABLES;
    }
    return !small
        && !machine.findings.separatesRows
        && Descriptors.isPrimitive(className.substring(lengths.size()));
  }

  private boolean fitsVariables(long length) {
    return machine.findings.carriedLengths.contains(length)
        || length <= MAX_IN_VARIABLES && !machine.findings.sharedLengths.contains(length);
  }

  /**
   * Notes the arrays in variables that an iteration of a parallel loop writes: they need memory.
   */
  public void noteShared(State before, State after) {
    for (Map.Entry<Mutable, List<JavaValue>> object : after.heap.entrySet()) {
      String className = object.getKey().className();
      if (Descriptors.isArray(className)
          && Descriptors.isPrimitive(Descriptors.element(className))
          && before.heap.containsKey(object.getKey())
          && !JavaValue.values(object.getValue())
              .equals(JavaValue.values(before.contents(object.getKey())))) {
        machine.findings.sharedLengths.add((long) object.getValue().size());
      }
    }
  }

  /**
   * Gives up on a local array that the next iteration uses while making another, which its one
   * piece of memory cannot serve. The next translation keeps it in variables, if it is short
   * enough.
   */
  public Refusal carry(Array array) {
    machine.tables.giveUp();
    Value length = machine.builder.length(array.value());
    // An array that has come through a merge may be any of them.
    for (long candidate : length.isConstant() ? Set.of(length.bits()) : localLengths) {
      if (candidate <= MAX_WITHOUT_MEMORY) {
        machine.findings.carriedLengths.add(candidate);
      }
    }
    return new Refusal(
        Diagnostic.ARRAY_SIZE,
        "a constant length of at most "
            + MAX_WITHOUT_MEMORY
            + ", since this loop makes it and keeps it for its next iteration");
  }

  /** Whether a kernel can fill a Java array of this class, which it cannot do with references. */
  private boolean fitsTheHost(String className, int dimensions) {
    String innermost = className.substring(dimensions);
    return Descriptors.isPrimitive(innermost)
        || machine.records.isStorable(Descriptors.className(innermost));
  }

  private JavaValue inVariables(String className, List<Value> lengths) {
    String element = Descriptors.element(className);
    List<JavaValue> contents = new ArrayList<>();
    for (int i = 0; i < lengths.get(0).bits(); i++) {
      contents.add(
          lengths.size() == 1
              ? JavaValue.initial(element)
              : allocate(element, lengths.subList(1, lengths.size())));
    }
    return machine.state.allocate(className, contents);
  }
}
