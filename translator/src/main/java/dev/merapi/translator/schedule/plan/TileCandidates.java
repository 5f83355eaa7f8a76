package dev.merapi.translator.schedule.plan;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.schedule.nest.StagedLoop;
import dev.merapi.translator.schedule.nest.TileableNest;
import dev.merapi.translator.schedule.nest.Weight;
import dev.merapi.translator.schedule.plan.Schedule.Widening;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The {@link TileShape}s for a {@link TileableNest} that fit the device. */
final class TileCandidates {
  /** For two or three parallel loops: invocations, the lanes of each, and the depth. */
  private static final List<TileShape> BLOCKS =
      List.of(
          TileShape.of(16, 8, 8, 16, 16),
          TileShape.of(16, 8, 8, 8, 16),
          TileShape.of(8, 8, 8, 8, 16),
          TileShape.of(16, 16, 4, 4, 32),
          TileShape.of(8, 8, 4, 4, 16),
          TileShape.of(4, 32, 4, 2, 64),
          TileShape.of(16, 8, 4, 2, 64),
          TileShape.of(8, 4, 2, 4, 16),
          TileShape.of(16, 16, 1, 1, 64));

  /** Those for a loop that is cut into parts. */
  private static final List<TileShape> BLOCKS_OF_PARTS =
      List.of(
          TileShape.of(16, 8, 8, 8, 16),
          TileShape.of(8, 8, 8, 8, 16),
          TileShape.of(4, 32, 4, 4, 32),
          TileShape.of(32, 4, 4, 4, 32),
          TileShape.of(8, 8, 4, 4, 32));

  /** The most instructions that the iterations of a block may add up to. */
  private static final int BLOCK_BUDGET = 6144;

  /** A stretch that outgrows the instruction cache is halved, but only down to this depth. */
  private static final int SHALLOW = 8;

  private final NestFacts facts;
  private final TileableNest tiled;
  private final int mostLanes;

  /** How many of the largest staged elements make 16 bytes. */
  private final int wide;

  TileCandidates(NestFacts facts, TileableNest tiled) {
    this.facts = facts;
    this.tiled = tiled;
    int affordable = BLOCK_BUDGET / Weight.of(tiled.nest().body());
    this.mostLanes =
        Math.max(
            1, Math.min(facts.device.registers() / Math.max(tiled.registers(), 1), affordable));
    int bytes = Integer.BYTES;
    for (StagedLoop.Load staged : tiled.loads()) {
      bytes = Math.max(bytes, staged.type().kind().bytes());
    }
    this.wide = 16 / bytes;
  }

  List<Schedule> all() {
    List<Schedule> all = new ArrayList<>();
    if (tiled.nest().rank() > 1) {
      offer(BLOCKS, false, all);
      offer(tiled.operators().isEmpty() ? List.of() : BLOCKS_OF_PARTS, true, all);
    } else if (tiled.readsRows()) {
      // Where each iteration reads its own row or column, a few work, and many fetch for them.
      offer(List.of(TileShape.of(32, 1, 1, 1, 128).withGroup(256)), false, all);
    } else {
      offer(List.of(TileShape.of(128, 1, 2, 1, 256), TileShape.of(128, 1, 1, 1, 256)), false, all);
    }
    return all;
  }

  private void offer(List<TileShape> shapes, boolean split, List<Schedule> all) {
    for (TileShape wanted : shapes) {
      TileShape shape = wanted.laneCount() > mostLanes ? null : fitted(wanted);
      if (shape != null) {
        // The driver unrolls the stretches of larger blocks.
        boolean small = shape.laneCount() <= 2;
        boolean narrow = tiled.clamped() || (small && !tiled.readsRows());
        Schedule schedule =
            Schedule.of(
                shape,
                !small ? 1 : tiled.readsRows() ? 32 : 8,
                narrow ? Widening.SAFE : Widening.ALIGNED);
        all.add(split ? schedule.withSplit() : schedule);
      }
    }
  }

  /** The shape within the device's limits, or null if no stretch fits in shared memory. */
  private @Nullable TileShape fitted(TileShape wanted) {

    TileShape grouped = wanted.withGroup(facts.groupSize(wanted.groupSize()));
    // A little is left for the flags by which a group votes. The cap lets a precompiled loop be cut
    // where a device's own would be.
    int room = Math.min(facts.target.sharedBytes(), Target.BASELINE.sharedBytes()) - 64;
    room -= grouped.groupSize() * Long.BYTES * tiled.nest().reduction().types().size();
    for (int depth = wanted.depth(); depth >= wide; depth /= 2) {
      TileShape shape = grouped.withStretches(depth, wide);
      boolean isCached =
          depth <= SHALLOW
              || shape.laneCount() * depth * tiled.main().stepWeight()
                  <= facts.device.cachedInstructions()
              || shape.laneCount() <= 2;
      if (isCached && BufferShape.bytes(tiled.loads(), shape) <= room) {
        return shape;
      }
    }
    return null;
  }
}
