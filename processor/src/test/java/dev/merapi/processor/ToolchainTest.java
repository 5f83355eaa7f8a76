package dev.merapi.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.KernelCompileException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kernels from other compiler options, class loaders and processes than the tests' own. */
class ToolchainTest {
  @TempDir Path folder;

  private Project project(String name, String term) throws IOException {
    return new Project(folder.resolve(name))
        .writeMain("", "return Gpu.reduceInts(4, 0, i -> Helper.term(i), Integer::sum);")
        .write("Helper", "class Helper { static int term(int i) { return " + term + "; } }")
        .build(null);
  }

  @Test
  void withoutDebugInformationASlotMayChangeType() throws Exception {
    Project project = new Project(folder);
    project.writeMain(
        """
        @Kernel static int sum(int n) {
          @Reduce int sum = 0;
          for (@Parallel int i = 0; i < n; i++) {
            { int twice = 2 * i; sum += twice; }
            { float half = i * 0.5f; sum += (int) half; }
          }
          return sum;
        }
        """,
        "return Gpu.launch(Main::sum, 4);");
    assertThat(project.build(null, "-g:none").call()).isEqualTo(14);
  }

  @Test
  void aClassFileTooNewToReadIsRefused() throws Exception {
    Project project = project("future", "i");
    try (URLClassLoader loader = project.newLoader()) {
      loader.loadClass("Helper");
      Path helper = project.classes().resolve("Helper.class");
      byte[] bytes = Files.readAllBytes(helper);
      bytes[7] = 127;
      Files.write(helper, bytes);
      assertThatThrownBy(() -> Project.call(loader))
          .isInstanceOf(KernelCompileException.class)
          .hasMessageContainingAll("Helper", "version");
    }
  }

  @Test
  void loadersWithClassesOfOneNameEachGetTheirOwnCode() throws Exception {
    URL[] childsOwn = {project("child", "i * i").classes().toUri().toURL()};
    try (URLClassLoader parent = project("parent", "i").newLoader();
        URLClassLoader child = new ChildFirstLoader(childsOwn, parent)) {
      assertThat(List.of(Project.call(parent), Project.call(child), Project.call(parent)))
          .containsExactly(6, 14, 6);
    }
  }

  /** Prefers its own classes to its parent's, but as many do, not its own resources. */
  private static final class ChildFirstLoader extends URLClassLoader {
    ChildFirstLoader(URL[] urls, ClassLoader parent) {
      super(urls, parent);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      return name.contains(".") ? super.loadClass(name, resolve) : findClass(name);
    }
  }

  @Test
  void inAFreshJvmThreadsRaceToLaunchAndTheirLoaderIsCollected() throws Exception {
    Project plugin = project("plugin", "i");
    Project host = new Project(folder.resolve("host"));
    host.writeMain(
        """
        static java.lang.ref.Reference<?> race(java.util.List<Object> results) throws Exception {
          var urls = new java.net.URL[] {java.nio.file.Path.of(System.getProperty("plugin")).toUri().toURL()};
          var loader = new java.net.URLClassLoader(urls) {
            Class<?> own(String name) throws Exception { return findClass(name); }
          };
          var task = (java.util.concurrent.Callable<?>) loader.own("Main").getConstructor().newInstance();
          var futures = new java.util.ArrayList<java.util.concurrent.Future<?>>();
          for (int i = 0; i < 16; i++) {
            var future = new java.util.concurrent.FutureTask<>(task);
            var thread = new Thread(future);
            thread.setContextClassLoader(loader);
            thread.start();
            futures.add(future);
          }
          for (var future : futures) results.add(future.get());
          return new java.lang.ref.WeakReference<>(loader);
        }
        """,
        """
        var results = new java.util.ArrayList<Object>();
        var loader = race(results);
        for (int i = 0; i < 20 && loader.get() != null; i++) { System.gc(); Thread.sleep(10); }
        return java.util.Set.copyOf(results) + " collected " + (loader.get() == null)
            + " later " + Gpu.reduceInts(3, 0, i -> i, Integer::sum);
        """);
    String output =
        host.build(null)
            .runInNewJvm("-Dplugin=" + plugin.classes(), "-XX:SoftRefLRUPolicyMSPerMB=0");
    assertThat(output).contains("result [6] collected true later 3");
  }
}
