package dev.merapi.benchmarks;

import dev.merapi.kernel.Parallel;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The host's cost of arrays of objects and of rows, on loops that take the device no time. */
final class HostData {
  private static final int OBJECTS = 1_000_000;
  private static final int SHORT_ROW = 8;

  static final List<Workload> WORKLOADS =
      List.of(
          Workload.of("read-records", HostData::readRecords, 100, OBJECTS).withoutCuda(),
          Workload.of("write-records", HostData::writeRecords, 100, OBJECTS).withoutCuda(),
          Workload.of("write-fields", HostData::writeFields, 100, OBJECTS).withoutCuda(),
          Workload.of("short-rows", (data, rows) -> addRows(data, rows, SHORT_ROW), 100, 100_000)
              .withoutCuda(),
          Workload.of("long-rows", (data, rows) -> addRows(data, rows, rows), 16, 1024)
              .withoutCuda());

  private record Point(float x, float y, float z) {}

  private static final class Body {
    float x;
    float y;
    final float speedX;
    final float speedY;

    Body(float speedX, float speedY) {
      this.speedX = speedX;
      this.speedY = speedY;
    }
  }

  private HostData() {}

  private static void measure(Point[] points, float[] out) {
    for (@Parallel int i = 0; i < points.length; i++) {
      out[i] = points[i].x() * points[i].y() + points[i].z();
    }
  }

  private static void rotate(Point[] points, Point[] out) {
    for (@Parallel int i = 0; i < points.length; i++) {
      out[i] = new Point(points[i].y(), points[i].z(), points[i].x());
    }
  }

  private static void move(Body[] bodies) {
    for (@Parallel Body body : bodies) {
      body.x += body.speedX;
      body.y += body.speedY;
    }
  }

  private static void add(float[][] a, float[][] b) {
    for (@Parallel int i = 0; i < a.length; i++) {
      for (@Parallel int j = 0; j < a[i].length; j++) {
        b[i][j] += a[i][j];
      }
    }
  }

  private static Job readRecords(Data data, int count) {
    Point[] points = points(data, count);
    float[] out = data.result(new float[count]);
    return Job.of(() -> measure(points, out));
  }

  private static Job writeRecords(Data data, int count) {
    Point[] points = points(data, count);
    Point[] out = new Point[count];
    check(data, out, List.of(Point::x, Point::y, Point::z));
    return Job.of(() -> rotate(points, out));
  }

  private static Job writeFields(Data data, int count) {
    float[] speeds = data.plainFloats(2 * count);
    Body[] bodies = new Body[count];
    Arrays.setAll(bodies, i -> new Body(speeds[2 * i], speeds[2 * i + 1]));
    check(data, bodies, List.of(body -> body.x, body -> body.y));
    return Job.of(() -> move(bodies));
  }

  private static Job addRows(Data data, int rows, int width) {
    float[][] a = table(data, rows, width);
    float[][] b = table(data, rows, width);
    data.derivedResult(() -> Arrays.stream(b).flatMapToDouble(HostData::widen).toArray());
    return Job.of(() -> add(a, b));
  }

  private static DoubleStream widen(float[] row) {
    return IntStream.range(0, row.length).mapToDouble(i -> row[i]);
  }

  private static <T> void check(Data data, T[] objects, List<ToDoubleFunction<T>> fields) {
    for (ToDoubleFunction<T> field : fields) {
      data.derivedResult(() -> Arrays.stream(objects).mapToDouble(field).toArray());
    }
  }

  private static Point[] points(Data data, int count) {
    float[] values = data.plainFloats(3 * count);
    Point[] points = new Point[count];
    Arrays.setAll(points, i -> new Point(values[3 * i], values[3 * i + 1], values[3 * i + 2]));
    return points;
  }

  private static float[][] table(Data data, int rows, int width) {
    float[] values = data.plainFloats(rows * width);
    float[][] table = new float[rows][];
    Arrays.setAll(table, row -> Arrays.copyOfRange(values, row * width, (row + 1) * width));
    return table;
  }
}
