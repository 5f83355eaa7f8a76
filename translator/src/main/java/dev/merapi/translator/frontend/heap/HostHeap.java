package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes the objects that a launch passes. A field of one object is an instruction for
 * the host. A field of an array's elements is a {@link Column}, which the device can index.
 */
public final class HostHeap {

  private final HeapMachine machine;
  private final Map<Value, HostObject> arrayOrigins = new HashMap<>();

  HostHeap(HeapMachine machine) {
    this.machine = machine;
  }

  /** What a value that the host holds is to the kernel. */
  public JavaValue value(Value value, String descriptor, AccessPath path) {
    if (Descriptors.isPrimitive(descriptor)) {
      return new Primitive(value);
    }
    String type = Descriptors.className(descriptor);
    HostObject object = new HostObject(type, path, value, List.of());
    if (value.type().kind() != Kind.REF) {
      return passed(new Array(type, value), object);
    }
    return isEnum(type) ? constant(object) : copyIfWanted(object);
  }

  private JavaValue passed(Array array, HostObject origin) {
    arrayOrigins.put(array.value(), origin);
    return machine.references.identities.passed(array, origin);
  }

  /** Where the launch has an array, or null if that is not known. */
  @Nullable HostObject originOf(Array array) {
    return arrayOrigins.get(array.value());
  }

  private JavaValue copyIfWanted(JavaValue value) {
    return value instanceof HostObject object
            && machine.findings.copied.contains(object.className())
        ? machine.records.snapshot(object)
        : value;
  }

  /** The object as one of a more specific class, which may be held in another way. */
  JavaValue narrow(HostObject object, String type) {
    String descriptor = Descriptors.descriptor(type);
    Type wanted = Descriptors.type(descriptor);
    if (wanted.kind() != Kind.REF) {
      Array array = new Array(type, read(object, Column.Part.VALUE, descriptor));
      return passed(array, object.as(type));
    } else if (object.indices().isEmpty() && wanted != object.root().type()) {
      return value(read(object, Column.Part.VALUE, descriptor), descriptor, object.path());
    }
    return isEnum(type) ? constant(object.as(type)) : object.as(type);
  }

  private boolean isEnum(String type) {
    JavaClass known = machine.classes.find(type);
    return known != null && known.isEnum();
  }

  private JavaValue constant(HostObject object) {
    return new EnumConstant(object.className(), read(object, Column.Part.ORDINAL, "I"));
  }

  Value isNull(HostObject object) {
    if (isConstructedConstant(object.path())) {
      return Value.FALSE;
    } else if (object.indices().isEmpty()) {
      return machine.prologue.ask(machine.builder, Opcode.IS_NULL, Type.BOOL, object.root());
    }
    Value absent = machine.builder.eq(read(object, Column.Part.STATE, "B"), Value.of(0));
    if (machine.findings.nullified.contains(object.className())) {
      return absent;
    }
    // The host's answer lets a launch without nulls pick code that has no null checks.
    return machine.builder.and(column(object, Column.Part.ANY_NULL, List.of(), "Z"), absent);
  }

  /** Whether a path is a {@code static final} field that is only ever given a new object. */
  private boolean isConstructedConstant(AccessPath path) {
    if (path.parameter() != AccessPath.STATIC || path.steps().size() != 1) {
      return false;
    }
    AccessPath.Step step = path.steps().get(0);
    return machine.classes.field(step.owner(), step.name()).isAlwaysConstructed();
  }

  Value same(HostObject a, HostObject b) {
    if (a.indices().isEmpty() && b.indices().isEmpty()) {
      return machine.prologue.ask(machine.builder, Opcode.SAME, Type.BOOL, a.root(), b.root());
    }
    return machine.builder.eq(
        read(a, Column.Part.IDENTITY, "I"), read(b, Column.Part.IDENTITY, "I"));
  }

  /**
   * The identity of an object, or a table of those of the arrays that lie some levels inside it.
   */
  Value identities(HostObject object, int depth) {
    HostObject inner = object;
    for (int level = 0; level < depth; level++) {
      inner = elementOf(inner, Value.of(0));
    }
    return element(column(inner, Column.Part.IDENTITY, List.of(), "I"), object.indices());
  }

  /** The index of an object's class among some classes, or -1. */
  Value classIndex(HostObject object, List<String> classes) {
    return element(column(object, Column.Part.CLASS, classes, "I"), object.indices());
  }

  JavaValue get(HostObject object, JavaField field) {
    if (Descriptors.unboxed(field.owner.name) != null) {
      return new Primitive(read(object, Column.Part.VALUE, field.descriptor));
    }
    refuseIfHidden(field);
    return get(object, field.step(), field.descriptor, isWritten(field));
  }

  /** A field, or a value that a lambda captured. */
  JavaValue get(HostObject object, AccessPath.Step step, String descriptor, boolean changes) {
    if (object.indices().isEmpty()) {
      Member member = new Member(step.owner(), step.name(), descriptor);
      Value value = field(Opcode.GET_FIELD, member, changes, object.root());
      return value(value, descriptor, object.path().then(step));
    }
    HostObject target = step(object, step, descriptor, null);
    return Descriptors.isPrimitive(descriptor)
        ? new Primitive(read(target, Column.Part.VALUE, descriptor))
        : copyIfWanted(narrow(target, target.className()));
  }

  JavaValue getStatic(JavaField field) {
    refuseIfHidden(field);
    Value value = field(Opcode.GET_STATIC, field.member(), isWritten(field));
    return value(value, field.descriptor, AccessPath.ofStatic(field.owner.name, field.name));
  }

  /** The object in a static field, even if it is an enum's constant. */
  HostObject staticObject(JavaField field) {
    refuseIfHidden(field);
    return new HostObject(
        Descriptors.className(field.descriptor),
        AccessPath.ofStatic(field.owner.name, field.name),
        field(Opcode.GET_STATIC, field.member(), false),
        List.of());
  }

  private Value field(Opcode opcode, Member member, boolean changes, Value... object) {
    Type type = Descriptors.type(member.descriptor());
    String key = member.owner() + '.' + member.name();
    return changes
        ? machine.builder.emit(opcode, member, type, object)
        : machine.prologue.read(machine.builder, key, opcode, member, type, object);
  }

  void put(HostObject object, JavaField field, Value value) {
    noteWritten(field);
    if (object.indices().isEmpty()) {
      machine.findings.writtenByHost.add(field.owner.name + '.' + field.name);
      machine.builder.effect(Opcode.PUT_FIELD, field.member(), object.root(), value);
    } else {
      HostObject target = step(object, field.step(), field.descriptor, null);
      write(target, Column.Part.VALUE, field.descriptor, value);
    }
  }

  void putStatic(JavaField field, Value value) {
    noteWritten(field);
    machine.builder.effect(Opcode.PUT_STATIC, field.member(), value);
  }

  private boolean isWritten(JavaField field) {
    return machine.findings.written.contains(field.owner.name + '.' + field.name);
  }

  private void noteWritten(JavaField field) {
    refuseIfHidden(field);
    machine.findings.written.add(field.owner.name + '.' + field.name);
  }

  private static void refuseIfHidden(JavaField field) {
    if (field.owner.isPlatform && !field.owner.name.startsWith(JavaClass.SUBSTITUTES)) {
      throw new Refusal(Diagnostic.UNSUPPORTED, field);
    }
  }

  Value length(HostObject array) {
    Instruction made = array.root().definedBy(Opcode.NEW_OBJECT);
    if (made != null && array.indices().isEmpty()) {
      return made.operand(0);
    } else if (array.indices().isEmpty()) {
      return machine.prologue.ask(machine.builder, Opcode.LENGTH, Type.I32, array.root());
    }
    Value states = column(elementOf(array, Value.of(0)), Column.Part.STATE, List.of(), "B");
    return machine.builder.length(element(states, array.indices()));
  }

  /** An element of an array of objects, at an index that has been checked. */
  JavaValue load(HostObject array, Value index) {
    return machine.hostClasses.dispatchArray(
        array, false, actual -> load(elementOf(actual, index)));
  }

  private JavaValue load(HostObject element) {
    String type = element.className();
    // A record that may be replaced is copied now; any other element can be read when it is used.
    return machine.findings.replaced.contains(type) && !isEnum(type)
        ? machine.records.snapshot(element)
        : copyIfWanted(narrow(element, type));
  }

  /** Stores an enum or a record in an array, at an index that has been checked. */
  void store(HostObject array, Value index, JavaValue value) {
    machine.hostClasses.dispatchArray(
        array,
        true,
        actual -> {
          HostObject element = elementOf(actual, index);
          machine.records.requireStorable(element.className());
          machine.elements.checkClass(value, element.className());
          machine.findings.replaced.add(element.className());
          machine.records.store(element, value);
          return Null.NULL;
        });
  }

  static HostObject elementOf(HostObject array, Value index) {
    return step(array, AccessPath.Step.ELEMENT, Descriptors.element(array.className()), index);
  }

  /** The place one step further on, to be read through a column. */
  static HostObject step(
      HostObject from, AccessPath.Step step, String descriptor, @Nullable Value index) {
    List<Value> indices = new ArrayList<>(from.indices());
    if (index != null) {
      indices.add(index);
    }
    return new HostObject(
        Descriptors.className(descriptor), from.path().then(step), from.root(), indices);
  }

  private Value read(HostObject place, Column.Part part, String descriptor) {
    return element(column(place, part, List.of(), descriptor), place.indices());
  }

  /** Stores into a column. */
  void write(HostObject place, Column.Part part, String descriptor, Value value) {
    machine.findings.writtenColumns.add(place.path() + " " + part);
    List<Value> indices = place.indices();
    int last = indices.size() - 1;
    Value column = column(place, part, List.of(), descriptor);
    machine.builder.store(element(column, indices.subList(0, last)), indices.get(last), value);
  }

  private Value column(
      HostObject place, Column.Part part, List<String> classes, String descriptor) {
    List<AccessPath.Step> steps = place.path().steps();
    int first = 0;
    while (first < steps.size() && !steps.get(first).isElement()) {
      first++;
    }
    Column column =
        new Column(
            List.copyOf(steps.subList(first, steps.size())),
            part,
            classes,
            first < steps.size() && mayChange(place.path(), part));
    Type type =
        part == Column.Part.ANY_NULL
            ? Type.BOOL
            : Descriptors.type(descriptor, place.indices().size());
    String key = place.path() + " " + part + classes + type;
    return machine.prologue.read(machine.builder, key, Opcode.GATHER, column, type, place.root());
  }

  /** An object whose field the host stores may be in the array too, which the launch checks. */
  private boolean mayChange(AccessPath path, Column.Part part) {
    AccessPath.Step last = path.steps().get(path.steps().size() - 1);
    return machine.findings.writtenColumns.contains(path + " " + part)
        || machine.findings.writtenByHost.contains(last.owner() + '.' + last.name());
  }

  private Value element(Value column, List<Value> indices) {
    Value value = column;
    for (Value index : indices) {
      value =
          machine.builder.emit(value.type().rank() > 1 ? Opcode.ROW : Opcode.LOAD, value, index);
    }
    return value;
  }
}
