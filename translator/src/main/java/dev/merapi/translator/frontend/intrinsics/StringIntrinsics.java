package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import org.jspecify.annotations.Nullable;

/** The methods that read a constant string, and the tests and conversions of characters. */
final class StringIntrinsics {
  private static final Fault SUPPLEMENTARY =
      new Fault(
          Fault.LIMIT,
          "A kernel can classify only characters up to U+FFFF, and not the code point "
              + Fault.ARGUMENT,
          "I");

  private StringIntrinsics() {}

  /** Expands a call on a string that is a constant. */
  static @Nullable JavaValue expand(CallSite call, String text) {
    return switch (call.name()) {
      case "length" -> new Primitive(Value.of(text.length()));
      case "hashCode" -> new Primitive(Value.of(text.hashCode()));
      case "equals" ->
          call.machine().control.dispatch(call.argument(1), other -> equal(text, other));
      case "charAt" -> charAt(call.machine(), text, call.value(1));
      default ->
          Substitutes.inline(
              call, "JdkStrings", "(Ljava/lang/String;" + call.descriptor().substring(1));
    };
  }

  private static JavaValue equal(String text, JavaValue other) {
    if (other instanceof HostObject || (other instanceof Text built && !built.parts().isEmpty())) {
      throw new Refusal(Diagnostic.STRING);
    }
    return new Primitive(
        Value.of(other instanceof Text constant && constant.template().equals(text) ? 1 : 0));
  }

  /** Picks a character from constants, each of which holds four or eight of them. */
  private static JavaValue charAt(BytecodeMachine machine, String text, Value index) {
    Builder builder = machine.builder;
    Value inside = builder.emit(Opcode.UNSIGNED_LT, index, Value.of(text.length()));
    machine.check(inside, outOfBounds(text.length()), index);
    int width = Byte.SIZE;
    for (int i = 0; i < text.length(); i++) {
      width = text.charAt(i) > 0xFF ? Character.SIZE : width;
    }
    int perWord = Long.SIZE / width;
    Value word = Value.of(0L);
    for (int first = 0; first < text.length(); first += perWord) {
      long packed = 0;
      for (int i = first; i < Math.min(first + perWord, text.length()); i++) {
        packed |= (long) text.charAt(i) << (i - first) * width;
      }
      Value reached = first == 0 ? Value.TRUE : builder.le(Value.of(first), index);
      word = builder.select(reached, Value.of(packed), word);
    }
    Value shifted = builder.emit(Opcode.UNSIGNED_SHR, word, builder.mul(index, width));
    return new Primitive(
        builder.and(builder.convert(shifted, Type.I32), Value.of((1 << width) - 1)));
  }

  /** The wording changed in Java 18. */
  private static Fault outOfBounds(int length) {
    String message =
        Runtime.version().feature() == 17
            ? "String index out of range: " + Fault.ARGUMENT
            : "Index " + Fault.ARGUMENT + " out of bounds for length " + length;
    return new Fault("java.lang.StringIndexOutOfBoundsException", message, "I");
  }

  /** Expands a method of Character that needs Unicode's tables. */
  static @Nullable JavaValue expandCharacter(CallSite call) {
    JavaValue result =
        Substitutes.inline(call, "JdkCharacters", call.descriptor().replace('C', 'I'));
    if (result != null && call.descriptor().startsWith("(I")) {
      Builder builder = call.builder();
      Value beyond = builder.add(call.value(0), -Character.MIN_SUPPLEMENTARY_CODE_POINT);
      Value count = Value.of(Character.MAX_CODE_POINT + 1 - Character.MIN_SUPPLEMENTARY_CODE_POINT);
      builder.check(
          builder.not(builder.emit(Opcode.UNSIGNED_LT, beyond, count)),
          SUPPLEMENTARY,
          call.value(0));
    }
    return result;
  }
}
