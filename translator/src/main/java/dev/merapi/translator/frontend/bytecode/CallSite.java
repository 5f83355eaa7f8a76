package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.frontend.heap.MethodCall;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import java.util.List;

/** A call that an intrinsic may replace. */
public record CallSite(BytecodeMachine machine, MethodName method, List<JavaValue> arguments)
    implements MethodCall {
  public Builder builder() {
    return machine.builder;
  }
}
