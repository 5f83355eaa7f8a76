package dev.merapi.translator.frontend.classfile;

import java.nio.ByteBuffer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Opens class files with whichever version of ASM the application has ended up with. */
public final class ClassFiles {
  private static final int VERSION_OFFSET = 6;

  private static final boolean ASM_WILL_DO = hasNewestMethod();

  private ClassFiles() {}

  /**
   * Opens a class file. Nothing that a kernel can use changed from Java 17 to Java 25, so those
   * files pass for the former, which an older ASM accepts.
   *
   * @throws IllegalArgumentException if the file is too new
   * @throws IllegalStateException if ASM is too old
   */
  public static ClassReader reader(byte[] classFile) {
    if (!ASM_WILL_DO) {
      throw new IllegalStateException(
          "Merapi needs ASM 9.6 or later, but the application brings an older one. Depend on a newer org.ow2.asm:asm.");
    }
    ByteBuffer file = ByteBuffer.wrap(classFile.clone());
    int version = file.getShort(VERSION_OFFSET);
    if (Opcodes.V17 < version && version <= Opcodes.V25) {
      file.putShort(VERSION_OFFSET, (short) Opcodes.V17);
    }
    return new ClassReader(file.array());
  }

  /** Tries the newest method that Merapi, or the rest of ASM, calls. */
  private static boolean hasNewestMethod() {
    try {
      return Type.getArgumentCount("()V") == 0;
    } catch (NoSuchMethodError absent) {
      return false;
    }
  }
}
