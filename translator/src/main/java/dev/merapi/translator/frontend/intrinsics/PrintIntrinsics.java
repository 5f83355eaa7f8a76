package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Printout;
import java.util.ArrayList;
import java.util.IllegalFormatException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code print}, {@code println} and {@code printf}, on {@code System.out} and {@code err}. */
final class PrintIntrinsics {

  private static final String FORMATTED =
      "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/io/PrintStream;";

  private final BytecodeMachine machine;
  private final boolean isError;
  private final String format;

  private PrintIntrinsics(BytecodeMachine machine, JavaValue stream, String format) {
    this.machine = machine;
    this.isError = ((Opaque) stream).content().equals("err");
    this.format = format;
  }

  static @Nullable JavaValue expand(CallSite call) {
    if (call.arguments().isEmpty() || !(call.argument(0) instanceof Opaque)) {
      return null;
    }
    return switch (call.name()) {
      case "print" -> print(call, "%s");
      case "println" -> print(call, call.arguments().size() == 1 ? "%n" : "%s%n");
      case "printf", "format" -> call.descriptor().equals(FORMATTED) ? printFormatted(call) : null;
      case "flush" -> Null.NULL;
      default -> null;
    };
  }

  private static JavaValue print(CallSite call, String format) {
    List<JavaValue> items = new ArrayList<>();
    for (String type : Descriptors.parameters(call.descriptor())) {
      items.add(call.machine().messages.append(new Text(""), call.argument(1), type));
    }
    return new PrintIntrinsics(call.machine(), call.argument(0), format).resolve(items, 0);
  }

  private static JavaValue printFormatted(CallSite call) {
    BytecodeMachine machine = call.machine();
    if (!(call.argument(1) instanceof Text format
        && format.parts().isEmpty()
        && call.argument(2) instanceof Mutable arguments)) {
      throw new Refusal(
          Diagnostic.UNSUPPORTED, "printf without a constant format and a list of arguments");
    }
    new PrintIntrinsics(machine, call.argument(0), format.template())
        .resolve(machine.state.contents(arguments), 0);
    return call.argument(0);
  }

  /** Branches until each item from {@code index} on is one string or one box, and then prints. */
  private JavaValue resolve(List<JavaValue> items, int index) {
    if (index == items.size()) {
      emit(items);
      return Null.NULL;
    }
    return machine.control.dispatch(
        items.get(index),
        item -> {
          List<JavaValue> resolved = new ArrayList<>(items);
          if (item instanceof Text
              || (item instanceof Frozen && Descriptors.unboxed(item.className()) != null)) {
            resolved.set(index, item);
            return resolve(resolved, index + 1);
          }
          resolved.set(index, machine.messages.append(new Text(""), item, ""));
          return resolve(resolved, index);
        });
  }

  private void emit(List<JavaValue> resolved) {
    List<Printout.Item> items = new ArrayList<>();
    List<Value> operands = new ArrayList<>();
    for (JavaValue item : resolved) {
      items.add(
          item instanceof Text text
              ? new Printout.Item(text.template(), text.formats())
              : new Printout.Item(
                  null, Objects.requireNonNull(Descriptors.unboxed(item.className()))));
      operands.addAll(JavaValue.values(((JavaValue.Composite) item).parts()));
    }
    Printout printout = new Printout(isError, format, items);
    try {
      String unused = printout.text(new long[operands.size()]);
    } catch (IllegalFormatException e) {
      throw new Refusal(
          Diagnostic.UNSUPPORTED,
          "a format that does not fit its arguments (" + e.getMessage() + ")");
    }
    machine.builder.instruction(Opcode.PRINT, printout, operands, List.of());
  }
}
