package dev.merapi.internal.context;

import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.internal.device.Timestamps;
import dev.merapi.internal.profile.Profiler;
import java.util.ArrayList;
import java.util.List;

/** Times a launch's dispatches by the device's clock, for the {@link Profiler}. */
public final class DispatchLog {
  private final List<Timestamps> stamps = new ArrayList<>();
  private final List<String> names = new ArrayList<>();
  private final OpenDevice device;

  public DispatchLog(OpenDevice device) {
    this.device = device;
  }

  /** Whether dispatches are to be timed. */
  public boolean isOn() {
    return Profiler.ON && device.adapter().nanosPerTick() > 0;
  }

  public void begin(Commands commands) {
    stamp(2 * names.size(), commands);
  }

  public void end(String name, Commands commands) {
    stamp(2 * names.size() + 1, commands);
    names.add(name);
  }

  private void stamp(int index, Commands commands) {
    if (index / Timestamps.COUNT == stamps.size()) {
      stamps.add(device.newTimestamps());
    }
    commands.timestamp(stamps.get(index / Timestamps.COUNT), index % Timestamps.COUNT);
  }

  /** Reports the dispatches so far, taking the last of them to have ended just now. */
  public void report() {
    if (!names.isEmpty()) {
      long shift = System.nanoTime() - nanos(2 * names.size() - 1);
      for (int i = 0; i < names.size(); i++) {
        Profiler.dispatched(names.get(i), nanos(2 * i) + shift, nanos(2 * i + 1) + shift);
      }
      clear();
    }
  }

  private long nanos(int index) {
    return stamps.get(index / Timestamps.COUNT).nanos(index % Timestamps.COUNT);
  }

  public void clear() {
    names.clear();
  }
}
