package dev.merapi.random;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiled programs in memory. It serves their class files too, as the translator needs. */
final class Classes extends ClassLoader {
  /** Loaded on first use, so that a replay needs no compiler. */
  private static final class Javac {
    static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, null);
  }

  /** Class files by their resource names. */
  final Map<String, byte[]> files;

  Classes(Map<String, byte[]> files) {
    super(Classes.class.getClassLoader());
    this.files = files;
  }

  /**
   * Compiles each program and its observed copy.
   *
   * @throws IllegalArgumentException if one is not valid Java
   */
  static Classes compile(Map<String, Node> programs) {
    List<JavaFileObject> sources = new ArrayList<>();
    programs.forEach(
        (name, members) -> {
          sources.add(source(name, Source.program(name, members)));
          sources.add(source(Source.observedName(name), Source.observed(name, members)));
        });
    Classes classes = new Classes(new HashMap<>());
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    List<String> options = List.of("-proc:none", "-nowarn", "-source", "17", "-target", "17");
    if (!Javac.COMPILER.getTask(null, classes.output(), problems, options, null, sources).call()) {
      throw new IllegalArgumentException(problems.getDiagnostics().toString());
    }
    return classes;
  }

  private static JavaFileObject source(String name, String text) {
    return new SimpleJavaFileObject(
        URI.create("memory:/" + name + ".java"), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoreEncodingErrors) {
        return text;
      }
    };
  }

  private JavaFileManager output() {
    return new ForwardingJavaFileManager<>(Javac.FILES) {
      @Override
      public JavaFileObject getJavaFileForOutput(
          Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:/" + name + kind.extension), kind) {
          @Override
          public OutputStream openOutputStream() {
            return new ByteArrayOutputStream() {
              @Override
              public void close() {
                files.put(name + kind.extension, toByteArray());
              }
            };
          }
        };
      }
    };
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    byte[] bytes = files.get(name + ".class");
    if (bytes == null) {
      throw new ClassNotFoundException(name);
    }
    return defineClass(name, bytes, 0, bytes.length);
  }

  @Override
  public InputStream getResourceAsStream(String name) {
    return files.containsKey(name)
        ? new ByteArrayInputStream(files.get(name))
        : super.getResourceAsStream(name);
  }
}
