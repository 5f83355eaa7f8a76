package dev.merapi.internal.dispatch;

import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.DevicePool;
import dev.merapi.internal.transfer.TransferPool;

/** The workspaces of the launches on one open device. */
public final class WorkspacePool extends DevicePool<Workspace> {
  /** What the device arrays on this device copy through. */
  public final TransferPool arrayTransfers;

  public WorkspacePool(DeviceContext context) {
    super(context);
    arrayTransfers = new TransferPool(context);
  }

  @Override
  protected Workspace create() {
    return new Workspace(this);
  }

  @Override
  protected void reset(Workspace used) {
    used.transfers.abandon();
  }
}
