package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.schedule.nest.StagedLoop;
import java.util.List;

/**
 * How one staged load lies in shared memory. The buffer has two halves, in which stretches take
 * turns, so one barrier for each is enough.
 *
 * @param span the tile's size along the axis that the load depends on
 * @param alongLoop whether neighbouring invocations fetch neighbouring steps of the loop
 * @param byStep whether steps are adjacent in the buffer, which then lists its lanes by rank
 * @param pitch the distance between two lines, padded so that they start in different banks
 * @param half the elements in each half
 */
public record BufferShape(int span, boolean alongLoop, boolean byStep, int pitch, int half) {
  public static final int HALVES = 2;

  /** From this depth, the stores that transpose a stretch would crowd into a few banks. */
  private static final int DEEP = 32;

  public static BufferShape of(StagedLoop.Load staged, TileShape tile) {
    int span = tile.span(staged.place());
    boolean alongLoop = staged.alongLoop() || staged.place() < 0;
    // A square tile reads its buffers so often that transposing narrow fetches pays anyway.
    boolean isDeep = tile.depth() >= DEEP && (tile.run() > 1 || tile.span(0) != tile.span(1));
    boolean byStep = staged.place() < 0 || (alongLoop && (tile.laneCount() == 1 || isDeep));
    int pitch = (byStep ? tile.depth() : span) + (alongLoop ? tile.wide() : 0);
    return new BufferShape(span, alongLoop, byStep, pitch, (byStep ? span : tile.depth()) * pitch);
  }

  /** The most shared memory that the buffers of these loads take, however they fetch. */
  static int bytes(List<StagedLoop.Load> loads, TileShape tile) {
    int bytes = 0;
    for (StagedLoop.Load staged : loads) {
      bytes += HALVES * of(staged, tile.withWideFetches()).half * staged.type().kind().bytes();
    }
    return bytes;
  }
}
