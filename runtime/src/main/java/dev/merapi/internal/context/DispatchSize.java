package dev.merapi.internal.context;

/** The numbers of a dispatch that tell how long it may run. */
public interface DispatchSize {
  /** How many axes a grid has. */
  int AXES = 3;

  /** The number of groups, as a double because it may not fit a long. */
  double groupCount();

  /** The 32 bits at this offset of the parameter block. */
  int getInt(int offset);

  /** The 64 bits at this offset of the parameter block. */
  long getLong(int offset);
}
