package dev.merapi;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.BFloat16;
import dev.merapi.kernel.Factor;
import dev.merapi.kernel.FloatMatrix;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntMatrix;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.MatrixShape;
import dev.merapi.kernel.Packed;
import dev.merapi.kernel.Subgroup;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Cooperative matrices, on small integers, whose products are exact in any order. */
class MatrixTest {
  private static final int SIDE = 32;

  private static Grid oneSubgroup() {
    return Grid.groups(1).localSize(Gpu.device().subgroupSize());
  }

  private static byte[] bytes(int seed) {
    byte[] values = new byte[SIDE * SIDE];
    new Random(seed).nextBytes(values);
    return values;
  }

  private static float[] floats(int seed) {
    byte[] bytes = bytes(seed);
    float[] values = new float[bytes.length];
    for (int i = 0; i < values.length; i++) values[i] = bytes[i] >> 4;
    return values;
  }

  @Kernel
  static void halves(Grid g, HalfArray a, HalfArray b, float[] c, HalfArray narrow, int offset) {
    Subgroup s = g.subgroup();
    MatrixShape shape = s.matrixShape(MatrixShape.Input.HALF);
    HalfArray staged = g.sharedHalves(SIDE * SIDE);
    for (int i = g.localX(); i < SIDE * SIDE / 8; i += g.localCount())
      Packed.store(staged, 8 * i, Packed.load(b, 8 * i));
    g.barrier();
    Factor left = s.leftMatrix(shape);
    Factor right = s.rightMatrix(shape);
    FloatMatrix sum = s.floatMatrix(shape);
    FloatMatrix old = s.floatMatrix(shape);
    // Each tile in turn, so that the results do not depend on the shape.
    for (int row = 0; row < 16; row += shape.m()) {
      for (int column = 0; column < 16; column += shape.n()) {
        sum.fill(3);
        for (int k = 0; k < SIDE; k += shape.k()) {
          left.load(a, offset + row * SIDE + k, SIDE, Layout.ROW_MAJOR);
          right.load(staged, column * SIDE + k, SIDE, Layout.COLUMN_MAJOR);
          sum.multiplyAdd(left, right);
        }
        old.load(c, row * SIDE + column, SIDE, Layout.ROW_MAJOR);
        sum.combine(old, (product, before) -> product - 2 * before);
        sum.map(element -> Math.max(element, -50));
        sum.store(c, row * SIDE + column, SIDE, Layout.ROW_MAJOR);
        sum.store(narrow, column * SIDE + row, SIDE, Layout.COLUMN_MAJOR);
      }
    }
  }

  @Test
  void halvesFromGlobalAndSharedMemory() {
    try (HalfArray a = Gpu.halves(floats(1));
        HalfArray b = Gpu.halves(floats(2));
        HalfArray narrow = Gpu.halves(SIDE * SIDE)) {
      Oracle.check(Call.of(MatrixTest::halves, oneSubgroup(), a, b, floats(3), narrow, 8));
      assertThatThrownBy(
              () -> Gpu.launch(MatrixTest::halves, oneSubgroup(), a, b, floats(3), narrow, 1))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(
              () -> Gpu.launch(MatrixTest::halves, oneSubgroup(), a, b, floats(3), narrow, 800))
          .isInstanceOf(ArrayIndexOutOfBoundsException.class);
    }
  }

  @Kernel
  static void filledAroundABarrier(Grid g, float[] c) {
    Subgroup s = g.subgroup();
    FloatMatrix sum = s.floatMatrix(s.matrixShape(MatrixShape.Input.HALF));
    sum.fill(c[c.length - 1]);
    g.barrier();
    for (int row = 0; row < 16; row += sum.rows())
      for (int column = 0; column < 16; column += sum.columns())
        sum.store(c, row * SIDE + column, SIDE, Layout.ROW_MAJOR);
  }

  @Test
  void aMatrixOutlivesACheckAndABarrier() {
    Oracle.check(Call.of(MatrixTest::filledAroundABarrier, oneSubgroup(), floats(1)));
  }

  private static void byteProduct(
      Subgroup s, MatrixShape shape, byte[] a, byte[] b, IntMatrix sum, int row, int column) {
    Factor left = s.leftMatrix(shape);
    Factor right = s.rightMatrix(shape);
    for (int k = 0; k < SIDE; k += shape.k()) {
      left.load(a, row * SIDE + k, SIDE, Layout.ROW_MAJOR);
      right.load(b, column * SIDE + k, SIDE, Layout.COLUMN_MAJOR);
      sum.multiplyAdd(left, right);
    }
  }

  @Kernel
  static void signedAndUnsigned(Grid g, byte[] a, byte[] b, int[] signedOut, float[] unsignedOut) {
    Subgroup s = g.subgroup();
    MatrixShape signed = s.matrixShape(MatrixShape.Input.BYTE);
    MatrixShape unsigned = s.matrixShape(MatrixShape.Input.UNSIGNED_BYTE);
    for (int row = 0; row < 16; row += signed.m()) {
      for (int column = 0; column < 16; column += signed.n()) {
        IntMatrix first = s.intMatrix(signed);
        byteProduct(s, signed, a, b, first, row, column);
        first.store(signedOut, row * SIDE + column, SIDE, Layout.ROW_MAJOR);
        IntMatrix second = s.intMatrix(unsigned);
        byteProduct(s, unsigned, a, b, second, row, column);
        FloatMatrix converted = s.floatMatrix(s.matrixShape(MatrixShape.Input.HALF));
        converted.convert(second);
        converted.store(unsignedOut, row * SIDE + column, SIDE, Layout.ROW_MAJOR);
      }
    }
  }

  @Test
  void bytesOfBothSigns() {
    Oracle.check(
        Call.of(
            MatrixTest::signedAndUnsigned,
            oneSubgroup(),
            bytes(1),
            bytes(2),
            new int[SIDE * SIDE],
            new float[SIDE * SIDE]));
  }

  @Kernel
  static void bfloats(Grid g, short[] a, float[] c) {
    MatrixShape shape = new MatrixShape(MatrixShape.Input.BFLOAT16, 16, 8, 16);
    Factor left = g.subgroup().leftMatrix(shape);
    Factor right = g.subgroup().rightMatrix(shape);
    FloatMatrix sum = g.subgroup().floatMatrix(shape);
    left.load(a, 0, SIDE, Layout.ROW_MAJOR);
    right.fill(1.5f);
    sum.multiplyAdd(left, right);
    sum.store(c, 0, 8, Layout.ROW_MAJOR);
  }

  @Test
  void bfloat16InAChosenShape() {
    float[] values = floats(4);
    short[] bits = new short[values.length];
    for (int i = 0; i < bits.length; i++) bits[i] = BFloat16.fromFloat(values[i]);
    Oracle.check(Call.of(MatrixTest::bfloats, oneSubgroup(), bits, new float[128]));
  }
}
