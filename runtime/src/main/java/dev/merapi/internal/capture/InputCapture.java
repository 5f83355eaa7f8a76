package dev.merapi.internal.capture;

import org.jspecify.annotations.Nullable;

/**
 * What a queued call will find in a field or a plain array. It is taken when the call is submitted,
 * or else when the earlier call that writes there ends.
 */
class InputCapture {
  private @Nullable Object value;
  private volatile boolean isTaken;

  static InputCapture of(@Nullable Object value) {
    InputCapture capture = new InputCapture();
    capture.take(value);
    return capture;
  }

  /** Takes a field's value, boxed if it is a primitive, or an array. */
  void take(@Nullable Object present) {
    value = present;
    isTaken = true;
  }

  final boolean isTaken() {
    return isTaken;
  }

  @Nullable Object value() {
    return value;
  }
}
