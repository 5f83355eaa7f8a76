package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exceptions that a kernel makes. Each is an object like any other, but for the fields of
 * Throwable: the first holds its message, the second where it was made, the third its cause, and
 * the others nothing.
 */
public final class Exceptions {
  static final int MESSAGE = 0;
  private static final int ORIGIN = 1;
  static final int CAUSE = 2;

  /** A position that is equal only to itself, which is quick to tell. */
  private static final class Origin {
    final Position position;

    Origin(Position position) {
      this.position = position;
    }
  }

  private final HeapMachine machine;

  Exceptions(HeapMachine machine) {
    this.machine = machine;
  }

  boolean isException(String className) {
    return machine.classes.isSubtype(className, Descriptors.THROWABLE);
  }

  /** Notes where the constructor of an exception was called, which its stack trace shows. */
  void noteOrigin(Mutable exception) {
    Origin origin = new Origin(machine.builder.position());
    machine.state.write(exception, ORIGIN, new Opaque(Descriptors.OBJECT, origin));
  }

  /** The object that a handler gets for a failed check. */
  Mutable of(Fault fault, Value... arguments) {
    String className = fault.exception().replace('.', '/');
    Mutable exception =
        machine.state.allocate(className, machine.allocations.initialFields(className));
    machine.state.write(
        exception,
        MESSAGE,
        fault.message() == null
            ? Null.NULL
            : new Text(fault.message(), fault.formats(), JavaValue.primitives(List.of(arguments))));
    noteOrigin(exception);
    return exception;
  }

  /** Expands a method of Throwable. Suppressed exceptions are dropped. */
  public @Nullable JavaValue expand(MethodCall call) {
    if (call.arguments().isEmpty() || !(call.argument(0) instanceof Mutable exception)) {
      return null;
    }
    return switch (call.name()) {
      case "<init>" -> {
        JavaValue first = call.arguments().size() == 1 ? Null.NULL : call.argument(1);
        JavaValue message =
            call.descriptor().startsWith("(Ljava/lang/Throwable;")
                ? machine.control.dispatch(first, this::describe)
                : first;
        machine.state.write(exception, MESSAGE, message);
        int cause = Descriptors.parameters(call.descriptor()).indexOf("Ljava/lang/Throwable;");
        if (cause >= 0) {
          machine.state.write(exception, CAUSE, call.argument(cause + 1));
        }
        yield Null.NULL;
      }
      case "getMessage" -> machine.state.contents(exception).get(MESSAGE);
      case "toString" -> describe(exception);
      case "getCause" -> machine.state.contents(exception).get(CAUSE);
      case "initCause" -> {
        machine.state.write(exception, CAUSE, call.argument(1));
        yield exception;
      }
      case "addSuppressed" -> exception;
      default -> throw new Refusal(Diagnostic.UNSUPPORTED_CALL, "Throwable." + call.name());
    };
  }

  /** What {@code toString} gives for an exception, and null for null. */
  JavaValue describe(JavaValue exception) {
    if (exception == Null.NULL) {
      return exception;
    }
    String name = exception.className().replace('/', '.');
    return machine.control.dispatch(
        machine.state.contents(own(exception)).get(MESSAGE),
        message ->
            message == Null.NULL
                ? new Text(name)
                : machine.messages.append(new Text(name + ": "), message, ""));
  }

  private static Mutable own(JavaValue exception) {
    if (exception instanceof Mutable made) {
      return made;
    }
    throw new Refusal(Diagnostic.UNSUPPORTED, "an exception that it did not make");
  }

  /** Throws an exception. */
  public UnreachableCode raise(JavaValue reference) {
    machine.references.access(reference, exception -> raise(own(exception)));
    throw new IllegalStateException("a throw has returned");
  }

  private JavaValue raise(Mutable exception) {
    if (machine.handlers.catches(exception.className().replace('/', '.'))) {
      throw machine.handlers.enter(exception);
    }
    List<JavaValue> contents = machine.state.contents(exception);
    return machine.control.dispatch(
        contents.get(ORIGIN),
        origin ->
            machine.control.dispatch(
                contents.get(MESSAGE),
                message -> {
                  endLaunch(exception, message, ((Origin) ((Opaque) origin).content()).position);
                  throw machine.control.unreachable();
                }));
  }

  private void endLaunch(Mutable exception, JavaValue message, Position origin) {
    machine.builder.at(origin);
    String name = exception.className().replace('/', '.');
    if (message instanceof Text text && hasMoreThanMessage(exception)) {
      new ExceptionRecipe(machine).raiseWithMessage(exception, text);
    } else if (message instanceof Text text) {
      Value[] arguments = JavaValue.values(text.parts()).toArray(new Value[0]);
      machine.builder.check(
          Value.FALSE, new Fault(name, text.template(), text.formats()), arguments);
    } else if (message != Null.NULL || hasMoreThanMessage(exception)) {
      new ExceptionRecipe(machine).raise(exception);
    } else {
      machine.builder.check(Value.FALSE, new Fault(name, null, ""));
    }
  }

  private boolean hasMoreThanMessage(Mutable exception) {
    return machine.state.contents(exception).get(CAUSE) != Null.NULL
        || machine.classes.layout(exception.className()).stream()
            .anyMatch(field -> !field.owner.isPlatform);
  }
}
