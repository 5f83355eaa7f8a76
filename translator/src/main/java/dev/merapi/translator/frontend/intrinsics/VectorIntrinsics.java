package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Signs;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wide loads and stores of a grid kernel, and products of packed bytes. */
final class VectorIntrinsics {
  private static final String WORDS = GridIntrinsics.PACKAGE + "Int4";
  private static final int WORDS_BYTES = 16;

  private VectorIntrinsics() {}

  static @Nullable JavaValue expand(CallSite call) {
    boolean packed = call.method().owner().endsWith("Packed");
    // Parallel loops are left their single accesses, which the scheduler understands and widens.
    if (call.machine().grid == null) {
      return null;
    }
    return switch (call.name()) {
      case "load" -> load(call, packed);
      case "store" ->
          packed ? store(call, call.argument(2), 0, true) : store(call, call.argument(0), 1, false);
      case "dot" -> packed ? dot(call, Signs.BOTH) : null;
      case "dotUnsigned" -> dot(call, Signs.NEITHER);
      case "dotMixed" -> dot(call, Signs.FIRST);
      default -> null;
    };
  }

  private static @Nullable JavaValue load(CallSite call, boolean packed) {
    if (!(present(call, 0) instanceof Array array) || array.local()) {
      return null;
    }
    String vector = packed ? WORDS : call.method().owner();
    int components = call.machine().classes.layout(vector).size();
    check(call.machine(), array, call.value(1), packed ? wordsLength(array) : components);
    List<Type> types =
        Collections.nCopies(components, packed ? Type.I32 : array.value().type().loaded());
    List<Value> loaded =
        call.builder()
            .instruction(
                packed ? Opcode.LOAD_WORDS : Opcode.LOAD_WIDE,
                packed ? false : null,
                List.of(array.value(), call.value(1)),
                types);
    return new Frozen(vector, JavaValue.primitives(loaded), null);
  }

  private static @Nullable JavaValue store(
      CallSite call, JavaValue vector, int first, boolean packed) {
    if (!(present(call, first) instanceof Array array)
        || array.local()
        || !(vector instanceof Frozen components)) {
      return null;
    }
    Value index = call.value(first + 1);
    check(call.machine(), array, index, packed ? wordsLength(array) : components.parts().size());
    List<Value> operands = new ArrayList<>(List.of(array.value(), index));
    operands.addAll(JavaValue.values(components.parts()));
    call.builder()
        .instruction(
            packed ? Opcode.STORE_WORDS : Opcode.STORE_WIDE,
            packed ? false : null,
            operands,
            List.of());
    return Null.NULL;
  }

  /** An array that might have been null would otherwise be left to single accesses. */
  private static JavaValue present(CallSite call, int argument) {
    return call.machine().references.requireNonNull(call.argument(argument));
  }

  private static int wordsLength(Array array) {
    return WORDS_BYTES / array.value().type().kind().bytes();
  }

  /** Fails with the first index that single accesses would have failed at. */
  private static void check(BytecodeMachine machine, Array array, Value index, int count) {
    Builder builder = machine.builder;
    Value length = machine.elements.length(array);
    machine.checkIndex(index, length);
    Value room = builder.min(builder.sub(length, index), Value.of(count - 1));
    machine.checkIndex(builder.add(index, room), length);
  }

  private static @Nullable JavaValue dot(CallSite call, Signs signs) {
    return call.machine().target.has(Feature.INTEGER_DOT_PRODUCT)
        ? new Primitive(
            call.builder().emit(Opcode.PACKED_DOT, signs, Type.I32, call.value(0), call.value(1)))
        : null;
  }
}
