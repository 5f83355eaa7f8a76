package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.heap.PlatformLibrary;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** Finds the method that a call runs, and inlines it. */
public final class Calls {
  private final BytecodeMachine machine;

  Calls(BytecodeMachine machine) {
    this.machine = machine;
  }

  /** Makes a call as an invoke instruction would. The arguments start with any receiver. */
  public JavaValue invoke(int opcode, MethodName name, List<JavaValue> arguments) {
    JavaValue expanded = machine.intrinsics.expand(new CallSite(machine, name, arguments));
    if (expanded != null) {
      return expanded;
    }
    if (opcode == Opcodes.INVOKESTATIC || opcode == Opcodes.INVOKESPECIAL) {
      PlatformLibrary.refuseIfExcluded(machine, name.owner(), name.name());
      return call(resolve(name), name, arguments);
    }
    return machine.references.access(
        arguments.get(0), receiver -> invokeOn(receiver, name, arguments));
  }

  private JavaMethod resolve(MethodName name) {
    return machine.classes.method(name.owner(), name.name(), name.descriptor());
  }

  private JavaValue invokeOn(JavaValue receiver, MethodName name, List<JavaValue> original) {
    List<JavaValue> arguments = new ArrayList<>(original);
    arguments.set(0, receiver);
    JavaValue expanded =
        machine.intrinsics.expandOnReceiver(new CallSite(machine, name, arguments));
    if (expanded != null) {
      return expanded;
    }
    PlatformLibrary.refuseIfExcluded(machine, name.owner(), name.name());
    JavaMethod declared = resolve(name);
    boolean isFixed = declared.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL);
    // A final method of Enum needs to know the enum all the same.
    if (isFixed && !(declared.owner.isPlatform && receiver instanceof HostObject)) {
      return call(declared, name, arguments);
    }
    if (receiver instanceof HostObject object && !machine.hostClasses.isExact(object)) {
      return machine.hostClasses.dispatch(
          object, exact -> machine.references.access(exact, one -> invokeOn(one, name, arguments)));
    }
    if (receiver instanceof EnumConstant constant) {
      return machine.enums.dispatch(
          constant, type -> call(machine.classes.select(type, declared), name, arguments));
    }
    JavaMethod selected = machine.classes.select(receiver.className(), declared);
    if (receiver instanceof Lambda lambda
        && selected.has(Opcodes.ACC_ABSTRACT)
        && !name.name().equals("equals")) {
      return machine.lambdas.apply(
          lambda, arguments.subList(1, arguments.size()), name.descriptor());
    }
    return call(selected, name, arguments);
  }

  private JavaValue call(JavaMethod method, MethodName named, List<JavaValue> arguments) {
    JavaValue ofException =
        method.owner.name.equals(Descriptors.THROWABLE)
            ? machine.exceptions.expand(new CallSite(machine, method.methodName(), arguments))
            : null;
    if (ofException != null) {
      return ofException;
    } else if (!method.owner.name.equals(named.owner())) {
      JavaValue expanded =
          machine.intrinsics.expand(new CallSite(machine, method.methodName(), arguments));
      if (expanded != null) {
        return expanded;
      }
      PlatformLibrary.refuseIfExcluded(machine, method.owner.name, method.name);
    }
    // A grid kernel that is called, and not launched, is a helper.
    boolean isKernel =
        method.kernel != null && !method.descriptor.startsWith(GridLaunch.GRID_FIRST);
    return machine.helpers.call(
        method, arguments, isKernel ? Activation.Options.of(method.kernel) : machine.options());
  }

  /** Runs the method that a launch names. */
  public JavaValue kernel(
      JavaMethod method, List<JavaValue> arguments, Activation.Options options) {
    return inline(method, arguments, options);
  }

  /** Translates a method's body in place. */
  public JavaValue inline(
      JavaMethod method, List<JavaValue> arguments, Activation.Options options) {
    if (method.has(Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) {
      throw new Refusal(Diagnostic.UNSUPPORTED_CALL, method);
    } else if (method.has(Opcodes.ACC_SYNCHRONIZED)
        && !method.owner.name.equals("java/util/Random")) {
      // A Random that a kernel can use is its own, so nothing else waits for that lock.
      throw new Refusal(Diagnostic.LOCK);
    } else if (GridLaunch.launchIfMarked(machine, method, arguments, options)) {
      return Null.NULL;
    }
    State caller = machine.state;
    Position site = machine.builder.position();
    // The state in which a launch starts has no variables, and is no frame of a stack trace.
    boolean isEntry = caller.locals.length == 0;
    Activation activation =
        new Activation(
            machine.recursion.formOf(method),
            options,
            isEntry ? null : caller,
            isEntry ? null : site,
            held(caller, arguments));
    machine.budget.spend(machine.control.depth() + size(activation.held(), caller));
    machine.recursion.admit(method, activation);
    machine.traps.enter(activation);
    int outerDepth = machine.control.descend();
    machine.state = new State(activation, activation.method().code().slots(), caller.heap);
    int slot = 0;
    for (JavaValue argument : arguments) {
      machine.state.locals[slot] = argument;
      slot += Bytecodes.words(argument);
    }
    new MethodTranslator(machine).run();
    JavaValue result = method.descriptor.endsWith(")V") ? Null.NULL : machine.pop();
    machine.state = caller.withHeap(machine.state.heap);
    machine.control.ascend(outerDepth);
    machine.builder.at(site);
    return result;
  }

  private static Set<Mutable> held(State caller, List<JavaValue> arguments) {
    if (caller.heap.isEmpty()) {
      return Set.of();
    }
    Set<Mutable> held = new LinkedHashSet<>();
    caller.reachAll(caller.activation.held(), held);
    caller.reachAll(arguments, held);
    for (int root = 0; root < caller.roots(); root++) {
      caller.reach(caller.root(root), held);
    }
    return held;
  }

  private static long size(Set<Mutable> objects, State state) {
    long size = 0;
    for (Mutable object : objects) {
      size += 1 + state.contents(object).size();
    }
    return size;
  }
}
