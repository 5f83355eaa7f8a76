package dev.merapi.translator.frontend;

import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import java.util.List;

/** A call that an intrinsic may replace. */
record CallSite(BytecodeMachine machine, MethodName method, List<JavaValue> arguments)
    implements MethodCall {
  Builder builder() {
    return machine.builder;
  }
}
