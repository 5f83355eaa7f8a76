package dev.merapi.internal.launch;

import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.marshal.Columns;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.marshal.Scatter;
import dev.merapi.internal.marshal.SingleCopies;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.internal.program.TunedRun;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.reflect.Factory;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Printout;
import dev.merapi.translator.ir.type.Type;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/**
 * One run of a variant's plan. It carries out the instructions on objects itself, and hands those
 * on arrays to the engine. Nothing shows in the caller's fields before {@link #commit}.
 */
final class Execution implements Host {
  private static final Object[] NO_OPERANDS = {};

  private final Variant variant;
  private final HostObjects objects;
  private final Columns columns;
  private final HostArrays arrays;
  private final Launch launch;
  private final Variant.Workspace workspace;
  private @Nullable Object result;
  private @Nullable Scatter scatter;
  private @Nullable PrintLog printLog;
  private @Nullable TunedRun tuned;
  private boolean timed;
  private @Nullable Object[] launchOperands = NO_OPERANDS;

  Execution(Variant variant, HostObjects objects, Launch launch) {
    this.variant = variant;
    this.objects = objects;
    this.columns = new Columns(objects, variant.space());
    this.launch = launch;
    this.workspace = variant.borrow();
    this.arrays = new HostArrays(launch, variant.program(), workspace);
  }

  /**
   * Runs the plan, once. The engine may still have work to do when this returns.
   *
   * @param host this execution, or a host that passes instructions on to it
   */
  void run(KernelMethod method, @Nullable Object[] operands, Host host) {
    launchOperands = operands;
    Frame frame = workspace.frame();
    try {
      method.bind(operands, frame);
      variant.interpreter().run(frame, host);
      if (method.returnsValue()) {
        result = returned(method.type().returnType(), frame);
      }
      if (variant.effects().scatters()) {
        new SingleCopies(objects).require(columns);
        scatter = new Scatter(columns);
      }
    } finally {
      variant.giveBack(workspace);
    }
  }

  /** Runs the plan and waits for the device, timing the two for the kernel's tuning. */
  void runToEnd(KernelMethod method, @Nullable Object[] operands) {
    timed = true;
    run(method, operands, this);
    launch.finish();
    if (tuned != null) {
      tuned.finished();
    }
  }

  /** Stores what the kernel wrote to objects, and returns its value. The engine must be done. */
  @Nullable Object commit() {
    objects.commit();
    if (scatter != null) {
      scatter.run();
    }
    return result;
  }

  /** Prints what the device printed. The launch must have ended, in whatever way. */
  void flushOutput() {
    if (printLog != null) {
      printLog.flush();
    }
  }

  private PrintLog printLog() {
    if (printLog == null) {
      printLog = new PrintLog(launch);
    }
    return printLog;
  }

  private @Nullable Object returned(Class<?> type, Frame frame) {
    return type.isPrimitive()
        ? Scalars.box(frame.returnedBits(0), type)
        : export(frame.returnedObject(0), type);
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case GET_FIELD -> get(frame.object(0), (Ops.Field) instruction, frame);
      case GET_STATIC -> get(null, field(null, (Ops.Field) instruction), frame);
      case PUT_FIELD -> {
        Object object = frame.nonNull(0);
        put(object, field(object, (Ops.Field) instruction), frame, 1);
      }
      case PUT_STATIC -> put(null, field(null, (Ops.Field) instruction), frame, 0);
      case GATHER ->
          gather(((Ops.Gather) instruction).column(), instruction.result().type(), frame);
      case NEW_OBJECT -> construct(instruction, frame);
      case PRINT -> printLog().print(instruction.attribute(Printout.class), frame);
      case PRINT_LOG ->
          frame.setResult(printLog().open(instruction.attribute(Printout.Table.class)));
      case TUNING ->
          frame.setResult(
              tuned(Double.longBitsToDouble(frame.bits(0)))
                  .pick(instruction.attribute(Integer.class), frame.integer(1), frame.integer(2)));
      default -> arrays.execute(instruction, frame);
    }
  }

  private TunedRun tuned(double size) {
    if (tuned == null) {
      tuned = new TunedRun(variant.tunings().of(launch.deviceIdentity(), size), size, timed);
    }
    return tuned;
  }

  private Field field(@Nullable Object object, Ops.Field access) {
    Member member = access.member();
    return objects.field(object, member.owner(), member.name());
  }

  /** A hoisted read may meet a null, or an object of another class, whose value goes unused. */
  private void get(@Nullable Object object, Ops.Field instruction, Frame frame) {
    Member member = instruction.member();
    Field field =
        object == null ? null : Members.field(object.getClass(), member.owner(), member.name());
    if (field == null) {
      frame.setResult(0L);
      frame.setResult((Object) null);
    } else {
      get(object, field, frame);
    }
  }

  private void get(@Nullable Object object, Field field, Frame frame) {
    if (variant.effects().scatters()) {
      objects.freeze(object, field);
    }
    if (field.getType().isPrimitive()) {
      frame.setResult(objects.getBits(object, field));
    } else {
      frame.setResult(objects.getReference(object, field));
    }
  }

  private void put(@Nullable Object object, Field field, Frame frame, int operand) {
    objects.put(object, field, javaValue(field.getType(), frame, operand));
  }

  private void gather(Column column, Type type, Frame frame) {
    if (type.isReference()) {
      frame.setResult(columns.gather(frame.object(0), column, type));
    } else {
      frame.setResult(columns.gatherBits(frame.object(0), column, type.kind()));
    }
  }

  private void construct(Instruction instruction, Frame frame) {
    Factory factory = Factory.of(instruction.attribute(Member.class), variant.space());
    @Nullable Object[] arguments = new Object[instruction.operands().size()];
    for (int index = 0; index < arguments.length; index++) {
      arguments[index] = javaValue(factory.parameterType(index), frame, index);
    }
    frame.setResult(factory.make(arguments));
  }

  private @Nullable Object javaValue(Class<?> type, Frame frame, int operand) {
    return type.isPrimitive()
        ? Scalars.box(frame.bits(operand), type)
        : export(frame.object(operand), type);
  }

  /** The plan holds a device array and its {@code asArray()} as one value, which Java does not. */
  private @Nullable Object export(@Nullable Object reference, Class<?> type) {
    Object exported = objects.original(launch.export(reference));
    if (exported instanceof DeviceArray && type.isArray()) {
      throw new IllegalStateException(
          "What asArray() returns must not outlive its launch. Keep the device array itself.");
    }
    return exported;
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    // On the JVM, a fault in an earlier loop would have come first.
    launch.sync();
    return ExceptionMaker.make(fault, position, arguments, variant, launchOperands);
  }

  @Override
  public Function build(Deferred deferred) {
    return launch.compile(() -> variant.compiler().compile(deferred));
  }

  @Override
  public boolean isAtHand(Object array, int index) {
    return launch.isAtHand(array, index);
  }

  @Override
  public void poll() {
    launch.poll();
  }
}
