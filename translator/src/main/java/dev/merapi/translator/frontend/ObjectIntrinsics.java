package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.JavaValue.Frozen;
import dev.merapi.translator.frontend.JavaValue.Null;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Boxing, the methods of every object, and the checks of {@code Objects}. */
final class ObjectIntrinsics {
  private static final Fault OUT_OF_BOUNDS =
      new Fault("java.lang.IndexOutOfBoundsException", Fault.INDEX.message(), "II");

  private ObjectIntrinsics() {}

  /** Expands {@code Integer.valueOf(int)} and its like. */
  static @Nullable JavaValue box(CallSite call) {
    String primitive =
        call.name().equals("valueOf") ? Descriptors.unboxed(call.method().owner()) : null;
    return primitive != null && call.descriptor().startsWith('(' + primitive + ')')
        ? box(call.argument(0), primitive)
        : null;
  }

  static JavaValue box(JavaValue value, String primitive) {
    return new Frozen(Descriptors.box(primitive), List.of(value), null);
  }

  static @Nullable JavaValue expand(CallSite call) {
    Machine machine = call.machine();
    return switch (call.name()) {
      case "<init>" -> Null.NULL;
      case "requireNonNull" ->
          call.arguments().size() == 1 ? machine.references.requireNonNull(call.argument(0)) : null;
      case "checkIndex" -> call.descriptor().equals("(II)I") ? checkIndex(call) : null;
      case "checkFromToIndex", "checkFromIndexSize" -> Substitutes.expandObjects(call);
      case "wait", "notify", "notifyAll" -> throw new Refusal(Diagnostic.LOCK);
      default -> null;
    };
  }

  private static JavaValue checkIndex(CallSite call) {
    Builder builder = call.builder();
    Value index = call.value(0);
    Value length = call.value(1);
    Value inside = builder.and(builder.le(Value.of(0), index), builder.lt(index, length));
    call.machine().check(inside, OUT_OF_BOUNDS, index, length);
    return call.argument(0);
  }
}
