package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** A method and what it is called with. */
public interface MethodCall {
  MethodName method();

  /** These start with the receiver, if there is one. */
  List<JavaValue> arguments();

  default String name() {
    return method().name();
  }

  default String descriptor() {
    return method().descriptor();
  }

  default JavaValue argument(int index) {
    return arguments().get(index);
  }

  /** An argument that is a primitive. */
  default Value value(int index) {
    return JavaValue.valueOf(arguments().get(index));
  }
}
