package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.frontend.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.JavaValue.Mutable;
import dev.merapi.translator.frontend.JavaValue.Null;
import dev.merapi.translator.frontend.JavaValue.Opaque;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.frontend.JavaValue.Text;
import dev.merapi.translator.frontend.flow.Code;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.ir.Value;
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
 * Exceptions and their messages. A string is a template with holes for primitives, which the host
 * fills if the exception is thrown. An exception, or a StringBuilder, is an object that holds one.
 */
final class Messages {
  private static final String BUILDER = "java/lang/StringBuilder";
  private static final Set<String> WHOLE_BOXES =
      Set.of("java/lang/Byte", "java/lang/Short", "java/lang/Integer", "java/lang/Long");
  private static final String TO_STRING = "()Ljava/lang/String;";
  private static final char CONSTANT = '\u0002';

  /** Where an exception was made, which it holds after its message. */
  private static final class Origin {
    final Position position;

    Origin(Position position) {
      this.position = position;
    }
  }

  private final Machine machine;

  Messages(Machine machine) {
    this.machine = machine;
  }

  static boolean holdsText(ClassPool classes, String className) {
    return className.equals(BUILDER) || classes.isSubtype(className, Descriptors.THROWABLE);
  }

  /** Whether a value is a string that the kernel made, or a box. */
  static boolean isPlainText(JavaValue value) {
    return value instanceof Text || Descriptors.unboxed(value.className()) != null;
  }

  JavaValue allocate(String className) {
    if (className.equals(BUILDER)) {
      requireUse();
      return machine.state.allocate(className, List.of(new Text("")));
    }
    // The host sets nothing but the message. A NullPointerException's own fields are only a cache.
    for (JavaClass type = machine.classes.get(className);
        type != null
            && !type.name.equals(Descriptors.THROWABLE)
            && !type.name.equals("java/lang/NullPointerException")
            && !type.name.equals(OtherLanguages.MATCH_ERROR);
        type = machine.classes.superclass(type)) {
      for (JavaField field : type.fields()) {
        if (!field.has(Opcodes.ACC_STATIC)) {
          throw new Refusal(Diagnostic.EXCEPTION, Descriptors.simpleName(className));
        }
      }
    }
    return machine.state.allocate(className, List.of(Null.NULL, here()));
  }

  /** Notes where the constructor of an exception was called. */
  void noteOrigin(Mutable exception) {
    if (!exception.className().equals(BUILDER)) {
      machine.state.write(exception, 1, here());
    }
  }

  private JavaValue here() {
    return new Opaque(Descriptors.OBJECT, new Origin(machine.builder.position()));
  }

  /** Throws an exception. */
  DeadCode raise(JavaValue reference) {
    machine.references.access(
        reference,
        exception -> {
          if (!(exception instanceof Mutable made)) {
            throw new Refusal(Diagnostic.UNSUPPORTED, "an exception that it did not make");
          }
          String name = made.className().replace('/', '.');
          if (machine.handlers.catches(name)) {
            throw machine.handlers.enter(made);
          }
          return machine.control.dispatch(
              machine.state.contents(made).get(1),
              origin -> {
                machine.builder.at(((Origin) ((Opaque) origin).content()).position);
                return machine.control.dispatch(held(made), message -> raise(name, message));
              });
        });
    throw new IllegalStateException("a throw has returned");
  }

  private JavaValue raise(String exception, JavaValue message) {
    if (message == Null.NULL) {
      machine.builder.check(Value.FALSE, new Fault(exception, null, ""));
    } else if (message instanceof Text text) {
      Fault fault = new Fault(exception, text.template(), text.formats());
      machine.builder.check(
          Value.FALSE, fault, JavaValue.values(text.parts()).toArray(new Value[0]));
    } else {
      throw new Refusal(Diagnostic.STRING);
    }
    throw machine.control.unreachable();
  }

  /** The object that a handler gets for a failed check. */
  Mutable exception(Fault fault, Value... arguments) {
    JavaValue message =
        fault.message() == null
            ? Null.NULL
            : new Text(fault.message(), fault.formats(), JavaValue.primitives(List.of(arguments)));
    return machine.state.allocate(fault.exception().replace('.', '/'), List.of(message, here()));
  }

  private JavaValue held(Mutable holder) {
    return machine.state.contents(holder).get(0);
  }

  /** Expands a method of String, StringBuilder or Throwable. */
  @Nullable JavaValue expand(CallSite call) {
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
    if (!holder.className().equals(BUILDER)) {
      if (call.name().equals("getMessage") && isInherited(holder, call)) {
        return held(holder);
      } else if (call.name().equals("addSuppressed")) {
        return Null.NULL;
      } else if (!call.name().equals("<init>")) {
        throw new Refusal(Diagnostic.UNSUPPORTED_CALL, "Throwable." + call.name());
      }
      return initialise(holder, call, parameters);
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

  private boolean isInherited(Mutable exception, CallSite call) {
    return machine.classes.method(exception.className(), call.name(), call.descriptor())
        .owner
        .isPlatform;
  }

  private JavaValue initialise(Mutable exception, CallSite call, List<String> parameters) {
    for (int i = 0; i < parameters.size(); i++) {
      JavaValue argument = call.argument(i + 1);
      if (Descriptors.className(parameters.get(i)).equals(Descriptors.STRING)) {
        machine.state.write(exception, 0, argument);
      } else if (!(argument == Null.NULL || argument instanceof Primitive)) {
        throw new Refusal(Diagnostic.EXCEPTION, Descriptors.simpleName(exception.className()));
      }
    }
    return Null.NULL;
  }

  /** The {@code +} of strings, as javac writes it. */
  JavaValue concatenate(InvokeDynamicInsnNode site, List<JavaValue> arguments) {
    requireUse();
    List<String> types = Descriptors.parameters(site.desc);
    String recipe =
        site.bsmArgs.length > 0
            ? (String) site.bsmArgs[0]
            : String.valueOf(Fault.ARGUMENT).repeat(types.size());
    JavaValue text = new Text("");
    int argument = 0;
    int start = 0;
    for (int end = 0; end <= recipe.length(); end++) {
      char next = end < recipe.length() ? recipe.charAt(end) : Fault.ARGUMENT;
      if (next == CONSTANT) {
        throw new Refusal(Diagnostic.STRING);
      } else if (next == Fault.ARGUMENT) {
        text = append(text, new Text(recipe.substring(start, end)), "");
        if (end < recipe.length()) {
          text = append(text, arguments.get(argument), types.get(argument++));
        }
        start = end + 1;
      }
    }
    return text;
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
    Code code = method.code();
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
      return site.bsm.getOwner().equals(Lambdas.FACTORY);
    } else if (node instanceof FieldInsnNode field) {
      return field.getOpcode() == Opcodes.PUTFIELD && field.desc.startsWith("Ljava/lang/");
    }
    return node.getOpcode() == Opcodes.ARETURN || node.getOpcode() == Opcodes.AASTORE;
  }

  /** A string followed by the text of a value, whose type matters if it is a primitive. */
  JavaValue append(JavaValue start, JavaValue value, String descriptor) {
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
                ? text(machine.lambdas.unbox(value, primitive), primitive)
                : describe(value));
  }

  /** Whether the {@code toString} of an object is an enum's or the user's. */
  private boolean describesItself(JavaValue object) {
    return object instanceof EnumConstant
        || !machine.classes.method(object.className(), "toString", TO_STRING).owner.isPlatform;
  }

  private JavaValue describe(JavaValue object) {
    MethodName toString = new MethodName(object.className(), "toString", TO_STRING);
    return machine.calls.invoke(Opcodes.INVOKEVIRTUAL, toString, List.of(object));
  }

  private static Text join(Text left, Text right) {
    List<JavaValue> parts = new ArrayList<>(left.parts());
    parts.addAll(right.parts());
    return new Text(left.template() + right.template(), left.formats() + right.formats(), parts);
  }
}
