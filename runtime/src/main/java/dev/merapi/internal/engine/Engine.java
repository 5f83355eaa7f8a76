package dev.merapi.internal.engine;

import dev.merapi.Device.MemoryUse;
import dev.merapi.GpuException;
import dev.merapi.internal.Preload;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.MemoryPools;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.internal.vulkan.Driver;
import dev.merapi.translator.Target;
import dev.merapi.translator.ir.Quirk;
import dev.merapi.translator.program.Shader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One Vulkan device, which is opened when first needed, and again if it is lost. */
public final class Engine {
  private static final String WHAT_TO_INSTALL =
      " Merapi needs a driver with Vulkan 1.2, buffer device addresses and 64-bit integers. Install"
          + " your GPU's current driver, and on Linux the Vulkan loader too (libvulkan1 on Debian"
          + " and Ubuntu, vulkan-loader on Fedora). Without a GPU, install Mesa's software driver"
          + " (mesa-vulkan-drivers), or ask for the JVM with -Dmerapi.device=gpu,jvm.";

  private static final int UNDERSTUDY_PERIOD = 101;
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

  private final Adapter adapter;
  private final Quirks quirks;
  private final AtomicInteger launchCount = new AtomicInteger();

  /** The engine that this is the understudy of, if it is one. */
  private final @Nullable Engine principal;

  private volatile @Nullable Context context;
  private volatile @Nullable CallQueue queue;
  private @Nullable Supplier<OpenDevice> opening;

  Engine(Adapter adapter) {
    this.adapter = adapter;
    quirks = new Quirks(this, adapter);
    principal = null;
  }

  private Engine(Engine principal) {
    this.principal = principal;
    adapter = principal.adapter;
    quirks = principal.quirks;
  }

  /**
   * An engine on the same open device that goes through every step of a launch, but leaves out the
   * commands of nearly every submission. It has its own workspaces, pipelines and queue of calls.
   */
  public Engine understudy() {
    return new Engine(this);
  }

  /** One batch of dispatches in this many really runs, so that the waiting is practised too. */
  int realBatchPeriod() {
    return principal == null ? 1 : UNDERSTUDY_PERIOD;
  }

  /** Starts loading Vulkan in the background, and returns at once. */
  public static void start() {
    Driver.get();
    if (!IS_STARTED.getAndSet(true)) {
      Preload.inBackground(Engine::loadClasses);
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

  /** The name that the driver gives. */
  public String name() {
    return adapter.name();
  }

  /** See {@link Adapter#uuid}. */
  public UUID uuid() {
    return adapter.uuid();
  }

  /** Whether the host's processor does the work. */
  public boolean isSoftware() {
    return adapter.isSoftware();
  }

  /** Higher for the kinds of device that are usually faster. */
  public int rank() {
    return adapter.rank();
  }

  /** What the translator may use. */
  public Target target() {
    return adapter.target();
  }

  /** Those of some quirks that the driver has. This may run a self-test. */
  public Set<Quirk> quirks(Set<Quirk> wanted) {
    return quirks.among(wanted);
  }

  /** See {@link Quirks#checkArithmetic}. */
  void checkArithmetic(Set<Quirk> wanted) {
    quirks.checkArithmetic(wanted);
  }

  /** What the driver tells of its code for a shader with these size arguments, if anything. */
  public Map<String, String> statistics(Shader shader, long[] sizes) {
    Context open = context();
    open.device.enter();
    try {
      return open.device
          .pipelines()
          .statistics(open.pipelines.compile(shader, sizes, false).handle);
    } finally {
      open.device.leave();
    }
  }

  /** What the device's pools hold, which is nothing unless it is open. */
  public MemoryUse memory() {
    Context open = openContext();
    if (open == null) {
      return new MemoryUse(0, 0);
    }
    MemoryPools pools = open.device.memory();
    return new MemoryUse(
        pools.local().used() + pools.shared().used() + pools.host().used(),
        pools.local().reserved() + pools.shared().reserved() + pools.host().reserved());
  }

  /** Starts opening the device in the background, if it is not open, and returns at once. */
  public void open() {
    if (context == null) {
      startOpening();
    }
  }

  private synchronized void startOpening() {
    if (opening == null && openContext() == null) {
      Engine real = principal;
      opening = real == null ? adapter.startOpening() : () -> real.context().device;
    }
  }

  private @Nullable Context openContext() {
    Context current = context;
    return current == null || current.device.isClosed() ? null : current;
  }

  Context context() {
    Context current = openContext();
    return current != null ? current : finishOpening();
  }

  private synchronized Context finishOpening() {
    startOpening();
    Supplier<OpenDevice> device = opening;
    if (device != null) {
      opening = null;
      context = new Context(this, device.get());
    }
    return Objects.requireNonNull(context);
  }

  /** How many launches have begun, modulo the range of an int. */
  public int launchCount() {
    return launchCount.get();
  }

  void countLaunch() {
    launchCount.incrementAndGet();
  }

  /** Waits for the calls that this thread has queued. */
  public void awaitCallsOfThisThread() {
    CallQueue calls = queue;
    if (calls != null) {
      calls.awaitCallsOfThisThread();
    }
  }

  /** Begins a launch that the calling thread will wait for. */
  public Launch begin() {
    return new Launch(context(), null);
  }

  /** Queues a call. Its failure, of any kind, comes through the future. */
  public CompletableFuture<@Nullable Object> submit(QueuedCall call) {
    CallQueue calls = queue;
    return (calls != null ? calls : createQueue()).submit(call);
  }

  private synchronized CallQueue createQueue() {
    if (queue == null) {
      queue = new CallQueue(this);
    }
    return queue;
  }

  /** Whether the device has plenty of room for this many more bytes. */
  public boolean hasRoomFor(long bytes) {
    return memory().used() + bytes < context().allocator.capacity() / 4;
  }
}
