package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Lambda;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** What any reference allows: tests for null, identity and class, and casts. */
public final class References {
  public final ArrayIdentities identities;

  private final HeapMachine machine;

  References(HeapMachine machine) {
    this.machine = machine;
    this.identities = new ArrayIdentities(machine);
  }

  static JavaValue classLiteral(String className) {
    return new Opaque("java/lang/Class", className);
  }

  public Value isNull(JavaValue reference) {
    Builder builder = machine.builder;
    if (reference instanceof Choice) {
      return machine.control.test(reference, this::isNull);
    } else if (reference instanceof Array array) {
      return builder.emit(Opcode.IS_NULL, array.value());
    } else if (reference instanceof HostObject object) {
      return machine.host.isNull(object);
    } else if (reference instanceof EnumConstant constant) {
      return builder.lt(constant.ordinal(), Value.of(0));
    }
    return Value.of(reference == Null.NULL);
  }

  /** Faults on null, and gives the reference less the possibility that it is null. */
  public JavaValue requireNonNull(JavaValue reference) {
    if (reference instanceof Array && !machine.options().checked()) {
      return reference;
    }
    Value present = machine.builder.not(isNull(reference));
    if (!present.is(1)) {
      machine.check(present, Explanations.nullPointer(machine, reference));
    }
    if (!(reference instanceof Choice choice) || !choice.options().contains(Null.NULL)) {
      return reference;
    }
    List<Value> guards = new ArrayList<>(choice.guards());
    List<JavaValue> options = new ArrayList<>(choice.options());
    guards.remove(options.indexOf(Null.NULL));
    options.remove(Null.NULL);
    return options.size() == 1 ? options.get(0) : new Choice(guards, options);
  }

  /** Faults on null, and otherwise applies an operation to the one object referred to. */
  public JavaValue access(JavaValue reference, UnaryOperator<JavaValue> operation) {
    return machine.control.dispatch(requireNonNull(reference), operation);
  }

  /** Java's {@code ==}. */
  public Value same(JavaValue a, JavaValue b) {
    Builder builder = machine.builder;
    if (a instanceof Choice) {
      return machine.control.test(a, option -> same(option, b));
    } else if (b instanceof Choice) {
      return same(b, a);
    } else if (a == b) {
      return Value.TRUE;
    } else if (a instanceof Array x && b instanceof Array y) {
      return x.className().equals(y.className())
          ? identities.same(x, y)
          : builder.and(isNull(a), isNull(b));
    } else if (a instanceof EnumConstant x && b instanceof EnumConstant y && x.hasShapeOf(y)) {
      return builder.eq(x.ordinal(), y.ordinal());
    } else if (a instanceof HostObject x && b instanceof HostObject y) {
      return machine.host.same(x, y);
    } else if (a instanceof HostObject && (b instanceof EnumConstant || b instanceof Array)) {
      return same(b, a);
    } else if ((a instanceof EnumConstant || a instanceof Array) && b instanceof HostObject y) {
      // The host's object is held as the other is, once it is known to be of that class.
      return JavaValue.valueOf(
          machine.control.choose(
              isInstance(y, a.className()),
              () -> new Primitive(same(a, machine.host.narrow(y, a.className()))),
              () -> new Primitive(builder.and(isNull(a), isNull(y)))));
    } else if (a instanceof Opaque x && b instanceof Opaque y) {
      return Value.of(x.hasShapeOf(y));
    } else if (a instanceof Frozen x
        && b instanceof Frozen y
        && x.identity() != null
        && y.identity() != null) {
      return x.identity() instanceof Value one && y.identity() instanceof Value other
          ? machine.prologue.ask(builder, Opcode.SAME, Type.BOOL, one, other)
          : Value.of(x.identity() == y.identity());
    }
    if (mayBeCopies(a, b) || mayBeCopies(b, a)) {
      throw new Refusal(
          a instanceof Text ? Diagnostic.STRING : Diagnostic.IDENTITY,
          Descriptors.simpleName(a.className()));
    }
    return builder.and(isNull(a), isNull(b));
  }

  /** Whether {@code a} is held by value, in a way that hides whether it is the object {@code b}. */
  private boolean mayBeCopies(JavaValue a, JavaValue b) {
    boolean anonymous =
        !(a instanceof Mutable
            || a instanceof HostObject
            || a == Null.NULL
            || a instanceof Frozen frozen && frozen.identity() instanceof Mutable);
    if (!anonymous || b instanceof Array || b instanceof Mutable || b == Null.NULL) {
      return false;
    }
    return b instanceof HostObject
        ? machine.classes.isSubtype(a.className(), b.className())
        : a.className().equals(b.className());
  }

  /** Java's {@code instanceof}. */
  public Value isInstance(JavaValue reference, String type) {
    if (reference instanceof Choice) {
      return machine.control.test(reference, option -> isInstance(option, type));
    } else if (reference == Null.NULL) {
      return Value.FALSE;
    }
    Value present = machine.builder.not(isNull(reference));
    if (machine.classes.isSubtype(reference.className(), type)) {
      return present;
    } else if (reference instanceof Lambda lambda) {
      for (String marker : machine.hostClasses.lambdas.markers(lambda)) {
        if (machine.classes.isSubtype(marker, type)) {
          return Value.TRUE;
        }
      }
    } else if (reference instanceof HostObject object && !machine.hostClasses.isExact(object)) {
      JavaValue matches =
          machine.hostClasses.dispatch(object, exact -> new Primitive(isInstance(exact, type)));
      return machine.builder.and(present, JavaValue.valueOf(matches));
    }
    return Value.FALSE;
  }

  /** A checked cast. */
  public JavaValue cast(JavaValue reference, String type) {
    if (reference instanceof Choice) {
      return machine.control.dispatch(reference, option -> cast(option, type));
    } else if (reference == Null.NULL || machine.classes.isSubtype(reference.className(), type)) {
      return reference;
    }
    Value isInstance = isInstance(reference, type);
    machine.check(
        machine.builder.or(isNull(reference), isInstance),
        Explanations.badCast(machine, reference, type));
    if (isInstance.is(0)) {
      return Null.NULL;
    }
    return reference instanceof HostObject object ? machine.host.narrow(object, type) : reference;
  }

  /** Java's {@code getClass()}. */
  public JavaValue classOf(JavaValue object) {
    if (object instanceof HostObject unknown && !machine.hostClasses.isExact(unknown)) {
      return machine.hostClasses.dispatch(unknown, exact -> access(exact, this::classOf));
    } else if (object instanceof EnumConstant constant) {
      return machine.enums.dispatch(constant, References::classLiteral);
    } else if (object instanceof Lambda
        || object instanceof Array && !Descriptors.isArray(object.className())) {
      // A kernel knows these by an interface, which is not their class.
      return classLiteral(
          object instanceof Lambda lambda ? lambda.shape() : object.className() + "$View");
    }
    return classLiteral(object.className());
  }
}
