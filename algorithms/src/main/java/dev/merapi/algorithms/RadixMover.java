package dev.merapi.algorithms;

import static dev.merapi.algorithms.RadixPass.BITS;
import static dev.merapi.algorithms.RadixPass.DIGITS;
import static dev.merapi.algorithms.RadixPass.GROUP;

import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Subgroup;

/**
 * One invocation's part in moving its group's keys, a tile at a time.
 *
 * <p>A tile is first sorted in shared memory, so that keys with one digit leave side by side. Teams
 * of 32 invocations rank consecutive parts of it. They use ballots where a team lies within one
 * subgroup, and shared memory where subgroups are smaller.
 */
final class RadixMover<K> {
  private static final int TEAM = Integer.SIZE;
  private static final int TEAMS = GROUP / TEAM;
  private static final int DIGITS_EACH = DIGITS / GROUP;

  private final Grid grid;
  private final RadixPass<K> pass;
  private final int keysEach;
  private final int team;
  private final int lane;

  /** For each team and digit: first how many keys it has seen, then where in the tile they go. */
  private final int[] tallies;

  /** For each digit, what turns a place in the sorted tile into one in the output. */
  private final int[] offsets;

  private final int[] scratch;
  private final Numbers<K> sorted;

  /** For this invocation's own digits, where the group's next key goes. */
  private final int[] next = new int[DIGITS_EACH];

  RadixMover(Grid grid, RadixPass<K> pass) {
    this.grid = grid;
    this.pass = pass;
    keysEach = RadixPass.keysEach(pass.from());
    team = grid.localX() / TEAM;
    lane = grid.localX() % TEAM;
    tallies = grid.sharedInts(TEAMS * DIGITS);
    offsets = grid.sharedInts(DIGITS);
    scratch = grid.sharedInts(GROUP);
    sorted = pass.from().share(grid, GROUP * keysEach);
    for (int own = 0; own < DIGITS_EACH; own++) {
      int slot = pass.slot(grid, ownDigit(own));
      next[own] = slot == 0 ? 0 : pass.counts()[slot - 1];
    }
  }

  /** Moves the tile at {@code start}, or only the {@code left} keys there if they are fewer. */
  void moveTile(int start, int left, RadixSort.Follower follower) {
    Numbers<K> keys = sorted.allocate(keysEach);
    int[] ranks = new int[keysEach];
    for (int step = 0; step < keysEach; step++) {
      keys.set(step, pass.from().get(start + Math.min(placeOf(step), left - 1)));
    }
    for (int step = 0; step < keysEach; step++) {
      // What lies past the end takes the last digit, and so stays past the end.
      ranks[step] = rankInTeam(placeOf(step) < left ? pass.digit(keys.get(step)) : DIGITS - 1);
    }
    placeDigits();
    for (int step = 0; step < keysEach; step++) {
      if (placeOf(step) < left) {
        int digit = pass.digit(keys.get(step));
        int place = tallies[team * DIGITS + digit] + ranks[step];
        sorted.set(place, keys.get(step));
        follower.move(start + placeOf(step), offsets[digit] + place);
      }
    }
    grid.barrier();
    writeSorted(left);
  }

  private int placeOf(int step) {
    return (team * keysEach + step) * TEAM + lane;
  }

  private int ownDigit(int own) {
    return grid.localX() * DIGITS_EACH + own;
  }

  /** Returns how many of the team's earlier keys in this tile have this digit. */
  private int rankInTeam(int digit) {
    int peers = peers(digit);
    int before = Integer.bitCount(peers & ~(-1 << lane));
    int seen = tallies[team * DIGITS + digit];
    waitForTeam();
    if (before == 0) {
      tallies[team * DIGITS + digit] = seen + Integer.bitCount(peers);
    }
    waitForTeam();
    return seen + before;
  }

  /** Returns a bit for each invocation of the team that has the same digit. */
  private int peers(int digit) {
    Subgroup subgroup = grid.subgroup();
    int peers = -1;
    if (subgroup.size() >= TEAM) {
      for (int bit = 0; bit < BITS; bit++) {
        boolean isSet = (digit & 1 << bit) != 0;
        int votes = subgroup.ballot(isSet).word(subgroup.lane() / TEAM);
        peers &= isSet ? votes : ~votes;
      }
    } else {
      scratch[grid.localX()] = digit;
      grid.barrier();
      for (int other = 0; other < TEAM; other++) {
        peers = peers >>> 1 | (scratch[team * TEAM + other] == digit ? Integer.MIN_VALUE : 0);
      }
    }
    return peers;
  }

  private void waitForTeam() {
    if (grid.subgroup().size() >= TEAM) {
      grid.subgroup().barrier();
    } else {
      grid.barrier();
    }
  }

  /** Turns the tallies into places in the tile, and sets the offsets. */
  private void placeDigits() {
    grid.barrier();
    int total = 0;
    for (int own = 0; own < DIGITS_EACH; own++) {
      for (int other = 0; other < TEAMS; other++) {
        total += tallies[other * DIGITS + ownDigit(own)];
      }
    }
    int place = sumBefore(total);
    for (int own = 0; own < DIGITS_EACH; own++) {
      int offset = next[own] - place;
      offsets[ownDigit(own)] = offset;
      for (int other = 0; other < TEAMS; other++) {
        int tally = tallies[other * DIGITS + ownDigit(own)];
        tallies[other * DIGITS + ownDigit(own)] = place;
        place += tally;
      }
      next[own] = offset + place;
    }
    grid.barrier();
  }

  /** Returns the sum of the values of the group's earlier invocations. */
  private int sumBefore(int value) {
    Subgroup subgroup = grid.subgroup();
    int sum = subgroup.exclusiveScan(Op.ADD, value);
    if (subgroup.lane() == subgroup.size() - 1) {
      scratch[subgroup.index()] = sum + value;
    }
    grid.barrier();
    for (int earlier = 0; earlier < subgroup.index(); earlier++) {
      sum += scratch[earlier];
    }
    return sum;
  }

  /** Writes the sorted tile out, and clears the tallies for the next. */
  private void writeSorted(int left) {
    for (int step = 0; step < keysEach; step++) {
      int place = step * GROUP + grid.localX();
      if (place < left) {
        K key = sorted.get(place);
        pass.to().set(offsets[pass.digit(key)] + place, key);
      }
    }
    for (int step = 0; step < DIGITS / TEAM; step++) {
      tallies[team * DIGITS + step * TEAM + lane] = 0;
    }
    waitForTeam();
  }
}
