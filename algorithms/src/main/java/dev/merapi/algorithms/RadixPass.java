package dev.merapi.algorithms;

import static dev.merapi.algorithms.Entries.DIGITS;
import static dev.merapi.algorithms.Entries.DIGIT_BITS;

import dev.merapi.Gpu;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Op;
import dev.merapi.kernel.Scratch;

/**
 * Moves entries into the order of one digit, stably, in three dispatches: one counts the digits in
 * each chunk of tiles, one turns the counts into places, and one moves each tile there.
 *
 * <p>A group moves just one tile, so that groups which run together write side by side, and
 * complete each other's cache lines. Each table has a row of digits for each tile or chunk.
 */
final class RadixPass<K, V> {
  private static final int MOST_CHUNKS = 512;

  /** The digits whose places one group finds: as many as one access to memory brings. */
  private static final int COLUMNS = 8;

  private final SortTiling tiling;

  /** The base-two logarithm of the number of tiles in a chunk. */
  private final int chunkBits;

  private final int tiles;
  private final int chunks;

  /** How many keys in the earlier tiles of a tile's chunk have a digit. */
  private final int[] earlierInChunk;

  /** How many keys of a chunk have a digit, and later where the first of them goes. */
  private final int[] chunkTable;

  /** How many keys of a chunk have a lower digit. */
  private final int[] lowerInChunk;

  /** A bit for each position at which the keys differ. */
  private final int[] varying = new int[1];

  RadixPass(SortTiling tiling) {
    this.tiling = tiling;
    tiles = tiling.tiles();
    chunkBits = Integer.SIZE - Integer.numberOfLeadingZeros((tiles - 1) / MOST_CHUNKS);
    chunks = ((tiles - 1) >> chunkBits) + 1;
    earlierInChunk = Scratch.ints(tiles * DIGITS);
    chunkTable = Scratch.ints(chunks * DIGITS);
    lowerInChunk = Scratch.ints(chunks * DIGITS);
  }

  /** With {@code surveys}, it also finds the {@link #varyingPositions}. */
  void run(Entries<K, V> from, Entries<K, V> to, int position, boolean surveys) {
    Entries<K, V> keys = new Entries<>(from.keys(), null);
    Gpu.launch(this::count, Groups.grid(chunks), keys, position, surveys);
    Gpu.launch(this::place, Groups.grid(DIGITS / COLUMNS));
    Gpu.launch(this::move, Groups.grid(tiles), from, to, position);
  }

  /** Waits for the device, and returns a bit for each position at which the keys differ. */
  int varyingPositions() {
    return varying[0];
  }

  @Kernel(checked = false)
  private void count(Grid grid, Entries<K, V> from, int position, boolean surveys) {
    int[] bins = grid.sharedInts(DIGITS);
    int chunk = grid.groupX();
    int end = Math.min(tiles, (chunk + 1) << chunkBits);
    long differences = 0;
    for (int tile = chunk << chunkBits; tile < end; tile++) {
      differences |= countTile(grid, from, position, tile, bins);
    }
    int[] counts = new int[OwnDigits.count()];
    OwnDigits.forEach(grid, (index, digit) -> counts[index] = bins[digit]);
    int[] lower = OwnDigits.sumsBefore(grid, counts);
    OwnDigits.forEach(
        grid,
        (index, digit) -> {
          chunkTable[chunk * DIGITS + digit] = counts[index];
          lowerInChunk[chunk * DIGITS + digit] = lower[index];
        });
    if (surveys) {
      noteVarying(grid, differences, from.positions());
    }
  }

  /** Returns the bits in which this invocation's keys differ from the very first. */
  private long countTile(Grid grid, Entries<K, V> from, int position, int tile, int[] bins) {
    SortTiling tiling = this.tiling.in(grid);
    Entries<K, V> own = from.scratch(tiling.mostSteps());
    for (int step = 0; step < tiling.steps(); step++) {
      int place = tiling.clamp(tile, step * Groups.size() + grid.localX());
      own.set(step, from, tile * tiling.tileLength() + place);
    }
    long first = from.keys().sortKey(from.keys().get(0));
    OwnDigits.forEach(grid, (index, digit) -> earlierInChunk[tile * DIGITS + digit] = bins[digit]);
    grid.sharedBarrier();
    long differences = 0;
    for (int step = 0; step < tiling.steps(); step++) {
      differences |= own.keys().sortKey(own.keys().get(step)) ^ first;
      // What lies past the end takes the last digit, after which nothing comes.
      boolean isPast = step * Groups.size() >= tiling.left(tile) - grid.localX();
      Atomic.add(bins, own.digit(step, position) | (isPast ? DIGITS - 1 : 0), 1);
    }
    grid.sharedBarrier();
    return differences;
  }

  private void noteVarying(Grid grid, long differences, int positions) {
    int own = 0;
    for (int position = 0; position < positions; position++) {
      own |= (differences >>> position * DIGIT_BITS & DIGITS - 1) == 0 ? 0 : 1 << position;
    }
    int all = grid.subgroup().reduce(Op.OR, own);
    if (grid.subgroup().elect()) {
      Atomic.or(varying, 0, all);
    }
  }

  /** Each invocation sums a stretch of one column, and then rewrites it from where it starts. */
  @Kernel(checked = false)
  private void place(Grid grid) {
    int stretches = Groups.size() / COLUMNS;
    int stretch = grid.localX() / COLUMNS;
    int column = grid.localX() % COLUMNS;
    int digit = grid.groupX() * COLUMNS + column;
    int[] counts = new int[MOST_CHUNKS / stretches];
    int[] counted = Scratch.sharedInts(grid, Groups.size());
    int[] lower = Scratch.sharedInts(grid, Groups.size());
    int countSum = 0;
    int lowerSum = 0;
    for (int step = 0; step < counts.length; step++) {
      int chunk = stretch * counts.length + step;
      // Clamping, unlike a branch, lets all the loads be under way at once.
      int at = Math.min(chunk, chunks - 1) * DIGITS + digit;
      int weight = chunk < chunks ? 1 : 0;
      counts[step] = weight * chunkTable[at];
      countSum += counts[step];
      lowerSum += weight * lowerInChunk[at];
    }
    counted[grid.localX()] = countSum;
    lower[grid.localX()] = lowerSum;
    grid.sharedBarrier();
    int place = 0;
    for (int other = 0; other < stretches; other++) {
      int at = other * COLUMNS + column;
      place += lower[at] + counted[at] * (other < stretch ? 1 : 0);
    }
    for (int step = 0; step < counts.length; step++) {
      int chunk = stretch * counts.length + step;
      if (chunk < chunks) {
        chunkTable[chunk * DIGITS + digit] = place;
      }
      place += counts[step];
    }
  }

  /** Sorting the tile first lets the entries with one digit leave side by side. */
  @Kernel(checked = false)
  private void move(Grid grid, Entries<K, V> from, Entries<K, V> to, int position) {
    int tile = grid.groupX();
    int[] offsets = Scratch.sharedInts(grid, DIGITS);
    int[] targets = new int[OwnDigits.count()];
    OwnDigits.forEach(
        grid,
        (index, digit) ->
            targets[index] =
                chunkTable[(tile >> chunkBits) * DIGITS + digit]
                    + earlierInChunk[tile * DIGITS + digit]);
    SortTiling tiling = this.tiling.in(grid);
    TileSorter<K, V> sorter = new TileSorter<>(grid, tiling, from);
    int[] starts = sorter.sortBy(position);
    OwnDigits.forEach(grid, (index, digit) -> offsets[digit] = targets[index] - starts[index]);
    grid.sharedBarrier();
    Entries<K, V> sorted = sorter.sorted();
    for (int step = 0; step < tiling.steps(); step++) {
      int place = tiling.clamp(tile, step * Groups.size() + grid.localX());
      to.set(offsets[sorted.digit(place, position)] + place, sorted, place);
    }
  }
}
