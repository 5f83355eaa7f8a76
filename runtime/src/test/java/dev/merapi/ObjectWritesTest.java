package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.kernel.Parallel;
import java.io.OutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

/** A launch stores into no field or element that its kernel left alone. */
class ObjectWritesTest {
  enum Light {
    RED,
    GREEN
  }

  record Tag(int number) {}

  static final class Cell {
    float level;
    int count;
    Cell inner;

    Cell(Cell inner) {
      this.inner = inner;
    }
  }

  /** Runs a call, and the neighbour's stores when the call prints, which is after it has read. */
  private static void runBeside(Call<?> call, Runnable neighbour) {
    PrintStream original = System.out;
    System.setOut(
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int letter) {
                neighbour.run();
              }
            }));
    try {
      Gpu.device().run(call);
    } finally {
      System.setOut(original);
    }
  }

  static void updateFirst(Cell[] cells, Light[] lights, Tag[] tags, int count) {
    for (@Parallel int i = 0; i < count; i++) {
      cells[i].level = -0f;
      cells[i].inner.count++;
      if (cells[i].count > 0) {
        cells[i].count = 0;
      }
      lights[i] = Light.GREEN;
      tags[i] = new Tag(i);
    }
    System.out.println();
  }

  @Test
  void storesToOtherObjectsFieldsAndElementsSurvive() {
    Cell[] cells = {new Cell(new Cell(null)), new Cell(new Cell(null))};
    Light[] lights = {Light.RED, Light.RED};
    Tag[] tags = new Tag[2];
    Tag theirs = new Tag(8);
    runBeside(
        Call.of(ObjectWritesTest::updateFirst, cells, lights, tags, 1),
        () -> {
          cells[1].level = 5;
          cells[1].inner.count = 6;
          lights[1] = null;
          tags[1] = theirs;
        });
    assertThat(cells).extracting(cell -> cell.level).containsExactly(-0f, 5f);
    assertThat(cells).extracting(cell -> cell.inner.count).containsExactly(1, 6);
    assertThat(lights).containsExactly(Light.GREEN, null);
    assertThat(tags).containsExactly(new Tag(0), theirs);
  }

  static void noteNegatives(Cell cell, int[] data) {
    for (@Parallel int i = 0; i < data.length; i++) {
      data[i]++;
    }
    for (int value : data) {
      if (value < 0) {
        cell.level = value;
      }
    }
    System.out.println();
  }

  @Test
  void aFieldThatASerialLoopOnlyMightAssignSurvives() {
    Cell cell = new Cell(null);
    runBeside(Call.of(ObjectWritesTest::noteNegatives, cell, new int[3]), () -> cell.level = 4);
    assertThat(cell.level).isEqualTo(4);
    Oracle.check(Call.of(ObjectWritesTest::noteNegatives, cell, new int[] {1, -7}));
  }
}
