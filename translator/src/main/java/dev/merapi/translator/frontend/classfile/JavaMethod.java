package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.flow.StructuredMethod;
import dev.merapi.translator.frontend.flow.TailCalls;
import dev.merapi.translator.input.MethodName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.MethodNode;

/** A method as its class declares it. */
public final class JavaMethod {
  private static final String KERNEL = "Ldev/merapi/kernel/Kernel;";

  public final JavaClass owner;
  public final String name;
  public final String descriptor;
  final int access;

  /** The elements that its {@code @Kernel} sets, or null if it has no such annotation. */
  public final @Nullable Map<String, Object> kernel;

  private @Nullable MethodNode node;
  private @Nullable MethodCode code;
  private @Nullable StructuredMethod structured;
  private boolean hasWaysToHandlers;

  private @Nullable JavaMethod looping;

  JavaMethod(JavaClass owner, MethodNode declaration) {
    this.owner = owner;
    this.name = declaration.name;
    this.descriptor = declaration.desc;
    this.access = declaration.access;
    this.kernel = kernelElements(declaration.visibleAnnotations);
  }

  private static @Nullable Map<String, Object> kernelElements(
      @Nullable List<AnnotationNode> annotations) {
    for (AnnotationNode annotation :
        annotations == null ? List.<AnnotationNode>of() : annotations) {
      if (annotation.desc.equals(KERNEL)) {
        Map<String, Object> elements = new HashMap<>();
        for (int i = 0; annotation.values != null && i < annotation.values.size(); i += 2) {
          elements.put((String) annotation.values.get(i), annotation.values.get(i + 1));
        }
        return elements;
      }
    }
    return null;
  }

  /** Whether the method has any of these access flags. */
  public boolean has(int flags) {
    return (access & flags) != 0;
  }

  /** The descriptors of the receiver, if there is one, and of the parameters. */
  public List<String> operands() {
    List<String> operands = Descriptors.parameters(descriptor);
    if (!has(Opcodes.ACC_STATIC)) {
      operands.add(0, Descriptors.descriptor(owner.name));
    }
    return operands;
  }

  public MethodName methodName() {
    return new MethodName(owner.name, name, descriptor);
  }

  public MethodNode node() {
    if (node == null) {
      node = owner.readCode(this);
    }
    return node;
  }

  public MethodCode code() {
    if (code == null) {
      code = new MethodCode(node());
    }
    return code;
  }

  /** The same method with its tail calls of itself made a loop, or this if it has none. */
  public JavaMethod withTailCallsAsLoop() {
    if (looping == null) {
      looping = this;
      boolean isFixed =
          has(Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE | Opcodes.ACC_FINAL)
              || owner.has(Opcodes.ACC_FINAL);
      MethodNode edited = owner.readCode(this);
      if (isFixed && kernel == null && TailCalls.replace(owner.name, edited)) {
        looping = new JavaMethod(owner, edited);
        looping.node = edited;
      }
    }
    return looping;
  }

  /** The method's statements, which leave out its exception handlers unless it is catching. */
  public StructuredMethod structured(boolean catching) {
    if (structured == null || catching != hasWaysToHandlers) {
      structured = StructuredMethod.of(node(), code(), catching);
      hasWaysToHandlers = catching;
    }
    return structured;
  }

  /** The name of the variable in a slot just before an instruction, if the class file has it. */
  public @Nullable String variableName(int slot, int index) {
    return structured == null ? null : structured.variables().name(slot, index);
  }

  /** A method as messages name it. */
  public static String describe(String owner, String name) {
    String type = Descriptors.simpleName(owner);
    return name.equals("<init>") ? "new " + type : type + '.' + name;
  }

  @Override
  public String toString() {
    return describe(owner.name, name);
  }
}
