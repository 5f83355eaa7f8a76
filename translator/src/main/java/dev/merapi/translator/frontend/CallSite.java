package dev.merapi.translator.frontend;

import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.List;

/**
 * A call that an intrinsic may replace.
 *
 * @param arguments these start with the receiver, if there is one
 */
record CallSite(Machine machine, MethodName method, List<JavaValue> arguments) {
  Builder builder() {
    return machine.builder;
  }

  String name() {
    return method.name();
  }

  String descriptor() {
    return method.descriptor();
  }

  JavaValue argument(int index) {
    return arguments.get(index);
  }

  /** An argument that is a primitive. */
  Value value(int index) {
    return JavaValue.valueOf(arguments.get(index));
  }
}
