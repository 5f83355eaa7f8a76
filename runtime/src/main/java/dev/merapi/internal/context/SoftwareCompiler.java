package dev.merapi.internal.context;

import dev.merapi.internal.device.Batch;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.device.OpenDevice;
import org.lwjgl.system.MemoryUtil;

/**
 * Makes a software driver finish a pipeline before any launch uses it.
 *
 * <p>Lavapipe leaves most of its compiling to a pipeline's first dispatch, and does it on the
 * device's one queue. So that dispatch is an empty one, between two commands that raise and lower a
 * flag, which tells every launch that waits meanwhile to stop its clock.
 */
final class SoftwareCompiler {
  private final DeviceContext context;
  private final Memory flag;
  private final Batch batch;

  SoftwareCompiler(DeviceContext context) {
    this.context = context;
    OpenDevice device = context.device;
    flag = context.allocator.mapped(Integer.BYTES);
    MemoryUtil.memPutInt(flag.hostAddress(), 0);
    batch = device.newComputeLane().newBatch(1);
  }

  synchronized void finish(long pipeline, int pushBytes) {
    long[] push = new long[(pushBytes + Long.BYTES - 1) / Long.BYTES];
    Commands commands = new Commands();
    commands.fill(flag, 0, Integer.BYTES, 1);
    commands.barrier();
    commands.dispatch(pipeline, push, push.length, 0, 0, 0);
    commands.barrier();
    commands.fill(flag, 0, Integer.BYTES, 0);
    batch.submit(commands);
    context.await(batch, null);
  }

  /** Whether the device's queue is held up by compiling. */
  boolean isBusy() {
    return MemoryUtil.memGetInt(flag.hostAddress()) != 0;
  }
}
