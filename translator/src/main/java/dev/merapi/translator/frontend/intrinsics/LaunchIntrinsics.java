package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.bytecode.GridLaunch;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.input.MethodName;
import java.util.List;
import org.objectweb.asm.Opcodes;

/** Launches from inside a kernel, which are calls: all of it runs in the outer launch. */
final class LaunchIntrinsics {

  /** The runtime's kernels behind {@code Gpu.forEach}, which have the same descriptors. */
  private static final String LOOPS = "dev/merapi/internal/ForEach";

  private static final List<String> LOOP_NAMES = List.of("line", "plane", "volume");

  private LaunchIntrinsics() {}

  static JavaValue expand(CallSite call) {
    BytecodeMachine machine = call.machine();
    String name = call.name();
    List<JavaValue> arguments = call.arguments();
    if (name.equals("launch")) {
      String owner = Descriptors.className(Descriptors.parameters(call.descriptor()).get(0));
      return machine.calls.invoke(
          Opcodes.INVOKEINTERFACE, onlyMethod(machine, owner), GridLaunch.mark(arguments, 1));
    } else if (name.equals("forEach") || name.startsWith("reduce")) {
      String kernel = name.equals("forEach") ? LOOP_NAMES.get(arguments.size() - 2) : name;
      // The body is the calling kernel's own code, so it keeps that kernel's options.
      return machine.calls.inline(
          machine.classes.method(LOOPS, kernel, call.descriptor()), arguments, machine.options());
    }
    throw new Refusal(Diagnostic.UNSUPPORTED_CALL, "Gpu." + name);
  }

  private static MethodName onlyMethod(BytecodeMachine machine, String functionalInterface) {
    return machine.classes.get(functionalInterface).methods().iterator().next().methodName();
  }
}
