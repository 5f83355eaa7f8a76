package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.input.ClassSource;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;
import org.objectweb.asm.tree.MethodNode;

/** A class file. Its members are read when first asked for, and a method's code later still. */
public final class JavaClass {
  /** The package of the Java that stands in for parts of the JDK. */
  public static final String SUBSTITUTES = "dev/merapi/translator/frontend/substitutes/";

  public final String name;
  public final @Nullable String superName;
  public final List<String> interfaces;

  /** Whether the class comes with the JDK, and so hides its fields and needs no hash. */
  public final boolean isPlatform;

  private final ClassReader reader;
  private final ClassSource source;
  private final Map<String, JavaMethod> methods = new LinkedHashMap<>();
  private final Map<String, JavaField> fields = new LinkedHashMap<>();
  private @Nullable ClassNode members;

  JavaClass(byte[] classFile, ClassSource source) {
    this.source = source;
    reader = ClassFiles.reader(classFile);
    name = reader.getClassName();
    superName = reader.getSuperName();
    interfaces = List.of(reader.getInterfaces());
    isPlatform = isPlatform(name);
  }

  public static boolean isPlatform(String name) {
    return name.startsWith(SUBSTITUTES)
        || name.startsWith("java/")
        || name.startsWith("jdk/")
        || name.startsWith("sun/");
  }

  /** Whether the class has any of these access flags. */
  public boolean has(int flags) {
    return (reader.getAccess() & flags) != 0;
  }

  public boolean isEnum() {
    return "java/lang/Enum".equals(superName);
  }

  public boolean isRecord() {
    return "java/lang/Record".equals(superName);
  }

  /** As {@link Class#getSimpleName}. */
  public String simpleName() {
    for (InnerClassNode inner : members().innerClasses) {
      if (inner.name.equals(name) && inner.innerName != null) {
        return inner.innerName;
      }
    }
    return Descriptors.simpleName(name);
  }

  public @Nullable String sourceFile() {
    return members().sourceFile;
  }

  public @Nullable JavaMethod method(String method, String descriptor) {
    members();
    return methods.get(method + descriptor);
  }

  public Collection<JavaMethod> methods() {
    members();
    return methods.values();
  }

  @Nullable JavaField field(String field) {
    members();
    return fields.get(field);
  }

  /** The fields that the class itself declares, in order. */
  public Collection<JavaField> fields() {
    members();
    return fields.values();
  }

  private ClassNode members() {
    if (members == null) {
      members = new ClassNode();
      accept(members, ClassReader.SKIP_CODE);
      for (MethodNode method : members.methods) {
        methods.put(method.name + method.desc, new JavaMethod(this, method));
      }
      for (FieldNode field : members.fields) {
        fields.put(field.name, new JavaField(this, field));
      }
    }
    return members;
  }

  private void accept(ClassVisitor visitor, int options) {
    reader.accept(
        source instanceof AdaptedSource adapted ? adapted.adapt(name, visitor) : visitor, options);
  }

  /** Reads the code of one method. */
  MethodNode readCode(JavaMethod method) {
    MethodNode node = new MethodNode(method.access, method.name, method.descriptor, null, null);
    accept(
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public @Nullable MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            return name.equals(node.name) && descriptor.equals(node.desc) ? node : null;
          }
        },
        ClassReader.SKIP_FRAMES);
    return node;
  }
}
