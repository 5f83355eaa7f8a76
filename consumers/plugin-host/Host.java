import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;

/** Runs an application's jar in a class loader of its own, and says whether that is collected. */
public final class Host {
  private Host() {}

  public static void main(String[] arguments) throws Exception {
    Reference<ClassLoader> loader = run(Path.of(arguments[0]));
    for (int attempt = 0; attempt < 100 && loader.get() != null; attempt++) {
      System.gc();
      Thread.sleep(10);
    }
    System.out.println(loader.get() == null ? "collected" : "kept");
  }

  private static Reference<ClassLoader> run(Path jar) throws Exception {
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Class<?> main = loader.loadClass("example.Main");
      main.getMethod("main", String[].class).invoke(null, (Object) new String[0]);
      return new WeakReference<>(loader);
    }
  }
}
