package dev.merapi.internal.residency;

import dev.merapi.internal.device.Memory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the dispatches that are being prepared together ask of a plain array that has no place. */
public final class Demand {
  /** The most that the groups at one place along an axis may touch, for an array to be streamed. */
  private static final long LARGEST_WINDOW_BYTES = 8L << 20;

  private @Nullable PlainResident array;
  private long traffic;
  private Coverage firstWrite = Coverage.NONE;
  private boolean hasWindows;
  private boolean isSplittable;
  private boolean isTouchedOnce;

  /** Starts on another array, or with null lets go of the last. */
  void reset(@Nullable PlainResident subject) {
    array = subject;
    traffic = 0;
    firstWrite = Coverage.NONE;
    hasWindows = false;
    isSplittable = true;
    isTouchedOnce = true;
  }

  PlainResident array() {
    return Objects.requireNonNull(array);
  }

  void add(Dispatch dispatch, ArrayArgument access) {
    Footprint footprint = access.footprint;
    traffic += access.bytes();
    firstWrite = isWritten() ? firstWrite : access.coverage();
    if (footprint.hasWindows()) {
      hasWindows = true;
      isSplittable &=
          footprint.extent <= LARGEST_WINDOW_BYTES / access.resident().kind.bytes()
              && (!access.writes || footprint.extent <= footprint.stride);
    } else {
      isSplittable &=
          access.bytes() <= LARGEST_WINDOW_BYTES && (!access.writes || dispatch.windowAxis < 0);
    }
    isTouchedOnce &= access.isTouchedOnce(dispatch);
  }

  boolean isWritten() {
    return firstWrite != Coverage.NONE;
  }

  /** Whether the first dispatch that writes the array may leave some of its range alone. */
  boolean isWrittenInPart() {
    return firstWrite == Coverage.PARTIAL;
  }

  /** Whether some dispatch needs only part of the array for part of its groups. */
  boolean hasWindows() {
    return hasWindows;
  }

  /** Whether each dispatch can run in parts, with only part of the array at hand for each. */
  boolean isSplittable() {
    return isSplittable;
  }

  /** Whether shaders would move no more over the bus than copying an array of this size does. */
  boolean isLight(long bytes) {
    return isTouchedOnce && traffic <= bytes + bytes / 4 + Memory.ALIGNMENT;
  }
}
