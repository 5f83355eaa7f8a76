package dev.merapi.internal.jvm;

import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Lets copied code reach what the original could, private members included: each use of a user's
 * member becomes a call site that {@link Linker} binds with the original class's rights.
 */
final class Relinker {
  private static final Handle MEMBER =
      bootstrap(
          "member",
          CallSite.class,
          MethodType.class,
          Class.class,
          int.class,
          Class.class,
          String.class,
          String.class,
          String.class);
  private static final Handle CONSTANT =
      bootstrap(
          "constant",
          MethodHandle.class,
          Class.class,
          Class.class,
          int.class,
          Class.class,
          String.class,
          String.class,
          String.class);
  private static final Handle DYNAMIC =
      bootstrap(
          "dynamic",
          CallSite.class,
          MethodType.class,
          Class.class,
          MethodHandle.class,
          Object[].class);

  private final Type original;
  private final ClassLoader loader;
  private final String twin;
  private final String callees;

  /** Makes a relinker whose calls go to twins made for {@code callees}, or if null to originals. */
  Relinker(Class<?> original, String twin, Twins.@Nullable Purpose callees) {
    this.original = Type.getType(original);
    this.loader = original.getClassLoader();
    this.twin = twin;
    this.callees = callees == null ? "" : callees.name();
  }

  /** Returns whether a class belongs to the JDK or to what twins call of this library. */
  static boolean isLibrary(String name) {
    return name.startsWith("[")
        || name.startsWith("java/")
        || name.startsWith("dev/merapi/kernel/")
        || name.startsWith("dev/merapi/internal/jvm/")
        || name.equals("dev/merapi/Gpu");
  }

  static String withReceiver(String owner, String descriptor) {
    return "(" + Type.getObjectType(owner).getDescriptor() + descriptor.substring(1);
  }

  void relink(MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode instruction : code.toArray()) {
      if (instruction instanceof FieldInsnNode field
          && !isLibrary(field.owner)
          && !field.owner.equals(twin)) {
        code.set(field, access(field));
      } else if (instruction instanceof MethodInsnNode call) {
        relinkCall(code, call);
      } else if (instruction instanceof TypeInsnNode type
          && type.getOpcode() == Opcodes.NEW
          && !isLibrary(type.desc)) {
        code.set(type, new InsnNode(Opcodes.ACONST_NULL));
      } else if (instruction instanceof InvokeDynamicInsnNode site) {
        relinkDynamic(site);
      }
    }
  }

  private AbstractInsnNode access(FieldInsnNode field) {
    String read = "()" + field.desc;
    String write = "(" + field.desc + ")V";
    return switch (field.getOpcode()) {
      case Opcodes.GETSTATIC ->
          site(Opcodes.H_GETSTATIC, field.owner, field.name, field.desc, read);
      case Opcodes.PUTSTATIC ->
          site(Opcodes.H_PUTSTATIC, field.owner, field.name, field.desc, write);
      case Opcodes.GETFIELD ->
          site(
              Opcodes.H_GETFIELD,
              field.owner,
              field.name,
              field.desc,
              withReceiver(field.owner, read));
      default ->
          site(
              Opcodes.H_PUTFIELD,
              field.owner,
              field.name,
              field.desc,
              withReceiver(field.owner, write));
    };
  }

  private void relinkCall(InsnList code, MethodInsnNode call) {
    if (call.name.equals("<init>")) {
      if (!isLibrary(call.owner)) {
        relinkConstructor(code, call);
      }
    } else if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
      code.set(
          call,
          site(
              Opcodes.H_INVOKESPECIAL,
              call.owner,
              call.name,
              call.desc,
              withReceiver(original.getInternalName(), call.desc)));
    } else if (!isLibrary(call.owner) && !canStay(call)) {
      boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
      code.set(
          call,
          site(
              isStatic ? Opcodes.H_INVOKESTATIC : Opcodes.H_INVOKEVIRTUAL,
              call.owner,
              call.name,
              call.desc,
              isStatic ? call.desc : withReceiver(call.owner, call.desc)));
    }
  }

  /** A call that stays keeps its type profile, so the JIT can inline the lambda that it reaches. */
  private boolean canStay(MethodInsnNode call) {
    try {
      Class<?> owner = Class.forName(call.owner.replace('/', '.'), false, loader);
      Method method =
          Twins.find(owner, call.name, MethodType.fromMethodDescriptorString(call.desc, loader));
      return method != null
          && Modifier.isPublic(method.getModifiers())
          && (callees.isEmpty() || !Twins.exists(method));
    } catch (ClassNotFoundException | TypeNotPresentException | LinkageError absent) {
      // If the call is ever made, linking it reports this.
      return false;
    }
  }

  /** The finished object takes the place of the two nulls that stand for NEW and its DUP. */
  private void relinkConstructor(InsnList code, MethodInsnNode call) {
    String factory =
        Type.getMethodDescriptor(Type.getObjectType(call.owner), Type.getArgumentTypes(call.desc));
    code.insertBefore(
        call, site(Opcodes.H_NEWINVOKESPECIAL, call.owner, call.name, call.desc, factory));
    code.insertBefore(call, new InsnNode(Opcodes.DUP_X2));
    code.insertBefore(call, new InsnNode(Opcodes.POP));
    code.set(call, new InsnNode(Opcodes.POP2));
  }

  private void relinkDynamic(InvokeDynamicInsnNode site) {
    // A serializable lambda must go on naming its own method, which a nested launch looks up.
    boolean twinned = site.bsm.getName().equals("metafactory");
    List<Object> arguments = new ArrayList<>(List.of(original, site.bsm));
    for (Object argument : site.bsmArgs) {
      if (argument instanceof Handle handle) {
        String purpose = twinned && handle.getName().startsWith("lambda$") ? callees : "";
        arguments.add(
            new ConstantDynamic(
                "handle",
                Type.getDescriptor(MethodHandle.class),
                CONSTANT,
                describe(
                    handle.getTag(),
                    handle.getOwner(),
                    handle.getName(),
                    handle.getDesc(),
                    purpose)));
      } else {
        arguments.add(argument);
      }
    }
    site.bsm = DYNAMIC;
    site.bsmArgs = arguments.toArray();
  }

  private AbstractInsnNode site(
      int kind, String owner, String name, String descriptor, String type) {
    return new InvokeDynamicInsnNode(
        "member", type, MEMBER, describe(kind, owner, name, descriptor, callees));
  }

  private Object[] describe(
      int kind, String owner, String name, String descriptor, String purpose) {
    return new Object[] {original, kind, Type.getObjectType(owner), name, descriptor, purpose};
  }

  private static Handle bootstrap(String name, Class<?> result, Class<?>... parameters) {
    MethodType type =
        MethodType.methodType(result, MethodHandles.Lookup.class, String.class)
            .appendParameterTypes(parameters);
    return new Handle(
        Opcodes.H_INVOKESTATIC,
        Type.getInternalName(Linker.class),
        name,
        type.toMethodDescriptorString(),
        false);
  }
}
