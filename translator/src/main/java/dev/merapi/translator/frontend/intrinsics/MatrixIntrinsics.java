package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.bytecode.GridLaunch;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.EnumConstant;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.hardware.Subgroups;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.MatrixOperation.Action;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The methods of a matrix's {@code Fragment}: instructions for a shape that the device multiplies
 * in hardware, and for any other the class's own code.
 */
final class MatrixIntrinsics {
  private static final String FRAGMENT = GridIntrinsics.PACKAGE + "Fragment";
  private static final String SHAPE = GridIntrinsics.PACKAGE + "MatrixShape";

  private final CallSite call;
  private final BytecodeMachine machine;

  private MatrixIntrinsics(CallSite call) {
    this.call = call;
    machine = call.machine();
  }

  static @Nullable JavaValue expand(CallSite call) {
    MatrixIntrinsics matrix = new MatrixIntrinsics(call);
    return switch (call.name()) {
      case "require" ->
          call.machine().options().checked() || call.value(0).isConstant() ? null : Null.NULL;
      case "of" -> matrix.hardware();
      case "preferredShape" -> matrix.preferredShape(GridLaunch.of(call.machine()).matrixShapes());
      case "allocate" -> matrix.allocate();
      case "count" -> matrix.apply(Action.COUNT);
      case "get" -> matrix.apply(Action.GET, call.value(1));
      case "set" -> matrix.apply(Action.SET, call.value(1), call.value(2));
      case "fill" -> matrix.apply(Action.FILL, call.value(1));
      case "load" -> matrix.move(Action.LOAD);
      case "store" -> matrix.move(Action.STORE);
      case "multiplyAdd" -> matrix.withMatrices(Action.MULTIPLY_ADD);
      case "convert" -> matrix.withMatrices(Action.CONVERT);
      default -> null;
    };
  }

  private JavaValue hardware() {
    Subgroups subgroups = machine.target.subgroups();
    if (machine.deviceDepth > 0) {
      throw new Refusal(Diagnostic.UNSUPPORTED, "MatrixHardware.of outside its serial code");
    }
    GridLaunch.dependOnMatrixHardware(machine);
    JavaValue shape = preferredShape(subgroups.matrixShapes());
    return shape == null
        ? Null.NULL
        : new Frozen(
            call.method().owner(), List.of(shape, new Primitive(Value.of(subgroups.size()))), null);
  }

  private @Nullable JavaValue preferredShape(List<MatrixShape> shapes) {
    MatrixShape.Input input = MatrixShape.Input.values()[constant(call.argument(0))];
    for (MatrixShape shape : shapes) {
      if (shape.input() == input) {
        List<JavaValue> parts =
            JavaValue.primitives(
                List.of(Value.of(shape.m()), Value.of(shape.n()), Value.of(shape.k())));
        parts.add(0, call.argument(0));
        return new Frozen(SHAPE, parts, null);
      }
    }
    return null;
  }

  private @Nullable JavaValue allocate() {
    MatrixShape shape =
        new MatrixShape(
            MatrixShape.Input.values()[ofShape("input")], ofShape("m"), ofShape("n"), ofShape("k"));
    if (!GridLaunch.of(machine).matrixShapes().contains(shape)) {
      return null;
    }
    MatrixOperation.Use use = MatrixOperation.Use.values()[constant(call.argument(1))];
    MatrixOperation operation = new MatrixOperation(Action.NEW, shape, use, Layout.ROW_MAJOR);
    return new Array("[I", call.builder().emit(Opcode.MATRIX, operation, Type.I32.array()), true);
  }

  private int ofShape(String component) {
    return constant(machine.fields.get(call.argument(0), SHAPE, component));
  }

  private static int constant(JavaValue number) {
    Value value =
        number instanceof EnumConstant named
            ? named.ordinal()
            : number instanceof Primitive primitive ? primitive.value() : null;
    if (value == null || !value.isConstant() || value.bits() < 0) {
      throw new Refusal(Diagnostic.GRID_CONSTANT, "the shape of a matrix");
    }
    return (int) value.bits();
  }

  private @Nullable JavaValue move(Action action) {
    if (!(call.argument(1) instanceof Array array) || array.local()) {
      throw new Refusal(Diagnostic.UNSUPPORTED, "a matrix in an array of one invocation");
    }
    return machine.references.access(
        call.argument(4),
        layout -> {
          Value ordinal = ((EnumConstant) layout).ordinal();
          new SubgroupIntrinsics(machine)
              .agree(array.value(), call.value(2), call.value(3), ordinal);
          return onEachMatrix(
              matrix ->
                  machine.control.chooseAt(
                      ordinal,
                      Layout.values().length,
                      chosen ->
                          emit(
                              matrix,
                              action,
                              Layout.values()[chosen],
                              List.of(array.value(), call.value(2), call.value(3)))));
        });
  }

  private JavaValue withMatrices(Action action) {
    new SubgroupIntrinsics(machine).agree();
    return withMatrices(action, 1, List.of());
  }

  /** Branches on each operand that is one of several matrices. */
  private JavaValue withMatrices(Action action, int next, List<Value> operands) {
    if (next == call.arguments().size()) {
      return apply(action, operands.toArray(new Value[0]));
    }
    return machine.control.dispatch(
        elements(next),
        elements -> {
          if (isInHardware(elements) != isInHardware(elements(0))) {
            throw new Refusal(
                Diagnostic.UNSUPPORTED, "matrices of a hardware shape together with others");
          }
          List<Value> more = new ArrayList<>(operands);
          if (elements instanceof Array array) {
            more.add(array.value());
          }
          return withMatrices(action, next + 1, more);
        });
  }

  private JavaValue apply(Action action, Value... operands) {
    return onEachMatrix(matrix -> emit(matrix, action, Layout.ROW_MAJOR, List.of(operands)));
  }

  private JavaValue onEachMatrix(java.util.function.Function<Value, JavaValue> inHardware) {
    if (!isInHardware(elements(0))) {
      // Its indices are in range once the corners of the matrix are.
      Activation.Options unchecked = new Activation.Options(machine.options().fastMath(), false);
      return machine.calls.inline(
          machine.classes.method(FRAGMENT, call.name(), call.descriptor()),
          call.arguments(),
          unchecked);
    }
    return machine.control.dispatch(
        elements(0), elements -> inHardware.apply(((Array) elements).value()));
  }

  private JavaValue elements(int argument) {
    return machine.fields.get(call.argument(argument), FRAGMENT, "elements");
  }

  private static boolean isInHardware(JavaValue elements) {
    if (elements instanceof Choice choice) {
      boolean first = isInHardware(choice.options().get(0));
      for (JavaValue option : choice.options()) {
        if (isInHardware(option) != first) {
          throw new Refusal(Diagnostic.GRID_CONSTANT, "the shape of a matrix");
        }
      }
      return first;
    }
    return elements instanceof Array array && array.value().definedBy(Opcode.MATRIX) != null;
  }

  private JavaValue emit(Value matrix, Action action, Layout layout, List<Value> others) {
    MatrixOperation made = Objects.requireNonNull(matrix.definedBy(Ops.Matrix.class)).operation();
    List<Value> operands = new ArrayList<>(List.of(matrix));
    operands.addAll(others);
    boolean gives = action == Action.COUNT || action == Action.GET;
    List<Value> results =
        call.builder()
            .instruction(
                Opcode.MATRIX,
                new MatrixOperation(action, made.shape(), made.use(), layout),
                operands,
                gives ? List.of(Type.I32) : List.of());
    return gives ? new Primitive(results.get(0)) : Null.NULL;
  }
}
