package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Arrays of records and of small objects, which travel as columns. */
class ObjectArraysTest {
  enum Phase {
    SOLID,
    LIQUID
  }

  record Point(float x, float y) {}

  record Sample(Point at, Phase phase, byte mark) {}

  static final class Particle {
    float x;
    float speed;
    boolean moved;

    Particle(float speed) {
      this.speed = speed;
    }
  }

  @Test
  void storedRecordsArriveEqualAndOthersStayTheSameObject() {
    Point kept = new Point(5, 6);
    Point[] points = {new Point(1, 2), new Point(3, 4), kept};
    Oracle.check(Call.forEach(2, i -> points[i] = new Point(points[i].y(), -points[i].x())));
    assertThat(points[2]).isSameAs(kept);
  }

  @Test
  void aLongArrayIsGatheredAndScatteredInFull() {
    Point[] points =
        IntStream.range(0, 40_001).mapToObj(i -> new Point(i, 0)).toArray(Point[]::new);
    Gpu.forEach(points.length, i -> points[i] = new Point(1, points[i].x()));
    assertThat(points)
        .isEqualTo(IntStream.range(0, 40_001).mapToObj(i -> new Point(1, i)).toArray(Point[]::new));
  }

  @Test
  void nestedRecordsEnumsAndNullsAreStored() {
    Sample[] samples = new Sample[4];
    Oracle.check(
        Call.forEach(
            4,
            i ->
                samples[i] =
                    i == 3
                        ? null
                        : new Sample(
                            i == 2 ? null : new Point(i, 1),
                            i == 0 ? Phase.SOLID : Phase.LIQUID,
                            (byte) -i)));
  }

  @Kernel
  static void move(Particle[] particles) {
    for (@Parallel Particle particle : particles) {
      particle.x += particle.speed;
      particle.moved = true;
    }
  }

  @Test
  void fieldsOfElementsAreWrittenBack() {
    Oracle.check(
        Call.of(ObjectArraysTest::move, new Particle[] {new Particle(1), new Particle(2)}));
  }

  @Test
  void queuedCallsSeeEachOthersWrites() {
    Particle[] particles = {new Particle(1), new Particle(2)};
    Call<Void> call = Call.of(ObjectArraysTest::move, particles);
    IntStream.range(0, 10)
        .mapToObj(round -> Gpu.device().submit(call))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(particles[1].x).isEqualTo(20);
  }

  @Test
  void aQueuedCallReadsALoneObjectAtOnceAndElementsInTurn() {
    Particle[] particles = {new Particle(1), new Particle(2)};
    Particle wind = new Particle(0);
    List<CompletableFuture<Void>> calls = new ArrayList<>();
    for (wind.x = 1; wind.x <= 4; wind.x++) {
      calls.add(Gpu.device().submit(Call.forEach(2, i -> particles[i].x += wind.x)));
    }
    calls.forEach(CompletableFuture::join);
    assertThat(particles[1].x).isEqualTo(10);
  }

  @Test
  void aNullElementFaultsAndNothingIsWritten() {
    Oracle.checkThrows(Call.of(ObjectArraysTest::move, new Particle[] {new Particle(1), null}));
  }

  @Test
  void aWrittenObjectMayNotOccurTwice() {
    Particle twice = new Particle(1);
    assertThatThrownBy(() -> Gpu.launch(ObjectArraysTest::move, new Particle[] {twice, twice}))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("Particle twice");
    assertThat(twice.x).isZero();
  }

  @Test
  void oneRepeatIsFoundAmongManyObjectsAndAcrossArrays() {
    Particle[] many = IntStream.range(0, 40_001).mapToObj(Particle::new).toArray(Particle[]::new);
    Gpu.launch(ObjectArraysTest::move, many);
    assertThat(many).allMatch(particle -> particle.moved && particle.x == particle.speed);
    Particle[] others = {new Particle(1), many[777]};
    assertThatThrownBy(() -> Gpu.forEach(2, i -> many[i].x = others[i].x))
        .hasMessageContaining("Particle twice");
    Particle lone = many[30_000];
    assertThatThrownBy(() -> Gpu.forEach(2, i -> many[i].x = lone.x))
        .hasMessageContaining("Particle twice");
    many[40_000] = many[5];
    assertThatThrownBy(() -> Gpu.launch(ObjectArraysTest::move, many))
        .hasMessageContaining("Particle twice");
  }

  record Mixed(boolean z, byte b, short s, char c, int i, long j, float f, Phase phase) {}

  @Test
  void componentsOfEveryTypeAreReadAndStoredAroundNulls() {
    Mixed first = new Mixed(true, (byte) -1, (short) -2, '\uffff', -3, -4L << 40, 0.1f, null);
    Mixed[] from = {first, null, first};
    Mixed[] to = new Mixed[3];
    Gpu.forEach(
        3,
        k -> {
          Mixed m = from[k];
          if (m != null) {
            to[k] = new Mixed(m.z(), m.b(), m.s(), m.c(), m.i(), m.j(), m.f(), m.phase());
          }
        });
    assertThat(to).isEqualTo(from);
  }

  @Test
  void manyShortRowsTravelBothWays() {
    int[][] rows = new int[20_000][];
    Arrays.setAll(rows, i -> new int[i % 1000 == 999 ? 300 : i % 7]);
    Oracle.check(
        Call.forEach(
            rows.length,
            i -> {
              for (int j = 0; j < rows[i].length; j++) {
                rows[i][j] += i + j;
              }
            }));
  }

  static void bump(byte[][] rows) {
    for (@Parallel int i = 0; i < rows.length; i++) {
      for (int j = 0; j < rows[i].length; j++) {
        rows[i][j] += (byte) (i + 1);
      }
    }
  }

  /** Reaches a row in a second way, before, between or after the loops over its table. */
  static int bumpAndPeek(byte[][] rows, byte[][] others, byte[] alias, int when) {
    int seen = 0;
    for (int round = 0; round < 3; round++) {
      if (round == when) {
        seen = alias[1]++;
        bump(others);
      }
      if (round < 2) {
        bump(rows);
      }
    }
    return seen;
  }

  @Test
  void aShortRowIsOneArrayHoweverItIsReached() {
    for (int when = 0; when < 4; when++) {
      byte[][] rows = {{1}, {}, {2, 3, 4}, new byte[17]};
      byte[][] others = {{9}, rows[3]};
      Oracle.check(Call.of(ObjectArraysTest::bumpAndPeek, rows, others, rows[2], when));
      Oracle.check(Call.of(ObjectArraysTest::bumpAndPeek, rows, others, new byte[2], when));
    }
  }

  record Series(float[] values) {}

  @Test
  void arraysHeldByElementsAreWrittenInPlace() {
    Series[] all = {new Series(new float[] {1, 2}), new Series(new float[] {3})};
    Oracle.check(Call.forEach(2, i -> all[i].values()[0] *= 2));
  }

  @Test
  void gridsOfRecordsAreRead() {
    Point[][] grid = {{new Point(1, 2)}, {new Point(3, 4), new Point(5, 6)}};
    float[] out = new float[2];
    Oracle.check(Call.forEach(2, i -> out[i] = grid[i][i].y()));
  }

  record Link(float weight, int next, int other, float bonus, int mark) {}

  @Kernel
  static void walk(Link[] links, int[] starts, float[] out) {
    for (@Parallel int i = 0; i < out.length; i++) {
      for (int at = starts[i], steps = 0; at != -1 && steps < 9; steps++) {
        Link link = links[at];
        out[i] += link.weight() * link.mark() + link.bonus();
        at = out[i] > 20 ? link.other() : link.next();
      }
    }
  }

  @Test
  void objectsPickedByDataAreReadFromAPackedCopy() {
    Link[] links = new Link[200];
    Arrays.setAll(links, i -> new Link(i / 7f, i * 31 % 200, i - 1, -0.5f * i, i % 5));
    int[] starts = Numbers.ints(70, 200);
    Oracle.check(Call.of(ObjectArraysTest::walk, links, starts, new float[70]));
    Oracle.check(Call.of(ObjectArraysTest::walk, new Link[0], new int[] {-1}, new float[1]));
    starts[33] = 200;
    Oracle.checkThrows(Call.of(ObjectArraysTest::walk, links, starts, new float[70]));
  }

  enum Turn {
    LEFT,
    RIGHT
  }

  record Stage(Point by, Turn turn, byte shift, boolean doubles, Series table) {}

  @Kernel
  static void pipeline(Stage[] stages, float[] data) {
    for (Stage stage : stages) {
      for (@Parallel int i = 0; i < data.length; i++) {
        float step = stage.turn() == Turn.LEFT ? stage.by().x() : stage.table().values()[i];
        data[i] = (stage.doubles() ? 2 * data[i] : data[i]) + step + stage.shift();
      }
    }
  }

  @Test
  void theHostFollowsTheObjectsThatItsOwnLoopsPick() {
    Stage left = new Stage(new Point(1.5f, 2), Turn.LEFT, (byte) -3, true, null);
    Stage right = new Stage(null, Turn.RIGHT, (byte) 9, false, new Series(new float[] {4, 5}));
    Oracle.check(Call.of(ObjectArraysTest::pipeline, new Stage[] {left, right}, new float[2]));
    Oracle.check(Call.of(ObjectArraysTest::pipeline, new Stage[] {right, null}, new float[0]));
    Oracle.checkThrows(Call.of(ObjectArraysTest::pipeline, new Stage[] {left, null}, new float[2]));
    Oracle.checkThrows(Call.of(ObjectArraysTest::pipeline, new Stage[] {right}, new float[3]));
  }

  @Kernel
  static void chain(Series[] all, int first, int last) {
    for (int step = first; step <= last; step++) {
      for (@Parallel int i = 0; i < 5 - step; i++) {
        all[step].values()[i] += all[step - 1].values()[i + 1];
      }
    }
  }

  @Test
  void theHostPicksTheRowsThatAllIterationsShare() {
    Series[] all = new Series[4];
    Arrays.setAll(all, i -> new Series(Arrays.copyOf(new float[] {i, 2, 3, 4, 5}, 5 - i)));
    Oracle.check(Call.of(ObjectArraysTest::chain, all, 1, 3));
    Oracle.check(Call.of(ObjectArraysTest::chain, all, 5, 7));
    Oracle.checkThrows(Call.of(ObjectArraysTest::chain, all, 1, 4));
    Oracle.checkThrows(Call.of(ObjectArraysTest::chain, all, 0, 3));
    all[2] = new Series(null);
    Oracle.checkThrows(Call.of(ObjectArraysTest::chain, all, 1, 3));
  }
}
