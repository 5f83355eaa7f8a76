package dev.merapi.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Every class and member of the released API is still there, with its signature. Each build lists
 * today's in target/api.txt, which replaces released-api.txt at a release.
 */
class ReleasedApiTest {
  private static final Map<String, String> PACKAGES =
      Map.of(
          "annotations", "dev.merapi.kernel",
          "runtime", "dev.merapi",
          "algorithms", "dev.merapi.algorithms");

  @Test
  void nothingThatWasReleasedIsGoneOrChanged() throws IOException, ClassNotFoundException {
    Set<String> today = new TreeSet<>();
    for (Map.Entry<String, String> entry : PACKAGES.entrySet()) {
      String name = entry.getValue();
      Path folder =
          Checkout.ROOT.resolve(entry.getKey() + "/src/main/java/" + name.replace('.', '/'));
      for (Path source : Checkout.files(folder)) {
        String simpleName = source.getFileName().toString().replace(".java", "");
        if (source.getParent().equals(folder) && !simpleName.equals("package-info")) {
          describe(
              Class.forName(name + "." + simpleName, false, getClass().getClassLoader()), today);
        }
      }
    }
    Path module = Checkout.ROOT.resolve("integration");
    Files.write(module.resolve("target/api.txt"), today);
    assertThat(Files.readAllLines(module.resolve("src/test/resources/released-api.txt")))
        .isNotEmpty()
        .filteredOn(line -> !today.contains(line))
        .isEmpty();
  }

  private static void describe(Class<?> type, Set<String> lines) {
    if (!isVisible(type.getModifiers())) {
      return;
    }
    Consumer<String> add =
        member ->
            lines.add(type.getName() + ": " + member.replaceAll("\\b([a-z]+\\.)+(?=[A-Z])", ""));
    add.accept(type.isInterface() ? "interface" : "class");
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .forEach(parent -> add.accept("extends " + parent.getTypeName()));
    Stream.<Executable>concat(
            Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(member -> isVisible(member.getModifiers()) && !member.isSynthetic())
        .forEach(member -> add.accept(member.toGenericString()));
    Stream.of(type.getDeclaredFields())
        .filter(field -> isVisible(field.getModifiers()))
        .forEach(field -> add.accept(field.toGenericString()));
    Stream.of(type.getDeclaredClasses()).forEach(inner -> describe(inner, lines));
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }
}
