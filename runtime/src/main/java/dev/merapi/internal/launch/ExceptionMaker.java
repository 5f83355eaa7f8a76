package dev.merapi.internal.launch;

import dev.merapi.GpuException;
import dev.merapi.KernelCompileException;
import dev.merapi.internal.SerializationConstructors;
import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.reflect.Factory;
import dev.merapi.internal.reflect.Faults;
import dev.merapi.internal.reflect.Members;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.HostStep;
import dev.merapi.translator.ir.attribute.HostStep.Action;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.Position;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the exception of a failed check, by running its {@link HostStep}s if it has any. */
final class ExceptionMaker {
  /** Carries what the kernel's own code threw, which is then the launch's exception. */
  private static final class Thrown extends Exception {
    private static final long serialVersionUID = 1;

    Thrown(Throwable cause) {
      super(null, cause, false, false);
    }
  }

  private final Variant variant;
  private final @Nullable Object[] operands;
  private final List<HostStep> steps;
  private final Position position;
  private final long[] arguments;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();

  private ExceptionMaker(
      Variant variant,
      @Nullable Object[] operands,
      List<HostStep> steps,
      Position position,
      long[] arguments) {
    this.variant = variant;
    this.operands = operands;
    this.steps = steps;
    this.position = position;
    this.arguments = arguments;
  }

  static Throwable make(KernelFault fault, Variant variant, @Nullable Object[] operands) {
    return make(fault.fault(), fault.position(), fault.operands(), variant, operands);
  }

  static Throwable make(
      Fault fault,
      Position position,
      long[] arguments,
      Variant variant,
      @Nullable Object[] operands) {
    if (fault.steps().isEmpty()) {
      Class<?> type = variant.space().get(fault.exception().replace('.', '/'));
      return Faults.locate(Faults.construct(type, fault.format(arguments)), position);
    }
    try {
      return new ExceptionMaker(variant, operands, fault.steps(), position, arguments).run();
    } catch (Thrown thrown) {
      return Faults.locate(Objects.requireNonNull(thrown.getCause()), position);
    } catch (KernelCompileException refusal) {
      return Faults.locate(refusal, position);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      String message = "The kernel threw " + fault.exception() + ", which could not be made";
      return Faults.locate(new GpuException(message, e), position);
    }
  }

  private Throwable run() throws ReflectiveOperationException, Thrown {
    for (int step = 0; step < steps.size(); step++) {
      if (steps.get(step).action().isEager()) {
        try {
          value(step);
        } catch (Thrown thrown) {
          if (steps.get(step).number() == HostStep.IN_TRY) {
            // The JVM might go on in the kernel's handler.
            throw refusal("a call that threw " + thrown.getCause() + " inside a try");
          }
          throw thrown;
        }
      }
    }
    Object thrown = value(steps.size() - 1);
    return thrown == null
        ? Faults.locate(new NullPointerException("Cannot throw exception"), position)
        : (Throwable) thrown;
  }

  private @Nullable Object value(int index) throws ReflectiveOperationException, Thrown {
    if (!values.containsKey(index)) {
      Object value = compute(index, steps.get(index));
      // An exception that was there before the launch keeps its stack trace.
      if (value instanceof Throwable made && isNew(steps.get(index).action())) {
        Faults.locate(made, position);
      }
      values.put(index, value);
    }
    return values.get(index);
  }

  private static boolean isNew(Action action) {
    return action == Action.EXCEPTION || action.compareTo(Action.CONSTRUCT) >= 0;
  }

  private @Nullable Object compute(int index, HostStep step)
      throws ReflectiveOperationException, Thrown {
    Member member = step.member();
    return switch (step.action()) {
      case ARGUMENT -> Fault.box(member.descriptor().charAt(0), arguments[(int) step.number()]);
      case CONSTANT -> Fault.box(member.descriptor().charAt(0), step.number());
      case NULL -> null;
      case STRING -> member.name().intern();
      case CLASS -> owner(step);
      case ENUM -> {
        int ordinal = (int) required(step, 0);
        yield ordinal < 0 ? null : owner(step).getEnumConstants()[ordinal];
      }
      case CHOICE -> {
        int guard = 0;
        while (!(boolean) required(step, guard)) {
          guard += 2;
        }
        yield input(step, guard + 1);
      }
      case OPERAND -> operands[(int) step.number()];
      case FOLLOW -> {
        Object holder = step.inputs().isEmpty() ? null : required(step, 0);
        yield Members.read(field(holder == null ? owner(step) : holder.getClass(), member), holder);
      }
      case ELEMENT -> Array.get(required(step, 0), (int) required(step, 1));
      case UNCHANGED -> requireUnchanged(input(step, 0));
      case ARRAY -> array(index, step);
      case OBJECT -> {
        Class<?> type = owner(step);
        Object object =
            SerializationConstructors.of(type, Object.class.getConstructor()).newInstance();
        yield fill(index, object, step.inputs());
      }
      case EXCEPTION -> exception(index, step);
      case FIELD -> input(step, 0);
      case VALUE ->
          owner(step).isRecord()
              ? Factory.of(member, variant.space()).make(inputs(step))
              : input(step, 0);
      case CONCATENATE -> concatenate(inputs(step));
      case GET_STATIC, GET_FIELD, CONSTRUCT, INVOKE_STATIC, INVOKE_SPECIAL, INVOKE_VIRTUAL ->
          call(handle(step), inputs(step));
    };
  }

  private Object array(int index, HostStep step) throws ReflectiveOperationException, Thrown {
    Object array = Array.newInstance(owner(step).getComponentType(), step.inputs().size());
    values.put(index, array);
    for (int element = 0; element < step.inputs().size(); element++) {
      Array.set(array, element, input(step, element));
    }
    return array;
  }

  private Object exception(int index, HostStep step) throws ReflectiveOperationException, Thrown {
    Throwable exception = Faults.construct(owner(step), (String) input(step, 0));
    fill(index, exception, step.inputs().subList(2, step.inputs().size()));
    return input(step, 1) instanceof Throwable cause ? exception.initCause(cause) : exception;
  }

  private Object fill(int index, Object object, List<Integer> fields)
      throws ReflectiveOperationException, Thrown {
    values.put(index, object);
    for (int field : fields) {
      Members.write(field(object.getClass(), steps.get(field).member()), object, value(field));
    }
    return object;
  }

  private static Field field(Class<?> type, Member member) {
    return Objects.requireNonNull(Members.field(type, member.owner(), member.name()));
  }

  private static String concatenate(@Nullable Object[] parts) throws Thrown {
    try {
      StringBuilder text = new StringBuilder();
      for (Object part : parts) {
        text.append(part);
      }
      return text.toString();
    } catch (RuntimeException thrown) {
      throw new Thrown(thrown);
    }
  }

  /** Links a member as the instruction that names it would. */
  private MethodHandle handle(HostStep step) throws ReflectiveOperationException {
    try {
      return handle(step, variant.space().get(position.className().replace('.', '/')));
    } catch (IllegalAccessException | TypeNotPresentException e) {
      // The code of a lambda is private to the class that wrote it.
      return handle(step, owner(step));
    }
  }

  private MethodHandle handle(HostStep step, Class<?> caller) throws ReflectiveOperationException {
    ExceptionMaker.class.getModule().addReads(caller.getModule());
    MethodHandles.Lookup lookup =
        caller.getModule().isOpen(caller.getPackageName(), ExceptionMaker.class.getModule())
            ? MethodHandles.privateLookupIn(caller, MethodHandles.lookup())
            : MethodHandles.publicLookup();
    String name = step.member().name();
    String descriptor = step.member().descriptor();
    MethodType type =
        MethodType.fromMethodDescriptorString(
            descriptor.startsWith("(") ? descriptor : "()" + descriptor, caller.getClassLoader());
    return switch (step.action()) {
      case GET_STATIC -> lookup.findStaticGetter(owner(step), name, type.returnType());
      case GET_FIELD -> lookup.findGetter(owner(step), name, type.returnType());
      case CONSTRUCT -> lookup.findConstructor(owner(step), type);
      case INVOKE_STATIC -> lookup.findStatic(owner(step), name, type);
      case INVOKE_SPECIAL -> lookup.findSpecial(owner(step), name, type, caller);
      default -> lookup.findVirtual(owner(step), name, type);
    };
  }

  private static @Nullable Object call(MethodHandle handle, @Nullable Object[] inputs)
      throws Thrown {
    try {
      return handle.asFixedArity().invokeWithArguments(inputs);
    } catch (Throwable thrown) {
      throw new Thrown(thrown);
    }
  }

  /**
   * The host has an object as it was before the launch, which the JVM's exception may not tell of.
   */
  private @Nullable Object requireUnchanged(@Nullable Object object) {
    if (object != null && new WrittenObjects(variant, operands).areReachedFrom(object)) {
      throw refusal(
          "the " + object.getClass().getSimpleName() + " that the kernel may have changed");
    }
    return object;
  }

  private KernelCompileException refusal(String needed) {
    return new KernelCompileException(
        String.valueOf(
            new TranslationException(Diagnostic.EXCEPTION, position, needed).getMessage()));
  }

  private Class<?> owner(HostStep step) {
    return variant.space().get(step.member().owner());
  }

  private @Nullable Object input(HostStep step, int index)
      throws ReflectiveOperationException, Thrown {
    return value(step.inputs().get(index));
  }

  private Object required(HostStep step, int index) throws ReflectiveOperationException, Thrown {
    return Objects.requireNonNull(input(step, index));
  }

  private @Nullable Object[] inputs(HostStep step) throws ReflectiveOperationException, Thrown {
    @Nullable Object[] inputs = new Object[step.inputs().size()];
    for (int index = 0; index < inputs.length; index++) {
      inputs[index] = input(step, index);
    }
    return inputs;
  }
}
