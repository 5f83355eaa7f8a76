package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvBuiltInLocalInvocationIndex;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeConstruct;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpISub;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpLogicalAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;

import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.program.Abi;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Emits what makes, views, reads and writes arrays. */
final class MemoryEmitter {
  private static final int[] NOTHING = {};

  /** A longer local array is cleared by a loop, since it will not be in registers anyway. */
  private static final int MAX_CLEARED_AT_ONCE = 128;

  private final FunctionEmitter function;
  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Values values;

  MemoryEmitter(FunctionEmitter function) {
    this.function = function;
    shader = function.shader;
    module = function.module;
    code = function.code;
    values = function.values;
  }

  void emit(Instruction instruction) {
    Value first = instruction.operand(0);
    int[] results =
        switch (instruction.opcode()) {
          case NEW_ARRAY, SHARED_ARRAY -> allocate((Ops.Allocate) instruction).toArray();
          case LENGTH -> new int[] {values.array(first).length()};
          case IS_NULL ->
              new int[] {
                code.test(
                    SpvOpIEqual, values.array(first).length(), module.intConstant(Abi.NULL_LENGTH))
              };
          case SAME -> new int[] {same(values.ids(first), values.ids(instruction.operand(1)))};
          case SLICE -> slice((Ops.Slice) instruction).toArray();
          case ROW -> row((Ops.Row) instruction).toArray();
          case ALIGNED -> new int[] {aligned(instruction)};
          default ->
              atEachPlace(instruction, first, array -> access((Ops.Access) instruction, array));
        };
    values.define(instruction.results(), results);
  }

  private ArrayIds allocate(Ops.Allocate allocation) {
    ArrayVariable variable = shader.variable(allocation.result(), code);
    int length = values.id(allocation.length());
    if (allocation.attribute() == Allocation.ZEROED) {
      clear(variable, allocation);
    }
    return new ArrayIds(
        module.longConstant(0), length, module.intConstant(variable.number), module.intConstant(0));
  }

  private void clear(ArrayVariable variable, Ops.Allocate allocation) {
    int element = values.id(Value.zero(allocation.result().type().loaded()));
    int length = (int) allocation.length().bits();
    if (allocation.operands().size() > 1 || length > MAX_CLEARED_AT_ONCE) {
      shader.noteUncountedLoop();
      code.doWhile(
          module.intType(),
          module.intConstant(0),
          index -> {
            variable.element(code, index).store(code, element);
            int next = code.withConstant(SpvOpIAdd, index, 1);
            return new FunctionBuilder.Repetition(
                next, code.test(SpvOpULessThan, next, values.id(allocation.length())));
          });
    } else if (length > 0) {
      int[] zeros = new int[length];
      Arrays.fill(zeros, element);
      int type = module.type(SpvOpTypeArray, variable.cellType, module.intConstant(length));
      code.effect(SpvOpStore, variable.id, code.value(SpvOpCompositeConstruct, type, zeros));
    }
  }

  private int same(int[] a, int[] b) {
    int same = code.test(SpvOpIEqual, a[0], b[0]);
    for (int i = 1; i < a.length; i++) {
      same = code.test(SpvOpLogicalAnd, same, code.test(SpvOpIEqual, a[i], b[i]));
    }
    return same;
  }

  /** Both the address and the offset move; the one that does not apply is dead code. */
  private ArrayIds slice(Ops.Slice slice) {
    ArrayIds whole = values.array(slice.array());
    Type type = slice.result().type();
    int from = values.id(slice.from());
    int address =
        shader.globalMemory.address(
            code, whole.address(), from, type.rank() > 1 ? Abi.ROW_BYTES : type.kind().bytes());
    int length = code.integer(SpvOpISub, values.id(slice.to()), from);
    return new ArrayIds(
        address, length, whole.variable(), code.integer(SpvOpIAdd, whole.offset(), from));
  }

  private ArrayIds row(Ops.Row row) {
    GlobalMemory memory = shader.globalMemory;
    int address =
        memory.address(
            code, values.array(row.array()).address(), values.id(row.index()), Abi.ROW_BYTES);
    int wide = module.intType(Long.SIZE);
    int pair =
        memory
            .at(
                code,
                address,
                module.vectorType(wide, 2),
                Abi.ROW_BYTES,
                GlobalMemory.Sharing.UNCHANGING)
            .load(code);
    int length =
        code.integer(
            SpvOpUConvert,
            code.value(SpvOpCompositeExtract, wide, pair, Abi.ROW_LENGTH / Long.BYTES));
    int start = code.value(SpvOpCompositeExtract, wide, pair, 0);
    return perLane(ArrayIds.global(module, start, length));
  }

  /**
   * The same global array, at an address that a driver with the quirk takes to differ by lane.
   *
   * <p>Lavapipe runs code that no lane has reached, with whatever its registers hold. It masks a
   * load only if the lanes' addresses may differ, and every address is derived from one of these.
   */
  ArrayIds perLane(ArrayIds array) {
    int lane =
        code.integer(SpvOpLoad, module.builtIn(SpvBuiltInLocalInvocationIndex, module.intType()));
    int zero =
        code.integer(SpvOpBitwiseAnd, lane, values.hiddenZero(Type.I32, Quirk.LOADS_WHEN_INACTIVE));
    int wide = module.intType(Long.SIZE);
    int address =
        code.value(SpvOpIAdd, wide, array.address(), code.value(SpvOpUConvert, wide, zero));
    return ArrayIds.global(module, address, array.length());
  }

  /** The variables that an array may be, followed by null if it may be in global memory. */
  private List<@Nullable ArrayVariable> places(Value array) {
    List<@Nullable ArrayVariable> places = new ArrayList<>();
    Set<Value> roots = shader.provenance.roots(array);
    for (Value root : roots) {
      if (ArrayVariable.isVariable(root)) {
        places.add(shader.variable(root, code));
      }
    }
    if (places.size() < roots.size() || places.isEmpty()) {
      places.add(null);
    }
    return places;
  }

  /** The address of a local or shared array is that of its first element within the variable. */
  private int aligned(Instruction test) {
    int low = code.integer(SpvOpUConvert, values.array(test.operand(0)).address());
    return code.test(
        SpvOpIEqual,
        code.withConstant(SpvOpBitwiseAnd, low, (int) test.operand(1).bits() - 1),
        module.intConstant(0));
  }

  /** Emits an access, branching on where the array is in the rare case that this is not known. */
  int[] atEachPlace(Instruction instruction, Value array, Function<ArrayAccess, int[]> access) {
    return atEach(places(array), instruction, array, access);
  }

  private int[] atEach(
      List<@Nullable ArrayVariable> places,
      Instruction instruction,
      Value array,
      Function<ArrayAccess, int[]> access) {
    ArrayVariable first = places.get(0);
    if (first == null || places.size() == 1) {
      return access.apply(new ArrayAccess(function, array, first));
    }
    int isFirst =
        code.test(SpvOpIEqual, values.array(array).variable(), module.intConstant(first.number));
    return code.ifElse(
        isFirst,
        SpvSelectionControlMaskNone,
        shader.typesOf(instruction.results()),
        () -> atEach(places.subList(0, 1), instruction, array, access),
        () -> atEach(places.subList(1, places.size()), instruction, array, access));
  }

  private int[] access(Ops.Access instruction, ArrayAccess array) {
    int index = values.id(instruction.index());
    int[] operands = values.ids(instruction.values());
    return switch (instruction.opcode()) {
      case LOAD -> new int[] {array.load(index)};
      case LOAD_WIDE -> array.loadWide(index, instruction.results().size());
      case ATOMIC -> {
        AtomicEmitter atomic =
            new AtomicEmitter(function, array, ((Ops.Atomic) instruction).operation(), operands);
        yield new int[] {
          atomic.needsHalves() && !function.isUsed(instruction.result())
              ? atomic.emitByHalves(index)
              : atomic.emit(index)
        };
      }
      case LOAD_WORDS -> array.loadWords(index, ((Ops.Wide) instruction).isAligned());
      case STORE_WORDS -> {
        array.storeWords(index, operands, ((Ops.Wide) instruction).isAligned());
        yield NOTHING;
      }
      case STORE -> {
        array.store(values, instruction.index(), operands[0]);
        yield NOTHING;
      }
      default -> {
        array.storeWide(index, operands);
        yield NOTHING;
      }
    };
  }
}
