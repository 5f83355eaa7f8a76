package dev.merapi.translator.frontend.classfile;

import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.ir.attribute.Member;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** A field as its class declares it. */
public final class JavaField {
  public final JavaClass owner;
  public final String name;
  public final String descriptor;

  /** The value of a static field that is a compile-time constant. */
  public final @Nullable Object constant;

  private final int access;
  private @Nullable Boolean alwaysConstructed;

  JavaField(JavaClass owner, FieldNode node) {
    this.owner = owner;
    this.name = node.name;
    this.descriptor = node.desc;
    this.access = node.access;
    this.constant = has(Opcodes.ACC_FINAL) ? node.value : null;
  }

  /** Whether the field has any of these access flags. */
  public boolean has(int flags) {
    return (access & flags) != 0;
  }

  /** Whether this is a final static field whose one assignment takes a constructor's result. */
  public boolean isAlwaysConstructed() {
    if (alwaysConstructed == null) {
      JavaMethod initialiser = owner.method("<clinit>", "()V");
      alwaysConstructed =
          has(Opcodes.ACC_FINAL) && initialiser != null && isConstructedIn(initialiser.node());
    }
    return alwaysConstructed;
  }

  private boolean isConstructedIn(MethodNode initialiser) {
    boolean assigned = false;
    for (AbstractInsnNode node : initialiser.instructions) {
      if (node instanceof FieldInsnNode store
          && store.getOpcode() == Opcodes.PUTSTATIC
          && store.name.equals(name)) {
        // A label before the store, where another path could join, fails this test too.
        if (!(store.getPrevious() instanceof MethodInsnNode call && call.name.equals("<init>"))) {
          return false;
        }
        assigned = true;
      }
    }
    return assigned;
  }

  public Member member() {
    return new Member(owner.name, name, descriptor);
  }

  public AccessPath.Step step() {
    return new AccessPath.Step(owner.name, name);
  }

  @Override
  public String toString() {
    return Descriptors.simpleName(owner.name) + '.' + name;
  }
}
