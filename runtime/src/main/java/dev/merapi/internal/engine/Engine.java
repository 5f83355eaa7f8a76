package dev.merapi.internal.engine;

import dev.merapi.Device.MemoryUse;
import dev.merapi.internal.context.DeviceContext;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.device.MemoryPools;
import dev.merapi.internal.device.OpenDevice;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.dispatch.WorkspacePool;
import dev.merapi.internal.queue.CallQueue;
import dev.merapi.internal.queue.QueuedCall;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.program.Shader;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One device, which is opened when first needed, and again if it is lost. */
public final class Engine {

  /** One batch of dispatches in this many really runs, so that the waiting is practised too. */
  private static final int UNDERSTUDY_PERIOD = 101;

  private final Adapter adapter;
  private final Quirks quirks;

  /** The engine that this is the understudy of, if it is one. */
  private final @Nullable Engine principal;

  private volatile @Nullable WorkspacePool workspaces;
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

  /** As {@link #quirks}, but throws if the driver's arithmetic is wrong beyond repair. */
  private Set<Quirk> checkedQuirks(Set<Quirk> wanted) {
    quirks.checkArithmetic(wanted);
    return quirks.among(wanted);
  }

  /** What the driver tells of its code for a shader with these size arguments, if anything. */
  public Map<String, String> statistics(Shader shader, long[] sizes) {
    DeviceContext open = context();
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
    WorkspacePool open = openWorkspaces();
    if (open == null) {
      return new MemoryUse(0, 0);
    }
    MemoryPools pools = open.context.device.memory();
    return new MemoryUse(
        pools.local().used() + pools.shared().used() + pools.host().used(),
        pools.local().reserved() + pools.shared().reserved() + pools.host().reserved());
  }

  /** Starts opening the device in the background, if it is not open, and returns at once. */
  public void open() {
    if (workspaces == null) {
      startOpening();
    }
  }

  private synchronized void startOpening() {
    if (opening == null && openWorkspaces() == null) {
      Engine real = principal;
      opening = real == null ? adapter.startOpening() : () -> real.context().device;
    }
  }

  private @Nullable WorkspacePool openWorkspaces() {
    WorkspacePool current = workspaces;
    return current == null || current.context.device.isClosed() ? null : current;
  }

  /** Opens the device if need be, as does {@link #context}. */
  WorkspacePool workspaces() {
    WorkspacePool current = openWorkspaces();
    return current != null ? current : finishOpening();
  }

  DeviceContext context() {
    return workspaces().context;
  }

  private synchronized WorkspacePool finishOpening() {
    startOpening();
    Supplier<OpenDevice> device = opening;
    if (device != null) {
      opening = null;
      int period = principal == null ? 1 : UNDERSTUDY_PERIOD;
      workspaces = new WorkspacePool(new DeviceContext(device.get(), this::checkedQuirks, period));
    }
    return Objects.requireNonNull(workspaces);
  }

  /** How many launches have begun, modulo the range of an int. */
  public int launchCount() {
    WorkspacePool open = workspaces;
    return open == null ? 0 : open.context.launchCount();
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
    return new Launch(workspaces(), null);
  }

  /** Queues a call. Its failure, of any kind, comes through the future. */
  public CompletableFuture<@Nullable Object> submit(QueuedCall call) {
    CallQueue calls = queue;
    return (calls != null ? calls : createQueue()).submit(call);
  }

  private synchronized CallQueue createQueue() {
    if (queue == null) {
      queue = new CallQueue(adapter, this::workspaces);
    }
    return queue;
  }

  /** How many groups the device runs at once, as its launches tell their plans. */
  public int processors() {
    return adapter.processors();
  }

  /** Whether the device has plenty of room for this many more bytes. */
  public boolean hasRoomFor(long bytes) {
    return memory().used() + bytes < context().allocator.capacity() / 4;
  }
}
