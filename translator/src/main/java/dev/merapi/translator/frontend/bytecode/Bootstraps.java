package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.heap.LambdaSites;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Value;
import java.util.List;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;

/** The uses of invokedynamic that compilers make. */
final class Bootstraps {
  static final String CONCATENATION = "java/lang/invoke/StringConcatFactory";

  private Bootstraps() {}

  /** Gives the result of a call site. */
  static JavaValue link(
      BytecodeMachine machine, InvokeDynamicInsnNode site, List<JavaValue> arguments) {
    return switch (site.bsm.getOwner()) {
      case LambdaSites.FACTORY -> LambdaSites.create(site, arguments);
      case CONCATENATION -> machine.messages.concatenate(site, arguments);
      case "java/lang/runtime/ObjectMethods" -> machine.records.objectMethod(site.name, arguments);
      case "java/lang/runtime/SwitchBootstraps" ->
          machine.control.dispatch(
              arguments.get(0),
              target ->
                  machine.control.choose(
                      machine.references.isNull(target),
                      () -> new Primitive(Value.of(-1)),
                      () -> firstCase(machine, site, target, JavaValue.valueOf(arguments.get(1)))));
      default -> throw new Refusal(Diagnostic.UNSUPPORTED, "a dynamically linked call");
    };
  }

  /** The index of the first label of a pattern switch, from {@code start} on, that matches. */
  private static JavaValue firstCase(
      BytecodeMachine machine, InvokeDynamicInsnNode site, JavaValue target, Value start) {
    Builder builder = machine.builder;
    Value found = Value.of(site.bsmArgs.length);
    for (int i = site.bsmArgs.length - 1; i >= 0; i--) {
      Value matches = matches(machine, target, site.bsmArgs[i]);
      found =
          builder.select(builder.and(builder.le(start, Value.of(i)), matches), Value.of(i), found);
    }
    return new Primitive(found);
  }

  private static Value matches(BytecodeMachine machine, JavaValue target, Object label) {
    if (label instanceof org.objectweb.asm.Type type && !(target instanceof Primitive)) {
      return machine.references.isInstance(target, type.getInternalName());
    } else if (label instanceof String name && target instanceof EnumConstant constant) {
      return machine.references.same(target, machine.enums.constant(constant.className(), name));
    } else if (label instanceof String name
        && target instanceof Text text
        && text.parts().isEmpty()) {
      return Value.of(name.equals(text.template()));
    } else if (label instanceof ConstantDynamic described
        && described.getDescriptor().endsWith("$EnumDesc;")) {
      // The label stands for EnumDesc.of(ClassDesc.of(type), name).
      ConstantDynamic type = (ConstantDynamic) described.getBootstrapMethodArgument(1);
      String owner = ((String) type.getBootstrapMethodArgument(1)).replace('.', '/');
      String name = (String) described.getBootstrapMethodArgument(2);
      return JavaValue.valueOf(
          machine.control.choose(
              machine.references.isInstance(target, owner),
              () ->
                  new Primitive(
                      machine.references.same(
                          machine.references.cast(target, owner),
                          machine.enums.constant(owner, name))),
              () -> new Primitive(Value.FALSE)));
    } else if (label instanceof Integer number && Descriptors.unboxed(target.className()) != null) {
      Value key = JavaValue.valueOf(machine.boxes.unbox(target, "I"));
      return machine.builder.eq(key, Value.of(number.intValue()));
    }
    throw new Refusal(Diagnostic.UNSUPPORTED, "this kind of case label");
  }
}
