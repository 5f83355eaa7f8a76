package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.attribute.Fault;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Strings that a kernel builds. One is a template with holes for primitives, which the host fills
 * if it is thrown or printed. A StringBuilder is an object that holds one.
 */
public final class Messages {
  public static final String BUILDER = "java/lang/StringBuilder";
  private static final Set<String> WHOLE_BOXES =
      Set.of("java/lang/Byte", "java/lang/Short", "java/lang/Integer", "java/lang/Long");
  private static final String TO_STRING = "()Ljava/lang/String;";
  private static final char CONSTANT = '\u0002';

  private final HeapMachine machine;

  Messages(HeapMachine machine) {
    this.machine = machine;
  }

  /** Whether a value is a string that the kernel made, or a box. */
  public static boolean isPlainText(JavaValue value) {
    return value instanceof Text || Descriptors.unboxed(value.className()) != null;
  }

  JavaValue newBuilder() {
    requireUse();
    return machine.state.allocate(BUILDER, List.of(new Text("")));
  }

  private JavaValue held(Mutable holder) {
    return machine.state.contents(holder).get(0);
  }

  /** Expands a method of String or StringBuilder. */
  public @Nullable JavaValue expand(MethodCall call) {
    List<String> parameters = Descriptors.parameters(call.descriptor());
    if ((call.name().equals("valueOf") || call.name().equals("toString"))
        && parameters.size() == 1) {
      requireUse();
      return append(new Text(""), call.argument(0), parameters.get(0));
    }
    if (call.name().startsWith("format") && call.arguments().size() == 2) {
      requireUse();
      return format(call.argument(0), call.argument(1));
    }
    if (call.arguments().isEmpty() || !(call.argument(0) instanceof Mutable holder)) {
      return null;
    }
    boolean appends =
        parameters.size() == 1
            && (call.name().equals("append")
                || call.name().equals("<init>") && !parameters.get(0).equals("I"));
    if (appends) {
      JavaValue longer = append(held(holder), call.argument(1), parameters.get(0));
      machine.state.write(holder, 0, longer);
    }
    if (appends || call.name().equals("<init>")) {
      return holder;
    }
    if (!call.name().equals("toString")) {
      throw new Refusal(Diagnostic.STRING);
    }
    return held(holder);
  }

  /** The {@code +} of strings, as javac writes it. */
  public JavaValue concatenate(InvokeDynamicInsnNode site, List<JavaValue> arguments) {
    requireUse();
    List<String> types = Descriptors.parameters(site.desc);
    List<String> pieces = pieces(site);
    JavaValue text = new Text(pieces.get(0));
    for (int i = 0; i < types.size(); i++) {
      text = append(append(text, arguments.get(i), types.get(i)), new Text(pieces.get(i + 1)), "");
    }
    return text;
  }

  /** The constant texts before, between and after the arguments of a concatenation. */
  public static List<String> pieces(InvokeDynamicInsnNode site) {
    String hole = String.valueOf(Fault.ARGUMENT);
    String recipe =
        site.bsmArgs.length > 0
            ? (String) site.bsmArgs[0]
            : hole.repeat(Descriptors.parameters(site.desc).size());
    if (recipe.indexOf(CONSTANT) >= 0) {
      throw new Refusal(Diagnostic.STRING);
    }
    return List.of(recipe.split(hole, -1));
  }

  /** {@code String.format}, for the conversions that print as concatenation does. */
  private JavaValue format(JavaValue pattern, JavaValue arguments) {
    if (!(pattern instanceof Text constant
        && constant.parts().isEmpty()
        && arguments instanceof Mutable list)) {
      throw new Refusal(Diagnostic.STRING);
    }
    String format = constant.template();
    Iterator<JavaValue> values = List.copyOf(machine.state.contents(list)).iterator();
    JavaValue text = new Text("");
    int start = 0;
    for (int mark = format.indexOf('%'); mark >= 0; mark = format.indexOf('%', start)) {
      text = append(text, new Text(format.substring(start, mark)), "");
      boolean percent = format.startsWith("%%", mark);
      JavaValue value = percent ? new Text("%") : values.hasNext() ? values.next() : null;
      if (value == null
          || !(percent
              || format.startsWith("%s", mark)
              || format.startsWith("%d", mark) && WHOLE_BOXES.contains(value.className()))) {
        throw new Refusal(Diagnostic.UNSUPPORTED, "String.format with more than %d and %s");
      }
      text = append(text, value, "");
      start = mark + 2;
    }
    return append(text, new Text(format.substring(start)), "");
  }

  /**
   * Refuses a string that the current method builds and has no way to hand on. Whether it is in the
   * end thrown or printed is not asked, since constant arguments may have removed that code.
   */
  private void requireUse() {
    JavaMethod method = machine.state.activation.method();
    if (method.descriptor.contains(BUILDER)) {
      return;
    }
    MethodCode code = method.code();
    for (int index = 0; index < code.size(); index++) {
      if (mayHandOnText(code.at(index))) {
        return;
      }
    }
    throw new Refusal(Diagnostic.STRING);
  }

  private static boolean mayHandOnText(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode call) {
      return !call.owner.startsWith(Descriptors.STRING) && call.desc.contains("Ljava/lang/");
    } else if (node instanceof InvokeDynamicInsnNode site) {
      return site.bsm.getOwner().equals(LambdaSites.FACTORY);
    } else if (node instanceof FieldInsnNode field) {
      return field.getOpcode() == Opcodes.PUTFIELD && field.desc.startsWith("Ljava/lang/");
    }
    return node.getOpcode() == Opcodes.ARETURN || node.getOpcode() == Opcodes.AASTORE;
  }

  /** A string followed by the text of a value, whose type matters if it is a primitive. */
  public JavaValue append(JavaValue start, JavaValue value, String descriptor) {
    JavaValue end = machine.control.dispatch(value, option -> text(option, descriptor));
    return machine.control.dispatch(
        start, left -> machine.control.dispatch(end, right -> join((Text) left, (Text) right)));
  }

  private JavaValue text(JavaValue value, String descriptor) {
    if (value instanceof Text) {
      return value;
    } else if (value instanceof Primitive) {
      return new Text(String.valueOf(Fault.ARGUMENT), descriptor, List.of(value));
    } else if (value == Null.NULL) {
      return new Text("null");
    }
    String primitive = Descriptors.unboxed(value.className());
    if (primitive == null && !describesItself(value)) {
      throw new Refusal(Diagnostic.STRING);
    }
    return machine.control.choose(
        machine.references.isNull(value),
        () -> new Text("null"),
        () ->
            primitive != null
                ? text(machine.boxes.unbox(value, primitive), primitive)
                : describe(value));
  }

  /** Whether the {@code toString} of an object is an enum's, an exception's or the user's. */
  private boolean describesItself(JavaValue object) {
    return object instanceof EnumConstant
        || machine.exceptions.isException(object.className())
        || !machine.classes.method(object.className(), "toString", TO_STRING).owner.isPlatform;
  }

  private JavaValue describe(JavaValue object) {
    MethodName toString = new MethodName(object.className(), "toString", TO_STRING);
    return machine.invoke(Opcodes.INVOKEVIRTUAL, toString, List.of(object));
  }

  private static Text join(Text left, Text right) {
    List<JavaValue> parts = new ArrayList<>(left.parts());
    parts.addAll(right.parts());
    return new Text(left.template() + right.template(), left.formats() + right.formats(), parts);
  }
}
