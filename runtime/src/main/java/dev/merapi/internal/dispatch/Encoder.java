package dev.merapi.internal.dispatch;

import dev.merapi.internal.context.CompiledShader;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.DispatchLog;
import dev.merapi.internal.context.Hazards;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.Commands;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.residency.ArrayArgument;
import dev.merapi.internal.residency.Dispatch;
import dev.merapi.internal.residency.Resident;
import dev.merapi.internal.residency.RowTable;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.program.Abi;
import java.util.ArrayList;
import java.util.List;

/** Turns dispatches into commands, in as many pieces as the device's limits and watchdog need. */
public final class Encoder {
  /** Groups differ in cost, so the time of a few says little about many more. */
  private static final int MOST_GROWTH = 16;

  /** How long a slice should run while other threads are launching, since they wait for it. */
  private static final double SHARED_SLICE_NANOS = 5e6;

  final DispatchLog log;

  private final long[] spillPush = new long[Abi.SPILL_PUSH_BYTES / Long.BYTES];
  private final List<Memory> spilledBlocks = new ArrayList<>();
  private final int[] from = new int[Dispatch.AXES];
  private final int[] to = new int[Dispatch.AXES];
  private final Workspace workspace;
  private final Adapter adapter;

  Encoder(Workspace workspace) {
    this.workspace = workspace;
    log = new DispatchLog(workspace.context.device);
    adapter = workspace.context.device.adapter();
  }

  /** Fills in the header and the addresses of the arrays that have a place. */
  void resolve(Dispatch dispatch) {
    LaunchStatus status = workspace.status;
    dispatch.putLong(Abi.STATUS_ADDRESS, status.address());
    dispatch.putInt(Abi.SITE_BASE, status.siteCount());
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      if (!access.isStreamed()) {
        dispatch.putLong(access.parameter, access.resident().addressOf(access.start));
      }
    }
    if (!dispatch.pipeline().sites.isEmpty()) {
      status.addSites(dispatch.pipeline().sites);
    }
  }

  /** Records a dispatch whose arrays all have a place, after a barrier if it needs one. */
  void record(Dispatch dispatch) {
    Recorder recorder = workspace.recorder();
    boolean followsFaultSites = workspace.status.siteCount() > 0;
    resolve(dispatch);
    double quickGroups = dispatch.pipeline().quickGroups(dispatch);
    double share = dispatch.pipeline().batchShare(dispatch.groupCount() / quickGroups);
    if (dispatch.pipeline().needsTiming(dispatch, share)) {
      runInSlices(dispatch, quickGroups);
      return;
    }
    if (followsFaultSites || visitHazards(dispatch, recorder.hazards, false)) {
      recorder.barrier();
    }
    visitHazards(dispatch, recorder.hazards, true);
    emit(dispatch, 0, 0, dispatch.groups[0], recorder.commands);
    if (recorder.charge(share, workspace.status)) {
      // Many more dispatches may be held back, to be recorded straight after this one.
      workspace.status.poll();
    }
  }

  /** Adds a dispatch's accesses to the hazards, or else says whether any conflicts with them. */
  private static boolean visitHazards(Dispatch dispatch, Hazards hazards, boolean add) {
    for (int i = 0; i < dispatch.accessCount(); i++) {
      ArrayArgument access = dispatch.access(i);
      Resident array = access.resident();
      boolean isTable = array instanceof RowTable;
      // Rows may be anywhere, and narrow elements may be stored by rewriting whole words.
      long start =
          isTable ? Long.MIN_VALUE : array.addressOf(access.footprint.from) & -Integer.BYTES;
      long end =
          isTable
              ? Long.MAX_VALUE
              : Memory.align(array.addressOf(access.footprint.to), Integer.BYTES);
      if (add) {
        hazards.add(start, end, access.writes);
      } else if (hazards.conflict(start, end, access.writes)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Runs a dispatch that may be slow one submission at a time, sizing each by the last one's time.
   */
  private void runInSlices(Dispatch dispatch, double quickGroups) {
    Recorder recorder = workspace.recorder();
    LaunchStatus status = workspace.status;
    CompiledShader pipeline = dispatch.pipeline();
    int axis = 0;
    for (int other = 1; other < Dispatch.AXES; other++) {
      axis = dispatch.groups[other] > dispatch.groups[axis] ? other : axis;
    }
    double groupsPerStep = dispatch.groupCount() / dispatch.groups[axis];
    DeviceContext context = workspace.context;
    // Until the first slice has ended, it is not known whether others are waiting.
    double groups = dispatch.groupCount() <= quickGroups ? quickGroups : quickGroups / MOST_GROWTH;
    long totalNanos = 0;
    recorder.await(recorder.lastBatch(), status);
    for (int start = 0; start < dispatch.groups[axis]; ) {
      status.poll();
      int steps =
          (int)
              Math.min(
                  Math.ceil(Math.max(groups, pipeline.fewestGroups) / groupsPerStep),
                  dispatch.groups[axis] - start);
      emit(dispatch, axis, start, start + steps, recorder.commands);
      int launches = context.launchCount();
      long began = System.nanoTime();
      recorder.await(recorder.lastBatch(), status);
      long nanos = Math.max(System.nanoTime() - began, 1);
      status.check();
      totalNanos += nanos;
      double done = steps * groupsPerStep;
      boolean isShared = launches != context.launchCount();
      double wanted =
          isShared ? SHARED_SLICE_NANOS * done / nanos : pipeline.groupsAt(done / nanos);
      groups = Math.min(wanted, MOST_GROWTH * done);
      start += steps;
    }
    pipeline.measured(dispatch, totalNanos);
    status.wasSlow();
  }

  /** Adds the commands for the groups from {@code first} up to {@code end} along an axis. */
  void emit(Dispatch dispatch, int axis, int first, int end, Commands commands) {
    for (int each = 0; each < Dispatch.AXES; each++) {
      from[each] = each == axis ? first : 0;
      to[each] = each == axis ? end : dispatch.groups[each];
    }
    if (dispatch.spills) {
      spill(dispatch);
    }
    if (log.isOn()) {
      log.begin(commands);
      emitWithinLimits(dispatch, commands);
      log.end(dispatch.pipeline().name, commands);
    } else {
      emitWithinLimits(dispatch, commands);
    }
  }

  private void emitWithinLimits(Dispatch dispatch, Commands commands) {
    for (int z = from[2], depth; z < to[2]; z += depth) {
      depth = Math.min(to[2] - z, adapter.groupCountLimit(2));
      for (int y = from[1], height; y < to[1]; y += height) {
        height = Math.min(to[1] - y, adapter.groupCountLimit(1));
        for (int x = from[0], width; x < to[0]; x += width) {
          width = Math.min(to[0] - x, adapter.groupCountLimit(0));
          dispatch.putInt(Abi.BASE_GROUP, x);
          dispatch.putInt(Abi.BASE_GROUP + Integer.BYTES, y);
          dispatch.putInt(Abi.BASE_GROUP + 2 * Integer.BYTES, z);
          push(dispatch, width, height, depth, commands);
        }
      }
    }
  }

  private void push(Dispatch dispatch, int x, int y, int z, Commands commands) {
    long pipeline = dispatch.pipeline().handle;
    if (dispatch.spills) {
      System.arraycopy(dispatch.block, 0, spillPush, 0, Abi.HEADER_BYTES / Long.BYTES);
      commands.dispatch(pipeline, spillPush, spillPush.length, x, y, z);
    } else {
      commands.dispatch(pipeline, dispatch.block, dispatch.blockWords, x, y, z);
    }
  }

  private void spill(Dispatch dispatch) {
    Memory memory = workspace.context.allocator.mapped((long) dispatch.blockWords * Long.BYTES);
    spilledBlocks.add(memory);
    HostCopy.toNative(dispatch.block, 0, dispatch.blockWords, Kind.I64, memory.hostAddress());
    spillPush[Abi.SPILL_ADDRESS / Long.BYTES] = memory.deviceAddress();
  }

  /** Frees what the commands so far needed. All of them must have ended. */
  void release() {
    for (int i = 0; i < spilledBlocks.size(); i++) {
      spilledBlocks.get(i).free();
    }
    spilledBlocks.clear();
    log.clear();
  }
}
