package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.frontend.flow.CanonicalCode;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * What a JVM shows of a class that it has loaded: the constant pool and each method's bytecode. It
 * shows no attributes, and so neither exception tables nor the arguments of bootstrap methods.
 */
public final class LoadedCode {
  private static final int MAGIC = 0xCAFEBABE;

  // Tags in a constant pool.
  private static final int UTF8 = 1;
  private static final int CLASS = 7;
  private static final int METHOD = 10;
  private static final int NAME_AND_TYPE = 12;
  private static final int METHOD_HANDLE = 15;

  /** The tags of numbers, classes, strings, method handles and method types. */
  private static final Set<Integer> LOADABLE = Set.of(3, 4, 5, 6, CLASS, 8, METHOD_HANDLE, 16);

  private final int poolCount;
  private final byte[] pool;
  private final Map<String, byte[]> bytecodes;

  /**
   * Takes the parts as a class file has them.
   *
   * @param bytecodes each method's instructions, by its name followed by its descriptor
   */
  public LoadedCode(int poolCount, byte[] pool, Map<String, byte[]> bytecodes) {
    this.poolCount = poolCount;
    this.pool = pool;
    this.bytecodes = bytecodes;
  }

  /**
   * Says how a class file differs, or returns null if it holds this code. Annotations, debug tables
   * and JaCoCo's probes do not count.
   *
   * @param redefined whether the JVM may have merged the constants of several versions
   */
  public @Nullable String differenceFrom(byte[] classFile, boolean redefined) {
    ClassReader loaded = new ClassReader(asClassFile());
    try {
      ClassReader stored = ClassFiles.reader(classFile);
      String difference = differenceOfMethods(methods(stored), methods(loaded));
      return difference != null || hasConstants(constants(loaded), constants(stored), redefined)
          ? difference
          : "its constants differ";
    } catch (IllegalArgumentException e) {
      return "it cannot be read (" + e.getMessage() + ")";
    } catch (IndexOutOfBoundsException e) {
      return "it is damaged";
    }
  }

  private @Nullable String differenceOfMethods(List<MethodNode> stored, List<MethodNode> loaded) {
    Map<String, MethodNode> unmatched = new HashMap<>();
    int next = 0;
    for (String signature : bytecodes.keySet()) {
      unmatched.put(signature, loaded.get(next++));
    }
    CanonicalCode storedCode = new CanonicalCode();
    CanonicalCode loadedCode = new CanonicalCode();
    for (MethodNode method : stored) {
      MethodNode running = unmatched.remove(method.name.concat(method.desc));
      if (running == null) {
        return "only the file has the method " + method.name + method.desc;
      }
      running.desc = method.desc;
      running.access = method.access;
      if (!storedCode.of(method).equals(loadedCode.of(running))) {
        return "the method " + method.name + " differs";
      }
    }
    for (String signature : unmatched.keySet()) {
      // JaCoCo adds these, the second to interfaces.
      if (!signature.startsWith("$jacoco") && !signature.startsWith("<clinit>")) {
        return "the file lacks the method " + signature;
      }
    }
    return null;
  }

  /**
   * Constants stand in for the supertypes, and for what lambdas and concatenations are made of. The
   * JVM and JaCoCo only append to them.
   */
  private static boolean hasConstants(List<Object> loaded, List<Object> stored, boolean anyOrder) {
    return anyOrder
        ? new HashSet<>(loaded).containsAll(stored)
        : stored.equals(loaded.subList(0, Math.min(stored.size(), loaded.size())));
  }

  private static List<Object> constants(ClassReader reader) {
    List<Object> constants = new ArrayList<>();
    char[] buffer = new char[reader.getMaxStringLength()];
    for (int index = 1; index < reader.getItemCount(); index++) {
      int offset = reader.getItem(index);
      if (offset > 0 && LOADABLE.contains(reader.readByte(offset - 1))) {
        constants.add(reader.readConst(index, buffer));
      }
    }
    return constants;
  }

  private static List<MethodNode> methods(ClassReader reader) {
    ClassNode node = new ClassNode();
    reader.accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return node.methods;
  }

  /** Wraps the parts in just enough of a class file for ASM to decode them. Names are dummies. */
  private byte[] asClassFile() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      int code = poolCount;
      int bootstrapMethods = code + 1;
      int type = code + 2;
      int nameAndType = code + 3;
      int method = code + 4;
      int handle = code + 5;
      out.writeInt(MAGIC);
      writeShorts(out, 0, Opcodes.V17, handle + 1);
      out.write(pool);
      for (String name : List.of("Code", "BootstrapMethods")) {
        out.write(UTF8);
        out.writeUTF(name);
      }
      out.write(CLASS);
      writeShorts(out, code);
      out.write(NAME_AND_TYPE);
      writeShorts(out, code, code);
      out.write(METHOD);
      writeShorts(out, type, nameAndType);
      out.write(METHOD_HANDLE);
      out.write(Opcodes.H_INVOKESTATIC);
      writeShorts(out, method);
      // No flags, supertypes or fields.
      writeShorts(out, 0, type, 0, 0, 0, bytecodes.size());
      for (byte[] bytecode : bytecodes.values()) {
        writeMethod(out, code, bytecode);
      }
      writeShorts(out, 1, bootstrapMethods);
      writeBootstrapMethods(out, handle, type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void writeMethod(DataOutputStream out, int code, byte[] bytecode)
      throws IOException {
    writeShorts(out, 0, code, code, 1, code);
    out.writeInt(bytecode.length + Integer.BYTES + 4 * Short.BYTES);
    writeShorts(out, 0, 0);
    out.writeInt(bytecode.length);
    out.write(bytecode);
    writeShorts(out, 0, 0);
  }

  /** Each one's arguments spell its index in binary, with two constants, so that all differ. */
  private void writeBootstrapMethods(DataOutputStream out, int handle, int type)
      throws IOException {
    out.writeInt(Short.BYTES * (1 + poolCount * (2 + Short.SIZE)));
    writeShorts(out, poolCount);
    for (int index = 0; index < poolCount; index++) {
      writeShorts(out, handle, Short.SIZE);
      for (int bit = 0; bit < Short.SIZE; bit++) {
        out.writeShort((index >> bit & 1) == 0 ? type : handle);
      }
    }
  }

  private static void writeShorts(DataOutputStream out, int... values) throws IOException {
    for (int value : values) {
      out.writeShort(value);
    }
  }
}
