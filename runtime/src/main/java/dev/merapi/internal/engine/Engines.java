package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.Preload;
import dev.merapi.internal.arrays.ArrayStorage;
import dev.merapi.internal.arrays.View;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.PipelineTable;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.context.WatchdogBudget;
import dev.merapi.internal.copy.AddressWindow;
import dev.merapi.internal.copy.HostCopy;
import dev.merapi.internal.copy.Memcpy;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.dispatch.Encoder;
import dev.merapi.internal.dispatch.HostAccess;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.dispatch.Sequencer;
import dev.merapi.internal.dispatch.Streamer;
import dev.merapi.internal.dispatch.Workspace;
import dev.merapi.internal.dispatch.WorkspacePool;
import dev.merapi.internal.residency.Demand;
import dev.merapi.internal.residency.Dispatch;
import dev.merapi.internal.residency.HostWrites;
import dev.merapi.internal.residency.Operands;
import dev.merapi.internal.residency.Placement;
import dev.merapi.internal.residency.PlainResident;
import dev.merapi.internal.residency.ResidentTable;
import dev.merapi.internal.transfer.StagingRing;
import dev.merapi.internal.transfer.TransferPool;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.internal.vulkan.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The engines of this process: one for each usable device that the Vulkan driver offers. */
public final class Engines {
  private static final String WHAT_TO_INSTALL =
      " Merapi needs a driver with Vulkan 1.2, buffer device addresses and 64-bit integers. Install"
          + " your GPU's current driver, and on Linux the Vulkan loader too (libvulkan1 on Debian"
          + " and Ubuntu, vulkan-loader on Fedora). Without a GPU, install Mesa's software driver"
          + " (mesa-vulkan-drivers), or ask for the JVM with -Dmerapi.device=gpu,jvm.";

  private static final AtomicBoolean IS_STARTED = new AtomicBoolean();

  /** The result of looking for devices, which happens once. */
  private static final class Found {
    static final List<Engine> ENGINES;
    static final String REASON;

    static {
      List<Engine> engines = new ArrayList<>();
      StringBuilder reason = new StringBuilder("There is no usable Vulkan device.");
      try {
        for (Adapter adapter : Driver.get().adapters()) {
          if (adapter.isUsable()) {
            engines.add(new Engine(adapter));
          } else {
            reason.append(' ').append(adapter.name()).append(" is too old.");
          }
        }
      } catch (GpuException e) {
        reason.append(' ').append(e.getMessage()).append('.');
      }
      ENGINES = List.copyOf(engines);
      REASON = reason.append(WHAT_TO_INSTALL).toString();
    }
  }

  private Engines() {}

  /** Starts loading Vulkan in the background, and returns at once. */
  public static void start() {
    Driver.get();
    if (!IS_STARTED.getAndSet(true)) {
      Preload.inBackground(Engines::loadClasses);
    }
  }

  private static void loadClasses() {
    Preload.initialize(
        DeviceContext.class,
        Allocator.class,
        PipelineTable.class,
        WatchdogBudget.class,
        Launch.class,
        Workspace.class,
        WorkspacePool.class,
        TransferPool.class,
        LaunchStatus.class,
        StagingRing.class,
        Transfers.class,
        ResidentTable.class,
        Recorder.class,
        Placement.class,
        Encoder.class,
        Sequencer.class,
        Streamer.class,
        HostAccess.class,
        HostWrites.class,
        Operands.class,
        Dispatch.class,
        PlainResident.class,
        Demand.class,
        HostCopy.class,
        AddressWindow.class,
        Memcpy.class,
        ArrayStorage.class,
        View.class,
        DiskCache.class);
  }

  /** The usable devices, in Vulkan's order. Waits until Vulkan is loaded. */
  public static List<Engine> all() {
    return Found.ENGINES;
  }

  /** Why {@link #all} is empty, and what to install. */
  public static String whyNone() {
    return Found.REASON;
  }
}
