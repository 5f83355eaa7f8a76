package dev.merapi.internal.classes;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import java.net.URL;
import java.security.CodeSource;
import org.jspecify.annotations.Nullable;

/**
 * The class file of a class as the JVM runs it.
 *
 * <p>A file that is older than the process is what the JVM loaded, unless the class has been
 * redefined. Any other file is compared with the JVM's own bytecode, since no time stamp tells
 * whether it was written before the class was loaded or after. A file that passes is kept until the
 * class is redefined, so later builds do not matter.
 */
public final class LoadedClassFile {
  private static final ClassValue<LoadedClassFile> BY_CLASS =
      new ClassValue<>() {
        @Override
        protected LoadedClassFile computeValue(Class<?> type) {
          return new LoadedClassFile();
        }
      };

  private record Checked(byte[] bytes, int redefinitions) {}

  private volatile @Nullable Checked checked;

  private LoadedClassFile() {}

  /**
   * Returns the file of a class, or null if its loader has none. Do not change it.
   *
   * @throws KernelCompileException if the file holds other code than the JVM runs
   */
  public static byte @Nullable [] read(Class<?> type) {
    if (isOfTheJdk(type)) {
      return ClassResources.read(type, path(type));
    }
    int redefinitions = Redefinitions.count(type);
    byte[] bytes = kept(type);
    if (bytes == null) {
      bytes = readChecked(type, redefinitions > 0);
      if (bytes != null) {
        BY_CLASS.get(type).checked = new Checked(bytes, redefinitions);
      }
    }
    return bytes;
  }

  private static byte @Nullable [] readChecked(Class<?> type, boolean redefined) {
    KernelCompileException refusal = null;
    try {
      byte[] bytes = ClassResources.read(type, path(type));
      if (bytes != null) {
        if (redefined || !isOld(type)) {
          compareWithJvm(type, bytes, redefined);
        }
        return bytes;
      }
    } catch (KernelCompileException e) {
      refusal = e;
    }
    byte[] fresh = ClassResources.readAfresh(type, path(type));
    if (fresh != null) {
      compareWithJvm(type, fresh, redefined);
    } else if (refusal != null) {
      throw refusal;
    }
    return fresh;
  }

  /** As {@link #read}, but the file may be stale. It serves to decide whether it is needed. */
  public static byte @Nullable [] peek(Class<?> type) {
    byte[] bytes = kept(type);
    return bytes != null ? bytes : ClassResources.read(type, path(type));
  }

  static boolean isOfTheJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  private static byte @Nullable [] kept(Class<?> type) {
    Checked known = BY_CLASS.get(type).checked;
    return known != null && known.redefinitions() == Redefinitions.count(type)
        ? known.bytes()
        : null;
  }

  private static String path(Class<?> type) {
    return type.getName().replace('.', '/').concat(".class");
  }

  /** Whether the file lies where the class was loaded from, and is older than the process. */
  private static boolean isOld(Class<?> type) {
    URL file = ClassResources.locate(type, path(type));
    CodeSource source = type.getProtectionDomain().getCodeSource();
    URL origin = source == null ? null : source.getLocation();
    return file != null
        && origin != null
        && file.getPath().contains(origin.getPath())
        && FileAges.predatesProcess(file);
  }

  private static void compareWithJvm(Class<?> type, byte[] bytes, boolean redefined) {
    String difference;
    try {
      difference = JvmToolInterface.codeOf(type).differenceFrom(bytes, redefined);
    } catch (GpuException | LinkageError e) {
      throw new KernelCompileException(
          "The class file of "
              + type.getName()
              + " may have changed since it was loaded, and this JVM does not show the code that it"
              + " runs: "
              + e.getMessage()
              + ". Load the class from a file that is built before the JVM starts.",
          e);
    }
    if (difference != null) {
      throw new KernelCompileException(
          "The class file of "
              + type.getName()
              + " is not the code that the JVM runs: "
              + difference
              + (redefined
                  ? ". A debugger or an agent has redefined the class. Give its loader the same"
                      + " class file, or restart the JVM without that change."
                  : ". It was rebuilt after the class was loaded, or an agent or its loader"
                      + " rewrites it. Restart the JVM, or exclude the class from the rewriting."));
    }
  }
}
