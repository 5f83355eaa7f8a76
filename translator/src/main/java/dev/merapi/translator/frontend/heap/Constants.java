package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Value;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;

/** The values of the constants that class files hold and instructions push. */
public final class Constants {
  private Constants() {}

  public static JavaValue of(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (node instanceof LdcInsnNode load) {
      return of(load.cst);
    } else if (node instanceof IntInsnNode push) {
      return of(push.operand);
    } else if (opcode == Opcodes.ACONST_NULL) {
      return Null.NULL;
    } else if (opcode <= Opcodes.ICONST_5) {
      return of(opcode - Opcodes.ICONST_0);
    } else if (opcode <= Opcodes.LCONST_1) {
      return of((long) opcode - Opcodes.LCONST_0);
    } else if (opcode <= Opcodes.FCONST_2) {
      return of((float) (opcode - Opcodes.FCONST_0));
    }
    return of((double) (opcode - Opcodes.DCONST_0));
  }

  /** An entry of a constant pool. */
  static JavaValue of(Object constant) {
    if (constant instanceof Integer number) {
      return new Primitive(Value.of(number.intValue()));
    } else if (constant instanceof Long number) {
      return new Primitive(Value.of(number.longValue()));
    } else if (constant instanceof Float number) {
      return new Primitive(Value.of(number.floatValue()));
    } else if (constant instanceof Double number) {
      return new Primitive(Value.of(number.doubleValue()));
    } else if (constant instanceof String text) {
      return new Text(text);
    } else if (constant instanceof org.objectweb.asm.Type type) {
      return References.classLiteral(type.getInternalName());
    }
    throw new Refusal(Diagnostic.UNSUPPORTED, "a method handle or a computed constant");
  }

  /** The int that an instruction pushes, if it pushes a constant one. */
  static @Nullable Integer pushedInt(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    return opcode >= Opcodes.ICONST_M1
            && opcode <= Opcodes.SIPUSH
            && of(node) instanceof Primitive number
        ? (int) number.value().bits()
        : null;
  }
}
