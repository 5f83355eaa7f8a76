package dev.merapi.translator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.frontend.Sources;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.schedule.plan.Schedule;
import dev.merapi.translator.schedule.plan.TileShape;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Forces each candidate schedule of random nests, and compares the interpreter with the JVM. {@code
 * -Dmerapi.seed} and {@code -Dmerapi.nests} give other and more nests.
 */
class ScheduleFuzzTest {
  private static final long SEED = Long.getLong("merapi.seed", 1);
  private static final int NESTS = Integer.getInteger("merapi.nests", 18);
  private static final int ROOM = 8192;

  /** No candidate is so small, but this gives small sizes many tiles and stretches. */
  private static final Schedule SMALL_TILES =
      Schedule.parse("tiles group=8 invocations=2,4 lanes=4,2 depth=4 vector=4 widen=aligned");

  private final Random random = new Random(SEED);
  private final Set<String> wordsRun = new HashSet<>();

  @Test
  void everyCandidateGivesTheJvmsResult(@TempDir Path folder) throws Exception {
    RandomNest generator = new RandomNest(SEED);
    List<String> methods = new ArrayList<>();
    for (int i = 0; i < NESTS; i++) {
      methods.add(generator.method("nest" + i, i));
    }
    Sources sources = new Sources(folder);
    sources.add(
        "Nests",
        "import dev.merapi.kernel.*; public class Nests {" + String.join("", methods) + "}");
    for (Method method : Sources.publicStaticMethods(sources.compile("-g").loadClass("Nests"))) {
      checkCandidates(
          method, methods.get(Integer.parseInt(method.getName().substring("nest".length()))));
    }
    assertThat(wordsRun)
        .contains("tiles", "teams", "streams", "split", "jam", "bins=copies", "bins=cache");
  }

  private void checkCandidates(Method method, String source) throws ReflectiveOperationException {
    Function simplified = SimulatedDevice.simplify(method);
    List<Schedule> all = new ArrayList<>();
    Scheduler.force(
        simplified,
        Target.BASELINE,
        candidates -> {
          all.addAll(candidates);
          return null;
        });
    if (all.get(0).shape() instanceof TileShape tile && tile.span(1) > 1) {
      all.addAll(Collections.nCopies(3, SMALL_TILES));
    }
    for (Schedule schedule : all) {
      assertThat(Schedule.parse(schedule.toString())).isEqualTo(schedule);
      Object[] arguments = arguments(method, schedule);
      Object[] expected = copy(arguments);
      Object total = method.invoke(null, expected);
      String what =
          "%s%n%s%nn, m, p = %s"
              .formatted(source, schedule, Arrays.asList(arguments).subList(5, 8));
      SimulatedDevice device = new SimulatedDevice(random.nextInt(4) > 0);
      Function scheduled =
          IrVerifier.verify(Scheduler.force(simplified, Target.BASELINE, candidates -> schedule));
      try {
        assertThat((int) device.run(scheduled, arguments).returnedBits(0)).isEqualTo(total);
        assertThat(Arrays.deepEquals(arguments, expected)).as("the arrays are the JVM's").isTrue();
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(what, e);
      }
      device.schedules.forEach(text -> Collections.addAll(wordsRun, text.split(" ")));
    }
  }

  private Object[] arguments(Method method, Schedule schedule) throws ReflectiveOperationException {
    int unit = random.nextBoolean() ? 4 : 1;
    int longest = schedule.split() ? 150 : schedule == SMALL_TILES ? 40 : 20;
    Object[] arguments = {
      ints(ROOM),
      ints(ROOM),
      ints(ROOM),
      ints(ROOM),
      ints(16),
      size(20, unit),
      size(20, unit),
      size(longest, unit)
    };
    if (random.nextBoolean()) {
      shorten(method, arguments, random.nextInt(2));
    }
    return arguments;
  }

  private int size(int most, int unit) {
    return (1 + random.nextInt(most / unit)) * unit;
  }

  /** Cuts an array to the least that the JVM needs, so that a stray load is out of bounds. */
  private static void shorten(Method method, Object[] arguments, int index)
      throws IllegalAccessException {
    for (int cut = ROOM / 2; cut > 0; cut /= 2) {
      int[] array = (int[]) arguments[index];
      arguments[index] = Arrays.copyOf(array, array.length - cut);
      try {
        method.invoke(null, copy(arguments));
      } catch (InvocationTargetException tooShort) {
        arguments[index] = array;
      }
    }
  }

  private int[] ints(int length) {
    return random.ints(length, -100, 100).toArray();
  }

  private static Object[] copy(Object[] arguments) {
    return Arrays.stream(arguments)
        .map(each -> each instanceof int[] array ? array.clone() : each)
        .toArray();
  }
}
