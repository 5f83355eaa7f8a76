package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaClass;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * The canonical constructor, by which the host makes a record again from its components. That
 * second run must not show: it may check the components, but must store them as they are, have no
 * other effect, and decide as the first run did.
 */
public final class RecordConstructors {
  private static final Pattern STORING_CALLS =
      Pattern.compile(
          "dev/merapi/kernel/(Atomic[.].*|\\w+Array[.](set|copyFrom|copyTo))"
              + "|java/lang/System[.]arraycopy|java/util/Arrays[.](fill|sort)");

  private RecordConstructors() {}

  /** The canonical constructor of a record that leaves the kernel. */
  public static Member requirePlain(HeapMachine machine, String className) {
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
    MethodCode code = method.code();
    for (int index = 0; index < code.size(); index++) {
      int assigned = code.slotWritten(index);
      if (assigned >= 0 && assigned < end
          || code.at(index) instanceof FieldInsnNode store
              && store.getOpcode() == Opcodes.PUTFIELD
              && store.owner.equals(className)
              && !(code.slotRead(index - 2) == 0
                  && Objects.equals(slots.get(store.name), code.slotRead(index - 1)))) {
        throw new Refusal(
            Diagnostic.CHANGING_CONSTRUCTOR,
            Descriptors.simpleName(className),
            "changes its arguments");
      }
    }
    String effect = effectOf(machine, method);
    if (effect != null) {
      throw new Refusal(Diagnostic.CHANGING_CONSTRUCTOR, Descriptors.simpleName(className), effect);
    }
    return constructor;
  }

  /** What would make a second run show, in a constructor or in the user's methods that it names. */
  private static @Nullable String effectOf(HeapMachine machine, JavaMethod constructor) {
    Set<JavaMethod> seen = new HashSet<>(List.of(constructor));
    Deque<JavaMethod> pending = new ArrayDeque<>(seen);
    while (!pending.isEmpty()) {
      JavaMethod method = pending.remove();
      boolean makesArrays = false;
      for (AbstractInsnNode node : method.node().instructions) {
        int opcode = node.getOpcode();
        makesArrays |=
            opcode == Opcodes.NEWARRAY
                || opcode == Opcodes.ANEWARRAY
                || opcode == Opcodes.MULTIANEWARRAY;
        if (stores(node, method) && !makesArrays) {
          return "stores into an array";
        } else if (node instanceof FieldInsnNode access) {
          String effect = effectOf(machine, access, method);
          if (effect != null) {
            return effect;
          }
        } else if (node instanceof MethodInsnNode call && isUsers(machine, call.owner)) {
          JavaMethod callee = machine.classes.method(call.owner, call.name, call.desc);
          if (!callee.owner.isPlatform && !callee.name.startsWith("$") && seen.add(callee)) {
            pending.add(callee);
          }
        }
      }
    }
    return null;
  }

  private static boolean stores(AbstractInsnNode node, JavaMethod method) {
    if (node instanceof MethodInsnNode call) {
      return STORING_CALLS.matcher(call.owner + '.' + call.name).matches();
    } else if (node.getOpcode() == Opcodes.BASTORE) {
      // JaCoCo sets its probes so.
      return method.owner.methods().stream().noneMatch(each -> each.name.startsWith("$jacoco"));
    }
    return node.getOpcode() >= Opcodes.IASTORE && node.getOpcode() <= Opcodes.SASTORE;
  }

  private static @Nullable String effectOf(
      HeapMachine machine, FieldInsnNode access, JavaMethod method) {
    if (PlatformLibrary.standardStream(access.owner, access.name) != null) {
      return "prints";
    } else if (!isUsers(machine, access.owner)) {
      return null;
    }
    JavaField field = machine.classes.field(access.owner, access.name);
    if (access.getOpcode() == Opcodes.PUTSTATIC
        || access.getOpcode() == Opcodes.PUTFIELD && !method.name.equals("<init>")) {
      return "assigns " + field;
    }
    return machine.findings.written.contains(field.owner.name + '.' + field.name)
        ? "reads " + field + ", which the kernel assigns"
        : null;
  }

  private static boolean isUsers(HeapMachine machine, String className) {
    return !JavaClass.isPlatform(className) && machine.classes.find(className) != null;
  }
}
