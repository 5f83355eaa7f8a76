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
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipException;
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
      if (!Files.isDirectory(entry)) {
        openJar(entry).close();
      }
      urls.add(entry.toRealPath().toUri().toURL());
    }
    loader = new URLClassLoader(urls.toArray(URL[]::new), ClassPath.class.getClassLoader());
  }

  /** The entries of a class path as {@code java} takes it, where {@code *} is a folder's jars. */
  static List<Path> split(String classPath) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      if (entry.endsWith("*")) {
        try (Stream<Path> files = Files.list(Path.of(entry.substring(0, entry.length() - 1)))) {
          files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(entries::add);
        }
      } else {
        entries.add(Path.of(entry));
      }
    }
    return entries;
  }

  @Override
  public byte @Nullable [] read(String internalName) {
    return ClassSource.of(loader).read(internalName);
  }

  /** The methods of a class that have this name: its overloads, or one if a descriptor follows. */
  List<MethodName> methods(String className, String method) throws IOException {
    ClassNode owner = find(className);
    List<MethodName> found =
        methods(owner, node -> method.equals(node.name) || method.equals(node.name + node.desc));
    if (found.isEmpty()) {
      List<String> kernels =
          methods(owner, ClassPath::isKernel).stream().map(MethodName::name).distinct().toList();
      throw new IOException(
          className
              + " has no method "
              + method
              + (kernels.isEmpty() ? "" : ". Its kernels are " + String.join(", ", kernels)));
    }
    return found;
  }

  private static List<MethodName> methods(ClassNode owner, Predicate<MethodNode> wanted) {
    return owner.methods.stream()
        .filter(wanted)
        .map(node -> new MethodName(owner.name, node.name, node.desc))
        .toList();
  }

  /** Takes a nested class by its binary name, or as source code names it. */
  private ClassNode find(String className) throws IOException {
    StringBuilder name = new StringBuilder(className.replace('.', '/'));
    byte[] bytes = read(name.toString());
    for (int dot = name.lastIndexOf("/"); bytes == null && dot >= 0; dot = name.lastIndexOf("/")) {
      name.setCharAt(dot, '$');
      bytes = read(name.toString());
    }
    if (bytes == null) {
      throw new IOException(
          "There is no class "
              + className
              + " on the class path. Name it with its package, and give its jar or folder with -cp");
    }
    return requireFindable(parse(bytes, className));
  }

  private ClassNode requireFindable(ClassNode owner) throws IOException {
    if (read(owner.name) == null) {
      throw new IOException(
          "The class "
              + owner.name.replace('/', '.')
              + " is not at "
              + owner.name
              + SUFFIX
              + ". Give the jar or folder at the root of its packages");
    }
    return owner;
  }

  /** The methods marked {@link Kernel} in one of the jars or folders. */
  List<MethodName> kernels(Path entry) throws IOException {
    if (Files.isDirectory(entry)) {
      return kernelsUnder(entry);
    }
    try (FileSystem jar = openJar(entry)) {
      return kernelsUnder(jar.getPath("/"));
    }
  }

  private static FileSystem openJar(Path entry) throws IOException {
    try {
      return FileSystems.newFileSystem(entry);
    } catch (ProviderNotFoundException | ZipException e) {
      throw new IOException(entry + " is neither a jar nor a folder", e);
    }
  }

  private List<MethodName> kernelsUnder(Path root) throws IOException {
    List<MethodName> kernels = new ArrayList<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(path -> path.toString().endsWith(SUFFIX)).sorted().toList()) {
        ClassNode owner = parse(Files.readAllBytes(file), file.toString());
        if (owner.methods.stream().anyMatch(ClassPath::isKernel)) {
          kernels.addAll(methods(requireFindable(owner), ClassPath::isKernel));
        }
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
