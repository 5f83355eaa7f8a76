package dev.merapi.internal.device;

/** Places for commands to write the device's clock to. */
public interface Timestamps {
  /** How many places there are. */
  int COUNT = 64;

  /** What a command that has ended wrote, in nanoseconds from an arbitrary origin. */
  long nanos(int index);

  /** The driver's handle, by which commands name these. */
  long handle();
}
