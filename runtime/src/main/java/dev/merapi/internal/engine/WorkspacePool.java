package dev.merapi.internal.engine;

/** The workspaces of the launches on one open device. */
final class WorkspacePool extends DevicePool<Workspace> {
  /** What the device arrays on this device copy through. */
  final TransferPool arrayTransfers;

  WorkspacePool(Context context) {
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
