package dev.merapi.internal.transfer;

import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.DevicePool;

/** The means to copy to and from one open device outside a launch, as device arrays do. */
public final class TransferPool extends DevicePool<Transfers> {
  public TransferPool(DeviceContext context) {
    super(context);
  }

  @Override
  protected Transfers create() {
    return new Transfers(new StagingRing(context));
  }

  @Override
  protected void reset(Transfers used) {
    used.abandon();
  }
}
