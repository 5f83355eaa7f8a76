package dev.merapi.translator.frontend.control;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Exception handlers. A fault that one catches becomes a jump to it, unless that would leave a
 * parallel loop or a grid. A handler that only cleans up is not run for a fault that goes on to end
 * the launch, since a failed launch does not promise its stores.
 */
public final class Handlers {
  /** Stands for javac's handler around the accessors of a record pattern, which is never null. */
  private static final String PATTERN = "java/lang/MatchException";

  /**
   * A handler of one inlined call.
   *
   * @param rethrows whether it only cleans up, as a {@code finally} does
   * @param entry null if the method was structured without ways to it
   */
  private record Handler(
      JavaMethod method,
      String type,
      boolean rethrows,
      Control.@Nullable Join entry,
      int deviceDepth) {}

  private final Machine machine;

  /** The handlers around each position, innermost first. A position inside a try is not shared. */
  private final IdentityHashMap<Position, List<Handler>> around = new IdentityHashMap<>();

  Handlers(Machine machine) {
    this.machine = machine;
  }

  /**
   * Notes the handlers that cover an instruction.
   *
   * @param entries the joins at the handlers that it can jump to, by their first instructions
   */
  public void note(
      Position position, JavaMethod method, int index, Map<Integer, Control.Join> entries) {
    MethodCode code = method.code();
    List<Handler> handlers = new ArrayList<>();
    for (TryCatchBlockNode block : method.node().tryCatchBlocks) {
      int start = code.indexOf(block.handler);
      if (code.indexOf(block.start) <= index && index < code.indexOf(block.end)) {
        String type = caughtType(block, code.at(Math.min(start + 1, code.size() - 1)));
        handlers.add(
            new Handler(
                method,
                type,
                type.equals(Descriptors.THROWABLE) && rethrows(code, start),
                entries.get(start),
                machine.deviceDepth));
      }
    }
    if (!handlers.isEmpty()) {
      around.put(position, handlers);
    }
  }

  private static String caughtType(TryCatchBlockNode block, AbstractInsnNode second) {
    if (second instanceof TypeInsnNode made && made.desc.equals(PATTERN)) {
      return PATTERN;
    }
    return block.type == null ? Descriptors.THROWABLE : block.type;
  }

  /** Whether a handler runs on to throw what it caught, with no way out before that. */
  private static boolean rethrows(MethodCode code, int handler) {
    int furthestJump = handler;
    for (int index = handler + 1; index < code.size(); index++) {
      int opcode = code.opcode(index);
      if (opcode == Opcodes.ATHROW) {
        return furthestJump < index
            && code.at(handler) instanceof VarInsnNode store
            && code.at(index - 1) instanceof VarInsnNode load
            && store.var == load.var;
      } else if (code.at(index) instanceof JumpInsnNode jump
          && code.indexOf(jump.label) > handler) {
        furthestJump = Math.max(furthestJump, code.indexOf(jump.label));
      } else if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.RETURN) {
        return false;
      }
    }
    return false;
  }

  /** Whether a position, or that of any of its callers, is inside a try that may catch. */
  public boolean cover(Position position) {
    for (Position at = position; at != null; at = at.caller()) {
      for (Handler handler : around.getOrDefault(at, List.of())) {
        if (!handler.rethrows) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether an exception, named as in a {@link Fault}, would be caught if it were thrown now. */
  public boolean catches(String exception) {
    for (Position at = machine.builder.position();
        at != null && !around.isEmpty();
        at = at.caller()) {
      for (Handler handler : around.getOrDefault(at, List.of())) {
        if (!handler.rethrows && takes(handler, exception)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean takes(Handler handler, String exception) {
    return handler.type.equals(PATTERN)
        ? !exception.equals(Fault.NULL_POINTER)
        : machine.classes.isSubtype(exception.replace('.', '/'), handler.type);
  }

  /** Jumps to the first handler that takes an exception, for which {@link #catches} holds. */
  public UnreachableCode enter(Mutable exception) {
    String name = exception.className().replace('/', '.');
    State frame = machine.state;
    for (Position at = machine.builder.position(); ; at = Objects.requireNonNull(at.caller())) {
      for (Handler handler : around.getOrDefault(at, List.of())) {
        if (takes(handler, name)) {
          return enter(handler, frame, exception);
        }
      }
      frame = Objects.requireNonNull(frame.activation.callerState());
    }
  }

  private UnreachableCode enter(Handler handler, State frame, Mutable exception) {
    if (handler.entry == null || handler.deviceDepth != machine.deviceDepth) {
      machine.findings.catching.add(handler.method);
      throw new TranslationException(
          Diagnostic.CATCH,
          machine.builder.position().outsideKernelApi(),
          Descriptors.simpleName(exception.className()));
    }
    machine.state = frame.withHeap(machine.state.heap).copy();
    machine.state.stack.clear();
    machine.push(exception);
    return machine.control.jump(Opcode.BREAK, handler.entry);
  }
}
