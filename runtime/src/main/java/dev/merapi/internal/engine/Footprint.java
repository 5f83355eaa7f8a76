package dev.merapi.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The elements of an array that a dispatch touches: all lie in [from, to), and if the stride is
 * positive, the groups numbered g along the axis touch only {@code extent} of them, from {@code
 * first + g * stride}.
 */
final class Footprint {
  /** The object that it was given for. */
  @Nullable Object array;

  long from;
  long to;
  long first;
  long stride;
  long extent;
  int axis;

  /** Whether every element in the range is stored to, and none is read. */
  boolean overwritten;

  void setWhole(int length) {
    from = 0;
    to = length;
    stride = 0;
    overwritten = false;
  }

  void copyFrom(Footprint other) {
    from = other.from;
    to = other.to;
    first = other.first;
    stride = other.stride;
    extent = other.extent;
    axis = other.axis;
    overwritten = other.overwritten;
  }

  /** Widens this one to cover another of the same array. */
  void include(Footprint other) {
    from = Math.min(from, other.from);
    to = Math.max(to, other.to);
    long end = Math.max(first + extent, other.first + other.extent);
    first = Math.min(first, other.first);
    extent = end - first;
    stride = stride == other.stride && axis == other.axis ? stride : 0;
    overwritten = false;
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
  long windowFrom(int group) {
    return hasWindows() ? Math.min(Math.max(first + group * stride, from), to) : from;
  }

  /** The end of the elements that the groups before this one may touch. */
  long windowTo(int group) {
    return hasWindows() ? Math.min(Math.max(first + (group - 1) * stride + extent, from), to) : to;
  }
}
