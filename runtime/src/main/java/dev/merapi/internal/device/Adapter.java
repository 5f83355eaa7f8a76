package dev.merapi.internal.device;

import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.program.ShaderSize;
import java.util.UUID;
import java.util.function.Supplier;

/** A physical device: what it is, and what it offers within what the settings allow. */
public interface Adapter {
  /** The name that the driver gives. */
  String name();

  /** What tells this device from others of its model, in every process and API. */
  UUID uuid();

  /** A prefix for file names that changes with the device's model and its driver's version. */
  String identity();

  /** Whether it has Vulkan 1.2, buffer device addresses and 64-bit integers. */
  boolean isUsable();

  /** Whether the host's processor does the work. */
  boolean isSoftware();

  /** Higher for the kinds of device that are usually faster. */
  int rank();

  /** How many multiprocessors it has, or a guess from its kind if the driver does not say. */
  int processors();

  /** What the translator may use. */
  Target target();

  /** The largest shader that its driver compiles in good time. */
  ShaderSize shaderLimit();

  /** The period of the device's clock, or 0 if it has none. */
  double nanosPerTick();

  /** The most groups along an axis in one dispatch. */
  int groupCountLimit(int axis);

  /** The most invocations along an axis in one group. */
  int groupSizeLimit(int axis);

  /** Starts opening the device. The supplier waits for it, or throws {@code GpuException}. */
  Supplier<OpenDevice> startOpening();
}
