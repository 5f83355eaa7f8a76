package dev.merapi.internal.launch;

import dev.merapi.internal.capture.CapturedMemory;
import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.marshal.HostObjects;
import dev.merapi.internal.program.KernelMethod;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.reflect.Members;
import dev.merapi.internal.reflect.Scalars;
import dev.merapi.internal.residency.Operands;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.Argument;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a call's plan as the call is submitted, with no device and no effect, until it needs
 * something that is not known yet, such as an array's element.
 *
 * <p>The values that it stores to fields until then are shown at once; the real run has the last
 * word on them. If it reaches the end on inputs that cannot change, it has also found exactly which
 * arrays the call uses, such as one row of many.
 */
final class Forecast implements Host {
  /** Ends the run. */
  private static final class Unforeseeable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unforeseeable() {
      super(null, null, false, false);
    }
  }

  /** Keeps {@code submit} quick where the plan has a long loop. */
  private static final int MOST_POLLS = 4;

  private final Variant variant;
  private final CapturedMemory memory;
  private final Engine engine;
  private final HostObjects objects;
  private final ArrayShapes shapes = new ArrayShapes();

  /** For each array whose elements the plan uses, whether it may write them. */
  private final IdentityHashMap<Object, Boolean> used = new IdentityHashMap<>(4);

  private boolean isCertain = true;
  private int polls;

  Forecast(Variant variant, CapturedMemory memory, Engine engine) {
    this.variant = variant;
    this.memory = memory;
    this.engine = engine;
    objects = new HostObjects(variant.space());
  }

  /** Tells the call's memory what can be foreseen. */
  void run(KernelMethod method, @Nullable Object[] operands) {
    Variant.Workspace workspace = variant.borrow();
    try {
      method.bind(operands, workspace.frame());
      variant.interpreter().run(workspace.frame(), this);
    } catch (RuntimeException | LinkageError ended) {
      // If the cause is a fault, the real run meets it too, and reports it.
      isCertain = false;
    } finally {
      variant.giveBack(workspace);
    }
    if (isCertain) {
      memory.narrow(used);
    }
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case GET_FIELD -> get(frame.object(0), ((Ops.Field) instruction).member(), frame);
      case GET_STATIC -> get(null, field(null, instruction), frame);
      case PUT_FIELD -> put(frame.nonNull(0), instruction, frame.bits(1));
      case PUT_STATIC -> put(null, instruction, frame.bits(0));
      case STORE -> store(instruction, frame);
      case LAUNCH -> launch(((Ops.Launch) instruction).shader(), frame);
      // Only the length and the identity of a new array matter, so a view of nothing serves.
      case NEW_ARRAY -> frame.setResult(Operands.slice(new byte[0], 0, frame.integer(0)));
      case PROCESSORS -> frame.setResult(engine.processors());
      case TUNING -> frame.setResult(frame.integer(1));
      case LOAD, GATHER, NEW_OBJECT, PRINT, PRINT_LOG -> throw new Unforeseeable();
      default -> shapes.execute(instruction, frame);
    }
  }

  private Field field(@Nullable Object object, Instruction access) {
    Member member = ((Ops.Field) access).member();
    return objects.field(object, member.owner(), member.name());
  }

  private void get(@Nullable Object object, Member member, Frame frame) {
    Field field =
        object == null ? null : Members.field(object.getClass(), member.owner(), member.name());
    if (field == null) {
      throw new Unforeseeable();
    }
    get(object, field, frame);
  }

  private void get(@Nullable Object object, Field field, Frame frame) {
    boolean isKnown = memory.isKnown(object, field);
    Object value = isKnown ? memory.read(object, field) : memory.expected(object, field);
    isCertain &= isKnown;
    if (value == null && !isKnown) {
      throw new Unforeseeable();
    } else if (field.getType().isPrimitive()) {
      frame.setResult(Scalars.unbox(value, field.getType()));
    } else {
      frame.setResult(value);
    }
  }

  private void put(@Nullable Object object, Instruction instruction, long bits) {
    Field field = field(object, instruction);
    // Another thread may take a volatile field for a sign that the call's results are there.
    if (!field.getType().isPrimitive() || Modifier.isVolatile(field.getModifiers())) {
      throw new Unforeseeable();
    }
    memory.foresee(object, field, Scalars.box(bits, field.getType()));
  }

  private void store(Instruction instruction, Frame frame) {
    if (((Ops.Store) instruction).value().type().isReference()) {
      throw new Unforeseeable();
    }
    use(frame.object(0), true);
  }

  private void launch(int shader, Frame frame) {
    List<Argument> arguments = variant.program().shaders().get(shader).arguments();
    for (int index = 0; index < arguments.size(); index++) {
      use(frame.object(HostArrays.GROUP_COUNTS + index), arguments.get(index).writes());
    }
  }

  private void use(@Nullable Object array, boolean writes) {
    if (array == null) {
      return;
    }
    Object root = Operands.root(array);
    Boolean wrote = used.get(root);
    if (wrote == null || (writes && !wrote)) {
      used.put(root, writes);
      if (root instanceof Object[] rows) {
        for (Object row : rows) {
          use(row, writes);
        }
      }
    }
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new Unforeseeable();
  }

  @Override
  public Function build(Deferred deferred) {
    return variant.compiler().compile(deferred);
  }

  @Override
  public void poll() {
    if (++polls >= MOST_POLLS) {
      throw new Unforeseeable();
    }
  }
}
