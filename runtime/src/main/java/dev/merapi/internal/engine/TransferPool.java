package dev.merapi.internal.engine;

/** The means to copy to and from one open device outside a launch, as device arrays do. */
final class TransferPool extends DevicePool<Transfers> {
  TransferPool(Context context) {
    super(context);
  }

  @Override
  protected Transfers create() {
    return new Transfers(new Conveyor(context));
  }

  @Override
  protected void reset(Transfers used) {
    used.abandon();
  }
}
