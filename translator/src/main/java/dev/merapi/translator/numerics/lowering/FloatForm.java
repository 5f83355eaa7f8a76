package dev.merapi.translator.numerics.lowering;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.RecordComponentVisitor;
import org.objectweb.asm.Type;

/**
 * Derives the number library's code for floats from its code for doubles.
 *
 * <p>Input: a class with no array, that neither duplicates nor discards a double or a long on the
 * stack.
 *
 * <p>Output: every double is a float and every long an int, in constants and in the descriptors of
 * calls too, and {@code Precision.pick} gives its first argument. Stack map frames must be skipped.
 */
public final class FloatForm extends ClassVisitor {
  /** These mean their types as written, and have a method for each precision where it matters. */
  private static final Set<String> LEFT_ALONE =
      Set.of(
          "Encoding",
          "Hardware",
          "QuarterTurns",
          "Saturation",
          "SoftwareInstructions",
          "Term",
          "Wide");

  private FloatForm(ClassVisitor next) {
    super(Opcodes.ASM9, next);
  }

  /** A visitor that passes on the form for floats of any class, given its internal name. */
  public static ClassVisitor of(String name, ClassVisitor next) {
    boolean changes =
        name.startsWith(NumberLibrary.PACKAGE)
            && !LEFT_ALONE.contains(name.substring(NumberLibrary.PACKAGE.length()));
    return changes ? new FloatForm(next) : next;
  }

  @Override
  public RecordComponentVisitor visitRecordComponent(String name, String type, String signature) {
    return super.visitRecordComponent(name, narrow(type), signature);
  }

  @Override
  public FieldVisitor visitField(
      int access, String name, String type, String signature, @Nullable Object value) {
    return super.visitField(
        access, name, narrow(type), signature, value == null ? null : narrowConstant(value));
  }

  @Override
  public @Nullable MethodVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    // Overloads of pick would come to share a descriptor, and nothing calls it any more.
    MethodVisitor next =
        name.equals("pick")
            ? null
            : super.visitMethod(access, name, narrow(descriptor), signature, exceptions);
    int firstSlot = (access & Opcodes.ACC_STATIC) != 0 ? 0 : 1;
    return next == null
        ? null
        : new Instructions(next, firstSlot, Type.getArgumentTypes(descriptor));
  }

  private static String narrow(String descriptor) {
    char[] letters = descriptor.toCharArray();
    for (int i = 0; i < letters.length; i++) {
      if (letters[i] == 'L') {
        i = descriptor.indexOf(';', i);
      } else if (letters[i] == 'D' || letters[i] == 'J') {
        letters[i] = letters[i] == 'D' ? 'F' : 'I';
      }
    }
    return new String(letters);
  }

  private static Object narrowConstant(Object constant) {
    if (constant instanceof Double number) {
      return number.floatValue();
    }
    return constant instanceof Long number ? Integer.valueOf(number.intValue()) : constant;
  }

  private static final class Instructions extends MethodVisitor implements Opcodes {
    private final int firstSlot;
    private final Type[] parameters;

    /** Whether the jump that comes next is to compare two ints, in place of an LCMP. */
    private boolean compares;

    Instructions(MethodVisitor next, int firstSlot, Type[] parameters) {
      super(Opcodes.ASM9, next);
      this.firstSlot = firstSlot;
      this.parameters = parameters;
    }

    @Override
    public void visitInsn(int opcode) {
      switch (opcode) {
        case I2L, L2I, F2D, D2F -> {}
        case LCMP -> compares = true;
        case DUP2, DUP2_X1, DUP2_X2, DUP_X2, POP2 ->
            throw new IllegalArgumentException("the library moves a wide value on the stack");
        default -> super.visitInsn(narrowOpcode(opcode));
      }
    }

    private static int narrowOpcode(int opcode) {
      return switch (opcode) {
        case LCONST_0, LCONST_1 -> opcode - LCONST_0 + ICONST_0;
        case DCONST_0, DCONST_1 -> opcode - DCONST_0 + FCONST_0;
        case DCMPL, DCMPG -> opcode - DCMPL + FCMPL;
        case I2D, L2D, L2F -> I2F;
        case D2I, D2L, F2L -> F2I;
        case LRETURN, DRETURN, LLOAD, DLOAD, LSTORE, DSTORE -> opcode - 1;
        // Among these, each wide instruction comes straight after its narrow one.
        default -> IADD <= opcode && opcode <= LXOR ? opcode - (opcode - IADD) % 2 : opcode;
      };
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
      super.visitJumpInsn(compares ? opcode - IFEQ + IF_ICMPEQ : opcode, label);
      compares = false;
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      super.visitVarInsn(narrowOpcode(opcode), narrowSlot(slot));
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
      super.visitIincInsn(narrowSlot(slot), increment);
    }

    /** Parameters move together. Other variables stay where they were. */
    private int narrowSlot(int slot) {
      int wide = firstSlot;
      for (int i = 0; i < parameters.length; i++) {
        if (wide == slot) {
          return firstSlot + i;
        }
        wide += parameters[i].getSize();
      }
      return slot;
    }

    @Override
    public void visitLdcInsn(Object constant) {
      super.visitLdcInsn(narrowConstant(constant));
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
      super.visitFieldInsn(opcode, owner, name, narrow(type));
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      if (name.equals("pick")) {
        super.visitInsn(POP);
        return;
      }
      String narrowOwner =
          switch (owner) {
            case "java/lang/Double" -> "java/lang/Float";
            case "java/lang/Long" -> "java/lang/Integer";
            default -> owner;
          };
      String narrowName =
          switch (name) {
            case "doubleToRawLongBits" -> "floatToRawIntBits";
            case "longBitsToDouble" -> "intBitsToFloat";
            default -> name;
          };
      super.visitMethodInsn(opcode, narrowOwner, narrowName, narrow(descriptor), isInterface);
    }

    @Override
    public void visitLocalVariable(
        String name, String type, String signature, Label start, Label end, int slot) {
      super.visitLocalVariable(name, narrow(type), signature, start, end, narrowSlot(slot));
    }
  }
}
