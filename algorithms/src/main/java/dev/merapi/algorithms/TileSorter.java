package dev.merapi.algorithms;

import static dev.merapi.algorithms.Entries.DIGITS;
import static dev.merapi.algorithms.Entries.DIGIT_BITS;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Scratch;
import dev.merapi.kernel.Subgroup;

/**
 * One invocation's part in sorting its group's tile by one digit, stably, from registers into
 * shared memory.
 *
 * <p>Teams of 32 invocations take consecutive stretches of the tile. Each counts its digits, and
 * the counts give it a range of places for each digit, which it deals out in order. To find who has
 * the same digit, a team that lies within one subgroup votes, and any other uses shared memory.
 */
final class TileSorter<K, V> {
  private static final int TEAM = Integer.SIZE;

  private final Grid grid;
  private final SortTiling tiling;
  private final int team;
  private final int lane;
  private final Entries<K, V> own;
  private final Entries<K, V> sorted;

  /** For each team and digit: first how many keys have it, then the place of the next. */
  private final int[] tallies;

  /** For each team, and each value of each half of a digit: a bit for the lanes that have it. */
  private final int[] masks;

  TileSorter(Grid grid, SortTiling tiling, Entries<K, V> entries) {
    this.grid = grid;
    this.tiling = tiling;
    team = grid.localX() / TEAM;
    lane = grid.localX() % TEAM;
    own = entries.scratch(tiling.mostSteps());
    sorted =
        entries.shareScratch(
            grid, Groups.size() * (teamsVote(grid) ? tiling.steps() : tiling.mostSteps()));
    tallies = Scratch.sharedInts(grid, teams() * DIGITS);
    masks = Scratch.sharedInts(grid, Groups.size());
    load(entries, grid.groupX() * tiling.tileLength());
  }

  private static int teams() {
    return Groups.size() / TEAM;
  }

  /** Returns a bound on the shared memory of a kernel that sorts tiles, apart from the entries. */
  static int bookkeepingBytes() {
    return Integer.BYTES * ((teams() + 1) * DIGITS + 2 * Groups.size() + 16);
  }

  /** Returns the tile, which {@link #sortBy} fills. */
  Entries<K, V> sorted() {
    return sorted;
  }

  /** Takes up the sorted tile, to sort it by another digit. */
  void reload() {
    load(sorted, 0);
  }

  /** What lies past the end gets the last key, and so stays past the end. */
  private void load(Entries<K, V> from, int start) {
    int first = team * tiling.steps() * TEAM + lane;
    for (int step = 0; step < tiling.steps(); step++) {
      own.set(step, from, start + tiling.clamp(grid.groupX(), first + step * TEAM));
    }
    int left = tiling.left(grid.groupX());
    if (left < tiling.tileLength()) {
      for (int step = 0; step < tiling.steps(); step++) {
        own.keys().set(step, step * TEAM < left - first ? own.keys().get(step) : own.keys().last());
      }
    }
  }

  /** Returns where each of this invocation's {@link OwnDigits} begins in the sorted tile. */
  int[] sortBy(int position) {
    for (int step = 0; step < DIGITS / TEAM; step++) {
      tallies[team * DIGITS + step * TEAM + lane] = 0;
    }
    waitForTeam();
    for (int step = 0; step < tiling.steps(); step++) {
      Atomic.add(
          tallies, team * DIGITS + own.digitOf(disguised(own.keys().get(step)), position), 1);
    }
    grid.sharedBarrier();
    int[] starts = placeDigits();
    grid.sharedBarrier();
    for (int step = 0; step < tiling.steps(); step++) {
      sorted.set(claim(own.digit(step, position)), own, step);
    }
    grid.sharedBarrier();
    return starts;
  }

  /**
   * Returns the same key, but not so that a compiler can tell. Otherwise it keeps the digits for
   * their second use, in so many registers that only one group fits a multiprocessor.
   */
  private K disguised(K key) {
    int zero = grid.groupX() >> 31;
    return own.keys().fromBits(own.keys().toBits(key) ^ zero);
  }

  /** Turns the counts into places. */
  private int[] placeDigits() {
    int[] counts = new int[OwnDigits.count()];
    OwnDigits.forEach(
        grid,
        (index, digit) -> {
          for (int other = 0; other < teams(); other++) {
            counts[index] += tallies[other * DIGITS + digit];
          }
        });
    int[] starts = OwnDigits.sumsBefore(grid, counts);
    OwnDigits.forEach(
        grid,
        (index, digit) -> {
          int place = starts[index];
          for (int other = 0; other < teams(); other++) {
            int count = tallies[other * DIGITS + digit];
            tallies[other * DIGITS + digit] = place;
            place += count;
          }
        });
    return starts;
  }

  /** Returns the team's next place for a digit, after those of earlier lanes. */
  private int claim(int digit) {
    int peers = teamsVote(grid) ? peersByBallots(digit) : peersByMasks(digit);
    int place = tallies[team * DIGITS + digit] + Integer.bitCount(peers & ~(-1 << lane));
    waitForTeam();
    if (peers >>> lane == 1) {
      tallies[team * DIGITS + digit] = place + 1;
    }
    waitForTeam();
    return place;
  }

  /** Returns a bit for each invocation of the team that has the same digit. */
  private int peersByBallots(int digit) {
    Subgroup subgroup = grid.subgroup();
    int word = team & (subgroup.size() / TEAM - 1);
    int peers = -1;
    for (int bit = 0; bit < DIGIT_BITS; bit++) {
      boolean isSet = (digit & 1 << bit) != 0;
      int votes = subgroup.ballot(isSet).word(word);
      peers &= isSet ? votes : ~votes;
    }
    return peers;
  }

  private int peersByMasks(int digit) {
    int low = team * TEAM + (digit & 15);
    int high = team * TEAM + 16 + (digit >> 4);
    masks[grid.localX()] = 0;
    waitForTeam();
    Atomic.or(masks, low, 1 << lane);
    Atomic.or(masks, high, 1 << lane);
    waitForTeam();
    return masks[low] & masks[high];
  }

  /** Returns whether a team lies within one subgroup. */
  static boolean teamsVote(Grid grid) {
    return grid.subgroup().size() >= TEAM;
  }

  private void waitForTeam() {
    if (teamsVote(grid)) {
      grid.subgroup().barrier();
    } else {
      grid.sharedBarrier();
    }
  }
}
