package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityBFloat16CooperativeMatrixKHR;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityBFloat16TypeKHR;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityCooperativeMatrixKHR;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt8;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixLayoutColumnMajorKHR;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixLayoutRowMajorKHR;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixOperandsMatrixASignedComponentsKHRMask;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixOperandsMatrixBSignedComponentsKHRMask;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixOperandsMatrixCSignedComponentsKHRMask;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixUseMatrixAKHR;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixUseMatrixAccumulatorKHR;
import static org.lwjgl.util.spvc.Spv.SpvCooperativeMatrixUseMatrixBKHR;
import static org.lwjgl.util.spvc.Spv.SpvFPEncodingBFloat16KHR;
import static org.lwjgl.util.spvc.Spv.SpvOpAccessChain;
import static org.lwjgl.util.spvc.Spv.SpvOpBitcast;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeConstruct;
import static org.lwjgl.util.spvc.Spv.SpvOpConvertSToF;
import static org.lwjgl.util.spvc.Spv.SpvOpCooperativeMatrixLengthKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpCooperativeMatrixLoadKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpCooperativeMatrixMulAddKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpCooperativeMatrixStoreKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpFConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpSConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpStore;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeCooperativeMatrixKHR;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFloat;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeInt;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpUDiv;
import static org.lwjgl.util.spvc.Spv.SpvScopeSubgroup;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassFunction;

import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.MatrixOperation;
import dev.merapi.translator.ir.attribute.MatrixOperation.Use;
import dev.merapi.translator.ir.type.Kind;
import java.util.Objects;

/**
 * Emits one operation on a cooperative matrix, which is a variable that drivers keep in registers.
 */
final class MatrixEmitter {
  private static final int[] NOTHING = {};

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final Values values;
  private final Ops.Matrix instruction;
  private final MatrixOperation operation;
  private final int component;
  private final int type;

  MatrixEmitter(FunctionEmitter function, Ops.Matrix instruction) {
    this.instruction = instruction;
    shader = function.shader;
    module = function.module;
    code = function.code;
    values = function.values;
    operation = instruction.operation();
    shader.require(Feature.COOPERATIVE_MATRIX, SpvCapabilityCooperativeMatrixKHR);
    module.extension("SPV_KHR_cooperative_matrix");
    component = component(operation);
    type = type(operation, component);
  }

  /** Returns the id of the result, if there is one. */
  int[] emit(MemoryEmitter memory) {
    return switch (operation.action()) {
      case NEW -> {
        int variable = code.variable(type);
        code.effect(SpvOpStore, variable, splat(module.intConstant(0)));
        yield new int[] {variable};
      }
      case COUNT -> new int[] {code.integer(SpvOpCooperativeMatrixLengthKHR, type)};
      case GET ->
          new int[] {
            cast(code.value(SpvOpLoad, component, element()), component, module.intType())
          };
      case SET -> store(element(), cast(operand(2), module.intType(), component));
      case FILL -> store(operand(0), splat(operand(1)));
      case LOAD -> memory.atEachPlace(instruction, instruction.array(), this::load);
      case STORE -> memory.atEachPlace(instruction, instruction.array(), this::storeTo);
      case MULTIPLY_ADD -> store(operand(0), multiplyAdd());
      case CONVERT -> store(operand(0), code.value(SpvOpConvertSToF, type, matrix(1)));
    };
  }

  private int[] load(ArrayAccess array) {
    Cell first = array.runAt(operand(2), operation.alignment(array.kind));
    int[] operands = first.withAccess(code, first.pointer(), layout(), stride(array));
    return store(operand(0), code.value(SpvOpCooperativeMatrixLoadKHR, type, operands));
  }

  private int[] storeTo(ArrayAccess array) {
    Cell first = array.runAt(operand(2), operation.alignment(array.kind));
    int stored =
        array.kind == Kind.HALF
            ? code.value(SpvOpFConvert, type(operation, halfType()), matrix(0))
            : matrix(0);
    code.effect(
        SpvOpCooperativeMatrixStoreKHR,
        first.withAccess(code, first.pointer(), stored, layout(), stride(array)));
    return NOTHING;
  }

  /** Counted in what the pointer points to. */
  private int stride(ArrayAccess array) {
    return code.withConstant(
        SpvOpUDiv,
        operand(3),
        array.runBytes(operation.alignment(array.kind)) / array.kind.bytes());
  }

  private int layout() {
    return module.intConstant(
        operation.layout() == Layout.ROW_MAJOR
            ? SpvCooperativeMatrixLayoutRowMajorKHR
            : SpvCooperativeMatrixLayoutColumnMajorKHR);
  }

  private int multiplyAdd() {
    int signs =
        isSigned(operation)
            ? SpvCooperativeMatrixOperandsMatrixASignedComponentsKHRMask
                | SpvCooperativeMatrixOperandsMatrixBSignedComponentsKHRMask
                | SpvCooperativeMatrixOperandsMatrixCSignedComponentsKHRMask
                | SpvCooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask
            : 0;
    return code.value(
        SpvOpCooperativeMatrixMulAddKHR, type, matrix(1), matrix(2), matrix(0), signs);
  }

  private int splat(int bits) {
    int element;
    if (operation.shape().isIntegral()) {
      element =
          operation.use() == Use.SUM
              ? cast(bits, module.intType(), component)
              : code.value(isSigned(operation) ? SpvOpSConvert : SpvOpUConvert, component, bits);
    } else {
      int real = code.value(SpvOpBitcast, module.floatType(Float.SIZE), bits);
      element = operation.use() == Use.SUM ? real : code.value(SpvOpFConvert, component, real);
    }
    return code.value(SpvOpCompositeConstruct, type, element);
  }

  private int cast(int value, int from, int to) {
    return from == to ? value : code.value(SpvOpBitcast, to, value);
  }

  private int element() {
    return code.value(
        SpvOpAccessChain,
        module.pointerType(SpvStorageClassFunction, component),
        operand(0),
        operand(1));
  }

  /** The current value of the matrix that an operand stands for. */
  private int matrix(int index) {
    MatrixOperation made =
        Objects.requireNonNull(instruction.operand(index).definedBy(Ops.Matrix.class)).operation();
    return code.value(SpvOpLoad, type(made, component(made)), operand(index));
  }

  private int operand(int index) {
    return values.id(instruction.operand(index));
  }

  private int[] store(int pointer, int value) {
    code.effect(SpvOpStore, pointer, value);
    return NOTHING;
  }

  private int type(MatrixOperation matrix, int elements) {
    int use =
        switch (matrix.use()) {
          case LEFT -> SpvCooperativeMatrixUseMatrixAKHR;
          case RIGHT -> SpvCooperativeMatrixUseMatrixBKHR;
          case SUM -> SpvCooperativeMatrixUseMatrixAccumulatorKHR;
        };
    return module.type(
        SpvOpTypeCooperativeMatrixKHR,
        elements,
        module.intConstant(SpvScopeSubgroup),
        module.intConstant(matrix.rows()),
        module.intConstant(matrix.columns()),
        module.intConstant(use));
  }

  /** Devices list their shapes by signed types, so here integers do have a sign. */
  private int component(MatrixOperation matrix) {
    int sign = isSigned(matrix) ? 1 : 0;
    if (matrix.use() == Use.SUM) {
      return matrix.shape().isIntegral()
          ? module.type(SpvOpTypeInt, Integer.SIZE, sign)
          : module.floatType(Float.SIZE);
    }
    return switch (matrix.shape().input()) {
      case HALF -> halfType();
      case BFLOAT16 -> {
        shader.require(Feature.BFLOAT16, SpvCapabilityBFloat16TypeKHR);
        shader.require(Feature.BFLOAT16_MATRIX, SpvCapabilityBFloat16CooperativeMatrixKHR);
        module.extension("SPV_KHR_bfloat16");
        yield module.type(SpvOpTypeFloat, Short.SIZE, SpvFPEncodingBFloat16KHR);
      }
      case BYTE, UNSIGNED_BYTE -> {
        shader.require(Feature.INT8, SpvCapabilityInt8);
        yield module.type(SpvOpTypeInt, Byte.SIZE, sign);
      }
    };
  }

  private int halfType() {
    shader.require(Feature.FLOAT16, SpvCapabilityFloat16);
    return module.floatType(Short.SIZE);
  }

  private static boolean isSigned(MatrixOperation matrix) {
    return matrix.shape().input() == MatrixShape.Input.BYTE;
  }
}
