package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Function;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The search behind the RACES instruction. It runs the probe on the iterations that are likeliest
 * to meet, so what it finds is real, but it may miss a collision.
 */
final class RaceSearch {
  private static final int DEPTH = 3;

  /** Where the instruction's operands start. */
  private static final int COUNTS = 2;

  private static final int PERIODS = COUNTS + DEPTH;
  private static final int INPUTS = PERIODS + 2;

  private static final int FIRST_ITERATIONS = 3;
  private static final int AIMED_ITERATIONS = 16;
  private static final int SWEPT_ITERATIONS = 4096;

  private final Interpreter probe;
  private final Frame frame;
  private final Host host;
  private final int accesses;
  private final int stores;
  private final long room;
  private final long[] counts = new long[DEPTH];
  private final long[] periods;

  /** For the stores and for the others, the first iteration that was seen at each place. */
  private final List<Map<Long, long[]>> seen;

  private boolean found;

  RaceSearch(PlanStep step, Frame caller, Host host) {
    this.host = host;
    probe = Objects.requireNonNull(step.callee);
    accesses = step.instruction.attribute(Function.class).resultTypes().size();
    stores = caller.integer(0);
    Map<Long, long[]> stored = new HashMap<>();
    seen = List.of(stored, accesses == stores ? stored : new HashMap<>());
    room = caller.bits(1);
    for (int loop = 0; loop < DEPTH; loop++) {
      counts[loop] = caller.bits(COUNTS + loop);
    }
    periods = new long[] {caller.bits(PERIODS), caller.bits(PERIODS + 1)};
    frame = probe.newFrame();
    for (int input = INPUTS; input < step.operands.length; input++) {
      frame.move(caller, step.operands[input], DEPTH + 1 + input - INPUTS);
    }
  }

  boolean isFound() {
    long[] base = new long[DEPTH];
    for (int loop = 0; loop < DEPTH; loop++) {
      if (counts[loop] <= 0) {
        return false;
      }
      // The second iteration is past the border of a stencil.
      base[loop] = Math.min(1, counts[loop] - 1);
    }
    visit(base, 1);
    for (int loop = 0; loop < DEPTH; loop++) {
      if (counts[loop] > 1) {
        visitAlong(base, loop);
      }
    }
    for (int access = 0; access < accesses && accesses > stores; access++) {
      aim(base, access);
    }
    sweep();
    return found;
  }

  /** Tries the first and last iterations of one loop, and those at which an index starts over. */
  private void visitAlong(long[] base, int loop) {
    for (int number = 0; number < FIRST_ITERATIONS; number++) {
      visit(with(base, loop, number), 0);
    }
    for (int offset = 0; offset < 2; offset++) {
      visit(with(base, loop, counts[loop] - 1 - offset), 0);
      for (long period : periods) {
        if (Math.abs(period) > 1) {
          visit(with(base, loop, Math.abs(period) + offset), 0);
        }
      }
    }
  }

  /** Tries the iterations in which an access, if it is linear, has a place of the other side. */
  private void aim(long[] base, int access) {
    long origin = place(base, access);
    long[] strides = new long[DEPTH];
    for (int loop = 0; loop < DEPTH; loop++) {
      strides[loop] = counts[loop] > 1 ? place(with(base, loop, 2), access) - origin : 0;
    }
    List<Long> targets = new ArrayList<>(seen.get(access < stores ? 1 : 0).keySet());
    for (long target : targets.subList(0, Math.min(targets.size(), AIMED_ITERATIONS))) {
      long[] iteration = base.clone();
      long rest = target - origin;
      for (int loop = 0; loop < DEPTH; loop++) {
        long steps = strides[loop] == 0 ? 0 : Math.floorDiv(rest, strides[loop]);
        iteration[loop] += steps;
        rest -= steps * strides[loop];
      }
      if (rest == 0) {
        visit(iteration, 0);
      }
    }
  }

  /** With more iterations than there is room for, some must meet, as those of a hash do. */
  private void sweep() {
    if ((double) counts[0] * counts[1] * counts[2] <= room) {
      return;
    }
    for (long n = 0; !found && n <= Math.min(room, SWEPT_ITERATIONS); n++) {
      visit(new long[] {n / counts[2] / counts[1], n / counts[2] % counts[1], n % counts[2]}, 0);
    }
  }

  private static long[] with(long[] iteration, int loop, long number) {
    long[] changed = iteration.clone();
    changed[loop] = number;
    return changed;
  }

  private long place(long[] iteration, int access) {
    run(iteration, 0);
    return frame.returnedBits(access);
  }

  private void run(long[] iteration, int inner) {
    for (int loop = 0; loop < DEPTH; loop++) {
      frame.setParameter(loop, iteration[loop]);
    }
    frame.setParameter(DEPTH, inner);
    probe.run(frame, host);
  }

  private void visit(long[] iteration, int inner) {
    for (int loop = 0; loop < DEPTH; loop++) {
      if (found || iteration[loop] < 0 || iteration[loop] >= counts[loop]) {
        return;
      }
    }
    run(iteration, inner);
    // An iteration that stores nothing may have read a value only to drop it.
    boolean hasStored = false;
    for (int access = 0; access < accesses && (access < stores || hasStored); access++) {
      long place = frame.returnedBits(access);
      if (place >= 0) {
        hasStored = true;
        long[] other = seen.get(access < stores ? 1 : 0).get(place);
        found |= other != null && !Arrays.equals(other, iteration);
        seen.get(access < stores ? 0 : 1).putIfAbsent(place, iteration);
      }
    }
  }
}
