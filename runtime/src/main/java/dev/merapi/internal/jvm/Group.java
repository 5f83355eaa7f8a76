package dev.merapi.internal.jvm;

import dev.merapi.KernelCompileException;
import dev.merapi.kernel.spi.GridPoint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the invocations of one group, one at a time. Each runs until it ends or must wait for
 * others, and then passes the turn on; only one that waits keeps a thread. Whoever has the turn may
 * touch the group's state, and passing it orders memory.
 */
final class Group {
  private enum State {
    NEW,
    RUNNING,
    GATHERING,
    AT_BARRIER,
    DONE
  }

  private final GridRun grid;
  private final JvmLaunch launch;
  private final int[] id;
  private final List<Point> points = new ArrayList<>();
  private final Deque<Point> ready = new ArrayDeque<>();
  private final List<Object> sharedArrays = new ArrayList<>();
  private final CountDownLatch done = new CountDownLatch(1);

  /** The first point of the subgroup whose turn it is. */
  private int subgroupStart;

  Group(GridRun grid, JvmLaunch launch, int[] id) {
    this.grid = grid;
    this.launch = launch;
    this.id = id;
    for (int index = 0; index < grid.localCount(); index++) {
      points.add(new Point(index));
    }
  }

  void run() {
    enterSubgroup(0);
    work(next());
    launch.await(done);
  }

  /** Runs new invocations on this thread for as long as it is their turn. */
  private void work(@Nullable Point first) {
    Point point = first;
    for (; point != null && point.state == State.NEW; point = next()) {
      point.run();
    }
    if (point == null) {
      done.countDown();
    } else {
      point.resume();
    }
  }

  /** Returns whose turn it is, or null if all are done. */
  private @Nullable Point next() {
    while (ready.isEmpty() && !launch.hasFailed() && !releaseLanes()) {
      if (subgroupStart + grid.subgroupSize() < points.size()) {
        enterSubgroup(subgroupStart + grid.subgroupSize());
      } else if (!releaseBarrier()) {
        return null;
      }
    }
    if (!launch.hasFailed()) {
      return ready.remove();
    }
    // Each invocation that holds a thread must wake to unwind.
    return points.stream()
        .filter(point -> point.state != State.NEW && point.state != State.DONE)
        .findFirst()
        .orElse(null);
  }

  private List<Point> subgroup() {
    return points.subList(
        subgroupStart, Math.min(subgroupStart + grid.subgroupSize(), points.size()));
  }

  private void enterSubgroup(int start) {
    subgroupStart = start;
    for (Point point : subgroup()) {
      if (point.state != State.DONE) {
        ready.add(point);
      }
    }
  }

  /** Completes the subgroup operation that is furthest behind; false if no lane waits for one. */
  private boolean releaseLanes() {
    for (Point point : subgroup()) {
      if (point.state == State.GATHERING) {
        int order = ready.isEmpty() ? 0 : point.compareTo(ready.element());
        if (order < 0) {
          ready.clear();
        }
        if (order <= 0) {
          ready.add(point);
        }
      }
    }
    @Nullable Object[] values = new Object[grid.subgroupSize()];
    for (Point point : ready) {
      values[point.index - subgroupStart] = point.contribution;
      point.gathered = values;
    }
    return !ready.isEmpty();
  }

  /** Lets the group pass the barrier that it waits at; false if it has ended instead. */
  private boolean releaseBarrier() {
    if (points.stream().allMatch(point -> point.state == State.DONE)) {
      return false;
    }
    Point waiting =
        points.stream().filter(point -> point.state == State.AT_BARRIER).findFirst().orElseThrow();
    if (points.stream()
        .anyMatch(point -> point.state != State.AT_BARRIER || point.compareTo(waiting) != 0)) {
      KernelCompileException refusal =
          new KernelCompileException(
              "Not every invocation of the group reaches this barrier. Move it out of the condition or loop that differs between them.");
      refusal.setStackTrace(Objects.requireNonNull(waiting.thread).getStackTrace());
      launch.fail(refusal);
    }
    enterSubgroup(0);
    return true;
  }

  private final class Point implements GridPoint {
    private final int index;
    private final int[] localId = new int[3];
    private State state = State.NEW;
    private @Nullable Thread thread;
    private @Nullable Progress progress;
    private @Nullable Object contribution;
    private @Nullable Object @Nullable [] gathered;
    private int sharedCount;
    private volatile boolean resumed;

    Point(int index) {
      this.index = index;
      int rest = index;
      for (int axis = 0; axis < 3; axis++) {
        localId[axis] = rest % grid.localSize(axis);
        rest /= grid.localSize(axis);
        if ((long) id[axis] * grid.localSize(axis) + localId[axis] >= grid.size(axis)) {
          state = State.DONE;
        }
      }
    }

    void run() {
      state = State.RUNNING;
      thread = Thread.currentThread();
      progress = Progress.current();
      progress.leave(0);
      launch.attempt(() -> grid.invoke(this));
      state = State.DONE;
    }

    void resume() {
      resumed = true;
      LockSupport.unpark(thread);
    }

    int compareTo(Point other) {
      return Objects.requireNonNull(progress).compareTo(Objects.requireNonNull(other.progress));
    }

    private void waitAs(State waiting) {
      state = waiting;
      Point next = Objects.requireNonNull(next());
      if (next.state == State.NEW) {
        launch.start(() -> work(next), new CountDownLatch(1));
      } else {
        next.resume();
      }
      while (!resumed) {
        LockSupport.park(this);
      }
      resumed = false;
      state = State.RUNNING;
      JvmLaunch.poll();
    }

    @Override
    public void barrier() {
      grid.requireWholeGroups();
      waitAs(State.AT_BARRIER);
    }

    @Override
    public @Nullable Object[] gather(Object value) {
      contribution = value;
      waitAs(State.GATHERING);
      return Objects.requireNonNull(gathered);
    }

    @Override
    @SuppressWarnings("unchecked") // Every invocation asks for the same arrays in the same order.
    public <A> A shared(Supplier<A> create) {
      if (sharedCount == sharedArrays.size()) {
        sharedArrays.add(create.get());
      }
      return (A) sharedArrays.get(sharedCount++);
    }

    @Override
    public int size(int axis) {
      return grid.size(axis);
    }

    @Override
    public int localSize(int axis) {
      return grid.localSize(axis);
    }

    @Override
    public int localId(int axis) {
      return localId[axis];
    }

    @Override
    public int groupId(int axis) {
      return id[axis];
    }

    @Override
    public int subgroupSize() {
      return grid.subgroupSize();
    }
  }
}
