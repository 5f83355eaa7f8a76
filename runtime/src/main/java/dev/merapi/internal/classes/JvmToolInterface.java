package dev.merapi.internal.classes;

import dev.merapi.GpuException;
import dev.merapi.internal.vulkan.Lwjgl;
import dev.merapi.translator.frontend.classfile.LoadedCode;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.JNI;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Pointer;
import org.lwjgl.system.jni.JNINativeInterface;

/**
 * Reads a loaded class's bytecode through JVM TI, which any native caller may ask a running JVM
 * for, with no agent and no flag. From Java 21 on, the first use makes the switching of virtual
 * threads dearer for good, so it is used only where time stamps leave a doubt.
 */
final class JvmToolInterface {
  private static final int VERSION_1_2 = 0x30010200;
  private static final int ERROR_NATIVE_METHOD = 104;

  // Positions, from 1, in the function tables of the JNI and JVM TI specifications.
  private static final int GET_ENV = 7;
  private static final int DEALLOCATE = 47;
  private static final int GET_CLASS_METHODS = 52;
  private static final int GET_METHOD_NAME = 64;
  private static final int GET_BYTECODES = 75;
  private static final int ADD_CAPABILITIES = 142;
  private static final int GET_CONSTANT_POOL = 146;

  // Bits of jvmtiCapabilities, which has 128.
  private static final long CAN_GET_BYTECODES = 1L << 3;
  private static final long CAN_GET_CONSTANT_POOL = 1L << 35;

  private static long environment;

  private JvmToolInterface() {}

  /** Returns the code that the JVM runs for a class, which is linked but not initialised. */
  static LoadedCode codeOf(Class<?> type) {
    link(type);
    return read(type);
  }

  /** The JVM lists only a linked class's methods, and reflection links it. */
  @SuppressWarnings("ReturnValueIgnored")
  private static void link(Class<?> type) {
    try {
      type.getDeclaredFields();
    } catch (NoClassDefFoundError absent) {
      // The types of fields are loaded after linking, and an optional one may be missing.
    }
  }

  private static synchronized LoadedCode read(Class<?> type) {
    if (environment == MemoryUtil.NULL) {
      environment = connect();
    }
    long reference = JNINativeInterface.NewGlobalRef(type);
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.mallocInt(1);
      IntBuffer length = stack.mallocInt(1);
      PointerBuffer pool = stack.mallocPointer(1);
      check(
          call(
              GET_CONSTANT_POOL,
              reference,
              MemoryUtil.memAddress(count),
              MemoryUtil.memAddress(length),
              pool.address()));
      return new LoadedCode(
          count.get(0), takeBytes(pool.get(0), length.get(0)), methods(reference));
    } finally {
      JNINativeInterface.DeleteGlobalRef(reference);
    }
  }

  private static long connect() {
    Lwjgl.load();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer result = stack.mallocPointer(1);
      check(JNINativeInterface.GetJavaVM(result));
      long jvm = result.get(0);
      check(JNI.callPPI(jvm, result.address(), VERSION_1_2, function(jvm, GET_ENV)));
      long created = result.get(0);
      long wanted =
          MemoryUtil.memAddress(stack.longs(CAN_GET_BYTECODES | CAN_GET_CONSTANT_POOL, 0L));
      check(JNI.callPPI(created, wanted, function(created, ADD_CAPABILITIES)));
      return created;
    }
  }

  private static Map<String, byte[]> methods(long type) {
    Map<String, byte[]> methods = new LinkedHashMap<>();
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer count = stack.mallocInt(1);
      PointerBuffer list = stack.mallocPointer(1);
      check(call(GET_CLASS_METHODS, type, MemoryUtil.memAddress(count), list.address()));
      try {
        for (int index = 0; index < count.get(0); index++) {
          long method = element(list.get(0), index);
          methods.put(signature(method), bytecode(method));
        }
      } finally {
        free(list.get(0));
      }
    }
    return methods;
  }

  private static String signature(long method) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      PointerBuffer texts = stack.mallocPointer(2);
      check(call(GET_METHOD_NAME, method, texts.address(0), texts.address(1), MemoryUtil.NULL));
      return takeText(texts.get(0)).concat(takeText(texts.get(1)));
    }
  }

  private static byte[] bytecode(long method) {
    try (MemoryStack stack = MemoryStack.stackPush()) {
      IntBuffer length = stack.mallocInt(1);
      PointerBuffer code = stack.mallocPointer(1);
      int status = call(GET_BYTECODES, method, MemoryUtil.memAddress(length), code.address());
      if (status == ERROR_NATIVE_METHOD) {
        return new byte[0];
      }
      check(status);
      return takeBytes(code.get(0), length.get(0));
    }
  }

  /** Decodes the modified UTF-8 that the JVM has allocated, and frees it. */
  private static String takeText(long address) {
    byte[] text = takeBytes(address, MemoryUtil.memByteBufferNT1(address).remaining());
    ByteBuffer counted = ByteBuffer.allocate(Short.BYTES + text.length);
    counted.putShort((short) text.length).put(text);
    try {
      return new DataInputStream(new ByteArrayInputStream(counted.array())).readUTF();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Copies memory that the JVM has allocated, and frees it. */
  private static byte[] takeBytes(long address, int length) {
    byte[] bytes = new byte[length];
    if (length > 0) {
      MemoryUtil.memByteBuffer(address, length).get(bytes);
    }
    free(address);
    return bytes;
  }

  private static void free(long address) {
    check(JNI.callPPI(environment, address, function(environment, DEALLOCATE)));
  }

  private static int call(int position, long subject, long first, long second) {
    return JNI.callPPPPI(environment, subject, first, second, function(environment, position));
  }

  private static int call(int position, long subject, long first, long second, long third) {
    long function = function(environment, position);
    return JNI.callPPPPPI(environment, subject, first, second, third, function);
  }

  private static long function(long owner, int position) {
    return element(MemoryUtil.memGetAddress(owner), position - 1);
  }

  private static long element(long pointers, int index) {
    return MemoryUtil.memGetAddress(pointers + (long) index * Pointer.POINTER_SIZE);
  }

  private static void check(int status) {
    if (status != 0) {
      throw new GpuException("its tool interface gave error " + status);
    }
  }
}
