package dev.merapi.algorithms;

import dev.merapi.kernel.Factor;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Int4;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Layout;
import dev.merapi.kernel.Packed;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Scratch;

/**
 * An operand of a {@link HalfProduct}, as it lies in memory. Its lines are the rows of the left
 * operand, or the columns of the right one.
 *
 * @param padded a copy whose rows are whole runs, or nothing if those of {@code source} are
 * @param areTermsAdjacent whether each row in memory is a line, and not one term of every line
 */
record HalfOperand(Halves source, Halves padded, int rows, int columns, boolean areTermsAdjacent) {
  /** The halves in one wide access, and the padding that keeps staged rows in different banks. */
  static final int RUN = 8;

  /** The most runs of a strip that one invocation fetches. */
  private static final int MOST_RUNS = 16;

  @Kernel(checked = false)
  static HalfOperand of(
      Halves source, int batches, int lines, int terms, boolean areTermsAdjacent) {
    int rows = areTermsAdjacent ? lines : terms;
    int columns = areTermsAdjacent ? terms : lines;
    int copiedRows = columns % RUN == 0 ? 0 : batches * rows;
    int pitch = Arguments.tiles(columns, RUN) * RUN;
    Halves padded = Halves.of(new short[copiedRows * pitch]);
    if (copiedRows > 0) {
      for (@Parallel int row = 0; row < copiedRows; row++) {
        for (@Parallel int column = 0; column < columns; column++) {
          padded.set(row * pitch + column, source.get(row * columns + column));
        }
      }
    }
    return new HalfOperand(source, padded, rows, columns, areTermsAdjacent);
  }

  private int termCount() {
    return areTermsAdjacent ? columns : rows;
  }

  /**
   * The lines that a group works on, a few terms at a time, on their way through registers to
   * shared memory. Past the last line it repeats one, and past the last term it has zeros.
   */
  final class Strip {
    private final Grid g;
    private final boolean byLine;
    private final boolean areAllTermsReal;
    private final int firstLine;
    private final int pitch;
    private final int rowsAtOnce;
    private final int runs;
    private final int ownRow;
    private final int ownRun;
    private final HalfArray staged;
    private final int[] fetched = new int[4 * MOST_RUNS];
    private int firstTerm;

    /** Makes a strip of so many lines and terms, for groups that use the terms up to a reach. */
    Strip(Grid g, int firstLine, int lines, int terms, int reach) {
      this.g = g;
      this.firstLine = firstLine;
      staged = Scratch.sharedHalves(g, lines * terms + RUN * (areTermsAdjacent ? lines : terms));
      areAllTermsReal = g.constant(reach == termCount());
      byLine = g.constant(areTermsAdjacent);
      int depth = g.constant(terms);
      int height = byLine ? g.constant(lines) : depth;
      int runsInRow = (byLine ? depth : g.constant(lines)) / RUN;
      pitch = runsInRow + 1;
      rowsAtOnce = Math.min(height, g.constant(g.localSizeX()) / runsInRow);
      runs = height / rowsAtOnce;
      // Eight neighbours store at once, so those of short rows take rows that share no banks.
      int together = rowsAtOnce < 8 ? 1 : Math.max(1, 8 / runsInRow);
      int row = g.localIndex() / runsInRow & (rowsAtOnce - 1);
      ownRow = (row & ~7) + (row & (together - 1)) * (8 / together) + (row & 7) / together;
      ownRun = g.localIndex() & (runsInRow - 1);
    }

    /** Starts to load the strip that begins with this term. */
    void fetch(int term) {
      firstTerm = term;
      int runsInRow = Arguments.tiles(columns, RUN);
      int run = Math.min(((byLine ? term : firstLine) >>> 3) + ownRun, runsInRow - 1);
      for (int i = 0; i < runs; i++) {
        int row = Math.min((byLine ? firstLine : term) + ownRow + i * rowsAtOnce, rows - 1);
        int index = ((g.groupZ() * rows + row) * runsInRow + run) * RUN;
        Int4 halves = g.constant(columns % RUN == 0) ? source.run(index) : padded.run(index);
        halves.store(fetched, 4 * i);
      }
    }

    /** Shares what was fetched. */
    void stage() {
      for (int i = 0; i < runs; i++) {
        int row = ownRow + i * rowsAtOnce;
        boolean exists = areAllTermsReal || firstTerm + (byLine ? ownRun * RUN : row) < termCount();
        Packed.store(
            staged, (row * pitch + ownRun) * RUN, exists ? Int4.load(fetched, 4 * i) : Int4.of(0));
      }
    }

    /** Loads a matrix, in the first layout if the strip is staged by lines, or else the second. */
    void load(Factor factor, int line, int term, Layout ofLines, Layout ofTerms) {
      int stride = pitch * RUN;
      factor.load(
          staged,
          byLine ? line * stride + term : term * stride + line,
          stride,
          byLine ? ofLines : ofTerms);
    }
  }
}
