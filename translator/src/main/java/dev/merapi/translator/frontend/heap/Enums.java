package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.flow.MethodCode;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Enums, which a kernel holds as ordinals. */
public final class Enums {
  /** A constant, and its class, which is its own if it has a body. */
  private record Constant(String name, String className) {}

  private final HeapMachine machine;
  private final Map<String, List<Constant>> constants = new HashMap<>();

  Enums(HeapMachine machine) {
    this.machine = machine;
  }

  /** The constants in the order in which the class's initialiser makes them. */
  private List<Constant> constants(String className) {
    List<Constant> found = constants.get(className);
    if (found != null) {
      return found;
    }
    found = new ArrayList<>();
    String made = className;
    for (AbstractInsnNode node :
        machine.classes.method(className, "<clinit>", "()V").node().instructions) {
      if (node instanceof MethodInsnNode call && call.name.equals("<init>")) {
        made = call.owner;
      } else if (node instanceof FieldInsnNode store
          && store.getOpcode() == Opcodes.PUTSTATIC
          && store.owner.equals(className)
          && machine.classes.field(className, store.name).has(Opcodes.ACC_ENUM)) {
        found.add(new Constant(store.name, made));
      }
    }
    constants.put(className, found);
    return found;
  }

  private int ordinal(String className, String name) {
    List<Constant> all = constants(className);
    int ordinal = all.size() - 1;
    while (ordinal >= 0 && !all.get(ordinal).name.equals(name)) {
      ordinal--;
    }
    return ordinal;
  }

  public EnumConstant constant(String className, String name) {
    return new EnumConstant(className, Value.of(ordinal(className, name)));
  }

  /** The object behind a constant that is not null, whose fields can then be read. */
  public HostObject onHost(EnumConstant constant) {
    String className = constant.className();
    Value ordinal = constant.ordinal();
    if (ordinal.isConstant() && !ordinal.is(-1)) {
      String name = constants(className).get((int) ordinal.bits()).name;
      return machine.host.staticObject(machine.classes.field(className, name));
    }
    return HostHeap.elementOf(machine.host.staticObject(valuesField(className)), ordinal);
  }

  /** A field of a constant that is not null. */
  JavaValue field(EnumConstant constant, JavaField field) {
    List<JavaValue> functions = new ArrayList<>();
    for (Constant each : constants(constant.className())) {
      JavaField holder = machine.classes.field(constant.className(), each.name);
      JavaValue function = machine.initialFunction(holder, field);
      if (function == null) {
        return machine.host.get(onHost(constant), field);
      }
      functions.add(function);
    }
    return machine.control.chooseAt(constant.ordinal(), functions.size(), functions::get);
  }

  /** The field in which the compiler keeps all the constants. */
  private JavaField valuesField(String className) {
    for (JavaField field : machine.classes.get(className).fields()) {
      if (field.name.endsWith("$VALUES")) {
        return field;
      }
    }
    throw new Refusal(Diagnostic.UNSUPPORTED, "the fields of " + Descriptors.simpleName(className));
  }

  /** Applies an operation to the class of a constant that is not null. */
  public JavaValue dispatch(
      EnumConstant constant, java.util.function.Function<String, JavaValue> operation) {
    if (machine.classes.get(constant.className()).has(Opcodes.ACC_FINAL)) {
      return operation.apply(constant.className());
    }
    List<Constant> all = constants(constant.className());
    return machine.control.chooseAt(
        constant.ordinal(), all.size(), ordinal -> operation.apply(all.get(ordinal).className));
  }

  /** Expands a method of Enum. */
  public @Nullable JavaValue expand(MethodCall call, EnumConstant constant) {
    return switch (call.name() + call.descriptor()) {
      case "ordinal()I" -> new Primitive(constant.ordinal());
      case "name()Ljava/lang/String;" -> name(constant);
      case "toString()Ljava/lang/String;" ->
          dispatch(constant, type -> describe(type, call, constant));
      case "compareTo(Ljava/lang/Enum;)I", "compareTo(Ljava/lang/Object;)I" ->
          machine.references.access(
              machine.references.cast(call.argument(1), constant.className()),
              other ->
                  new Primitive(
                      machine.builder.sub(constant.ordinal(), ((EnumConstant) other).ordinal())));
      default -> null;
    };
  }

  private JavaValue describe(String type, MethodCall call, EnumConstant constant) {
    JavaMethod method = machine.classes.method(type, call.name(), call.descriptor());
    return method.owner.isPlatform ? name(constant) : machine.inline(method, call.arguments());
  }

  private JavaValue name(EnumConstant constant) {
    List<Constant> all = constants(constant.className());
    return machine.control.chooseAt(
        constant.ordinal(), all.size(), ordinal -> new Text(all.get(ordinal).name));
  }

  /** Expands the static methods that compilers write for enums. */
  public @Nullable JavaValue expandStatic(MethodCall call) {
    String owner = call.method().owner();
    if (call.name().startsWith("$SWITCH_TABLE$")) {
      return switchTable(owner, call.name(), call.descriptor(), call.name());
    } else if (!call.name().equals("values")
        || !call.arguments().isEmpty()
        || !machine.classes.get(owner).isEnum()) {
      return null;
    }
    List<JavaValue> values = new ArrayList<>();
    for (int ordinal = 0; ordinal < constants(owner).size(); ordinal++) {
      values.add(new EnumConstant(owner, Value.of(ordinal)));
    }
    return machine.state.allocate('[' + Descriptors.descriptor(owner), values);
  }

  /**
   * The table from ordinals to case numbers that a switch goes through, read from the method that
   * fills it with {@code table[E.NAME.ordinal()] = number}. One method may fill several.
   */
  JavaValue switchTable(String owner, String filler, String descriptor, String table) {
    MethodCode code = machine.classes.method(owner, filler, descriptor).code();
    Map<Integer, Integer> cases = new TreeMap<>();
    for (int index = 1; index + 3 < code.size(); index++) {
      if (code.opcode(index + 3) == Opcodes.IASTORE
          && code.at(index) instanceof FieldInsnNode constant
          && !(code.at(index - 1) instanceof FieldInsnNode other && !other.name.equals(table))) {
        cases.put(ordinal(constant.owner, constant.name), Constants.pushedInt(code.at(index + 2)));
      }
    }
    return new Opaque("[I", cases);
  }

  /** An entry of a {@link #switchTable}. */
  JavaValue lookUp(Opaque table, Value ordinal) {
    Value number = Value.of(0);
    for (Map.Entry<?, ?> entry : ((Map<?, ?>) table.content()).entrySet()) {
      Value matches = machine.builder.eq(ordinal, Value.of((int) entry.getKey()));
      number = machine.builder.select(matches, Value.of((int) entry.getValue()), number);
    }
    return new Primitive(number);
  }
}
