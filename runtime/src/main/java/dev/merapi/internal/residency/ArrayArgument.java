package dev.merapi.internal.residency;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One array argument of a {@link Dispatch}, and what the shader does to it. */
public final class ArrayArgument {
  /** Up to this many groups, each may as well go over the bus for every element it touches. */
  private static final int FEW_GROUPS = 4;

  /** In elements of the resident. */
  public final Footprint footprint = new Footprint();

  /** Where in the parameter block the address goes. */
  public int parameter;

  /** The index in the resident of the argument's first element. */
  public int start;

  boolean reads;
  public boolean writes;

  /** An earlier access of the dispatch to the same resident, or this one. */
  public ArrayArgument twin = this;

  private @Nullable Resident resident;

  public Resident resident() {
    return Objects.requireNonNull(resident);
  }

  void setResident(@Nullable Resident resident) {
    this.resident = resident;
  }

  public Coverage coverage() {
    return writes ? footprint.coverage : Coverage.NONE;
  }

  /** The bytes that the footprint spans. */
  public long bytes() {
    return (footprint.to - footprint.from) * resident().kind.bytes();
  }

  /**
   * Whether a dispatch seems to touch each element about once, so that copying it gains nothing.
   */
  public boolean isTouchedOnce(Dispatch dispatch) {
    return !dispatch.pipeline().mayRunLong
        && (dispatch.groupCount() <= FEW_GROUPS
            || (footprint.hasWindows() && footprint.extent <= footprint.stride));
  }

  /** Whether the array goes through staging memory in parts, and never lies whole on the device. */
  public boolean isStreamed() {
    return resident().memory == null;
  }

  /** Whether it is streamed, and is the one of its twins whose windows are copied. */
  public boolean hasOwnWindows() {
    return isStreamed() && twin == this;
  }
}
