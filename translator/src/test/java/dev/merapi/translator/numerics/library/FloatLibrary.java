package dev.merapi.translator.numerics.library;

import dev.merapi.translator.frontend.classfile.ClassFiles;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.numerics.lowering.FloatForm;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** Loads the library's form for floats, so that the JVM can run it. */
final class FloatLibrary extends ClassLoader {
  private static final String PACKAGE = FloatLibrary.class.getPackageName() + '.';
  private static final FloatLibrary LOADER = new FloatLibrary();

  private FloatLibrary() {
    super(FloatLibrary.class.getClassLoader());
  }

  /** A method from floats to a float. */
  record FloatMethod(Method method) {
    /** Calls it on as many of the arguments as it takes. */
    float apply(float... arguments) {
      Object[] boxes = new Object[method.getParameterCount()];
      Arrays.setAll(boxes, i -> arguments[i]);
      try {
        return (Float) method.invoke(null, boxes);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  static FloatMethod method(Class<?> owner, String name) {
    Method method =
        Arrays.stream(LOADER.loadClass(owner.getName(), false).getDeclaredMethods())
            .filter(each -> each.getName().equals(name) && each.getReturnType() == float.class)
            .findFirst()
            .orElseThrow();
    method.setAccessible(true);
    return new FloatMethod(method);
  }

  /** This form's own {@link Hardware#IMITATED}. */
  @SuppressWarnings("unchecked")
  static Set<Quirk> imitated() {
    try {
      Field field = LOADER.loadClass(Hardware.class.getName(), false).getDeclaredField("IMITATED");
      field.setAccessible(true);
      return (Set<Quirk>) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve) {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    } else if (name.startsWith(PACKAGE)) {
      String path = name.replace('.', '/');
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
      ClassFiles.reader(ClassSource.of(getParent()).read(path))
          .accept(FloatForm.of(path, writer), ClassReader.SKIP_FRAMES);
      byte[] file = writer.toByteArray();
      return defineClass(name, file, 0, file.length);
    }
    try {
      return getParent().loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
