package dev.merapi.internal.dispatch;

import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchQueue;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.residency.HostWrites;
import dev.merapi.internal.residency.Placement;
import dev.merapi.internal.residency.ResidentTable;
import dev.merapi.internal.transfer.StagingRing;
import dev.merapi.internal.transfer.Transfers;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one launch or one copy needs on a device. Workspaces are pooled, so that a launch
 * makes no Vulkan object and next to no garbage. One thread uses each at a time.
 */
public final class Workspace {
  final DeviceContext context;
  final LaunchStatus status;
  final StagingRing conveyor;
  final Transfers transfers;
  final ResidentTable residents;
  final Placement placement;
  final Encoder encoder;
  final Sequencer sequencer;
  final HostAccess hostAccess;
  final HostWrites hostWrites;

  private final WorkspacePool pool;
  private final Recorder ownRecorder;
  private Recorder recorder;

  Workspace(WorkspacePool pool) {
    this.pool = pool;
    context = pool.context;
    status = context.newStatus();
    conveyor = new StagingRing(context);
    transfers = new Transfers(conveyor);
    residents = new ResidentTable(pool.arrayTransfers, status);
    ownRecorder = new Recorder(context);
    recorder = ownRecorder;
    placement = new Placement(context.allocator, transfers, residents, status);
    encoder = new Encoder(this);
    sequencer = new Sequencer(this);
    hostAccess = new HostAccess(this);
    hostWrites = new HostWrites(status);
  }

  /**
   * Starts a launch.
   *
   * @param queue the queue that runs it, or null if its caller waits for it
   */
  void begin(@Nullable LaunchQueue queue) {
    recorder = queue == null ? ownRecorder : queue.recorder(context);
    placement.begin(recorder);
    status.begin(queue);
    residents.begin(queue != null);
    hostWrites.begin(queue != null);
    sequencer.begin();
  }

  Recorder recorder() {
    return recorder;
  }

  /** Ends the loan that {@link WorkspacePool#borrow} began. */
  void giveBack() {
    pool.giveBack(this);
  }
}
