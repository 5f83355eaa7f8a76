package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.input.ClassSource;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** The classes that one translation reads, and the JVM's rules for finding their members. */
public final class ClassPool {
  /** The hash of each class read, those of the JDK aside. */
  public final Map<String, Long> hashes = new LinkedHashMap<>();

  private final ClassSource source;
  private final Map<String, JavaClass> classes = new HashMap<>();
  private final Map<String, List<JavaField>> layouts = new HashMap<>();

  public ClassPool(ClassSource source) {
    this.source = source;
  }

  public JavaClass get(String name) {
    JavaClass found = find(name);
    if (found == null) {
      throw new Refusal(Diagnostic.CLASS_MISSING, name.replace('/', '.'));
    }
    return found;
  }

  /** The class, or null if it is an array or has no class file. */
  public @Nullable JavaClass find(String name) {
    JavaClass found = classes.get(name);
    if (found != null || Descriptors.isArray(name)) {
      return found;
    }
    try {
      byte[] classFile = sourceOf(name).read(name);
      if (classFile == null) {
        return null;
      }
      found = new JavaClass(classFile, source);
      if (!found.isPlatform) {
        hashes.put(name, ClassSource.hash(classFile));
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException | UncheckedIOException e) {
      throw new Refusal(
          Diagnostic.CLASS_UNREADABLE,
          name.replace('/', '.'),
          e instanceof IndexOutOfBoundsException
              ? "it is damaged"
              : String.valueOf(e.getMessage()));
    }
    classes.put(name, found);
    return found;
  }

  /** The kernel's loader need not see the translator's own classes. */
  private ClassSource sourceOf(String name) {
    return name.startsWith(JavaClass.SUBSTITUTES)
        ? ClassSource.of(ClassPool.class.getClassLoader())
        : source;
  }

  @Nullable JavaClass superclass(JavaClass type) {
    return type.superName == null ? null : get(type.superName);
  }

  /** Whether every object of the first class is an instance of the second. */
  public boolean isSubtype(String type, String ancestor) {
    if (type.equals(ancestor) || ancestor.equals(Descriptors.OBJECT)) {
      return true;
    }
    if (Descriptors.isArray(type)) {
      return isArraySubtype(type, ancestor);
    }
    JavaClass known = get(type);
    for (String parent : known.interfaces) {
      if (isSubtype(parent, ancestor)) {
        return true;
      }
    }
    return known.superName != null && isSubtype(known.superName, ancestor);
  }

  private boolean isArraySubtype(String array, String ancestor) {
    if (!Descriptors.isArray(ancestor)) {
      return ancestor.equals("java/lang/Cloneable") || ancestor.equals("java/io/Serializable");
    }
    String element = Descriptors.element(array);
    String wanted = Descriptors.element(ancestor);
    return !Descriptors.isPrimitive(element)
        && !Descriptors.isPrimitive(wanted)
        && isSubtype(Descriptors.className(element), Descriptors.className(wanted));
  }

  /** The method that an object of this class runs, or that a call naming this class refers to. */
  public JavaMethod method(String className, String name, String descriptor) {
    JavaClass type = get(Descriptors.isArray(className) ? Descriptors.OBJECT : className);
    for (JavaClass owner = type; owner != null; owner = superclass(owner)) {
      JavaMethod method = owner.method(name, descriptor);
      if (method != null) {
        return method;
      }
    }
    JavaMethod inherited = interfaceMethod(type, name, descriptor, null);
    if (inherited == null) {
      throw new Refusal(Diagnostic.MEMBER_MISSING, JavaMethod.describe(className, name));
    }
    return inherited;
  }

  /** The method that overrides {@code declared} for objects of a class. */
  public JavaMethod select(String className, JavaMethod declared) {
    JavaMethod found = method(className, declared.name, declared.descriptor);
    while (!overrides(found, declared) && found.owner.superName != null) {
      found = method(found.owner.superName, declared.name, declared.descriptor);
    }
    return found;
  }

  private boolean overrides(JavaMethod method, JavaMethod declared) {
    int visible = Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED;
    if (method.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) {
      return false;
    }
    if (declared.has(visible) || packageOf(method.owner).equals(packageOf(declared.owner))) {
      return true;
    }
    // From another package, a method can only override one that has widened the access.
    JavaMethod between = select(Objects.requireNonNull(method.owner.superName), declared);
    return between.has(visible);
  }

  private static String packageOf(JavaClass type) {
    return type.name.substring(0, type.name.lastIndexOf('/') + 1);
  }

  /** The most specific of {@code best} and the methods that a class has from its interfaces. */
  private @Nullable JavaMethod interfaceMethod(
      JavaClass type, String name, String descriptor, @Nullable JavaMethod best) {
    JavaMethod found = best;
    for (String parent : type.interfaces) {
      JavaMethod method = get(parent).method(name, descriptor);
      if (method == null || method.has(Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)) {
        found = interfaceMethod(get(parent), name, descriptor, found);
      } else if (found == null || isSubtype(parent, found.owner.name)) {
        found = method;
      }
    }
    JavaClass superclass = superclass(type);
    return superclass == null ? found : interfaceMethod(superclass, name, descriptor, found);
  }

  public JavaField field(String className, String name) {
    JavaField field = findField(get(className), name);
    if (field == null) {
      throw new Refusal(Diagnostic.MEMBER_MISSING, Descriptors.simpleName(className) + '.' + name);
    }
    return field;
  }

  private @Nullable JavaField findField(JavaClass type, String name) {
    JavaField field = type.field(name);
    for (int i = 0; field == null && i < type.interfaces.size(); i++) {
      field = findField(get(type.interfaces.get(i)), name);
    }
    return field != null || type.superName == null ? field : findField(get(type.superName), name);
  }

  /** The instance fields of a class, those that it inherits first. */
  public List<JavaField> layout(String className) {
    List<JavaField> layout = layouts.get(className);
    if (layout == null) {
      layout = new ArrayList<>();
      if (!className.equals(Descriptors.OBJECT)) {
        JavaClass type = get(className);
        layout.addAll(layout(Objects.requireNonNull(type.superName)));
        for (JavaField field : type.fields()) {
          if (!field.has(Opcodes.ACC_STATIC)) {
            layout.add(field);
          }
        }
      }
      layouts.put(className, layout);
    }
    return layout;
  }
}
