package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt8;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpBitwiseAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpIMul;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightArithmetic;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpSpecConstantOp;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeArray;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassFunction;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPrivate;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassWorkgroup;

import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Size;
import java.util.Objects;

/**
 * The SPIR-V variable of a local or shared array.
 *
 * <p>A local array has a cell for each element, however narrow, so that it can live in registers. A
 * shared one is an array of vectors if it has wide accesses. Its narrow elements are packed into
 * words, unless they are only loaded and stored one at a time and the device has their type.
 */
public final class ArrayVariable {
  /** What {@link dev.merapi.translator.backend.spirv.module.ArrayIds#variable} holds for it. */
  final int number;

  final int id;
  final int cellType;

  /** How many cells make a vector. */
  final int lanes;

  private final ModuleBuilder module;
  private final int storageClass;
  final int elementsPerCell;

  /** Declares the variable, in {@code code} if no other function can use it. */
  ArrayVariable(ShaderEmitter shader, Value root, int number, FunctionBuilder code) {
    this.number = number;
    module = shader.module;
    Ops.Allocate allocation = Objects.requireNonNull(root.definedBy(Ops.Allocate.class));
    if (!(allocation instanceof Ops.SharedArray shared)) {
      lanes = 1;
      elementsPerCell = 1;
      cellType = shader.type(root.type().loaded());
      Value capacity = allocation.capacity();
      Size size =
          capacity.isConstant()
              ? Size.of(Math.max(1, capacity.bits()))
              : new Size(1, shader.body.parameters().indexOf(capacity));
      int type = module.type(SpvOpTypeArray, cellType, shader.parameters.constant(size));
      boolean passed = shader.provenance.has(root, Provenance.Use.PASSED);
      storageClass = passed ? SpvStorageClassPrivate : SpvStorageClassFunction;
      id = passed ? module.variable(storageClass, type) : code.variable(type);
    } else {
      int bytes = root.type().kind().bytes();
      elementsPerCell =
          bytes >= Integer.BYTES || takesNarrowType(shader, root) ? 1 : Integer.BYTES / bytes;
      lanes =
          bytes < Integer.BYTES && elementsPerCell == 1
              ? 1
              : Math.max(1, shared.width() / elementsPerCell);
      cellType =
          holdsBits(shader, root)
              ? module.intType(elementsPerCell * bytes * Byte.SIZE)
              : shader.type(root.type().loaded());
      storageClass = SpvStorageClassWorkgroup;
      int vectors = reserve(shader, shared, bytes);
      id =
          module.variable(
              storageClass,
              module.type(SpvOpTypeArray, module.vectorType(cellType, lanes), vectors));
    }
  }

  /** Whether a root is a local or shared array, and not an argument. */
  public static boolean isVariable(Value root) {
    return root.definition() != null;
  }

  /** The memory that a SHARED_ARRAY takes, in whole vectors, or zero if its launch decides. */
  static long constantBytes(Ops.SharedArray allocation) {
    int bytes = allocation.result().type().kind().bytes();
    int vector = Math.max(allocation.width() * bytes, Integer.BYTES);
    return (allocation.capacity().bits() * bytes + vector - 1) / vector * vector;
  }

  private static boolean takesNarrowType(ShaderEmitter shader, Value root) {
    boolean bytes = root.type().kind().bytes() == Byte.BYTES;
    Feature feature = bytes ? Feature.INT8 : Feature.INT16;
    Provenance provenance = shader.provenance;
    if (!shader.has(feature)
        || provenance.has(root, Provenance.Use.IN_BULK)
        || provenance.has(root, Provenance.Use.ADDED_ATOMICALLY)
        || provenance.has(root, Provenance.Use.UPDATED_ATOMICALLY)) {
      return false;
    }
    shader.require(feature, bytes ? SpvCapabilityInt8 : SpvCapabilityInt16);
    return true;
  }

  /** A pointer to shared memory cannot be cast, and compare-and-swap takes only integers. */
  private static boolean holdsBits(ShaderEmitter shader, Value root) {
    Kind kind = root.type().kind();
    boolean addsNatively = kind == Kind.F32 && shader.has(Feature.SHARED_FLOAT32_ATOMIC_ADD);
    return kind.bytes() < Integer.BYTES
        || shader.provenance.has(root, Provenance.Use.UPDATED_ATOMICALLY)
        || (shader.provenance.has(root, Provenance.Use.ADDED_ATOMICALLY) && !addsNatively);
  }

  /** Accounts for the memory, and returns the constant that is the number of vectors. */
  private int reserve(ShaderEmitter shader, Ops.SharedArray allocation, int bytes) {
    Value capacity = allocation.capacity();
    int perVector = lanes * elementsPerCell;
    if (capacity.isConstant()) {
      shader.reserveShared(Size.of(constantBytes(allocation)));
      return module.intConstant((int) (constantBytes(allocation) / bytes / perVector));
    }
    Size size = new Size(bytes, shader.body.parameters().indexOf(capacity));
    shader.reserveShared(size);
    int elements = shader.parameters.constant(size);
    if (perVector == 1) {
      return elements;
    }
    int padded =
        module.constant(
            SpvOpSpecConstantOp,
            module.intType(),
            SpvOpIAdd,
            elements,
            module.intConstant(perVector - 1));
    return module.constant(
        SpvOpSpecConstantOp, module.intType(), SpvOpUDiv, padded, module.intConstant(perVector));
  }

  boolean isShared() {
    return storageClass == SpvStorageClassWorkgroup;
  }

  /** The cell that holds an element. */
  Cell element(FunctionBuilder code, int index) {
    int shift = 0;
    if (elementsPerCell > 1) {
      shift =
          code.withConstant(
              SpvOpIMul,
              code.withConstant(SpvOpBitwiseAnd, index, elementsPerCell - 1),
              Integer.SIZE / elementsPerCell);
    }
    int cell = divide(code, index, elementsPerCell);
    int pointerType = module.pointerType(storageClass, cellType);
    int pointer =
        lanes == 1
            ? code.value(SpvOpAccessChain, pointerType, id, cell)
            : code.value(
                SpvOpAccessChain,
                pointerType,
                id,
                divide(code, cell, lanes),
                code.withConstant(SpvOpBitwiseAnd, cell, lanes - 1));
    return new Cell(pointer, cellType, storageClass, 0, shift);
  }

  /** Whether a positive distance leads to the same lane of a later vector. */
  boolean isWholeVectors(long distance) {
    return lanes > 1 && elementsPerCell == 1 && distance > 0 && distance % lanes == 0;
  }

  /**
   * The cell at such a distance from an index, which may itself be negative. A driver works out the
   * vector and the lane once for all distances, as it does not from their sums.
   */
  Cell element(FunctionBuilder code, int index, int distance) {
    int vector =
        code.withConstant(SpvOpShiftRightArithmetic, index, Integer.numberOfTrailingZeros(lanes));
    int pointer =
        code.value(
            SpvOpAccessChain,
            module.pointerType(storageClass, cellType),
            id,
            code.withConstant(SpvOpIAdd, vector, distance / lanes),
            code.withConstant(SpvOpBitwiseAnd, index, lanes - 1));
    return new Cell(pointer, cellType, storageClass, 0, 0);
  }

  /** The whole vector that begins with an element. */
  Cell vector(FunctionBuilder code, int index) {
    int type = module.vectorType(cellType, lanes);
    int pointer =
        code.value(
            SpvOpAccessChain,
            module.pointerType(storageClass, type),
            id,
            divide(code, index, lanes * elementsPerCell));
    return new Cell(pointer, type, storageClass, 0, 0);
  }

  private static int divide(FunctionBuilder code, int index, int powerOfTwo) {
    return powerOfTwo == 1
        ? index
        : code.withConstant(
            SpvOpShiftRightLogical, index, Integer.numberOfTrailingZeros(powerOfTwo));
  }
}
