package dev.merapi.internal.jvm;

import dev.merapi.KernelCompileException;
import dev.merapi.translator.frontend.classfile.ClassFiles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Writes the class that holds one method's twin, and a method for each loop split off from it. */
final class TwinWriter {
  private static final int ACCESS = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  private final ClassReader reader;
  private final Method original;
  private final Twins.Purpose purpose;
  private final ClassNode twin = new ClassNode();
  private final List<ParallelLoop> loops = new ArrayList<>();

  TwinWriter(byte[] classFile, Method original, Twins.Purpose purpose, String name) {
    try {
      this.reader = ClassFiles.reader(classFile);
    } catch (IllegalArgumentException e) {
      throw new KernelCompileException(
          "The class file of " + original.getDeclaringClass().getName() + " is too new to read", e);
    }
    this.original = original;
    this.purpose = purpose;
    twin.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, "java/lang/Object", null);
  }

  byte[] write() {
    MethodNode method = copy();
    if (purpose == Twins.Purpose.GRID) {
      Progress.instrument(method);
    } else {
      split(method);
    }
    add(method, purpose);
    ClassWriter writer =
        new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
          @Override
          protected ClassLoader getClassLoader() {
            return original.getDeclaringClass().getClassLoader();
          }
        };
    twin.accept(writer);
    return writer.toByteArray();
  }

  /** Gives the defined class what runs each of its split loops. */
  void link(MethodHandles.Lookup lookup, Class<?> defined) throws ReflectiveOperationException {
    for (int index = 0; index < loops.size(); index++) {
      MethodHandle part = lookup.findStatic(defined, partName(index), SplitLoop.PART);
      defined.getField(partName(index)).set(null, new SplitLoop(part, loops.get(index)));
    }
  }

  private void split(MethodNode method) {
    ParallelLoops found = new ParallelLoops(method);
    loops.addAll(found.splittable());
    for (int index = 0; index < loops.size(); index++) {
      MethodNode part = copy();
      new ParallelLoops(part).splittable().get(index).makePart(part);
      part.name = partName(index);
      add(part, null);
      String descriptor = Type.getDescriptor(SplitLoop.class);
      twin.visitField(ACCESS, partName(index), descriptor, null, null);
      loops
          .get(index)
          .replace(
              method, new FieldInsnNode(Opcodes.GETSTATIC, twin.name, partName(index), descriptor));
    }
    if (found.sharesReducedArray()) {
      method.instructions.insert(callLaunch("staySerial"));
    }
  }

  private String partName(int index) {
    return original.getName() + Twins.MARK + index;
  }

  /** Reads the original afresh. */
  private MethodNode copy() {
    ClassNode owner = new ClassNode();
    reader.accept(owner, ClassReader.EXPAND_FRAMES);
    twin.sourceFile = owner.sourceFile;
    String descriptor = Type.getMethodDescriptor(original);
    for (MethodNode method : owner.methods) {
      if (method.name.equals(original.getName()) && method.desc.equals(descriptor)) {
        return method;
      }
    }
    throw new KernelCompileException(
        "The class file of " + owner.name + " has changed since it was loaded");
  }

  private void add(MethodNode method, Twins.@Nullable Purpose callees) {
    List<BytecodeLoop> all = BytecodeLoop.in(method);
    ValueConsumers uses = new ValueConsumers(method);
    List<BytecodeLoop> polled = new ArrayList<>();
    for (BytecodeLoop loop : all) {
      LoopCounter counting = LoopCounter.of(loop, uses);
      // A poll would keep the JIT from vectorising a loop that soon ends by itself.
      if (counting == null || counting.isLong() || all.stream().anyMatch(loop::encloses)) {
        polled.add(loop);
      }
    }
    polled.forEach(loop -> method.instructions.insert(loop.header(), callLaunch("poll")));
    new Relinker(original.getDeclaringClass(), twin.name, callees).relink(method);
    // Only the code and its debug tables are wanted; annotations would describe another signature.
    String descriptor =
        Modifier.isStatic(method.access)
            ? method.desc
            : Relinker.withReceiver(reader.getClassName(), method.desc);
    MethodNode bare = new MethodNode(ACCESS, method.name, descriptor, null, null);
    bare.instructions = method.instructions;
    bare.tryCatchBlocks = method.tryCatchBlocks;
    bare.localVariables = method.localVariables;
    twin.methods.add(bare);
  }

  private static MethodInsnNode callLaunch(String name) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, Type.getInternalName(JvmLaunch.class), name, "()V");
  }
}
