package dev.merapi.internal.classes;

import dev.merapi.KernelCompileException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import org.jspecify.annotations.Nullable;

/** Finds resources in the folder or jar that a class came from. */
public final class ClassResources {
  private ClassResources() {}

  /** Reads a resource, or returns null if there is none. */
  public static byte @Nullable [] read(Class<?> type, String path) {
    try (InputStream in = open(type, path)) {
      return in == null ? null : in.readAllBytes();
    } catch (IOException e) {
      throw new KernelCompileException("Cannot read " + path + ": " + e.getMessage(), e);
    }
  }

  /**
   * Reads a resource from a jar as it is now, or returns null. The JDK keeps a jar open once it has
   * read a resource there, and gives that to later loaders even if the jar has been replaced.
   */
  static byte @Nullable [] readAfresh(Class<?> type, String path) {
    URL resource = locate(type, path);
    if (resource == null || !resource.getProtocol().equals("jar")) {
      return null;
    }
    try (InputStream in = openUncached(resource)) {
      return in.readAllBytes();
    } catch (IOException gone) {
      return null;
    }
  }

  /** Returns where {@link #read} finds a resource, or null if the loader does not say. */
  static @Nullable URL locate(Class<?> type, String path) {
    URL shadowed = shadowed(type, path);
    return shadowed != null ? shadowed : type.getResource("/".concat(path));
  }

  private static @Nullable InputStream open(Class<?> type, String path) throws IOException {
    URL shadowed = shadowed(type, path);
    if (shadowed == null) {
      return type.getResourceAsStream("/".concat(path));
    }
    return openUncached(shadowed);
  }

  private static InputStream openUncached(URL resource) throws IOException {
    URLConnection connection = resource.openConnection();
    connection.setUseCaches(false);
    return connection.getInputStream();
  }

  /** A loader that prefers its own classes to its parent's often forgets to do so for resources. */
  private static @Nullable URL shadowed(Class<?> type, String path) {
    if (type.getClassLoader() instanceof URLClassLoader loader) {
      URL own = loader.findResource(path);
      if (own != null && !String.valueOf(loader.getResource(path)).equals(own.toString())) {
        return own;
      }
    }
    return null;
  }
}
