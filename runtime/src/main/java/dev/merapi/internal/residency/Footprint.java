package dev.merapi.internal.residency;

import org.jspecify.annotations.Nullable;

/**
 * The elements of an array that a dispatch touches: all lie in [from, to), and if the stride is
 * positive, the groups numbered g along the axis touch only {@code extent} of them, from {@code
 * first + g * stride}.
 */
public final class Footprint {
  /** The object that it was given for. */
  @Nullable Object array;

  public long from;
  public long to;
  public long first;
  public long stride;
  public long extent;
  public int axis;

  /** What the dispatch stores of the range, if it writes the array at all. */
  public Coverage coverage = Coverage.PARTIAL;

  /** For an array of arrays: every row that is no longer than this is stored whole. */
  public long filledRowLength;

  public void setWhole(int length) {
    from = 0;
    to = length;
    stride = 0;
    coverage = Coverage.PARTIAL;
    filledRowLength = 0;
  }

  void copyFrom(Footprint other) {
    from = other.from;
    to = other.to;
    first = other.first;
    stride = other.stride;
    extent = other.extent;
    axis = other.axis;
    coverage = other.coverage;
    filledRowLength = other.filledRowLength;
  }

  /** Widens this one to cover another of the same array. */
  void include(Footprint other) {
    coverage = fills(other) || other.fills(this) ? Coverage.FULL : Coverage.PARTIAL;
    filledRowLength = Math.max(filledRowLength, other.filledRowLength);
    from = Math.min(from, other.from);
    to = Math.max(to, other.to);
    long end = Math.max(first + extent, other.first + other.extent);
    first = Math.min(first, other.first);
    extent = end - first;
    stride = stride == other.stride && axis == other.axis ? stride : 0;
  }

  private boolean fills(Footprint other) {
    return coverage != Coverage.PARTIAL && from <= other.from && other.to <= to;
  }

  /** Clips the range to a view of this length, and counts from the start of the view's root. */
  void rebase(int offset, int length) {
    from = offset + Math.min(Math.max(from, 0), length);
    to = Math.max(from, offset + Math.min(to, length));
    first += offset;
  }

  boolean hasWindows() {
    return stride > 0;
  }

  /** The first element that the groups from this one on may touch. */
  public long windowFrom(int group) {
    return hasWindows() ? Math.min(Math.max(first + group * stride, from), to) : from;
  }

  /** The end of the elements that the groups before this one may touch. */
  public long windowTo(int group) {
    return hasWindows() ? Math.min(Math.max(first + (group - 1) * stride + extent, from), to) : to;
  }
}
