package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.analysis.cost.DoubleArithmetic;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.attribute.NativeFunction;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.attribute.SubgroupOperation;
import dev.merapi.translator.ir.attribute.SubgroupUse;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.simplify.DeadCode;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Runs doubles on integers, for a device that has none.
 *
 * <p>Input: the output of {@link LowerNumbers}.
 *
 * <p>Output: the same, with no f64 in it or in what it calls. Each is the i64 of its bits, in
 * arrays too, and each operation on them is a call of the library, which is exact.
 */
final class LowerDoubles extends Rewriter {
  private static final String ARITHMETIC = "SoftwareDoubles";
  private static final String QUOTIENTS = "SoftwareQuotients";
  private static final String INSTRUCTIONS = "SoftwareInstructions";

  private final Map<Function, Function> callees;
  private int subgroupSize;

  private LowerDoubles(Map<Function, Function> callees, int subgroupSize) {
    this.callees = callees;
    this.subgroupSize = subgroupSize;
  }

  static Function apply(Function shader) {
    return new LowerDoubles(new HashMap<>(), 1).lowered(shader);
  }

  private Function lowered(Function function) {
    Function lowered = callees.get(function);
    if (lowered == null) {
      Region body =
          new LowerDoubles(callees, subgroupSize).rewriteRegion(withoutDetours(function).body());
      lowered = new Function(function.name(), lowered(function.resultTypes()), body);
      callees.put(function, lowered);
    }
    return lowered;
  }

  /** Drops what the library does for drivers whose doubles are inexact, before it becomes calls. */
  private static Function withoutDetours(Function function) {
    if (!function.body().contains(Opcode.QUIRK)) {
      return function;
    }
    Rewriter decider =
        new Rewriter() {
          @Override
          protected void rewrite(Instruction instruction) {
            if (instruction.attribute() instanceof Quirk quirk
                && quirk.probes().equals(List.of(Quirk.Probe.DOUBLES))) {
              bind(instruction.result(), Value.TRUE);
            } else {
              copy(instruction);
            }
          }
        };
    return DeadCode.remove(decider.run(function));
  }

  private static Type lowered(Type type) {
    return type.kind() == Kind.F64 ? Type.of(Kind.I64, type.rank()) : type;
  }

  private static List<Type> lowered(List<Type> types) {
    return types.stream().map(LowerDoubles::lowered).toList();
  }

  @Override
  public Value map(Value value) {
    return value.isConstant() && value.type().kind() == Kind.F64
        ? Value.constant(lowered(value.type()), value.bits())
        : super.map(value);
  }

  @Override
  public Region rewriteRegion(Region region) {
    List<Value> parameters =
        lowered(Value.types(region.parameters())).stream().map(Value::parameter).toList();
    bind(region.parameters(), parameters);
    builder.begin(parameters);
    visit(region.instructions());
    return builder.end();
  }

  @Override
  protected void rewrite(Instruction instruction) {
    List<Value> operands = map(instruction.operands());
    if (instruction.attribute() instanceof SubgroupUse use) {
      subgroupSize = use.size();
    }
    if (instruction instanceof Ops.Call call) {
      bind(call.results(), call(call.callee(), operands));
    } else if (DoubleArithmetic.isIn(instruction)) {
      bind(instruction.result(), compute(instruction, operands));
    } else if (instruction.attribute() instanceof SubgroupOperation operation
        && instruction.resultTypes().contains(Type.F64)) {
      bind(instruction.result(), lanes(operation).move(operands));
    } else {
      copy(instruction);
    }
  }

  @Override
  protected List<Type> resultTypes(Instruction instruction) {
    return lowered(instruction.resultTypes());
  }

  private Value compute(Instruction instruction, List<Value> operands) {
    Value a = operands.get(0);
    Value b = operands.get(operands.size() - 1);
    return switch (instruction.opcode()) {
      case SUB -> combine("ADD", a, negate(b));
      case NEG -> negate(a);
      case ABS -> builder.and(a, Value.of(Long.MAX_VALUE));
      case EQ -> compare("equal", operands);
      case NE -> builder.not(compare("equal", operands));
      case LT -> compare("less", operands);
      case LE -> compare("lessOrEqual", operands);
      case CONVERT -> convert(a, instruction.operand(0).type(), instruction.result().type());
      case NATIVE -> builtIn(instruction.attribute(NativeFunction.class), operands);
      case ATOMIC -> update(instruction.attribute(AtomicOperation.class), a, operands.get(1), b);
      case SUBGROUP -> lanes(instruction.attribute(SubgroupOperation.class)).combine(operands);
      default -> combine(instruction.opcode().name(), a, b);
    };
  }

  private Value negate(Value x) {
    return builder.emit(Opcode.XOR, x, Value.of(Long.MIN_VALUE));
  }

  /** ADD, MUL, MIN or MAX, which instructions, atomics and subgroups all name alike. */
  private Value combine(String operator, Value a, Value b) {
    String method = operator.equals("MUL") ? "multiply" : operator.toLowerCase(Locale.ROOT);
    return library(ARITHMETIC, method, Type.F64, List.of(a, b));
  }

  private Value compare(String method, List<Value> operands) {
    return builder.emit(Opcode.NE, library(ARITHMETIC, method, Type.I32, operands), Value.of(0));
  }

  private Value convert(Value value, Type from, Type to) {
    return from.kind().bytes() == Integer.BYTES
        ? library(ARITHMETIC, "widen", from, to, List.of(value))
        : library(INSTRUCTIONS, Replacement.conversionTo(to), from, to, List.of(value));
  }

  private Value builtIn(NativeFunction function, List<Value> operands) {
    String method = function.name().toLowerCase(Locale.ROOT);
    return switch (function) {
      case DIVIDE, SQRT -> library(QUOTIENTS, method, Type.F64, operands);
      case FLOOR, CEIL, RINT -> library(INSTRUCTIONS, method, Type.F64, operands);
      case INVERSE_SQRT ->
          builtIn(
              NativeFunction.DIVIDE,
              List.of(map(Value.of(1.0)), builtIn(NativeFunction.SQRT, operands)));
      default -> library(ARITHMETIC, method, Type.F64, operands);
    };
  }

  private DoubleLanes lanes(SubgroupOperation operation) {
    return new DoubleLanes(
        builder, operation, subgroupSize, (a, b) -> combine(operation.combiner().name(), a, b));
  }

  /** A loop of compare-and-swap, which gives the element's old value. */
  private Value update(AtomicOperation operation, Value array, Value index, Value value) {
    Value first = builder.emit(Opcode.ATOMIC, AtomicOperation.LOAD, Type.I64, array, index);
    Label loop = new Label();
    Value assumed = Value.parameter(Type.I64);
    builder.begin(List.of(assumed));
    Value updated = combine(operation.name(), assumed, value);
    AtomicOperation swap = AtomicOperation.COMPARE_AND_EXCHANGE;
    Value seen = builder.emit(Opcode.ATOMIC, swap, Type.I64, array, index, assumed, updated);
    builder.when(builder.eq(seen, assumed), () -> builder.exit(Opcode.BREAK, loop, List.of(seen)));
    builder.exit(Opcode.CONTINUE, loop, List.of(seen));
    List<Region> body = List.of(builder.end());
    // As a loop of the library it does not poll, and need not: some invocation wins every round.
    String owner = NumberLibrary.PACKAGE.replace('/', '.') + ARITHMETIC;
    builder.at(new Position(owner, "update", null, -1, false, builder.position()));
    return builder
        .construct(Opcode.LOOP, LoopMark.SERIAL, loop, List.of(first), List.of(Type.I64), body)
        .get(0);
  }

  private Value library(String owner, String method, Type result, List<Value> operands) {
    return library(owner, method, Type.F64, result, operands);
  }

  /** Calls a method whose parameters all have one type. */
  private Value library(String owner, String method, Type from, Type to, List<Value> operands) {
    List<Value> declared = Collections.nCopies(operands.size(), Value.zero(from));
    return call(NumberLibrary.compiled(Type.F64, owner, method, to, declared), operands).get(0);
  }

  private List<Value> call(Function function, List<Value> arguments) {
    Function callee = lowered(function);
    return builder.instruction(Opcode.CALL, callee, arguments, callee.resultTypes());
  }
}
