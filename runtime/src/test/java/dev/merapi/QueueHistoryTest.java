package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.merapi.internal.engine.Engine;
import dev.merapi.internal.engine.Rig;
import dev.merapi.internal.launch.EngineBackend;
import dev.merapi.kernel.IntArray;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/**
 * Plays random histories of submits, launches, host accesses, failures and cancellations on several
 * devices, and beside them the same histories as direct calls. {@code -Dhistories=N} plays more.
 */
class QueueHistoryTest {
  private static final int LENGTH = 8;
  private static final int STEPS = 120;
  private static final Engine SECOND = Rig.separateEngine("merapi.queues", "1");
  private static final List<Device> DEVICES =
      List.of(Gpu.device(), Gpu.device(), new Device(new EngineBackend(SECOND)), Gpu.jvm());

  @AfterAll
  static void closeSecondDevice() {
    Rig.close(SECOND);
  }

  static final class Particle {
    int x;
    int mass = 1;
  }

  record Point(int x, int y) {}

  static final class Buffers {
    int step;
    int[] front = new int[LENGTH];
    int[] back = new int[LENGTH];

    void advance(int[] in, int divisor) {
      for (@Parallel int i = 0; i < LENGTH; i++) {
        back[i] = (3 * back[i] + front[i] + in[i] + step) / divisor;
      }
    }

    void swap() {
      int[] old = front;
      front = back;
      back = old;
    }

    int tick(int[] out, int divisor) {
      for (@Parallel int i = 0; i < LENGTH; i++) {
        out[i] = (3 * out[i] + step) / divisor;
      }
      return ++step;
    }
  }

  static void mix(int[] in, int[] out, int divisor) {
    for (@Parallel int i = 0; i < LENGTH; i++) {
      out[i] = (3 * out[i] + in[i] + 1) / divisor;
    }
  }

  static void upload(int[] in, IntArray out, int divisor) {
    for (@Parallel int i = 0; i < LENGTH; i++) {
      out.set(i, (3 * out.get(i) + in[i]) / divisor);
    }
  }

  static void pass(IntArray in, IntArray out, int divisor) {
    for (@Parallel int i = 0; i < LENGTH; i++) {
      out.set(i, (5 * out.get(i) + in.get(i)) / divisor);
    }
  }

  static int total(IntArray in, int[][] rows, int divisor) {
    @Reduce int sum = 0;
    for (@Parallel int i = 0; i < LENGTH; i++) {
      sum += (in.get(i) + rows[0][i] - 2 * rows[1][i]) / divisor;
    }
    return sum;
  }

  static void move(Particle[] particles, Buffers by, int divisor) {
    for (@Parallel int i = 0; i < particles.length; i++) {
      particles[i].x = (3 * particles[i].x + particles[i].mass + by.step) / divisor;
    }
  }

  static void plot(Particle[] particles, Point[] points, int divisor) {
    for (@Parallel int i = 0; i < particles.length; i++) {
      points[i] = new Point((points[i].y() + particles[i].x) / divisor, points[i].x());
    }
  }

  static void read(Point[] points, Particle one, int[] out, int divisor) {
    for (@Parallel int i = 0; i < LENGTH; i++) {
      out[i] = (out[i] + points[i].x() + one.x) / divisor;
    }
  }

  /** Everything that a history touches. A place is the name of a part of it. */
  private static final class World {
    /** The last is long enough to be captured on the device. */
    final int[][] plain = {new int[LENGTH], new int[LENGTH], new int[1 << 16]};

    final int[][] rows = {plain[0], plain[1]};
    final Buffers buffers = new Buffers();
    final Particle[] all = Stream.generate(Particle::new).limit(LENGTH).toArray(Particle[]::new);
    final Particle[][] groups = {all, Arrays.copyOf(all, LENGTH / 2)};
    final Point[] points = Collections.nCopies(LENGTH, new Point(1, 2)).toArray(Point[]::new);
    final IntArray[] resident;

    World(Device device) {
      resident = new IntArray[] {device.ints(LENGTH), device.ints(LENGTH)};
    }

    Object look(String place) {
      int index = place.charAt(place.length() - 1) - '0';
      return switch (place.replaceAll("\\d", "")) {
        case "plain" -> Arrays.copyOf(plain[index], LENGTH);
        case "resident" -> resident[index].toArray();
        case "step" -> buffers.step;
        case "buffers" -> new int[][] {buffers.front, buffers.back};
        case "x" -> Stream.of(all).mapToInt(particle -> particle.x).toArray();
        default -> points;
      };
    }
  }

  private static final List<String> PLACES =
      List.of(
          "plain0", "plain1", "plain2", "resident0", "resident1", "step", "buffers", "x", "points");

  private record Job(Function<World, Call<?>> call, List<String> reads, List<String> writes) {
    Stream<String> uses() {
      return Stream.concat(reads.stream(), writes.stream());
    }
  }

  /** A future that nobody has waited for. A call that must fail has the failure's number. */
  private record Pending(CompletableFuture<?> future, Job job, Object value, int failure) {}

  private static final class History {
    final Random random;
    final World actual = new World(Gpu.device());
    final World expected = new World(Gpu.jvm());
    final List<Pending> pending = new ArrayList<>();

    /**
     * The outputs of the one failure that has not been reported, which is number {@link #failures}.
     */
    final Set<String> spoiled = new HashSet<>();

    /** Device arrays that a stopped or failed call may have written in part. */
    final Set<String> undefined = new HashSet<>();

    int failures;
    int hostValue;

    History(long seed) {
      random = new Random(seed);
    }

    void play() {
      for (int step = 0; step < STEPS; step++) {
        switch (random.nextInt(10)) {
          case 0 -> launch();
          case 1 -> compare(PLACES.get(random.nextInt(PLACES.size())));
          case 2, 3, 4 -> changeOnHost();
          default -> submit();
        }
      }
      List.copyOf(pending).forEach(this::await);
      PLACES.forEach(this::compare);
      Stream.of(actual.resident).forEach(IntArray::close);
    }

    Job job(int divisor) {
      int a = random.nextInt(3);
      int b = (a + 1 + random.nextInt(2)) % 3;
      int c = random.nextInt(2);
      return switch (random.nextInt(9)) {
        case 0 ->
            new Job(
                w -> Call.of(QueueHistoryTest::mix, w.plain[a], w.plain[b], divisor),
                List.of("plain" + a),
                List.of("plain" + b));
        case 1 ->
            new Job(
                w -> Call.of(QueueHistoryTest::upload, w.plain[a], w.resident[c], divisor),
                List.of("plain" + a),
                List.of("resident" + c));
        case 2 ->
            new Job(
                w -> Call.of(QueueHistoryTest::pass, w.resident[1 - c], w.resident[c], divisor),
                List.of("resident" + (1 - c)),
                List.of("resident" + c));
        case 3 ->
            new Job(
                w -> Call.of(QueueHistoryTest::total, w.resident[c], w.rows, divisor),
                List.of("resident" + c, "plain0", "plain1"),
                List.of());
        case 4 ->
            new Job(
                w -> Call.of(w.buffers::tick, w.plain[a], divisor),
                List.of(),
                List.of("step", "plain" + a));
        case 5 ->
            new Job(
                w -> Call.of(w.buffers::advance, w.plain[a], divisor),
                List.of("step", "plain" + a),
                List.of("buffers"));
        case 6 ->
            new Job(
                w -> Call.of(QueueHistoryTest::move, w.groups[c], w.buffers, divisor),
                List.of("step"),
                List.of("x"));
        case 7 ->
            new Job(
                w -> Call.of(QueueHistoryTest::plot, w.groups[c], w.points, divisor),
                List.of("x"),
                List.of("points"));
        default ->
            new Job(
                w -> Call.of(QueueHistoryTest::read, w.points, w.all[a], w.plain[b], divisor),
                List.of("points", "x"),
                List.of("plain" + b));
      };
    }

    Device device() {
      return DEVICES.get(random.nextInt(DEVICES.size()));
    }

    /** Whether a job must inherit the failure. If not, its device arrays are made well defined. */
    boolean inherits(Job job) {
      boolean inherits = job.uses().anyMatch(spoiled::contains);
      if (!inherits) {
        job.uses().forEach(this::define);
      }
      return inherits;
    }

    void define(String place) {
      if (undefined.remove(place) && place.startsWith("resident")) {
        int index = place.endsWith("0") ? 0 : 1;
        actual.resident[index].copyFrom(expected.resident[index].toArray());
      }
    }

    void submit() {
      boolean faults = spoiled.isEmpty() && random.nextInt(12) == 0;
      Job job = job(faults ? 0 : 1);
      boolean inherits = inherits(job);
      CompletableFuture<?> future = device().submit(job.call().apply(actual));
      if (!inherits && random.nextInt(8) == 0 && stop(future)) {
        undefined.addAll(job.writes());
      } else if (faults || inherits) {
        failures += faults ? 1 : 0;
        spoiled.addAll(job.writes());
        undefined.addAll(job.writes());
        pending.add(new Pending(future, job, null, failures));
      } else {
        pending.add(new Pending(future, job, callDirectly(job), 0));
      }
      if (random.nextBoolean()) {
        var unused = future.thenRun(() -> {});
      }
    }

    boolean stop(CompletableFuture<?> future) {
      LockSupport.parkNanos(random.nextInt(3) * 20_000L);
      return switch (random.nextInt(3)) {
        case 0 -> future.cancel(true);
        case 1 -> future.complete(null);
        default -> future.completeExceptionally(new IllegalStateException());
      };
    }

    Object callDirectly(Job job) {
      return job.call().apply(expected).invocation().callDirectly();
    }

    void launch() {
      Job job = job(1);
      Device device = device();
      if (inherits(job)) {
        assertThat(catchThrowable(() -> device.run(job.call().apply(actual))))
            .isInstanceOf(ArithmeticException.class);
        spoiled.clear();
      } else {
        Object value = device.run(job.call().apply(actual));
        assertThat(value).isEqualTo(callDirectly(job));
      }
    }

    void await(Pending call) {
      pending.remove(call);
      CompletableFuture<?> future = call.future();
      if (call.failure() == 0) {
        Object value = future.join();
        assertThat(value).isEqualTo(call.value());
        return;
      }
      Throwable thrown =
          switch (random.nextInt(4)) {
            case 0 -> catchThrowable(future::get).getCause();
            case 1 -> catchThrowable(future.thenApply(value -> value)::join).getCause();
            case 2 -> catchThrowable(CompletableFuture.allOf(future)::join).getCause();
            default -> future.handle((value, failure) -> failure).join();
          };
      assertThat(thrown).isInstanceOf(ArithmeticException.class);
      if (call.failure() == failures) {
        spoiled.clear();
      }
    }

    /** Takes a place back from the calls that write it. */
    void awaitWriters(String place) {
      if (!place.startsWith("resident")) {
        pending.stream()
            .filter(call -> call.job().writes().contains(place))
            .toList()
            .forEach(this::await);
        return;
      }
      if (spoiled.contains(place)) {
        assertThat(catchThrowable(() -> actual.look(place)))
            .isInstanceOf(ArithmeticException.class);
        spoiled.clear();
      }
      define(place);
    }

    void compare(String place) {
      awaitWriters(place);
      assertThat(actual.look(place)).as(place).isEqualTo(expected.look(place));
    }

    void changeOnHost() {
      // No kernel stores such a value, so a store is always a change.
      int value = hostValue += 1000;
      int index = random.nextInt(LENGTH);
      int a = random.nextInt(3);
      switch (random.nextInt(8)) {
        case 0 -> change("plain" + a, w -> w.plain[a][index] = value);
        case 1 -> change("resident" + a % 2, w -> w.resident[a % 2].set(index, value));
        case 2 -> change("", w -> w.buffers.step = value);
        case 3 -> change("", w -> w.all[index].mass = value);
        case 4 -> change("", w -> Collections.reverse(Arrays.asList(w.rows)));
        case 5 -> change("x", w -> w.all[index].x = value);
        case 6 -> change("buffers", w -> w.buffers.swap());
        default -> change("points", w -> w.points[index] = new Point(value, a));
      }
    }

    void change(String owned, Consumer<World> change) {
      awaitWriters(owned);
      change.accept(actual);
      change.accept(expected);
    }
  }

  @Test
  void aHistoryDoesWhatItWouldInOrder() {
    for (int seed = 0; seed < Integer.getInteger("histories", 20); seed++) {
      try {
        new History(seed).play();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError("History " + seed, e);
      }
    }
  }
}
