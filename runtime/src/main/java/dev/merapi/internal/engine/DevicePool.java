package dev.merapi.internal.engine;

/** Lends objects that belong to an open device, and keeps the device entered while one is out. */
abstract class DevicePool<T> {
  final Context context;

  private final Pool<T> idle = new Pool<>();

  DevicePool(Context context) {
    this.context = context;
  }

  /** Makes one more, when none is idle. */
  protected abstract T create();

  /** Drops whatever its last user left unfinished. */
  protected abstract void reset(T used);

  /** Enters the device, and lends the caller an object until {@link #giveBack}. */
  final T borrow() {
    context.device.enter();
    try {
      T reused = idle.poll();
      return reused != null ? reused : create();
    } catch (RuntimeException | Error e) {
      context.device.leave();
      throw e;
    }
  }

  final void giveBack(T used) {
    reset(used);
    idle.add(used);
    context.device.leave();
  }
}
