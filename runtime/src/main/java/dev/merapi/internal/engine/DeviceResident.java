package dev.merapi.internal.engine;

/** A device array, held by a launch. */
final class DeviceResident extends Resident {
  private final Storage storage;
  private boolean isWriter;

  DeviceResident(Storage storage, TransferPool device) {
    super(storage.kind, storage.length);
    this.storage = storage;
    memory = storage.acquire(device);
  }

  @Override
  void use(boolean writes, long epoch) {
    if (writes) {
      becomeWriter();
    }
    super.use(writes, epoch);
  }

  @Override
  void change(int index, long bits, HostWrites hostWrites) {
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
    storage.release(isWriter);
  }
}
