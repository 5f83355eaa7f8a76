package dev.merapi.internal.dispatch;

import dev.merapi.internal.context.KernelFault;
import dev.merapi.internal.copy.Baseline;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.residency.ArrayArgument;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.internal.residency.Dispatch;
import dev.merapi.internal.residency.PlainResident;
import dev.merapi.internal.transfer.StagingRing;
import dev.merapi.internal.transfer.StagingSlot;
import org.jspecify.annotations.Nullable;

/**
 * Runs a dispatch in parts, on arrays that stay in the Java heap.
 *
 * <p>Each part's windows are copied to staging memory, and what the shader wrote is copied back
 * while later parts are on their way. A shader works on staging memory directly if it touches each
 * element once, and otherwise on a mirror in device memory. It is given the address at which the
 * array would start if all of it were there.
 */
public final class Streamer {
  private final Commands downloads = new Commands();
  private final Workspace workspace;

  Streamer(Workspace workspace) {
    this.workspace = workspace;
  }

  static boolean isNeeded(Dispatch dispatch) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      if (dispatch.access(i).isStreamed()) {
        return true;
      }
    }
    return false;
  }

  /** Runs the dispatch to its end, after everything recorded before it. */
  void run(Dispatch dispatch) {
    workspace.hostWrites.enter();
    try {
      runParts(dispatch);
    } catch (RuntimeException | Error early) {
      // Parts may still be running: one that faulted may not have written its operands yet.
      workspace.transfers.abandon();
      if (early instanceof KernelFault) {
        workspace.status.check();
      }
      throw early;
    } finally {
      workspace.hostWrites.leave();
    }
  }

  private void runParts(Dispatch dispatch) {
    StagingRing conveyor = workspace.conveyor;
    int axis = Math.max(dispatch.windowAxis, 0);
    int groups = dispatch.groups[axis];
    long bytesPerStep = bytesPerStep(dispatch);
    workspace.encoder.resolve(dispatch);
    logCopies(dispatch);
    for (int first = 0, end; first < groups; first = end) {
      workspace.status.poll();
      long steps = bytesPerStep == 0 ? groups : Math.max(conveyor.loadBytes() / bytesPerStep, 1);
      end = (int) Math.min(first + steps, groups);
      StagingSlot slot = conveyor.take(load(dispatch, first, end, null));
      downloads.clear();
      load(dispatch, first, end, slot);
      workspace.encoder.emit(dispatch, axis, first, end, slot.work);
      if (!downloads.isEmpty()) {
        slot.work.barrier();
        slot.work.addAll(downloads);
      }
      conveyor.send(workspace.status);
    }
    workspace.transfers.finish();
  }

  private void logCopies(Dispatch dispatch) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.hasOwnWindows()) {
        Object array = ((PlainResident) access.resident()).array();
        workspace.transfers.log.add(
            array, true, access.coverage() == Coverage.OVERWRITE ? 0 : access.bytes());
        workspace.transfers.log.add(array, false, access.writes ? access.bytes() : 0);
      }
    }
  }

  private static long bytesPerStep(Dispatch dispatch) {
    long bytes = 0;
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.hasOwnWindows()) {
        bytes += access.footprint.stride * access.resident().kind.bytes();
      }
    }
    return bytes;
  }

  /** Lays out the windows of some groups, in a slot if one is given, and returns their size. */
  private long load(Dispatch dispatch, int first, int end, @Nullable StagingSlot slot) {
    long size = 0;
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.hasOwnWindows()) {
        int elementBytes = access.resident().kind.bytes();
        long from = access.footprint.windowFrom(first);
        int count = (int) Math.max(access.footprint.windowTo(end) - from, 0);
        // Wide accesses rely on each element's alignment being what it is in the whole array.
        long start = size + from * elementBytes % Memory.ALIGNMENT;
        size = Memory.align(start + (long) count * elementBytes, Memory.ALIGNMENT);
        if (slot != null) {
          Memory used = loadWindow(dispatch, access, (int) from, count, slot, start);
          point(dispatch, access, used.deviceAddress() + start - from * elementBytes);
        }
      }
    }
    return Math.max(size, Memory.ALIGNMENT);
  }

  /** Adds the copies of one window, and returns the memory in which the shader finds it. */
  private Memory loadWindow(
      Dispatch dispatch, ArrayArgument access, int from, int count, StagingSlot slot, long start) {
    PlainResident array = (PlainResident) access.resident();
    Memory staging = slot.staging();
    long bytes = (long) count * array.kind.bytes();
    boolean wantsMirror =
        !access.isTouchedOnce(dispatch) && !workspace.context.allocator.isUnified();
    Memory mirror = wantsMirror && count > 0 ? slot.mirror() : null;
    boolean uploads = access.coverage() != Coverage.OVERWRITE;
    boolean needsBaseline = access.coverage() == Coverage.PARTIAL && array.mayBeShared();
    for (int next = from, end = from + count; next < end; ) {
      Baseline baseline =
          needsBaseline ? slot.baselines.take(array.array(), array.kind, next, end) : null;
      Object data = baseline != null ? baseline.updatedBy(array.atomics) : array.array();
      int part = (baseline != null ? baseline.end() : end) - next;
      long address = staging.hostAddress() + start + (long) (next - from) * array.kind.bytes();
      if (uploads) {
        slot.in.add(data, next, part, array.kind, address);
      }
      if (access.writes) {
        slot.out.add(data, next, part, array.kind, address);
      }
      next += part;
    }
    if (mirror != null && uploads) {
      slot.transfers.copy(staging, start, mirror, start, bytes);
    }
    if (mirror != null && access.writes) {
      downloads.copy(mirror, start, staging, start, bytes);
    }
    return mirror != null ? mirror : staging;
  }

  private static void point(Dispatch dispatch, ArrayArgument first, long base) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (access.twin == first) {
        dispatch.putLong(
            access.parameter, base + (long) access.start * access.resident().kind.bytes());
      }
    }
  }
}
