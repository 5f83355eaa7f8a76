package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.heap.Boxes;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Value;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Sends calls of the JDK to the package {@code substitutes}, and expands the reflection there. */
final class Substitutes {

  private static final int MAX_SERIAL_SORT = 256;

  private Substitutes() {}

  /** Expands a method of Arrays that has a substitute, which serves all types of element. */
  static @Nullable JavaValue expandArrays(CallSite call) {
    String array = Descriptors.parameters(call.descriptor()).get(0);
    if (call.name().equals("sort") && call.machine().deviceDepth == 0 && !isShort(call)) {
      throw new Refusal(Diagnostic.SERIAL_SORT);
    }
    String descriptor =
        array.length() == 2
            ? call.descriptor().replace(array, Descriptors.descriptor(Descriptors.OBJECT))
            : call.descriptor();
    return inline(call, "JdkArrays", descriptor);
  }

  private static boolean isShort(CallSite call) {
    Value length = call.machine().elements.length(call.argument(0));
    return length.isConstant() && length.bits() <= MAX_SERIAL_SORT;
  }

  /** Inlines the method of a substitute that has the call's name, or gives null if none has. */
  static @Nullable JavaValue inline(CallSite call, String owner, String descriptor) {
    BytecodeMachine machine = call.machine();
    JavaMethod substitute =
        machine.classes.get(JavaClass.SUBSTITUTES + owner).method(call.name(), descriptor);
    return substitute == null || substitute.has(Opcodes.ACC_PRIVATE)
        ? null
        : machine.calls.inline(substitute, call.arguments(), machine.options());
  }

  /** Expands a method of {@code java.lang.reflect.Array}, which Scala's generic code calls too. */
  static @Nullable JavaValue expandReflection(CallSite call) {
    BytecodeMachine machine = call.machine();
    if (!machine.state.activation.method().owner.name.startsWith(JavaClass.SUBSTITUTES)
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
            case "get" -> Boxes.box(machine.elements.loadUnchecked(array, call.value(1)), element);
            case "set" -> {
              JavaValue value = machine.boxes.unbox(call.argument(2), element);
              machine.elements.storeUnchecked(array, call.value(1), value);
              yield Null.NULL;
            }
            default -> new Primitive(machine.elements.lengthOf(array));
          };
        });
  }
}
