package dev.merapi.internal.jvm;

import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * A loop that can be split, and the two edits that do it. Locals travel boxed, in an array indexed
 * by slot.
 *
 * @param locals the type of each local that has a value at the header
 */
record ParallelLoop(
    BytecodeLoop loop,
    LoopCounter counting,
    Map<Integer, Type> locals,
    List<Reduction> reductions) {
  private static final Type OBJECT = Type.getType(Object.class);

  /**
   * Edits a method so that it has a {@link SplitLoop}, which {@code runner} pushes, run the loop.
   */
  void replace(MethodNode method, AbstractInsnNode runner) {
    int boxes = method.maxLocals;
    Type counter = counterType();
    MethodNode code = new MethodNode();
    GeneratorAdapter out = generator(code);
    out.push(boxes);
    out.newArray(OBJECT);
    code.visitVarInsn(Opcodes.ASTORE, boxes);
    boxLocals(code, boxes);
    code.instructions.add(runner);
    code.visitVarInsn(Opcodes.ALOAD, boxes);
    code.visitVarInsn(counter.getOpcode(Opcodes.ILOAD), counting.counter());
    out.cast(counter, Type.LONG_TYPE);
    pushLong(
        code,
        counting.bound().isEmpty() ? List.of(new InsnNode(Opcodes.ICONST_0)) : counting.bound());
    pushLong(code, counting.step());
    if (counting.descends()) {
      code.visitInsn(Opcodes.LNEG);
    }
    code.visitMethodInsn(
        Opcodes.INVOKEVIRTUAL,
        Type.getInternalName(SplitLoop.class),
        "run",
        "([Ljava/lang/Object;JJJ)V",
        false);
    unboxLocals(code, boxes);
    code.instructions.add(new JumpInsnNode(Opcodes.GOTO, counting.exit().label));
    method.instructions.insertBefore(loop.header(), code.instructions);
  }

  /**
   * Edits a copy of the method into one of type {@link SplitLoop#PART}, which runs part of the
   * loop.
   */
  void makePart(MethodNode method) {
    int boxes = Math.max(method.maxLocals, 5);
    int bound = boxes + 1;
    Type counter = counterType();
    MethodNode entry = new MethodNode();
    GeneratorAdapter out = generator(entry);
    entry.visitVarInsn(Opcodes.ALOAD, 0);
    entry.visitVarInsn(Opcodes.ASTORE, boxes);
    entry.visitVarInsn(Opcodes.LLOAD, 3);
    out.cast(Type.LONG_TYPE, counter);
    entry.visitVarInsn(counter.getOpcode(Opcodes.ISTORE), bound);
    entry.visitVarInsn(Opcodes.LLOAD, 1);
    out.cast(Type.LONG_TYPE, counter);
    unboxLocals(entry, boxes);
    entry.visitVarInsn(counter.getOpcode(Opcodes.ISTORE), counting.counter());
    entry.instructions.add(new JumpInsnNode(Opcodes.GOTO, loop.header()));
    method.instructions.insert(entry.instructions);

    JumpInsnNode exit = counting.exit();
    counting.bound().forEach(method.instructions::remove);
    method.instructions.insert(
        loop.instructions().get(0), new VarInsnNode(counter.getOpcode(Opcodes.ILOAD), bound));
    if (counting.bound().isEmpty()) {
      exit.setOpcode(exit.getOpcode() + Opcodes.IF_ICMPEQ - Opcodes.IFEQ);
    }
    exit.label = new LabelNode();
    method.instructions.add(exit.label);
    boxLocals(method, boxes);
    method.visitInsn(Opcodes.RETURN);
    method.desc = SplitLoop.PART.toMethodDescriptorString();
    method.access = Opcodes.ACC_STATIC;
  }

  /** Returns the locals whose arrays must not overlap: those that it uses, if it may write any. */
  int[] exposedLocals() {
    boolean writes =
        loop.instructions().stream()
            .anyMatch(
                instruction ->
                    (instruction.getOpcode() >= Opcodes.IASTORE
                            && instruction.getOpcode() <= Opcodes.SASTORE)
                        || (instruction instanceof MethodInsnNode call
                            && !call.owner.startsWith("java/lang/Math")));
    return locals.keySet().stream()
        .filter(slot -> writes && !loop.loads(slot).isEmpty())
        .mapToInt(Integer::intValue)
        .toArray();
  }

  private Type counterType() {
    return counting.isLong() ? Type.LONG_TYPE : Type.INT_TYPE;
  }

  private void pushLong(MethodNode code, List<AbstractInsnNode> expression) {
    expression.forEach(instruction -> code.instructions.add(instruction.clone(Map.of())));
    generator(code).cast(counterType(), Type.LONG_TYPE);
  }

  private void boxLocals(MethodNode code, int boxes) {
    GeneratorAdapter out = generator(code);
    locals.forEach(
        (slot, type) -> {
          code.visitVarInsn(Opcodes.ALOAD, boxes);
          out.push(slot);
          code.visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
          out.valueOf(type);
          out.arrayStore(OBJECT);
        });
  }

  private void unboxLocals(MethodNode code, int boxes) {
    GeneratorAdapter out = generator(code);
    locals.forEach(
        (slot, type) -> {
          code.visitVarInsn(Opcodes.ALOAD, boxes);
          out.push(slot);
          out.arrayLoad(OBJECT);
          out.unbox(type);
          code.visitVarInsn(type.getOpcode(Opcodes.ISTORE), slot);
        });
  }

  /** For its shorthands only: it would renumber locals. */
  private static GeneratorAdapter generator(MethodNode code) {
    return new GeneratorAdapter(code, Opcodes.ACC_STATIC, "", "()V");
  }
}
