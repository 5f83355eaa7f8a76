package dev.merapi;

import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.engine.Rig;
import dev.merapi.internal.launch.EngineBackend;

/** The best Vulkan device, opened once more under a setting of its own. */
record SeparateDevice(Engine engine, Device device) implements AutoCloseable {
  static SeparateDevice with(String property, String value) {
    Engine engine = Rig.separateEngine(property, value);
    return new SeparateDevice(engine, new Device(new EngineBackend(engine)));
  }

  <R> R check(Call<R> call) {
    return Oracle.check(device, call);
  }

  @Override
  public void close() {
    Rig.close(engine);
  }
}
