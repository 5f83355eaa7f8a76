package dev.merapi.translator.frontend.bytecode;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Control;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * Translates one launch of a grid kernel into a DISPATCH, and is what its intrinsics know of it.
 */
public final class GridLaunch {
  /** How the descriptor of a grid kernel starts. */
  static final String GRID_FIRST = "(Ldev/merapi/kernel/Grid;";

  static final String GRID = "dev/merapi/kernel/Grid";
  private static final String SIZES = GRID + "$Launch";
  private static final String SIZE_DESCRIPTOR = "(L" + GRID + ";II)I";

  /** A grid on its way from a launch, through any adapters, to the method that is the kernel. */
  private static final class Launched {
    final JavaValue grid;

    Launched(JavaValue grid) {
      this.grid = grid;
    }
  }

  public final List<Value> sizes = new ArrayList<>();
  public final List<Value> groupSizes = new ArrayList<>();

  /** A loop that the code being translated follows, but that the source may have had it inside. */
  public @Nullable Position openLoop;

  /** Whether the kernel has asked for a constant, which a shared helper would not see as one. */
  public boolean specializes;

  private final BytecodeMachine machine;
  private final int requiredSubgroupSize;
  private boolean usesSubgroups;
  private boolean usesMatrices;

  private GridLaunch(BytecodeMachine machine, int requiredSubgroupSize) {
    this.machine = machine;
    this.requiredSubgroupSize = requiredSubgroupSize;
  }

  /** A launch's arguments, with the one at {@code first} marked if it is a grid. */
  public static List<JavaValue> mark(List<JavaValue> arguments, int first) {
    if (first >= arguments.size() || !isGrid(arguments.get(first))) {
      return arguments;
    }
    List<JavaValue> marked = new ArrayList<>(arguments);
    marked.set(first, new Opaque(GRID, new Launched(arguments.get(first))));
    return marked;
  }

  private static boolean isGrid(JavaValue value) {
    return value instanceof Choice choice
        ? choice.options().stream().anyMatch(GridLaunch::isGrid)
        : value.className().equals(GRID);
  }

  /** Launches a method if it is given a marked grid, and says whether it was. */
  static boolean launchIfMarked(
      BytecodeMachine machine,
      JavaMethod method,
      List<JavaValue> arguments,
      Activation.Options options) {
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index) instanceof Opaque marked
          && marked.content() instanceof Launched launched
          && !method.has(Opcodes.ACC_BRIDGE)) {
        int operand = index;
        Activation.Options own =
            method.kernel == null || machine.state.locals.length == 0
                ? options
                : Activation.Options.of(method.kernel);
        launch(
            machine,
            method,
            launched.grid,
            running -> {
              List<JavaValue> given = new ArrayList<>(arguments);
              given.set(operand, running);
              machine.calls.inline(method, given, own);
            });
        return true;
      }
    }
    return false;
  }

  /**
   * The annotation's size is a constant, so it gets a dispatch apart from the sizes of a launch.
   */
  private static void launch(
      BytecodeMachine machine, JavaMethod method, JavaValue grid, Consumer<JavaValue> body) {
    Map<String, Object> declared = method.kernel == null ? Map.of() : method.kernel;
    List<?> annotated =
        (List<?>) declared.getOrDefault("localSize", List.of(Kernel.DEFAULT_LOCAL_SIZE));
    int subgroupSize = (int) declared.getOrDefault("subgroupSize", 0);
    if (machine.deviceDepth > 0) {
      throw new Refusal(Diagnostic.NESTED_GRID);
    } else if (!method.descriptor.endsWith(")V")
        || !isLocalSize(annotated)
        || subgroupSize < 0
        || subgroupSize > 128
        || Integer.bitCount(subgroupSize) > 1) {
      throw new Refusal(Diagnostic.GRID_SIGNATURE, method);
    }
    // Unlike the size along x, that along z is nearly always a constant.
    Value unchosen =
        machine.builder.eq(
            JavaValue.valueOf(machine.fields.get(grid, GRID, "chosenZ")), Value.of(0));
    machine.control.branch(
        unchosen,
        () -> new GridLaunch(machine, subgroupSize).dispatch(grid, annotated, body),
        () -> new GridLaunch(machine, subgroupSize).dispatch(grid, null, body),
        null);
  }

  private static boolean isLocalSize(List<?> sizes) {
    for (Object size : sizes) {
      if ((int) size < 1) {
        return false;
      }
    }
    return !sizes.isEmpty() && sizes.size() <= 3;
  }

  private void dispatch(JavaValue grid, @Nullable List<?> annotated, Consumer<JavaValue> body) {
    Builder builder = machine.builder;
    List<Value> operands = new ArrayList<>();
    for (int axis = 0; axis < 3; axis++) {
      Value groupSize =
          annotated == null
              ? ask("localSize", grid, axis, Value.of(1))
              : Value.of(axis < annotated.size() ? (int) annotated.get(axis) : 1);
      Value size = ask("size", grid, axis, groupSize);
      groupSizes.add(groupSize);
      sizes.add(size);
      operands.add(
          builder.emit(
              Opcode.UNSIGNED_DIV, builder.add(size, builder.add(groupSize, -1)), groupSize));
    }
    operands.addAll(groupSizes);
    Control.Join end = new Control.Join(new Label());
    List<Instruction> code = new ArrayList<>(region(body, end).instructions());
    SubgroupUse use =
        usesSubgroups
            ? new SubgroupUse(
                subgroupSize(), requiredSubgroupSize != 0, usesMatrices ? matrixShapes() : null)
            : SubgroupUse.NONE;
    code.add(
        0, Instruction.of(Opcode.GRID, use, null, sizes, List.of(), List.of(), builder.position()));
    builder.construct(
        Opcode.DISPATCH,
        null,
        end.label,
        operands,
        List.of(),
        List.of(new Region(List.of(), code)));
  }

  private Value ask(String question, JavaValue grid, int axis, Value groupSize) {
    List<JavaValue> arguments =
        List.of(grid, new Primitive(Value.of(axis)), new Primitive(groupSize));
    return JavaValue.valueOf(
        machine.calls.invoke(
            Opcodes.INVOKESTATIC, new MethodName(SIZES, question, SIZE_DESCRIPTOR), arguments));
  }

  private Region region(Consumer<JavaValue> body, Control.Join end) {
    State outside = machine.state;
    machine.deviceDepth++;
    machine.reachedParallelWork = true;
    machine.grid = this;
    Region region =
        machine.control.region(
            List.of(), outside.copy(), () -> body.accept(new Opaque(GRID, this)), end);
    machine.grid = null;
    machine.deviceDepth--;
    machine.state = outside;
    if (end.states.isEmpty()) {
      machine.traps.refuseAny(region);
    }
    for (State after : end.states) {
      outside.heap.forEach(
          (object, contents) -> {
            if (!contents.equals(after.heap.getOrDefault(object, contents))) {
              throw new Refusal(
                  Diagnostic.GRID_WRITES_OBJECT, Descriptors.simpleName(object.className()));
            }
          });
    }
    return region;
  }

  /**
   * Ties the program to the target's matrix hardware, even if it goes on to use none. Shaders are
   * what carry requirements, so this adds one that never runs.
   */
  public static void dependOnMatrixHardware(BytecodeMachine machine) {
    Builder builder = machine.builder;
    Subgroups subgroups = machine.target.subgroups();
    Value none = Value.of(0);
    Value one = Value.of(1);
    Region body =
        builder.yielding(
            List.of(),
            () ->
                builder.instruction(
                    Opcode.GRID,
                    new SubgroupUse(subgroups.size(), false, subgroups.matrixShapes()),
                    List.of(none, none, none),
                    List.of()));
    builder.construct(
        Opcode.DISPATCH,
        null,
        new Label(),
        List.of(none, none, none, one, one, one),
        List.of(),
        List.of(body));
  }

  /** The launch whose kernel is being translated. */
  public static GridLaunch of(BytecodeMachine machine) {
    if (machine.grid == null) {
      throw new Refusal(Diagnostic.OUTSIDE_GRID);
    }
    return machine.grid;
  }

  /** Whether an iteration may leave its shared array to the next, which then needs its own. */
  boolean keepsSharedArray(Region body, Control.Join continues) {
    if (!body.contains(Opcode.SHARED_ARRAY)) {
      return false;
    }
    Set<Value> unseen = new HashSet<>(body.definedValues());
    Deque<Value> pending = new ArrayDeque<>();
    for (Instruction exit : continues.exits) {
      pending.addAll(machine.control.exitOperands.getOrDefault(exit, List.of()));
    }
    while (!pending.isEmpty()) {
      Value value = pending.remove();
      Instruction definition = value.definition();
      if (definition == null || !value.type().isArray() || !unseen.remove(value)) {
        continue;
      } else if (definition.opcode() == Opcode.SHARED_ARRAY) {
        return true;
      }
      pending.addAll(definition.operands());
      for (Region inner : definition.regions()) {
        for (Instruction exit : inner.flatten()) {
          pending.addAll(machine.control.exitOperands.getOrDefault(exit, List.of()));
        }
      }
    }
    return false;
  }

  /** The subgroup size, on which the translation depends from now on. */
  public int subgroupSize() {
    usesSubgroups = true;
    return requiredSubgroupSize != 0 ? requiredSubgroupSize : machine.target.subgroups().size();
  }

  /** The shapes that run in hardware, on which the translation depends from now on. */
  public List<MatrixShape> matrixShapes() {
    usesMatrices = true;
    return machine.target.subgroups().matrixShapes(subgroupSize());
  }
}
