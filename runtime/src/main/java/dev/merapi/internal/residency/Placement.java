package dev.merapi.internal.residency;

import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.ir.attribute.Allocation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides where plain arrays and temporaries lie while shaders use them, and uploads what is read.
 *
 * <p>An array normally goes to device memory, once, and stays for the launch. If the launch is
 * known to end with these dispatches, and they touch each element about once, that would only add a
 * copy: a small array then stays in host memory, and a large one is left for the {@link
 * dev.merapi.internal.dispatch.Streamer}. So is any that does not fit on the device, where its
 * footprints allow.
 */
public final class Placement {
  /** The first {@code unplaced} are in use. */
  private final List<Demand> demands = new ArrayList<>();

  final Allocator allocator;
  final Transfers transfers;
  final ResidentTable residents;
  private final LaunchStatus status;
  private @Nullable Recorder recorder;
  private int unplaced;

  public Placement(
      Allocator allocator, Transfers transfers, ResidentTable residents, LaunchStatus status) {
    this.allocator = allocator;
    this.transfers = transfers;
    this.residents = residents;
    this.status = status;
  }

  /** Starts a launch, whose commands go to this recorder. */
  public void begin(Recorder commands) {
    recorder = commands;
  }

  private Recorder recorder() {
    return Objects.requireNonNull(recorder);
  }

  /**
   * Prepares the arrays of the first {@code count} dispatches.
   *
   * @param isLast whether the launch ends with them
   */
  public void prepare(List<Dispatch> dispatches, int count, boolean isLast) {
    // Rows go up only once if their writers come first; see keepBaselines.
    for (int i = 0; i < count; i++) {
      prepareTables(dispatches.get(i), true);
    }
    for (int i = 0; i < count; i++) {
      prepareTables(dispatches.get(i), false);
    }
    boolean mayThrow = false;
    for (int i = 0; i < count; i++) {
      survey(dispatches.get(i));
      mayThrow |= dispatches.get(i).pipeline().mayThrow;
    }
    try {
      if (unplaced > 0) {
        placeAll(isLast, mayThrow);
      }
    } finally {
      while (unplaced > 0) {
        demands.get(--unplaced).reset(null);
      }
    }
    for (int i = 0; i < count; i++) {
      bringAll(dispatches.get(i));
    }
    transfers.finish();
  }

  private void prepareTables(Dispatch dispatch, boolean written) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.writes == written && access.resident() instanceof RowTable table) {
        table.prepare(written, access.footprint.filledRowLength, this);
      }
    }
  }

  private void survey(Dispatch dispatch) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.twin == access
          && access.resident() instanceof PlainResident array
          && array.memory == null) {
        demandOn(array).add(dispatch, access);
      }
    }
  }

  private Demand demandOn(PlainResident array) {
    for (int i = 0; i < unplaced; i++) {
      if (demands.get(i).array() == array) {
        return demands.get(i);
      }
    }
    if (unplaced == demands.size()) {
      demands.add(new Demand());
    }
    demands.get(unplaced).reset(array);
    return demands.get(unplaced++);
  }

  private void placeAll(boolean isLast, boolean mayThrow) {
    long total = 0;
    long largest = 0;
    for (int i = 0; i < unplaced; i++) {
      total += demands.get(i).array().bytes();
      largest = Math.max(largest, demands.get(i).array().bytes());
    }
    boolean fits = total <= Allocator.SMALL_BYTES || allocator.hasRoom(total, largest);
    for (int i = 0; i < unplaced; i++) {
      if (demands.get(i).array().memory == null) {
        place(demands.get(i), isLast, mayThrow, fits);
      }
    }
  }

  private void place(Demand demand, boolean isLast, boolean mayThrow, boolean fits) {
    PlainResident array = demand.array();
    if (demand.isWrittenInPart() && array.mayBeShared()) {
      keepBaselines(array);
    }
    long bytes = array.bytes();
    boolean isFleeting =
        isLast && array.hasArray() && !allocator.isUnified() && demand.isLight(bytes);
    if (bytes <= Allocator.SMALL_BYTES) {
      boolean inHost = array.allocation == Allocation.RESULT || (isFleeting && demand.isWritten());
      array.place(inHost ? allocator.host(bytes) : allocator.device(bytes));
      return;
    }
    // Copying back may start early only where no fault is possible, or there is no other way.
    boolean prefersStreaming =
        (isFleeting && !(mayThrow && demand.isWritten())) || (!fits && demand.hasWindows());
    if (!array.hasArray() || !demand.isSplittable()) {
      array.place(allocator.device(bytes));
    } else if (!prefersStreaming) {
      Memory memory = allocator.tryDevice(bytes);
      if (memory != null) {
        array.place(memory);
      }
    }
  }

  private void bringAll(Dispatch dispatch) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.twin == access
          && access.resident() instanceof PlainResident array
          && !access.isStreamed()) {
        Footprint footprint = access.footprint;
        bring(array, (int) footprint.from, (int) footprint.to, access.coverage());
      }
    }
  }

  /** Makes a range of an array right on the device, before the commands recorded from now on. */
  public void bring(PlainResident array, int from, int to, Coverage coverage) {
    boolean overwritten = coverage == Coverage.OVERWRITE;
    if (array.wouldCopyBackTooMuch(from, to, coverage)) {
      keepBaselines(array);
    }
    if (array.memory == null) {
      array.place(allocator.device(array.bytes()));
    }
    if (!array.hasArray() && !array.isValid(0, array.length)) {
      if (array.allocation == Allocation.ZEROED && !(overwritten && to - from == array.length)) {
        zero(array.memory());
      }
      array.validateAll();
    } else if (!array.isBlank() && !array.isValid(from, to) && array.kind.bytes() < Integer.BYTES) {
      // Some devices store a byte by rewriting its word, which an upload beside it would race with.
      recorder().await(recorder().lastBatch(), status);
    }
    array.validate(from, to, overwritten, transfers);
    if (coverage != Coverage.NONE) {
      array.soil(from, to);
    }
  }

  /** What went up before without a baseline goes up again, once nothing else is using it. */
  private void keepBaselines(PlainResident array) {
    if (array.hasCleanElements()) {
      recorder().await(recorder().lastBatch(), status);
    }
    array.keepBaselines(residents.baselines, transfers);
  }

  private void zero(Memory memory) {
    if (memory.isMapped() && memory.size() <= Allocator.SMALL_BYTES / 16) {
      transfers.zero(memory);
    } else {
      recorder().fill(memory, 0, memory.size(), 0);
    }
  }
}
