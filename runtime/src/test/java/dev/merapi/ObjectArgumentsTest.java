package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Kernels on objects of the Java heap: fields, statics, enums, lambdas, and arrays of them. */
class ObjectArgumentsTest {
  record Vector(float x, float y) {
    static final Vector ZERO = new Vector(0, 0);

    Vector plus(Vector other) {
      return new Vector(x + other.x, y + other.y);
    }
  }

  enum Unit {
    METRE(1),
    INCH(0.0254f) {
      @Override
      float toMetres(float length) {
        return -super.toMetres(length);
      }
    };

    final float metres;

    Unit(float metres) {
      this.metres = metres;
    }

    float toMetres(float length) {
      return length * metres;
    }
  }

  record Ray(Vector origin, Unit unit, boolean lit, byte depth) {}

  record Holder<T>(T content) {}

  interface Shape {
    int area();
  }

  record Square(int side) implements Shape {
    @Override
    public int area() {
      return side * side;
    }
  }

  record Strip(int[] cells) implements Shape {
    @Override
    public int area() {
      return cells.length + cells[0];
    }
  }

  static class Body {
    float position;
    float force;
    final Vector home;

    Body(int i) {
      position = i * i;
      home = new Vector(i, 1);
    }
  }

  static class Filter {
    int[] samples = {1, 2, 3};
    int gain = 2;
    long launches;

    int shape(int sample) {
      return sample * gain;
    }

    @Kernel
    void apply() {
      gain++;
      for (@Parallel int i = 0; i < samples.length; i++) {
        samples[i] = shape(samples[i]);
      }
      launches += gain;
    }
  }

  static final class Tables {
    static final int[] SQUARES = new int[3];
    static int offset;

    private Tables() {}
  }

  private static Vector[] vectors(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Vector(i, -i)).toArray(Vector[]::new);
  }

  @Test
  void anInstanceKernelSeesItsFieldsAndOverridesAtEachLaunch() {
    Filter filter = new Filter();
    Oracle.check(Call.of(filter::apply));
    filter.samples = new int[] {7, 8, 9, 10};
    Oracle.check(Call.of(filter::apply));
    Filter subclass =
        new Filter() {
          @Override
          int shape(int sample) {
            return sample - gain;
          }
        };
    Oracle.check(Call.of(subclass::apply));
  }

  @Test
  void staticsAreReadAtLaunchAndWrittenBack() {
    for (int offset : new int[] {5, 0}) {
      Tables.offset = offset;
      Oracle.check(Call.forEach(3, i -> Tables.SQUARES[i] = i * i + Tables.offset), Tables.class);
    }
    assertThat(Tables.SQUARES).containsExactly(0, 1, 4);
  }

  @Test
  void jaggedRowsKeepTheirLengths() {
    int[][] rows = {{1}, {}, {2, 3, 4}};
    int[] sums = new int[3];
    Oracle.check(
        Call.forEach(
            3,
            i -> {
              for (int value : rows[i]) {
                sums[i] += value;
              }
            }));
    assertThat(sums).containsExactly(1, 0, 9);
    Oracle.checkThrows(Call.forEach(1, i -> sums[i] = rows[0][1]));
  }

  static void lengthIf(boolean touch, int[] maybe, Vector vector, int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      out[i] = touch ? maybe.length + (int) vector.x() : vector == null ? 1 : 2;
    }
  }

  @Test
  void nullThrowsOnlyWhenTouched() {
    int[] out = new int[2];
    Oracle.check(Call.of(ObjectArgumentsTest::lengthIf, false, null, null, out));
    Oracle.checkThrows(Call.of(ObjectArgumentsTest::lengthIf, true, null, new Vector(1, 2), out));
    Oracle.checkThrows(Call.of(ObjectArgumentsTest::lengthIf, true, new int[1], null, out));
  }

  static void advance(Ray[] rays, Vector step, Unit[] units) {
    for (@Parallel int i = 0; i < rays.length; i++) {
      Ray old = rays[i];
      Vector origin = step;
      for (int k = 0; k < i && old != null; k++) {
        origin = origin.plus(old.origin());
      }
      rays[i] = i == 3 ? null : new Ray(origin, units[i], i > 1, (byte) (i * 100));
      units[i] = old == null ? null : old.unit();
    }
  }

  @Test
  void recordsAndEnumsAreStoredByValue() {
    Ray ray = new Ray(new Vector(1, 2), Unit.INCH, true, (byte) 3);
    Ray[] rays = {ray, null, ray, ray};
    Unit[] units = {Unit.METRE, Unit.INCH, null, Unit.METRE};
    Oracle.check(Call.of(ObjectArgumentsTest::advance, rays, new Vector(5, 6), units));
  }

  @Test
  void enumsHaveFieldsAndBodies() {
    Unit[] units = {Unit.METRE, Unit.INCH};
    float[] out = new float[2];
    for (Unit unit : Unit.values()) {
      Oracle.check(
          Call.forEach(2, i -> out[i] = units[i].toMetres(3) + unit.metres + Unit.INCH.metres));
    }
  }

  static void attract(Body[] bodies) {
    for (@Parallel Body body : bodies) {
      float force = body.home.x();
      for (Body other : bodies) {
        if (other != body) {
          force += 1 + other.position - body.position;
        }
      }
      body.force = force;
    }
    for (@Parallel int i = 0; i < bodies.length; i++) {
      bodies[i].position += bodies[i].force;
    }
  }

  @Test
  void objectsInArraysAreUpdatedInPlace() {
    Body[] bodies = IntStream.range(0, 9).mapToObj(Body::new).toArray(Body[]::new);
    Oracle.check(Call.of(ObjectArgumentsTest::attract, bodies));
  }

  @Test
  void elementsMayDifferInClass() {
    Shape[] shapes = {new Square(3), new Strip(new int[] {4, 5}), new Square(1)};
    int[] out = new int[3];
    Call<?> call =
        Call.forEach(
            3,
            i ->
                out[i] =
                    shapes[i].area() + (shapes[i] instanceof Square square ? square.side() : 0));
    Oracle.check(call);
    shapes[1] = null;
    Oracle.checkThrows(call);
  }

  @Test
  void aCallWithNoObjectToLookAt() {
    Shape[] none = {};
    int[] values = {1, 2};
    Oracle.check(Call.forEach(0, i -> values[i] = none[i].area()));
    Oracle.checkThrows(Call.of(ObjectArgumentsTest::map, values, null));
  }

  @Test
  void gridsOfRecords() {
    Vector[][] grid = {vectors(3), vectors(4)};
    Oracle.check(
        Call.forEach(3, 2, (x, y) -> grid[y][x] = grid[y][x].plus(new Vector(grid[y].length, y))));
  }

  @Test
  void genericFieldsAreCast() {
    Holder<float[]> array = new Holder<>(new float[] {1, 2});
    Holder<Integer> box = new Holder<>(7);
    Holder<Unit> unit = new Holder<>(Unit.INCH);
    try (FloatArray floats = Gpu.floats(new float[] {3, 4})) {
      Holder<FloatArray> device = new Holder<>(floats);
      Oracle.check(
          Call.forEach(
              2,
              i ->
                  array.content()[i] +=
                      box.content() * unit.content().metres + device.content().get(i)));
    }
  }

  static void clear(Object array) {
    Gpu.forEach(
        2,
        i -> {
          if (array instanceof int[] ints) {
            ints[i] = 0;
          } else {
            ((double[]) array)[i] = 0;
          }
        });
  }

  @Test
  void anArrayIsKnownByItsClassAtLaunch() {
    Oracle.check(Call.of(ObjectArgumentsTest::clear, new int[] {1, 2}));
    Oracle.checkThrows(Call.of(ObjectArgumentsTest::clear, new long[] {1, 2}));
  }

  static void map(int[] values, IntUnaryOperator function) {
    for (@Parallel int i = 0; i < values.length; i++) {
      values[i] = function.applyAsInt(values[i]);
    }
  }

  @Test
  void ordinaryLambdasAreFoundWhenTheyCanBeToldApart() {
    int[] values = {1, 2, 3};
    Filter filter = new Filter();
    IntUnaryOperator scale = value -> value * filter.gain;
    Oracle.check(Call.of(ObjectArgumentsTest::map, values, scale));

    DoubleUnaryOperator[] alike = {x -> x + 1, x -> x + 2};
    DoubleUnaryOperator first = alike[0];
    assertThat(Oracle.refusal(Call.forEach(3, i -> values[i] = (int) first.applyAsDouble(i))))
        .contains("MERAPI024");
  }

  static Ray summary(Vector[] vectors) {
    @Reduce int count = 0;
    for (@Parallel Vector vector : vectors) {
      count += (int) vector.x();
    }
    return new Ray(
        vectors[count % vectors.length], count > 3 ? Unit.INCH : null, true, (byte) count);
  }

  static Vector[] shifted(Vector[] vectors) {
    Vector[] result = new Vector[vectors.length + 1];
    Gpu.forEach(vectors.length, i -> result[i] = vectors[i].plus(new Vector(1, 1)));
    return result;
  }

  static float[][] table(int rows, int columns) {
    float[][] table = new float[rows][columns];
    Gpu.forEach(columns, rows, (x, y) -> table[y][x] = x - y);
    return table;
  }

  static int[][] halves(int[] values) {
    int[] low = new int[values.length];
    Gpu.forEach(values.length, i -> low[i] = values[i] & 1);
    return new int[][] {low, values, null};
  }

  static Vector centre(Vector[] vectors) {
    @Reduce Vector sum = Vector.ZERO;
    for (@Parallel int i = 0; i < vectors.length; i++) {
      sum = sum.plus(vectors[i]);
    }
    return sum;
  }

  @Test
  void aRecordIsReducedByComponent() {
    assertThat(Oracle.check(Call.of(ObjectArgumentsTest::centre, vectors(100))))
        .isEqualTo(new Vector(4950, -4950));
  }

  static void scratch(int[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      int[] parts = new int[4];
      for (@Parallel int j = 0; j < 4; j++) {
        parts[j] = i * j;
      }
      out[i] = parts[i & 3];
    }
  }

  @Test
  void anInnerParallelLoopFillsALocalArray() {
    Oracle.check(Call.of(ObjectArgumentsTest::scratch, new int[9]));
  }

  @Test
  void aCopyBetweenOverlappingViewsKeepsTheElements() {
    try (FloatArray whole = Gpu.floats(new float[] {1, 2, 3, 4, 5, 6})) {
      FloatArray tail = whole.slice(1, 6);
      Gpu.forEach(1, i -> System.arraycopy(whole.asArray(), 0, tail.asArray(), 0, 4));
      assertThat(whole.toArray()).containsExactly(1, 1, 2, 3, 4, 6);
    }
  }

  @Test
  void recordsAndArraysAreReturned() {
    Oracle.check(Call.of(ObjectArgumentsTest::summary, vectors(5)));
    Oracle.check(Call.of(ObjectArgumentsTest::summary, vectors(2)));
    Oracle.check(Call.of(ObjectArgumentsTest::shifted, vectors(5)));
    Oracle.check(Call.of(ObjectArgumentsTest::table, 3, 4));
    Oracle.check(Call.of(ObjectArgumentsTest::halves, new int[] {1, 2, 3}));
  }

  static int total(int[] values, int start) {
    @Reduce int total = start;
    for (@Parallel int value : values) {
      total += value;
    }
    return total;
  }

  static int[] pipeline(int[] values, int shift) {
    int[] copy = values.clone();
    System.arraycopy(copy, 0, copy, shift, copy.length - shift);
    int total = Gpu.launch(ObjectArgumentsTest::total, copy, 1);
    Gpu.launch(() -> map(copy, value -> value + total));
    Arrays.fill(values, 1, 3, Gpu.reduceInts(copy.length, 0, i -> copy[i], Integer::max));
    return copy;
  }

  @Test
  void launchesAndCopiesInsideAKernel() {
    int[] values = IntStream.range(0, 300).toArray();
    Oracle.check(Call.of(ObjectArgumentsTest::pipeline, values, 2));
    Oracle.checkThrows(Call.of(ObjectArgumentsTest::pipeline, values, -1));
    Oracle.check(Call.of(() -> total(values, 3) + total(values, 4)));
  }
}
