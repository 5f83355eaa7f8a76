package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.heap.Boxes;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Boxing, the methods of every object, and the checks of {@code Objects}. */
final class ObjectIntrinsics {
  private ObjectIntrinsics() {}

  /** Expands {@code Integer.valueOf(int)} and its like. */
  static @Nullable JavaValue box(CallSite call) {
    String primitive =
        call.name().equals("valueOf") ? Descriptors.unboxed(call.method().owner()) : null;
    return primitive != null && call.descriptor().startsWith('(' + primitive + ')')
        ? Boxes.box(call.argument(0), primitive)
        : null;
  }

  static @Nullable JavaValue expand(CallSite call) {
    BytecodeMachine machine = call.machine();
    return switch (call.name()) {
      case "<init>" -> Null.NULL;
      case "requireNonNull" ->
          call.arguments().size() == 1 ? machine.references.requireNonNull(call.argument(0)) : null;
      case "checkIndex" -> checkIndex(call);
      case "checkFromToIndex", "checkFromIndexSize" ->
          Substitutes.inline(call, "JdkObjects", call.descriptor());
      case "clone" ->
          call.argument(0) instanceof Choice || Descriptors.isArray(call.argument(0).className())
              ? null
              : copy(machine, call.argument(0));
      case "wait", "notify", "notifyAll" -> throw new Refusal(Diagnostic.LOCK);
      default -> null;
    };
  }

  private static JavaValue checkIndex(CallSite call) {
    Builder builder = call.builder();
    Value index = call.value(0);
    Value length = call.value(1);
    Value inside =
        builder.and(builder.le(Value.zero(index.type()), index), builder.lt(index, length));
    String formats = call.descriptor().substring(1, 3);
    Fault fault = new Fault("java.lang.IndexOutOfBoundsException", Fault.INDEX.message(), formats);
    call.machine().check(inside, fault, index, length);
    return call.argument(0);
  }

  private static JavaValue copy(BytecodeMachine machine, JavaValue object) {
    if (object instanceof HostObject unknown && !machine.hostClasses.isExact(unknown)) {
      return machine.hostClasses.dispatch(
          unknown, exact -> machine.references.access(exact, one -> copy(machine, one)));
    }
    String className = object.className();
    if (!machine.classes.isSubtype(className, "java/lang/Cloneable")) {
      throw machine.fail(
          new Fault("java.lang.CloneNotSupportedException", className.replace('/', '.'), ""));
    }
    List<JavaValue> fields = new ArrayList<>();
    for (JavaField field : machine.classes.layout(className)) {
      fields.add(machine.fields.get(object, field));
    }
    machine.push(machine.state.allocate(className, fields));
    machine.allocations.finish(machine.state.stack.get(machine.state.stack.size() - 1));
    return machine.pop();
  }

  /** Expands the update of the seed inside a {@link java.util.Random} that the kernel made. */
  static @Nullable JavaValue expandAtomicLong(CallSite call) {
    State state = call.machine().state;
    if (call.arguments().isEmpty() || !(call.argument(0) instanceof Mutable cell)) {
      return null;
    } else if (call.name().equals("set")) {
      state.write(cell, 0, call.argument(1));
      return JavaValue.Null.NULL;
    } else if (!call.name().equals("compareAndSet")) {
      return null;
    }
    Builder builder = call.builder();
    Value old = JavaValue.valueOf(state.contents(cell).get(0));
    Value matches = builder.eq(old, call.value(1));
    state.write(cell, 0, new Primitive(builder.select(matches, call.value(2), old)));
    return Operators.asInt(builder, matches);
  }
}
