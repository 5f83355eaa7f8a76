package dev.merapi.algorithms;

import static dev.merapi.algorithms.RadixPass.BITS;
import static dev.merapi.algorithms.RadixPass.DIGITS;

import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Subgroup;

/**
 * One invocation's part in moving its group's tile of keys.
 *
 * <p>The tile is first sorted in shared memory, so that keys with one digit leave side by side.
 * Teams of 32 invocations rank consecutive parts of it. They use ballots where a team lies within
 * one subgroup, and shared memory where subgroups are smaller.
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

  /** How many digits each invocation looks after. */
  private final int digitsEach;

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
    digitsEach = DIGITS / tile.group();
  }

  void move(RadixSort.Follower follower) {
    int left = pass.left(grid);
    int first = team * tile.keysEach() * TEAM + lane;
    Numbers<K> keys = pass.load(grid, first, TEAM);
    // Read early, so that the ranking hides the wait.
    int[] targets = targets();
    int[] ranks = new int[tile.keysEach()];
    for (int step = 0; step < ranks.length; step++) {
      // What lies past the end takes the last digit, and so stays past the end.
      int digit = pass.digit(keys.get(step)) | (step * TEAM < left - first ? 0 : DIGITS - 1);
      int tally = team * DIGITS + digit;
      ranks[step] = tally << RANK_BITS | countIn(tally, peers(digit));
    }
    placeDigits(targets);
    for (int step = 0; step < ranks.length; step++) {
      int tally = ranks[step] >>> RANK_BITS;
      int place = tallies[tally] + (ranks[step] & ~(-1 << RANK_BITS));
      sorted.set(place, keys.get(step));
      if (place < left) {
        follower.move(pass.start(grid) + first + step * TEAM, offsets[tally % DIGITS] + place);
      }
    }
    grid.barrier();
    writeSorted(left);
  }

  /** Returns where the tile's first key with each of this invocation's digits goes. */
  private int[] targets() {
    int[] targets = new int[digitsEach];
    for (int own = 0; own < digitsEach; own++) {
      int slot = pass.slot(grid, ownDigit(own));
      targets[own] = slot == 0 ? 0 : pass.counts()[slot - 1];
    }
    return targets;
  }

  private int ownDigit(int own) {
    return grid.localX() * digitsEach + own;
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
  private void placeDigits(int[] targets) {
    grid.barrier();
    int total = 0;
    for (int own = 0; own < digitsEach; own++) {
      for (int other = 0; other < teams; other++) {
        total += tallies[other * DIGITS + ownDigit(own)];
      }
    }
    int place = sumBefore(total);
    for (int own = 0; own < digitsEach; own++) {
      offsets[ownDigit(own)] = targets[own] - place;
      for (int other = 0; other < teams; other++) {
        int tally = tallies[other * DIGITS + ownDigit(own)];
        tallies[other * DIGITS + ownDigit(own)] = place;
        place += tally;
      }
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

  private void writeSorted(int left) {
    for (int step = 0; step < tile.keysEach(); step++) {
      int place = step * tile.group() + grid.localX();
      K key = sorted.get(place);
      int target = offsets[pass.digit(key)] + place;
      if (step * tile.group() < left - grid.localX()) {
        pass.to().set(target, key);
      }
    }
  }
}
