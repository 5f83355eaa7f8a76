package dev.merapi.translator.frontend.heap;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaField;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.JavaValue.Text;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.input.AccessPath;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.HostStep;
import dev.merapi.translator.ir.attribute.HostStep.Action;
import dev.merapi.translator.ir.attribute.Member;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes down how the host makes an exception: the calls that it runs, and the values that they
 * take. Numbers that the kernel computed become the arguments of a check, its objects are rebuilt
 * from their fields, and those of the launch are found again by their paths.
 */
public final class ExceptionRecipe {
  /** The content of an {@link Opaque} that stands for the value of a step. */
  private record Result(int step) {}

  private static final Member NONE = new Member("", "", "");

  private final HeapMachine machine;
  private final List<HostStep> steps = new ArrayList<>();
  private final List<Value> arguments = new ArrayList<>();
  private final StringBuilder formats = new StringBuilder();
  private final Map<Mutable, Integer> objects = new HashMap<>();

  public ExceptionRecipe(HeapMachine machine) {
    this.machine = machine;
  }

  /** A recipe that goes on from this one, for one side of a branch. */
  public ExceptionRecipe copy() {
    ExceptionRecipe copy = new ExceptionRecipe(machine);
    copy.steps.addAll(steps);
    copy.arguments.addAll(arguments);
    copy.formats.append(formats);
    copy.objects.putAll(objects);
    return copy;
  }

  /** Whether only the host will have this value. */
  public static boolean isResult(JavaValue value) {
    return value instanceof Opaque opaque && opaque.content() instanceof Result;
  }

  /** Whether a value is the result of this action. */
  public boolean isResultOf(JavaValue value, Action action) {
    return value instanceof Opaque opaque
        && opaque.content() instanceof Result result
        && steps.get(result.step).action() == action;
  }

  /**
   * Has the host do something, and gives what stands for the result. The kernel's objects that it
   * takes are the host's from then on.
   *
   * @param types the descriptors of the operands
   * @param resultType a descriptor
   */
  public JavaValue run(
      Action action,
      Member member,
      List<JavaValue> operands,
      List<String> types,
      String resultType) {
    List<Integer> inputs = new ArrayList<>();
    for (int i = 0; i < operands.size(); i++) {
      inputs.add(stepOf(operands.get(i), types.get(i)));
    }
    objects.forEach(
        (object, step) ->
            machine.state.replace(object, new Opaque(object.className(), new Result(step))));
    long number = machine.handlers.cover(machine.builder.position()) ? HostStep.IN_TRY : 0;
    int added = add(new HostStep(action, member, number, inputs));
    return new Opaque(Descriptors.className(resultType), new Result(added));
  }

  /** Ends the launch with an exception, whose class is named as closely as it is known. */
  public void raise(JavaValue exception) {
    raise(exception, null);
  }

  /**
   * As {@link #raise(JavaValue)}, on an empty recipe. The check shows the message, as others do.
   */
  void raiseWithMessage(Mutable exception, Text message) {
    if (message.parts().size() > Fault.MAX_ARGUMENTS) {
      throw tooManyNumbers();
    }
    arguments.addAll(JavaValue.values(message.parts()));
    formats.append(message.formats());
    raise(exception, message.template());
  }

  private void raise(JavaValue exception, @Nullable String message) {
    // The last step gives the exception.
    add(Action.CHOICE, NONE, List.of(number(Value.TRUE, "Z"), stepOf(exception, "")));
    String name = exception.className().replace('/', '.');
    Fault fault = new Fault(name, message, formats.toString(), List.copyOf(steps));
    machine.builder.check(Value.FALSE, fault, arguments.toArray(new Value[0]));
  }

  /** The refusal of an exception that the host cannot make. */
  public static Refusal needs(String what) {
    return new Refusal(Diagnostic.EXCEPTION, what);
  }

  private static Refusal tooManyNumbers() {
    return needs("more than " + Fault.MAX_ARGUMENTS + " of the kernel's numbers");
  }

  private int stepOf(JavaValue value, String type) {
    machine.budget.spend(WorkBudget.INSTRUCTION);
    if (value instanceof Primitive number) {
      return number(number.value(), type);
    } else if (value == Null.NULL) {
      return add(Action.NULL, NONE, List.of());
    } else if (value instanceof Text text) {
      return text(text);
    } else if (value instanceof Choice choice) {
      List<Integer> inputs = new ArrayList<>();
      for (int i = 0; i < choice.options().size(); i++) {
        boolean isLast = i == choice.options().size() - 1;
        inputs.add(number(isLast ? Value.TRUE : choice.guards().get(i), "Z"));
        inputs.add(stepOf(choice.options().get(i), type));
      }
      return add(Action.CHOICE, NONE, inputs);
    } else if (value instanceof EnumConstant constant) {
      return add(Action.ENUM, classOf(value), List.of(number(constant.ordinal(), "I")));
    } else if (value instanceof HostObject object) {
      return passed(object);
    } else if (value instanceof Array array) {
      return passed(machine.host.originOf(array));
    } else if (value instanceof Mutable object) {
      return object(object);
    } else if (value instanceof Frozen frozen) {
      return frozen(frozen);
    } else if (value instanceof Opaque opaque) {
      return opaque(opaque);
    }
    throw needs("a lambda");
  }

  private int number(Value value, String type) {
    Member typed = new Member("", "", type);
    if (value.isConstant()) {
      return add(new HostStep(Action.CONSTANT, typed, value.bits(), List.of()));
    } else if (!arguments.contains(value)) {
      if (arguments.size() == Fault.MAX_ARGUMENTS) {
        throw tooManyNumbers();
      }
      arguments.add(value);
      formats.append(type);
    }
    return add(new HostStep(Action.ARGUMENT, typed, arguments.indexOf(value), List.of()));
  }

  private int text(Text text) {
    if (text.parts().isEmpty()) {
      return string(text.template());
    }
    String[] pieces =
        text.template().split(String.valueOf(Fault.ARGUMENT), text.parts().size() + 1);
    List<Integer> inputs = new ArrayList<>(List.of(string(pieces[0])));
    for (int i = 0; i < text.parts().size(); i++) {
      inputs.add(stepOf(text.parts().get(i), text.formats().substring(i, i + 1)));
      inputs.add(string(pieces[i + 1]));
    }
    return add(Action.CONCATENATE, NONE, inputs);
  }

  private int string(String text) {
    return add(Action.STRING, new Member("", text, ""), List.of());
  }

  private int opaque(Opaque value) {
    if (value.content() instanceof Result result) {
      return result.step;
    } else if (value.className().equals("java/lang/Class")) {
      return add(Action.CLASS, new Member((String) value.content(), "", ""), List.of());
    } else if (value.className().equals(PlatformLibrary.PRINT_STREAM)) {
      String type = Descriptors.descriptor(value.className());
      Member stream = new Member("java/lang/System", (String) value.content(), type);
      return add(Action.GET_STATIC, stream, List.of());
    }
    throw needs("a " + Descriptors.simpleName(value.className()));
  }

  private int passed(@Nullable HostObject object) {
    if (object == null || object.path().parameter() == HostObject.NEW_ARRAY.parameter()) {
      throw needs("an array that the kernel made or chose");
    }
    int parameter = object.path().parameter();
    List<Integer> holder =
        parameter == AccessPath.STATIC
            ? List.of()
            : List.of(add(new HostStep(Action.OPERAND, NONE, parameter, List.of())));
    int indices = 0;
    for (AccessPath.Step step : object.path().steps()) {
      if (step.isElement()) {
        int index = number(object.indices().get(indices++), "I");
        holder = List.of(add(Action.ELEMENT, NONE, List.of(holder.get(0), index)));
      } else {
        holder = List.of(add(Action.FOLLOW, new Member(step.owner(), step.name(), ""), holder));
      }
    }
    return add(Action.UNCHANGED, NONE, holder);
  }

  private int object(Mutable object) {
    Integer known = objects.get(object);
    if (known != null) {
      return known;
    }
    String className = object.className();
    List<JavaValue> contents = machine.state.contents(object);
    if (className.equals(Messages.BUILDER)) {
      Member constructor = new Member(className, "<init>", "(Ljava/lang/String;)V");
      int builder = add(Action.CONSTRUCT, constructor, List.of(stepOf(contents.get(0), "")));
      objects.put(object, builder);
      return builder;
    }
    // Its place is taken first, since its fields may lead back to it.
    int step = add(Action.NULL, NONE, List.of());
    objects.put(object, step);
    List<Integer> inputs = new ArrayList<>();
    Action action = Action.OBJECT;
    if (Descriptors.isArray(className)) {
      action = Action.ARRAY;
      for (JavaValue element : contents) {
        inputs.add(stepOf(element, Descriptors.element(className)));
      }
    } else if (machine.exceptions.isException(className)) {
      action = Action.EXCEPTION;
      inputs.add(stepOf(contents.get(Exceptions.MESSAGE), ""));
      inputs.add(stepOf(contents.get(Exceptions.CAUSE), ""));
      inputs.addAll(fields(className, contents));
    } else {
      inputs.addAll(fields(className, contents));
    }
    steps.set(step, new HostStep(action, classOf(object), 0, inputs));
    return step;
  }

  private int frozen(Frozen value) {
    String className = value.className();
    if (Descriptors.isArray(className)) {
      throw needs("an array that the kernel made or chose");
    } else if (Descriptors.unboxed(className) == null
        && !machine.classes.get(className).isRecord()) {
      return add(Action.OBJECT, classOf(value), fields(className, value.parts()));
    }
    List<JavaField> layout = machine.classes.layout(className);
    List<Integer> inputs = new ArrayList<>();
    StringBuilder descriptor = new StringBuilder("(");
    for (int i = 0; i < layout.size(); i++) {
      inputs.add(stepOf(value.parts().get(i), layout.get(i).descriptor));
      descriptor.append(layout.get(i).descriptor);
    }
    return add(Action.VALUE, new Member(className, "<init>", descriptor + ")V"), inputs);
  }

  private List<Integer> fields(String className, List<JavaValue> contents) {
    List<JavaField> layout = machine.classes.layout(className);
    List<Integer> fields = new ArrayList<>();
    for (int i = 0; i < layout.size(); i++) {
      JavaField field = layout.get(i);
      if (!field.owner.isPlatform) {
        int value = stepOf(contents.get(i), field.descriptor);
        fields.add(add(Action.FIELD, field.member(), List.of(value)));
      } else if (!machine.exceptions.isException(className)) {
        throw needs("a " + Descriptors.simpleName(className) + " that the kernel made");
      }
    }
    return fields;
  }

  private static Member classOf(JavaValue value) {
    return new Member(value.className(), "", "");
  }

  private int add(Action action, Member member, List<Integer> inputs) {
    return add(new HostStep(action, member, 0, inputs));
  }

  private int add(HostStep step) {
    steps.add(step);
    return steps.size() - 1;
  }
}
