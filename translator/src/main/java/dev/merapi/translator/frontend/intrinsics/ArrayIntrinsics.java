package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.JavaMethod;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Operators;
import dev.merapi.translator.frontend.heap.ArrayElements;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.HostObject;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The methods of device arrays, and the JDK's ways to copy and fill arrays. */
final class ArrayIntrinsics {
  private static final String OUT_OF_BOUNDS = Fault.INDEX.exception();
  private static final String ILLEGAL_ARGUMENT = "java.lang.IllegalArgumentException";
  private static final String ARGUMENT = String.valueOf(Fault.ARGUMENT);
  private static final int MAX_TERMS = 16;
  private static final Value ZERO = Value.of(0);

  private final BytecodeMachine machine;
  private final Builder builder;
  private final ArrayElements elements;
  private final ArrayMoves moves;

  private ArrayIntrinsics(BytecodeMachine machine) {
    this.machine = machine;
    this.builder = machine.builder;
    this.elements = machine.elements;
    this.moves = new ArrayMoves(machine);
  }

  /** Expands a method of System or of Arrays, or a test of overlap. */
  static @Nullable JavaValue expand(CallSite call) {
    ArrayIntrinsics arrays = new ArrayIntrinsics(call.machine());
    return switch (call.name()) {
      case "arraycopy" ->
          arrays.copy(
              call.argument(0), call.value(1), call.argument(2), call.value(3), call.value(4));
      case "copyOf" -> call.arguments().size() == 2 ? arrays.copyOf(call) : null;
      case "copyOfRange" -> call.arguments().size() == 3 ? arrays.copyOfRange(call) : null;
      case "overlap", "overlaps" -> arrays.overlap(call);
      case "fill" -> arrays.fill(call);
      case "sort", "equals", "mismatch", "compare" ->
          call.method().owner().equals("java/util/Arrays") ? Substitutes.expandArrays(call) : null;
      default -> null;
    };
  }

  /** Expands a call on an array or a device array. */
  static @Nullable JavaValue expandOnArray(CallSite call) {
    ArrayIntrinsics arrays = new ArrayIntrinsics(call.machine());
    JavaValue array = call.argument(0);
    if (array instanceof Array device && !Descriptors.isArray(array.className())) {
      return arrays.onDeviceArray(call, device);
    }
    return call.name().equals("clone")
        ? arrays.withOwnClass(array, own -> arrays.resized(own, arrays.elements.lengthOf(own)))
        : null;
  }

  private JavaValue onDeviceArray(CallSite call, Array array) {
    return switch (call.name()) {
      case "length" -> new Primitive(elements.lengthOf(array));
      case "get" -> elements.load(array, call.value(1));
      case "set" -> {
        elements.store(array, call.value(1), call.argument(2));
        yield Null.NULL;
      }
      case "overlaps" -> overlap(call);
      case "slice" -> slice(array, call.value(1), call.value(2));
      case "asArray" -> asPlain(array);
      case "toArray" -> resized(asPlain(array), elements.lengthOf(array));
      case "copyFrom", "copyTo" -> copyWhole(call, asPlain(array));
      default -> throw unsupported(call);
    };
  }

  private static Refusal unsupported(CallSite call) {
    return new Refusal(
        Diagnostic.UNSUPPORTED_CALL,
        JavaMethod.describe(call.argument(0).className(), call.name()));
  }

  private static Array asPlain(Array array) {
    return new Array(plainClass(array.value().type().kind()), array.value())
        .identifiedBy(array.identities());
  }

  private JavaValue copyWhole(CallSite call, Array device) {
    if (call.descriptor().contains("java/nio/")) {
      throw unsupported(call);
    }
    return machine.references.access(
        call.argument(1),
        plain -> {
          Value given = elements.lengthOf(plain);
          Value length = elements.lengthOf(device);
          String message = "The array has {} elements, and the device array {}";
          check(builder.eq(given, length), ILLEGAL_ARGUMENT, message, given, length);
          boolean inward = call.name().equals("copyFrom");
          moves.moveSafely(inward ? plain : device, ZERO, inward ? device : plain, ZERO, length);
          return Null.NULL;
        });
  }

  private static String plainClass(Kind kind) {
    return switch (kind) {
      case BYTE -> "[B";
      case SHORT -> "[S";
      case I32 -> "[I";
      case I64 -> "[J";
      case F64 -> "[D";
      default -> "[F";
    };
  }

  private JavaValue slice(Array array, Value from, Value to) {
    Value length = elements.lengthOf(array);
    Value inside =
        builder.and(
            builder.and(builder.le(ZERO, from), builder.le(from, to)), builder.le(to, length));
    String message = "Range [{}, {}) out of bounds for length {}";
    check(inside, "java.lang.IndexOutOfBoundsException", message, from, to, length);
    return machine.references.identities.made(
        new Array(array.className(), builder.emit(Opcode.SLICE, array.value(), from, to)));
  }

  private void check(Value condition, String exception, String message, Value... arguments) {
    Fault fault =
        new Fault(exception, message.replace("{}", ARGUMENT), "I".repeat(arguments.length));
    machine.check(condition, fault, arguments);
  }

  private JavaValue fill(CallSite call) {
    boolean whole = call.arguments().size() == 2;
    JavaValue value = call.argument(whole ? 1 : 3);
    return machine.references.access(
        call.argument(0),
        array -> {
          Value length = elements.lengthOf(array);
          Value from = whole ? ZERO : call.value(1);
          Value to = whole ? length : call.value(2);
          if (!whole) {
            String range = "Array index out of range: {}";
            String order = "fromIndex({}) > toIndex({})";
            check(builder.le(from, to), ILLEGAL_ARGUMENT, order, from, to);
            check(builder.le(ZERO, from), OUT_OF_BOUNDS, range, from);
            check(builder.le(to, length), OUT_OF_BOUNDS, range, to);
          }
          moves.repeat(
              from, to, true, index -> elements.storeUnchecked(array, index, value), array, value);
          return Null.NULL;
        });
  }

  /** Applies an operation to an array as one of its actual class, which a copy has too. */
  private JavaValue withOwnClass(JavaValue reference, UnaryOperator<JavaValue> operation) {
    return machine.references.access(
        reference,
        array ->
            array instanceof HostObject unknown && !machine.hostClasses.isExact(unknown)
                ? machine.hostClasses.dispatch(unknown, exact -> withOwnClass(exact, operation))
                : operation.apply(array));
  }

  private JavaValue copyOf(CallSite call) {
    return withOwnClass(call.argument(0), array -> resized(array, call.value(1)));
  }

  /** The JDK's own code may clone instead, and so loses a length that is constant. */
  private JavaValue copyOfRange(CallSite call) {
    Value from = call.value(1);
    Value to = call.value(2);
    Value length = difference(to, from);
    check(builder.le(ZERO, length), ILLEGAL_ARGUMENT, "{} > {}", from, to);
    return withOwnClass(
        call.argument(0),
        array -> {
          JavaValue copy = machine.allocations.array(array.className(), List.of(length));
          Value rest = builder.sub(elements.lengthOf(array), from);
          Value count = builder.min(rest, length);
          checkCopy(array, from, copy, ZERO, count);
          moves.move(array, from, copy, ZERO, count);
          return copy;
        });
  }

  /** A difference, as a constant where it is one, as between the ends of a window. */
  private Value difference(Value to, Value from) {
    Set<Value> terms = new HashSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(to, from));
    while (!pending.isEmpty() && terms.size() < MAX_TERMS) {
      Instruction definition = pending.remove().definition();
      if (definition != null && terms.addAll(definition.results())) {
        pending.addAll(definition.operands());
      }
    }
    Polynomial.Expander expander = new Polynomial.Expander(terms);
    Polynomial difference = expander.of(to).minus(expander.of(from));
    return difference.isConstant() ? Value.of(difference.constant()) : builder.sub(to, from);
  }

  private JavaValue resized(JavaValue array, Value length) {
    JavaValue copy = machine.allocations.array(array.className(), List.of(length));
    Value count = builder.min(length, elements.lengthOf(array));
    moves.move(array, ZERO, copy, ZERO, count);
    return copy;
  }

  private JavaValue copy(JavaValue source, Value from, JavaValue target, Value to, Value count) {
    JavaValue present = machine.references.requireNonNull(target);
    return machine.references.access(
        source,
        one -> machine.control.dispatch(present, other -> copyOne(one, from, other, to, count)));
  }

  private JavaValue copyOne(JavaValue source, Value from, JavaValue target, Value to, Value count) {
    checkCopy(source, from, target, to, count);
    moves.moveSafely(source, from, target, to, count);
    return Null.NULL;
  }

  private void checkCopy(JavaValue source, Value from, JavaValue target, Value to, Value count) {
    if (!Descriptors.isArray(source.className())
        || !machine.classes.isSubtype(source.className(), target.className())
        || !Descriptors.isArray(target.className())) {
      throw new Refusal(Diagnostic.UNSUPPORTED, "System.arraycopy between different types");
    }
    String element = Descriptors.element(source.className());
    String array =
        (Descriptors.isPrimitive(element)
                ? Descriptors.simpleName(source.className())
                : "object array[]")
            .replace("[]", "[{}]");
    String outside = " index {} out of bounds for " + array;
    Value sourceLength = elements.lengthOf(source);
    Value targetLength = elements.lengthOf(target);
    check(builder.le(ZERO, from), OUT_OF_BOUNDS, "arraycopy: source" + outside, from, sourceLength);
    check(
        builder.le(ZERO, to), OUT_OF_BOUNDS, "arraycopy: destination" + outside, to, targetLength);
    check(builder.le(ZERO, count), OUT_OF_BOUNDS, "arraycopy: length {} is negative", count);
    checkEnd(from, count, sourceLength, "arraycopy: last source" + outside);
    checkEnd(to, count, targetLength, "arraycopy: last destination" + outside);
  }

  private void checkEnd(Value start, Value count, Value length, String message) {
    Value end = builder.add(builder.convert(start, Type.I64), builder.convert(count, Type.I64));
    Fault fault = new Fault(OUT_OF_BOUNDS, message.replace("{}", ARGUMENT), "JI");
    machine.check(builder.le(count, builder.sub(length, start)), fault, end, length);
  }

  private JavaValue overlap(CallSite call) {
    if (machine.deviceDepth > 0) {
      throw new Refusal(
          Diagnostic.UNSUPPORTED, "a test of overlap inside a parallel loop or a Grid");
    }
    return withArray(
        call.argument(0),
        a ->
            withArray(
                call.argument(1),
                b -> Operators.asInt(builder, builder.emit(Opcode.OVERLAP, a, b))));
  }

  /** Applies an operation to an array that may be known only as an Object or a DeviceArray. */
  private JavaValue withArray(JavaValue reference, Function<Value, JavaValue> operation) {
    return machine.references.access(
        reference,
        object -> {
          if (object instanceof Array array) {
            return operation.apply(array.value());
          } else if (object instanceof HostObject unknown
              && !machine.hostClasses.isExact(unknown)) {
            return machine.hostClasses.dispatch(unknown, exact -> withArray(exact, operation));
          }
          throw new Refusal(
              Diagnostic.UNSUPPORTED, "a test of overlap on anything but arrays of numbers");
        });
  }
}
