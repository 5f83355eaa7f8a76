package dev.merapi.algorithms;

import static dev.merapi.algorithms.RadixPass.BITS;
import static dev.merapi.algorithms.RadixPass.DIGITS;

import dev.merapi.kernel.Atomic;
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

  /** A key's rank in its team shares a register with the index of its tally, above these bits. */
  private static final int RANK_BITS = 16;

  private final Grid grid;
  private final RadixPass<K> pass;
  private final RadixTile tile;
  private final int teams;
  private final int team;
  private final int lane;

  /** For each team and digit: first how many keys it has seen, then where in the tile they go. */
  private final int[] tallies;

  /** For each digit, what turns a place in the sorted tile into one in the output. */
  private final int[] offsets;

  /** For each team, and each value of each half of a digit: a bit for the lanes that have it. */
  private final int[] masks;

  private final int[] subgroupSums;
  private final Numbers<K> sorted;

  /** For this invocation's own digits, where the group's next key goes. */
  private final int[] next;

  RadixMover(Grid grid, RadixPass<K> pass) {
    this.grid = grid;
    this.pass = pass;
    tile = pass.tile();
    teams = tile.group() / TEAM;
    team = grid.localX() / TEAM;
    lane = grid.localX() % TEAM;
    tallies = grid.sharedInts(teams * DIGITS);
    offsets = grid.sharedInts(DIGITS);
    masks = grid.sharedInts(tile.group());
    subgroupSums = grid.sharedInts(tile.group());
    sorted = pass.from().share(grid, tile.keys());
    next = new int[DIGITS / tile.group()];
    for (int own = 0; own < next.length; own++) {
      int slot = pass.slot(grid, ownDigit(own));
      next[own] = slot == 0 ? 0 : pass.counts()[slot - 1];
    }
  }

  /** Moves the tile at {@code start}, or only the {@code left} keys there if they are fewer. */
  void moveTile(int start, int left, RadixSort.Follower follower) {
    int first = team * tile.keysEach() * TEAM + lane;
    Numbers<K> keys = pass.load(start + first, TEAM, left - first);
    int[] ranks = new int[tile.keysEach()];
    for (int step = 0; step < ranks.length; step++) {
      // What lies past the end takes the last digit, and so stays past the end.
      int digit = pass.digit(keys.get(step)) | (step * TEAM < left - first ? 0 : DIGITS - 1);
      int tally = team * DIGITS + digit;
      ranks[step] = tally << RANK_BITS | countIn(tally, peers(digit));
    }
    placeDigits();
    for (int step = 0; step < ranks.length; step++) {
      int tally = ranks[step] >>> RANK_BITS;
      int place = tallies[tally] + (ranks[step] & ~(-1 << RANK_BITS));
      sorted.set(place, keys.get(step));
      if (place < left) {
        follower.move(start + first + step * TEAM, offsets[tally % DIGITS] + place);
      }
    }
    grid.barrier();
    writeSorted(left);
  }

  private int ownDigit(int own) {
    return grid.localX() * next.length + own;
  }

  /** Adds the peers to a tally, and returns how many keys it counts before this one. */
  private int countIn(int tally, int peers) {
    int before = Integer.bitCount(peers & ~(-1 << lane));
    int seen = tallies[tally];
    waitForTeam();
    if (before == 0) {
      tallies[tally] = seen + Integer.bitCount(peers);
    }
    waitForTeam();
    return seen + before;
  }

  /** Returns a bit for each invocation of the team that has the same digit. */
  private int peers(int digit) {
    return grid.subgroup().size() >= TEAM ? peersByBallots(digit) : peersByMasks(digit);
  }

  private int peersByBallots(int digit) {
    Subgroup subgroup = grid.subgroup();
    int word = team & (subgroup.size() / TEAM - 1);
    int peers = -1;
    for (int bit = 0; bit < BITS; bit++) {
      boolean isSet = (digit & 1 << bit) != 0;
      int votes = subgroup.ballot(isSet).word(word);
      peers &= isSet ? votes : ~votes;
    }
    return peers;
  }

  private int peersByMasks(int digit) {
    int low = team * TEAM + (digit & 15);
    int high = team * TEAM + 16 + (digit >> 4);
    Atomic.or(masks, low, 1 << lane);
    Atomic.or(masks, high, 1 << lane);
    waitForTeam();
    int peers = masks[low] & masks[high];
    waitForTeam();
    masks[grid.localX()] = 0;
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
    for (int own = 0; own < next.length; own++) {
      for (int other = 0; other < teams; other++) {
        total += tallies[other * DIGITS + ownDigit(own)];
      }
    }
    int place = sumBefore(total);
    for (int own = 0; own < next.length; own++) {
      int offset = next[own] - place;
      offsets[ownDigit(own)] = offset;
      for (int other = 0; other < teams; other++) {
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
      subgroupSums[subgroup.index()] = sum + value;
    }
    grid.barrier();
    for (int earlier = 0; earlier < subgroup.index(); earlier++) {
      sum += subgroupSums[earlier];
    }
    return sum;
  }

  /** Writes the sorted tile out, and clears the tallies for the next. */
  private void writeSorted(int left) {
    for (int step = 0; step < tile.keysEach(); step++) {
      int place = step * tile.group() + grid.localX();
      K key = sorted.get(place);
      int target = offsets[pass.digit(key)] + place;
      if (step * tile.group() < left - grid.localX()) {
        pass.to().set(target, key);
      }
    }
    for (int step = 0; step < DIGITS / TEAM; step++) {
      tallies[team * DIGITS + step * TEAM + lane] = 0;
    }
    waitForTeam();
  }
}
