package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.flow.Code;
import dev.merapi.translator.ir.Member;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldInsnNode;

/**
 * The canonical constructor, by which the host makes a record again from its components. It may
 * check them, but must store them as they are.
 */
final class RecordConstructors {
  private RecordConstructors() {}

  /** The canonical constructor of a record that leaves the kernel. */
  static Member requirePlain(Machine machine, String className) {
    List<JavaField> fields = machine.classes.layout(className);
    StringBuilder descriptor = new StringBuilder("(");
    Map<String, Integer> slots = new HashMap<>();
    int end = 1;
    for (JavaField field : fields) {
      descriptor.append(field.descriptor);
      slots.put(field.name, end);
      end += field.descriptor.equals("J") || field.descriptor.equals("D") ? 2 : 1;
    }
    Member constructor = new Member(className, "<init>", descriptor + ")V");
    JavaMethod method = machine.classes.method(className, "<init>", constructor.descriptor());
    Code code = method.code();
    for (int index = 0; index < code.size(); index++) {
      int assigned = code.slotWritten(index);
      if (assigned >= 0 && assigned < end
          || code.at(index) instanceof FieldInsnNode store
              && store.getOpcode() == Opcodes.PUTFIELD
              && store.owner.equals(className)
              && !(code.slotRead(index - 2) == 0
                  && Objects.equals(slots.get(store.name), code.slotRead(index - 1)))) {
        throw new Refusal(Diagnostic.CHANGING_CONSTRUCTOR, Descriptors.simpleName(className));
      }
    }
    return constructor;
  }
}
