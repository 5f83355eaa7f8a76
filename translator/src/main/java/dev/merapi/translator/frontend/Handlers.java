package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.frontend.flow.Code;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Exception handlers, which a kernel never runs. That is right when nothing in the {@code try} can
 * fault, or when the handler is a {@code finally} that lets the exception go on: a failed launch
 * does not promise its stores.
 */
final class Handlers {
  /** Stands for javac's handler around the accessors of a record pattern, which is never null. */
  private static final String PATTERN = "java/lang/MatchException";

  private final ClassPool classes;

  /** The exceptions that are caught at each position. A position inside a try is never shared. */
  private final IdentityHashMap<Position, List<String>> caught = new IdentityHashMap<>();

  Handlers(ClassPool classes) {
    this.classes = classes;
  }

  /** Notes the handlers that cover an instruction. */
  void note(Position position, JavaMethod method, int index) {
    Code code = method.code();
    List<String> types = new ArrayList<>();
    for (TryCatchBlockNode block : method.node().tryCatchBlocks) {
      int handler = code.indexOf(block.handler);
      if (code.indexOf(block.start) <= index
          && index < code.indexOf(block.end)
          && !(block.type == null && rethrows(code, handler))) {
        types.add(caughtType(block, code.at(Math.min(handler + 1, code.size() - 1))));
      }
    }
    if (!types.isEmpty()) {
      caught.put(position, types);
    }
  }

  private static String caughtType(TryCatchBlockNode block, AbstractInsnNode second) {
    if (second instanceof TypeInsnNode made && made.desc.equals(PATTERN)) {
      return PATTERN;
    }
    return block.type == null ? Descriptors.THROWABLE : block.type;
  }

  /** Whether a position, or that of any of its callers, is inside a try. */
  boolean cover(Position position) {
    Position at = position;
    while (at != null && !caught.containsKey(at)) {
      at = at.caller();
    }
    return at != null;
  }

  /** Whether a handler runs on to throw what it caught, with no way out before that. */
  private static boolean rethrows(Code code, int handler) {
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

  /** Refuses a check whose exception a handler around it, in any caller, would catch. */
  void refuseIfCaught(Instruction check) {
    Fault fault = check.opcode() == Opcode.CHECK ? check.attribute(Fault.class) : Fault.INDEX;
    String thrown = fault.exception().replace('.', '/');
    for (Position at = check.position(); at != null && !caught.isEmpty(); at = at.caller()) {
      for (String type : caught.getOrDefault(at, List.of())) {
        if (type.equals(PATTERN) ? fault != Fault.NULL : classes.isSubtype(thrown, type)) {
          throw new TranslationException(
              Diagnostic.CATCH, check.position(), Descriptors.simpleName(thrown));
        }
      }
    }
  }
}
