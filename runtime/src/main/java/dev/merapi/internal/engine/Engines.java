package dev.merapi.internal.engine;

import dev.merapi.GpuException;
import dev.merapi.internal.Preload;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.device.Adapter;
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
        Context.class,
        Allocator.class,
        PipelineTable.class,
        Pace.class,
        Launch.class,
        Workspace.class,
        WorkspacePool.class,
        TransferPool.class,
        Status.class,
        Conveyor.class,
        Transfers.class,
        Residents.class,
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
        Window.class,
        Memcpy.class,
        Storage.class,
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
