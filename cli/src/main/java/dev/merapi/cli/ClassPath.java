package dev.merapi.cli;

import dev.merapi.kernel.Kernel;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.MethodName;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The user's jars and class folders. Their classes are read, and never loaded. */
final class ClassPath implements ClassSource, Closeable {
  private static final String SUFFIX = ".class";
  private static final String KERNEL = Kernel.class.descriptorString();

  private final URLClassLoader loader;

  ClassPath(List<Path> entries) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path entry : entries) {
      urls.add(entry.toRealPath().toUri().toURL());
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), ClassPath.class.getClassLoader());
  }

  /** The entries of a class path as {@code java} takes it. */
  static List<Path> split(String classPath) {
    return Arrays.stream(classPath.split(File.pathSeparator)).map(Path::of).toList();
  }

  @Override
  public byte @Nullable [] read(String internalName) {
    return ClassSource.of(loader).read(internalName);
  }

  /** The methods of a class that have this name: its overloads, or one if a descriptor follows. */
  List<MethodName> methods(String className, String method) throws IOException {
    byte[] bytes = read(className.replace('.', '/'));
    if (bytes == null) {
      throw new IOException("There is no class " + className + " on the class path");
    }
    ClassNode owner = parse(bytes, className);
    List<MethodName> found =
        owner.methods.stream()
            .filter(node -> method.equals(node.name) || method.equals(node.name + node.desc))
            .map(node -> new MethodName(owner.name, node.name, node.desc))
            .toList();
    if (found.isEmpty()) {
      throw new IOException(className + " has no method " + method);
    }
    return found;
  }

  /** The methods marked {@link Kernel} in a jar or a folder. */
  static List<MethodName> kernels(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return kernelsUnder(entry);
    }
    try (FileSystem jar = FileSystems.newFileSystem(entry)) {
      return kernelsUnder(jar.getPath("/"));
    } catch (ProviderNotFoundException e) {
      throw new IOException(entry + " is neither a jar nor a folder", e);
    }
  }

  private static List<MethodName> kernelsUnder(Path root) throws IOException {
    List<MethodName> kernels = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(path -> path.toString().endsWith(SUFFIX)).sorted().toList()) {
        ClassNode owner = parse(Files.readAllBytes(file), file.toString());
        owner.methods.stream()
            .filter(ClassPath::isKernel)
            .forEach(method -> kernels.add(new MethodName(owner.name, method.name, method.desc)));
      }
    }
    return kernels.stream().distinct().toList();
  }

  private static boolean isKernel(MethodNode method) {
    return method.visibleAnnotations != null
        && (method.access & Opcodes.ACC_BRIDGE) == 0
        && method.visibleAnnotations.stream()
            .anyMatch(annotation -> annotation.desc.equals(KERNEL));
  }

  private static ClassNode parse(byte[] bytes, String name) throws IOException {
    ClassNode node = new ClassNode();
    try {
      new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE);
    } catch (RuntimeException e) {
      // ASM says in many ways that bytes are no class file.
      throw new IOException(name + " cannot be read as a class file: " + e, e);
    }
    return node;
  }

  @Override
  public void close() throws IOException {
    loader.close();
  }
}
