package dev.merapi.translator.schedule.plan;

import java.util.ArrayList;
import java.util.List;

/**
 * Each invocation runs whole iterations by itself. This fits any nest.
 *
 * @param axes the nest's axes, starting with that of adjacent invocations
 * @param width the most invocations of a group that lie along the first axis while others remain
 */
public record StreamShape(List<Axis> axes, int groupSize, int width) implements Schedule.Shape {
  /**
   * An invocation takes {@code repeats} runs of {@code run} adjacent iterations, with the runs of
   * the group's other invocations between. Both are powers of two.
   *
   * @param shift how many iterations before index 0 the first run begins, to align the others
   */
  public record Axis(int number, int run, int repeats, int shift) {
    public int lanes() {
      return run * repeats;
    }
  }

  private static final int USUAL_WIDTH = 32;
  private static final List<String> NAMES = List.of("x", "y", "z");

  /** One iteration for each invocation. */
  public static StreamShape single(List<Integer> order, int groupSize) {
    List<Axis> axes = new ArrayList<>();
    for (int number : order) {
      axes.add(new Axis(number, 1, 1, 0));
    }
    return new StreamShape(axes, groupSize, USUAL_WIDTH);
  }

  /** The same, but for the axis at this place, if there is one. */
  public StreamShape with(int place, int run, int repeats, int shift) {
    List<Axis> changed = new ArrayList<>(axes);
    if (place < axes.size()) {
      changed.set(place, new Axis(axes.get(place).number, run, repeats, shift));
    }
    return new StreamShape(changed, groupSize, width);
  }

  public StreamShape withWidth(int changed) {
    return new StreamShape(axes, groupSize, changed);
  }

  public int lanes() {
    int lanes = 1;
    for (Axis axis : axes) {
      lanes *= axis.lanes();
    }
    return lanes;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("streams group=").append(groupSize);
    text.append(" width=").append(width);
    for (int place = 0; place < axes.size(); place++) {
      Axis axis = axes.get(place);
      ScheduleWords.write(
          text, NAMES.get(place), List.of(axis.number, axis.run, axis.repeats, axis.shift));
    }
    return text.toString();
  }

  static StreamShape parse(ScheduleWords words) {
    List<Axis> axes = new ArrayList<>();
    for (String name : NAMES) {
      if (words.has(name)) {
        List<Integer> axis = words.numbers(name);
        axes.add(new Axis(axis.get(0), axis.get(1), axis.get(2), axis.get(3)));
      }
    }
    return new StreamShape(axes, words.number("group"), words.number("width"));
  }
}
