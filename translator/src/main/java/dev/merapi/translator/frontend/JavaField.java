package dev.merapi.translator.frontend;

import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.ir.Member;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

/** A field as its class declares it. */
final class JavaField {
  final JavaClass owner;
  final String name;
  final String descriptor;

  /** The value of a static field that is a compile-time constant. */
  final @Nullable Object constant;

  private final int access;

  JavaField(JavaClass owner, FieldNode node) {
    this.owner = owner;
    this.name = node.name;
    this.descriptor = node.desc;
    this.access = node.access;
    this.constant = has(Opcodes.ACC_FINAL) ? node.value : null;
  }

  /** Whether the field has any of these access flags. */
  boolean has(int flags) {
    return (access & flags) != 0;
  }

  Member member() {
    return new Member(owner.name, name, descriptor);
  }

  AccessPath.Step step() {
    return new AccessPath.Step(owner.name, name);
  }

  @Override
  public String toString() {
    return Descriptors.simpleName(owner.name) + '.' + name;
  }
}
