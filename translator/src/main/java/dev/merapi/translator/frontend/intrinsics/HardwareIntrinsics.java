package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Type;
import java.util.Locale;

/** The methods by which the number library reaches the device's own instructions. */
final class HardwareIntrinsics {
  private HardwareIntrinsics() {}

  static JavaValue expand(CallSite call) {
    Builder builder = call.builder();
    if (call.name().equals("outOfLine")) {
      builder.effect(Opcode.OUT_OF_LINE, null);
      return Null.NULL;
    }
    if (call.argument(0) instanceof EnumConstant constant) {
      Quirk quirk = Quirk.values()[(int) constant.ordinal().bits()];
      return new Primitive(builder.convert(builder.emit(Opcode.QUIRK, quirk, Type.BOOL), Type.I32));
    }
    Value[] operands = JavaValue.values(call.arguments()).toArray(new Value[0]);
    return new Primitive(
        switch (call.name()) {
          case "isBelowUnsigned" ->
              builder.convert(builder.emit(Opcode.UNSIGNED_LT, operands), Type.I32);
          case "unsignedMultiplyHigh" -> builder.emit(Opcode.UNSIGNED_MUL_HIGH, operands);
          default ->
              builder.emit(Opcode.NATIVE, function(call.name()), operands[0].type(), operands);
        });
  }

  private static NativeFunction function(String method) {
    return switch (method) {
      case "mulAdd" -> NativeFunction.FMA;
      case "inverseSqrt" -> NativeFunction.INVERSE_SQRT;
      default -> NativeFunction.valueOf(method.toUpperCase(Locale.ROOT));
    };
  }
}
