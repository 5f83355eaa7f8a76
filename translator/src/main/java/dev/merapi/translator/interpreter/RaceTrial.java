package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dependence.DependenceProblem;
import dev.merapi.translator.analysis.dependence.DependenceProblem.Meeting;
import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.interpreter.IterationTrace.Touch;
import dev.merapi.translator.interpreter.ReplayMemory.Contents;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells a race from a harmless overlap, by replaying the two iterations that meet.
 *
 * <p>Two stores are harmless if they agree. A store and a load are harmless if the store leaves the
 * element as it was, or the reader does nothing with it. On the launch's own data they are also
 * harmless if the outcome is the same whether or not the reader sees the store, as in a test and
 * set.
 */
public final class RaceTrial {
  /** Two iterations of a loop that race on an element. */
  public record Race(
      Instruction loop,
      long writer,
      NestAccess store,
      long rival,
      NestAccess other,
      List<Long> element) {
    public Position position() {
      return store.instruction.position();
    }

    public String describe() {
      Position header = loop.position().outsideKernelApi();
      StringBuilder text =
          new StringBuilder("iteration ").append(writer).append(" writes element ");
      for (long index : element) {
        text.append('[').append(index).append(']');
      }
      return text.append(" at ")
          .append(position().outsideKernelApi().location())
          .append(", which iteration ")
          .append(rival)
          .append(other.isLoad() ? " reads at " : " writes too at ")
          .append(other.instruction.position().outsideKernelApi().location())
          .append(" (counting from 0")
          .append(header.isKernelApi() ? "" : " in the loop at ".concat(header.location()))
          .append(')')
          .toString();
    }
  }

  /** How many sets of made-up elements an overlap must be harmless on. */
  private static final int SAMPLES = 4;

  /** The most accesses and trips in the replay of two iterations, and in a scan of many. */
  private static final int PAIR_STEPS = 1 << 18;

  private static final int SCAN_STEPS = 1 << 14;

  private static final int SCANNED_ON_SAMPLES = 1024;
  private static final int SCANNED_ON_DATA = 256;
  private static final int MOST_SUSPECTS = 16;
  private static final int AIMED_ITERATIONS = 4;

  private final Interpreter interpreter;
  private final NestArguments arguments;
  private @Nullable Race race;
  private boolean gaveUp;

  public RaceTrial(Interpreter interpreter, NestArguments arguments) {
    this.interpreter = interpreter;
    this.arguments = arguments;
  }

  /** The race that a solution stands for on made-up elements, if it is one. */
  public @Nullable Race onSamples(AccessPair pair, Meeting meeting, boolean isExact) {
    Race found = onSamples(pair.loop(), meeting.store(), meeting.other());
    if (found == null && gaveUp && isExact && pair.other().isLoad()) {
      long writer = meeting.store().getOrDefault(pair.loop(), 0L);
      long reader = meeting.other().getOrDefault(pair.loop(), 0L);
      return new Race(pair.loop(), writer, pair.store(), reader, pair.other(), meeting.element());
    }
    return found;
  }

  private @Nullable Race onSamples(
      Instruction loop, Map<Instruction, Long> first, Map<Instruction, Long> second) {
    Race found = onSamples(Contents.POSITIVE, loop, first, second);
    // Positive steps leave a minimum as it is. For a maximum, losses and probabilities do that.
    boolean excused =
        found != null
            && found.store.value().definedBy(Opcode.MAX) != null
            && arguments.table.readsPivot(new AccessPair(found.store, found.other, loop, 0))
            && (onSamples(Contents.NEGATIVE, loop, first, second) == null
                || onSamples(Contents.FRACTIONS, loop, first, second) == null);
    return excused ? null : found;
  }

  private @Nullable Race onSamples(
      Contents contents,
      Instruction loop,
      Map<Instruction, Long> first,
      Map<Instruction, Long> second) {
    Race found = null;
    for (int seed = 0; seed < SAMPLES && found == null; seed++) {
      found = replay(new ReplayMemory(arguments, contents, seed), loop, first, second);
    }
    return found;
  }

  /** Whether a meeting that races on made-up elements is shown harmless on the launch's own. */
  boolean isHarmlessOnData(AccessPair pair, Meeting meeting) {
    ReplayMemory memory = new ReplayMemory(arguments, Contents.CONFIRMING, 0);
    return replay(memory, pair.loop(), meeting.store(), meeting.other()) == null && !gaveUp;
  }

  /**
   * Looks for a race that the solver cannot decide: among a loop's first iterations, and between
   * those and the iterations that the solver finds for the elements that they touch.
   *
   * @param around the iteration to take of each loop around it
   */
  @Nullable Race scan(
      Instruction loop,
      Map<Instruction, Long> around,
      Map<AccessPair, DependenceProblem> problems,
      Contents contents) {
    ReplayMemory memory = new ReplayMemory(arguments, contents, 0);
    List<IterationTrace> traces = new ArrayList<>();
    Set<List<Long>> suspects = new LinkedHashSet<>();
    int most = memory.isSample() ? SCANNED_ON_SAMPLES : SCANNED_ON_DATA;
    new NestReplay(arguments.table, interpreter, memory, loop, around, SCAN_STEPS)
        .run(
            replay -> {
              Map<Long, Long> writers = new HashMap<>();
              Map<Long, Long> readers = new HashMap<>();
              long count = Math.min(replay.count(), most);
              for (long number = 0; number < count && suspects.size() < MOST_SUSPECTS; number++) {
                IterationTrace trace = replay.iterate(number, Map.of(), null, false);
                traces.add(trace);
                note(trace, writers, readers, suspects);
              }
            });
    for (IterationTrace trace : traces.subList(0, Math.min(traces.size(), AIMED_ITERATIONS))) {
      aim(trace, problems, suspects);
    }
    for (List<Long> suspect : suspects) {
      Map<Instruction, Long> first = with(around, loop, suspect.get(0));
      Map<Instruction, Long> second = with(around, loop, suspect.get(1));
      Race found =
          memory.isSample() ? onSamples(loop, first, second) : replay(memory, loop, first, second);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Pairs an iteration with an earlier one that changes what it uses, or uses what it changes. */
  private static void note(
      IterationTrace trace,
      Map<Long, Long> writers,
      Map<Long, Long> users,
      Set<List<Long>> suspects) {
    Long rival = null;
    for (Map<Long, Touch> touches : List.of(trace.reads, trace.writes)) {
      for (Map.Entry<Long, Touch> touch : touches.entrySet()) {
        if (touch.getValue().access != null) {
          boolean changes = touch.getValue().changes;
          Long earlier = (changes ? users : writers).get(touch.getKey());
          rival = rival == null && earlier != null && earlier != trace.number ? earlier : rival;
          users.putIfAbsent(touch.getKey(), trace.number);
          if (changes) {
            writers.putIfAbsent(touch.getKey(), trace.number);
          }
        }
      }
    }
    if (rival != null) {
      suspects.add(List.of(rival, trace.number));
    }
  }

  private static void aim(
      IterationTrace trace, Map<AccessPair, DependenceProblem> problems, Set<List<Long>> suspects) {
    int left = MOST_SUSPECTS;
    for (Map.Entry<AccessPair, DependenceProblem> entry : problems.entrySet()) {
      AccessPair pair = entry.getKey();
      for (NestAccess access : List.of(pair.store(), pair.other())) {
        for (Touch touch : (access.isLoad() ? trace.reads : trace.writes).values()) {
          if (touch.access == access && pair.store() != pair.other() && left-- > 0) {
            IntegerSolver.Answer answer =
                entry.getValue().solveFrom(access, trace.number, touch.element);
            if (answer.outcome() == IntegerSolver.Outcome.FOUND) {
              Meeting meeting = entry.getValue().meeting(answer.solution());
              suspects.add(
                  List.of(
                      meeting.store().getOrDefault(pair.loop(), 0L),
                      meeting.other().getOrDefault(pair.loop(), 0L)));
            }
            break;
          }
        }
      }
    }
  }

  private static Map<Instruction, Long> with(
      Map<Instruction, Long> pins, Instruction loop, long number) {
    Map<Instruction, Long> more = new HashMap<>(pins);
    more.put(loop, number);
    return more;
  }

  private @Nullable Race replay(
      ReplayMemory memory,
      Instruction loop,
      Map<Instruction, Long> first,
      Map<Instruction, Long> second) {
    race = null;
    int budget = memory.isPartial() ? PAIR_STEPS : SCAN_STEPS;
    gaveUp =
        !new NestReplay(arguments.table, interpreter, memory, loop, first, budget)
            .run(
                replay -> {
                  IterationTrace a =
                      replay.iterate(first.getOrDefault(loop, 0L), first, null, false);
                  IterationTrace b =
                      replay.iterate(second.getOrDefault(loop, 0L), second, null, false);
                  if (a.number != b.number) {
                    judgeStores(loop, a, b);
                    judgeLoad(replay, memory, loop, a, b, second);
                    judgeLoad(replay, memory, loop, b, a, first);
                  }
                });
    return race;
  }

  private void judgeStores(Instruction loop, IterationTrace a, IterationTrace b) {
    for (Map.Entry<Long, Touch> entry : a.writes.entrySet()) {
      Touch write = entry.getValue();
      Touch rival = b.writes.get(entry.getKey());
      if (rival != null && (write.value != rival.value || write.wavers || rival.wavers)) {
        found(loop, a, write, b, rival);
      }
    }
  }

  private void judgeLoad(
      NestReplay replay,
      ReplayMemory memory,
      Instruction loop,
      IterationTrace writer,
      IterationTrace reader,
      Map<Instruction, Long> readerPins) {
    for (Map.Entry<Long, Touch> entry : writer.writes.entrySet()) {
      Touch write = entry.getValue();
      Touch read = reader.reads.get(entry.getKey());
      if (race == null
          && write.changes
          && write.access != null
          && read != null
          && read.access != null) {
        IterationTrace blind = replay.iterate(reader.number, readerPins, writer, false);
        IterationTrace seeing = replay.iterate(reader.number, readerPins, writer, true);
        boolean matters =
            memory.isPartial()
                ? blind.changesAny() || seeing.changesAny()
                : !(agrees(blind, seeing, writer) && agrees(seeing, blind, writer));
        if (matters || !Arrays.equals(blind.carried, seeing.carried)) {
          found(loop, writer, write, reader, read);
        }
        return;
      }
    }
  }

  /** Whether all that one run of an iteration changes ends the same after another run of it. */
  private static boolean agrees(IterationTrace run, IterationTrace other, IterationTrace earlier) {
    for (Map.Entry<Long, Touch> entry : run.writes.entrySet()) {
      Touch write = entry.getValue();
      Touch last = other.writes.getOrDefault(entry.getKey(), earlier.writes.get(entry.getKey()));
      if (write.changes && (last == null || last.value != write.value)) {
        return false;
      }
    }
    return true;
  }

  private void found(
      Instruction loop, IterationTrace writer, Touch write, IterationTrace rival, Touch touch) {
    if (race == null && write.access != null && touch.access != null) {
      race = new Race(loop, writer.number, write.access, rival.number, touch.access, write.element);
    }
  }
}
