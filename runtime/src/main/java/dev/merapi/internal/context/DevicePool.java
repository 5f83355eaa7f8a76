package dev.merapi.internal.context;

import dev.merapi.internal.Pool;

/** Lends objects that belong to an open device, and keeps the device entered while one is out. */
public abstract class DevicePool<T> {
  public final DeviceContext context;

  private final Pool<T> idle = new Pool<>();

  public DevicePool(DeviceContext context) {
    this.context = context;
  }

  /** Makes one more, when none is idle. */
  protected abstract T create();

  /** Drops whatever its last user left unfinished. */
  protected abstract void reset(T used);

  /** Enters the device, and lends the caller an object until {@link #giveBack}. */
  public final T borrow() {
    context.device.enter();
    try {
      T reused = idle.poll();
      return reused != null ? reused : create();
    } catch (RuntimeException | Error e) {
      context.device.leave();
      throw e;
    }
  }

  public final void giveBack(T used) {
    reset(used);
    idle.add(used);
    context.device.leave();
  }
}
