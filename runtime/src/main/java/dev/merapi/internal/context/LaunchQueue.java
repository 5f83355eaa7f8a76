package dev.merapi.internal.context;

/** What a launch needs of the queue that runs it. */
public interface LaunchQueue {
  /** The recorder that the queue's launches share on a device, so that they go in one batch. */
  Recorder recorder(DeviceContext context);

  /**
   * Keeps a call that is taking long from holding up the futures of those before it.
   *
   * @param mayRecord false if the call is in the middle of waiting for a batch
   */
  void settleEarlierCalls(boolean mayRecord);
}
