package dev.merapi.internal.vulkan;

import static org.lwjgl.system.libffi.LibFFI.ffi_type_pointer;
import static org.lwjgl.system.libffi.LibFFI.ffi_type_sint32;

import dev.merapi.GpuException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;
import org.lwjgl.system.Library;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.system.Platform;
import org.lwjgl.system.SharedLibrary;
import org.lwjgl.system.libffi.FFICIF;
import org.lwjgl.system.libffi.LibFFI;
import org.lwjgl.vulkan.VK;
import org.lwjgl.vulkan.VK10;
import org.lwjgl.vulkan.VkInstanceCreateInfo;

/** Starts LWJGL silently and quickly, leaving alone whatever the application has set itself. */
public final class Lwjgl {
  /**
   * From Java 25, LWJGL calls C through the foreign function API, and Unsafe prints warnings. A
   * shaded jar that is not multi-release hides the classes for that.
   */
  static final boolean USES_FOREIGN_API =
      Runtime.version().feature() >= 25
          && Library.class.getResource("MemoryBackendFFM.class") != null;

  private static final long TURN_PATIENCE_NANOS = 10_000_000_000L;

  private static boolean loaded;

  private Lwjgl() {}

  /**
   * Loads LWJGL's native libraries, one process at a time. It unpacks them in place into a folder
   * that a user's processes share, so one could truncate a library that another has just loaded.
   */
  public static synchronized void load() {
    if (loaded) {
      return;
    }
    requireOneVersion();
    try {
      configure();
    } catch (NoSuchFieldError absent) {
      // The application's own LWJGL is older than these options, and does without.
    }
    String name =
        "merapi-".concat(Integer.toHexString(System.getProperty("user.name", "").hashCode()));
    ProcessLock turn =
        new ProcessLock(
            Path.of(System.getProperty("java.io.tmpdir"), name.concat(".lock")),
            TURN_PATIENCE_NANOS);
    try {
      WarmUp.start();
      Library.initialize();
      if (Platform.get() == Platform.MACOSX) {
        VK.getFunctionProvider(); // Unpacks MoltenVK.
      }
      loaded = true;
    } catch (UnsatisfiedLinkError e) {
      if (Library.class.getModule().isNamed()) {
        throw new GpuException(
            e.getMessage()
                + ". LWJGL's jars of natives belong on the class path, not on the module path",
            e);
      }
      throw e;
    } finally {
      turn.release();
    }
  }

  /** An application that names only LWJGL's core gets Merapi's version of the Vulkan binding. */
  private static void requireOneVersion() {
    String core = Platform.class.getPackage().getSpecificationVersion();
    String binding = VK.class.getPackage().getSpecificationVersion();
    if (core != null && binding != null && !core.equals(binding)) {
      throw new GpuException(
          "The application has lwjgl "
              + core
              + " with lwjgl-vulkan "
              + binding
              + ". Import org.lwjgl:lwjgl-bom, so that all of LWJGL has one version");
    }
  }

  private static void configure() {
    if (USES_FOREIGN_API && Configuration.MEMORY_BACKEND.get() == null) {
      Configuration.MEMORY_BACKEND.set("ffm");
    }
    // The check only prints a warning if jars of two versions are mixed, and takes 30 ms.
    if (Configuration.DISABLE_HASH_CHECKS.get() == null) {
      Configuration.DISABLE_HASH_CHECKS.set(true);
    }
  }

  /**
   * Calls {@code vkCreateInstance}. LWJGL takes about as long to set up the foreign function API as
   * a GPU's driver takes here, so this one call goes through libffi while {@link WarmUp} does that.
   */
  static int createInstance(VkInstanceCreateInfo info, PointerBuffer instance) {
    if (!USES_FOREIGN_API || Platform.get() == Platform.MACOSX) {
      return VK10.vkCreateInstance(info, null, instance);
    }
    String name = Platform.get() == Platform.WINDOWS ? "vulkan-1" : "libvulkan.so.1";
    SharedLibrary loader =
        Library.loadNative(VK.class, "org.lwjgl.vulkan", Configuration.VULKAN_LIBRARY_NAME, name);
    long function = loader.getFunctionAddress("vkCreateInstance");
    if (function == MemoryUtil.NULL) {
      return VK10.vkCreateInstance(info, null, instance);
    }
    try (MemoryStack stack = MemoryStack.stackPush()) {
      FFICIF shape = FFICIF.calloc(stack);
      PointerBuffer types = stack.pointers(ffi_type_pointer, ffi_type_pointer, ffi_type_pointer);
      LibFFI.ffi_prep_cif(shape, LibFFI.FFI_DEFAULT_ABI, ffi_type_sint32, types);
      PointerBuffer values = stack.pointers(info.address(), MemoryUtil.NULL, instance.address());
      ByteBuffer result = stack.malloc(Long.BYTES, Long.BYTES);
      LibFFI.ffi_call(
          shape,
          function,
          result,
          stack.pointers(values.address(0), values.address(1), values.address(2)));
      return (int) result.getLong(0);
    }
  }
}
