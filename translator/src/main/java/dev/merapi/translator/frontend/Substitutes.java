package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.JavaValue.Null;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends calls of the JDK to the package {@code substitutes}, and expands the reflection there. */
final class Substitutes {
  static final String PACKAGE = "dev/merapi/translator/substitutes/";

  private static final int MAX_SERIAL_SORT = 256;

  private Substitutes() {}

  /** Expands a method of Arrays on arrays of primitives, if it has a substitute. */
  static @Nullable JavaValue expandArrays(CallSite call) {
    List<String> parameters = Descriptors.parameters(call.descriptor());
    String array = parameters.get(0);
    if (array.length() != 2 || parameters.size() > 3) {
      return null;
    } else if (call.name().equals("sort") && call.machine().deviceDepth == 0 && !isShort(call)) {
      throw new Refusal(Diagnostic.SERIAL_SORT);
    }
    String descriptor =
        call.descriptor().replace(array, Descriptors.descriptor(Descriptors.OBJECT));
    return inline(call, "JdkArrays", descriptor);
  }

  private static boolean isShort(CallSite call) {
    Value length = call.machine().elements.length(call.argument(0));
    return length.isConstant() && length.bits() <= MAX_SERIAL_SORT;
  }

  /** Expands a check of a range of ints. */
  static @Nullable JavaValue expandObjects(CallSite call) {
    return call.descriptor().equals("(III)I")
        ? inline(call, "JdkObjects", call.descriptor())
        : null;
  }

  private static JavaValue inline(CallSite call, String owner, String descriptor) {
    Machine machine = call.machine();
    JavaMethod substitute = machine.classes.method(PACKAGE + owner, call.name(), descriptor);
    return machine.calls.inline(substitute, call.arguments(), machine.options());
  }

  /** Expands a method of {@code java.lang.reflect.Array}, which Scala's generic code calls too. */
  static @Nullable JavaValue expandReflection(CallSite call) {
    Machine machine = call.machine();
    if (!machine.state.activation.method().owner.name.startsWith(PACKAGE)
        && !call.name().equals("getLength")) {
      return null;
    }
    return machine.references.access(
        call.argument(0),
        array -> {
          if (!Descriptors.isArray(array.className())) {
            throw new Refusal(Diagnostic.UNSUPPORTED_CALL, "Array." + call.name());
          }
          String element = Descriptors.element(array.className());
          return switch (call.name()) {
            case "get" ->
                ObjectIntrinsics.box(machine.elements.loadUnchecked(array, call.value(1)), element);
            case "set" -> {
              JavaValue value = machine.lambdas.unbox(call.argument(2), element);
              machine.elements.storeUnchecked(array, call.value(1), value);
              yield Null.NULL;
            }
            default -> new Primitive(machine.elements.lengthOf(array));
          };
        });
  }
}
