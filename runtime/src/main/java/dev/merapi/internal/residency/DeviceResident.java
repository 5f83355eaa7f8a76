package dev.merapi.internal.residency;

import dev.merapi.internal.arrays.ArrayStorage;
import dev.merapi.internal.transfer.TransferPool;

/** A device array, held by a launch. */
public final class DeviceResident extends Resident {
  private final ArrayStorage storage;
  private boolean isWriter;

  DeviceResident(ArrayStorage storage, TransferPool device) {
    super(storage.kind, storage.length);
    this.storage = storage;
    memory = storage.acquireForLaunch(device);
  }

  @Override
  public void use(boolean writes, long epoch) {
    if (writes) {
      becomeWriter();
    }
    super.use(writes, epoch);
  }

  @Override
  public void change(int index, long bits, HostWrites hostWrites) {
    becomeWriter();
    super.change(index, bits, hostWrites);
  }

  private void becomeWriter() {
    if (!isWriter) {
      storage.addWriter();
      isWriter = true;
    }
  }

  @Override
  void release() {
    storage.releaseAfterLaunch(isWriter);
  }
}
