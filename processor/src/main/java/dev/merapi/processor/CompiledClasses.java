package dev.merapi.processor;

import dev.merapi.translator.input.ClassSource;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import javax.annotation.processing.Filer;
import javax.annotation.processing.ProcessingEnvironment;
import javax.tools.JavaFileManager.Location;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/** The class files that a compilation wrote, and those that it was compiled against. */
final class CompiledClasses implements ClassSource {
  private static final ClassSource JDK = ClassSource.of(ClassLoader.getPlatformClassLoader());

  private final Filer filer;
  private final List<String> modules;

  CompiledClasses(ProcessingEnvironment environment) {
    this.filer = environment.getFiler();
    this.modules =
        environment.getElementUtils().getAllModuleElements().stream()
            .map(module -> module.getQualifiedName().toString())
            .filter(
                name -> !name.isEmpty() && !name.startsWith("java.") && !name.startsWith("jdk."))
            .toList();
  }

  @Override
  public byte @Nullable [] read(String internalName) {
    String path = internalName + ".class";
    byte[] bytes = read(StandardLocation.CLASS_OUTPUT, "", path);
    if (bytes == null) {
      bytes = JDK.read(internalName);
    }
    if (bytes == null) {
      bytes = read(StandardLocation.CLASS_PATH, "", path);
    }
    for (int index = 0; bytes == null && index < modules.size(); index++) {
      bytes = read(StandardLocation.MODULE_PATH, modules.get(index) + "/", path);
    }
    return bytes;
  }

  private byte @Nullable [] read(Location location, String module, String path) {
    try (InputStream in = filer.getResource(location, module, path).openInputStream()) {
      return in.readAllBytes();
    } catch (IOException | IllegalArgumentException | NullPointerException absent) {
      // The last is how javac says that a location does not have the module.
      return null;
    }
  }
}
