package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.schedule.nest.InnerParallelism;
import dev.merapi.translator.schedule.nest.LoopNest;

/**
 * A team of invocations runs each iteration, and shares the parallel loops inside it.
 *
 * @param size the invocations of a team: a power of two up to the group's size, or {@link #CHOSEN}
 * @param interleaved whether neighbouring invocations belong to neighbouring teams, as suits teams
 *     that each run down a column
 */
public record TeamShape(int groupSize, int size, boolean interleaved) implements Schedule.Shape {
  /** The host chooses the size at launch, so that one shader serves rows of many lengths. */
  public static final int CHOSEN = 0;

  public static final int FEWEST_CHOSEN = 8;
  public static final int MOST_CHOSEN = FEWEST_CHOSEN * FEWEST_CHOSEN;

  private static final int SHARED_GROUP_SIZE = 128;

  /** Teams of about this size, several to a group if the nest allows that. */
  public static TeamShape of(LoopNest nest, Target target, int size) {
    int groupSize =
        nest.groupSize(target, InnerParallelism.canShareGroup(nest) ? SHARED_GROUP_SIZE : size);
    int possible = size == CHOSEN && groupSize < MOST_CHOSEN ? FEWEST_CHOSEN : size;
    return new TeamShape(groupSize, Math.min(possible, groupSize), false);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("teams group=").append(groupSize);
    if (size != CHOSEN) {
      text.append(" size=").append(size);
    }
    return text.append(interleaved ? " interleaved" : "").toString();
  }

  static TeamShape parse(ScheduleWords words) {
    int size = words.has("size") ? words.number("size") : CHOSEN;
    return new TeamShape(words.number("group"), size, words.has("interleaved"));
  }
}
