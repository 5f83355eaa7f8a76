package dev.merapi.algorithms;

import dev.merapi.Gpu;
import dev.merapi.algorithms.Combiner.Stretch;
import dev.merapi.kernel.Atomic;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Subgroup;

/**
 * Gives each tile of an array the total of the tiles before it, usually in one trip through memory.
 *
 * <p>Each group posts its tile's total on a board, and reads those before it. No group relies on
 * another's progress: one that does not soon find what it needs defers its tile. Every total has
 * been posted once the dispatch ends, so a second dispatch can finish those tiles, and the last.
 *
 * <p>The board has rows of a slot for each invocation. A row's first slot holds the total of all
 * that comes before the row, and each other one that of a tile. So a group reads only its own row,
 * and how operands are grouped does not depend on timing.
 *
 * @param board each slot as words of 31 bits. The sign says that a word is posted, so a reader
 *     needs no fence
 * @param deferred a flag for each tile. The first tile is never deferred, so its flag says whether
 *     any is
 */
record LookBack<T>(Combiner<T> combiner, int[] board, int[] deferred) {
  /** How often a slot is read before its tile is deferred. An H100 takes up to about 50. */
  private static final int PATIENCE = 256;

  private static final int WORD_BITS = 31;

  /** One invocation's part in the work on its group's tile. All of the group call each method. */
  interface Tile<T> {
    /** Returns the tile's total, and writes nothing. */
    T total();

    /** Writes the tile's results. It is called once for each tile, after {@link #total}. */
    void finish(Stretch<T> before);
  }

  /** Makes an invocation's part. */
  @FunctionalInterface
  interface Loader<T> {
    /** {@code isWhole} is a constant, which spares the code for most tiles any test of the end. */
    Tile<T> load(Grid grid, boolean isWhole);
  }

  /** Runs a group for each tile. All but the last must be whole. */
  static <T> void run(Combiner<T> combiner, int tiles, Loader<T> loader) {
    int rows = Arguments.tiles(tiles, Groups.size() - 1);
    int[] board = new int[(tiles + rows) * words(combiner)];
    LookBack<T> lookBack = new LookBack<>(combiner, board, new int[tiles]);
    if (tiles > 1) {
      Gpu.launch(lookBack::wholeTiles, Groups.grid(tiles - 1), loader);
    }
    if (tiles > Groups.size()) {
      Gpu.launch(lookBack::linkRows, Groups.grid(1), (tiles - 2) / (Groups.size() - 1));
    }
    Gpu.launch(lookBack::remainingTiles, Groups.grid(tiles), loader);
  }

  private static int words(Combiner<?> combiner) {
    return combiner.type().width() / WORD_BITS + 1;
  }

  @Kernel(checked = false)
  private void wholeTiles(Grid grid, Loader<T> loader) {
    attempt(grid, loader.load(grid, true));
  }

  @Kernel(checked = false)
  private void remainingTiles(Grid grid, Loader<T> loader) {
    int number = grid.groupX();
    if (number == grid.groupCountX() - 1 || (number > 0 && deferred[number] != 0)) {
      attempt(grid, loader.load(grid, false));
    }
  }

  private void attempt(Grid grid, Tile<T> tile) {
    int number = grid.groupX();
    T total = tile.total();
    int slot = number + Math.max(number - 1, 0) / (Groups.size() - 1);
    post(grid, slot, total);
    Stretch<T> before = number == 0 ? combiner.nothing() : totalBefore(grid, slot);
    if (before.exists() || number == 0) {
      startNextRow(grid, slot, before, total);
      tile.finish(before);
    } else if (grid.localX() == 0) {
      deferred[number] = 1;
      Atomic.exchange(deferred, 0, 1);
    }
  }

  /** Posts the first slots of so many further rows, which deferred tiles may have left empty. */
  @Kernel(checked = false)
  private void linkRows(Grid grid, int rows) {
    for (int row = 0; row < rows && deferred[0] != 0; row++) {
      int slot = (row + 1) * Groups.size() - 1;
      startNextRow(grid, slot, totalBefore(grid, slot), read(slot).total());
      grid.barrier();
    }
  }

  private void startNextRow(Grid grid, int slot, Stretch<T> before, T total) {
    if ((slot + 1) % Groups.size() == 0) {
      post(grid, slot + 1, combiner.apply(before.total(), total));
    }
  }

  /** Combines the earlier slots of a row. Returns nothing unless all are posted in time. */
  private Stretch<T> totalBefore(Grid grid, int slot) {
    Subgroup subgroup = grid.subgroup();
    int earlier = slot % Groups.size();
    boolean looks = grid.localX() < earlier;
    Stretch<T> own = looks ? await(slot - earlier + grid.localX()) : combiner.nothing();
    if (Groups.any(grid, looks && !own.exists())) {
      return combiner.nothing();
    }
    T total =
        combiner.scanLanes(subgroup, own.total(), earlier - subgroup.index() * subgroup.size());
    int subgroups = Arguments.tiles(earlier, subgroup.size());
    return new Stretch<>(true, combiner.acrossSubgroups(grid, total, subgroups).groupTotal());
  }

  /** Once a tile is deferred, the device is not running groups in order, so waiting is futile. */
  private Stretch<T> await(int slot) {
    boolean isFutile = Atomic.get(deferred, 0) != 0;
    Stretch<T> posted = combiner.nothing();
    for (int tries = 0; tries < PATIENCE; tries++) {
      posted = read(slot);
      if (posted.exists() || isFutile) {
        break;
      }
    }
    return posted;
  }

  private Stretch<T> read(int slot) {
    long bits = 0;
    int signs = -1;
    for (int part = 0; part < words(combiner); part++) {
      int word = Atomic.get(board, slot * words(combiner) + part);
      bits |= (long) (word & Integer.MAX_VALUE) << part * WORD_BITS;
      signs &= word;
    }
    return new Stretch<>(signs < 0, combiner.type().fromBits(bits));
  }

  private void post(Grid grid, int slot, T total) {
    int part = grid.localX();
    if (part < words(combiner)) {
      int word = (int) (combiner.type().toBits(total) >>> part * WORD_BITS);
      Atomic.exchange(board, slot * words(combiner) + part, word | Integer.MIN_VALUE);
    }
  }
}
