package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dependence.DependenceProblem;
import dev.merapi.translator.analysis.dependence.DependenceProblem.Meeting;
import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.dependence.DependenceTable.AccessPair;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.analysis.integer.IntegerSolver;
import dev.merapi.translator.analysis.integer.IntegerSolver.Outcome;
import dev.merapi.translator.analysis.integer.IntegerVariable;
import dev.merapi.translator.interpreter.ClearedLaunches.Run;
import dev.merapi.translator.interpreter.RaceTrial.Race;
import dev.merapi.translator.interpreter.ReplayMemory.Contents;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Carries out one CHECK_RACES. Threads may share it. */
final class LaunchRaceCheck {
  /** Data that are at hand are looked at in this many launches, and then ever more rarely. */
  private static final int FIRST_LOOKS = 16;

  /** A pair with no proof is tried for this many sets of numbers, and then ever more rarely. */
  private static final int FIRST_TRIES = 8;

  /** A loop whose count comes from data is likely to get as far as this iteration. */
  private static final int NEAR = 8;

  private final Ops.CheckRaces check;
  private final DependenceTable table;
  private final List<Value> parameters;
  private final Set<Value> steering;

  /** The operands that the solver's answer depends on. */
  private final int[] keyed;

  private final ClearedLaunches cleared = new ClearedLaunches();
  private final AtomicLong looks = new AtomicLong();

  /** For each pair that the solver has left undecided, the sets of numbers since then. */
  private final Map<AccessPair, Long> doubts = new ConcurrentHashMap<>();

  private volatile @Nullable Interpreter interpreter;

  LaunchRaceCheck(Ops.CheckRaces check) {
    this.check = check;
    table = new DependenceTable(check.nest());
    parameters = check.nest().parameters();
    steering = table.steering(check.overlapCount() > 0);
    int[] found = new int[check.operands().size()];
    int count = 0;
    for (int i = 0; i < parameters.size(); i++) {
      Value parameter = parameters.get(i);
      if (steering.contains(parameter)
          && !parameter.type().isReference()
          && !parameter.type().isFloating()) {
        found[count++] = Ops.CheckRaces.ARGUMENTS + i;
      }
    }
    for (int i = 0; i < check.overlapCount(); i++) {
      found[count++] = check.overlapAt(i) + 2;
    }
    keyed = Arrays.copyOf(found, count);
  }

  /** The race that the launch in this frame would have, if one is found. */
  @Nullable Race find(Frame frame, int[] operands, Host host) {
    long[] key = frame.scratch(keyed.length);
    for (int i = 0; i < key.length; i++) {
      key[i] = frame.bits[operands[keyed[i]]];
    }
    Run run = cleared.find(key);
    if (run != null && !(run.followsData() && mayLook(frame, operands, host))) {
      return null;
    }
    Search search = new Search(frame, operands, host, key.clone());
    if (run == null) {
      Race race = search.byNumbers();
      if (race != null) {
        doubts.clear();
      }
      if (race != null || !search.followsData || !mayLook(frame, operands, host)) {
        return race;
      }
    }
    Race race = search.inData();
    if (race != null) {
      looks.set(0);
    }
    return race;
  }

  /** Arrays that overlap are rare and suspect, so they are worth a wait for the device. */
  private boolean mayLook(Frame frame, int[] operands, Host host) {
    if (!check.hasAllArguments() || check.overlapCount() > 0) {
      return check.hasAllArguments();
    }
    long look = looks.incrementAndGet();
    if (!isTurn(look, FIRST_LOOKS)) {
      return false;
    }
    for (int i = 0; i < parameters.size(); i++) {
      Object array = frame.objects[operands[Ops.CheckRaces.ARGUMENTS + i]];
      if (array != null && table.isWritten(parameters.get(i)) && host.isAtHand(array, 0)) {
        return true;
      }
    }
    return false;
  }

  /** Whether a count from 1 is among the first few, or a power of two, so that the cost fades. */
  private static boolean isTurn(long count, int first) {
    return count <= first || Long.bitCount(count) == 1;
  }

  private RaceTrial trial(NestArguments arguments) {
    Interpreter known = interpreter;
    if (known == null) {
      known = new Interpreter(table.function);
      interpreter = known;
    }
    return new RaceTrial(known, arguments);
  }

  /** The work for one launch. */
  private final class Search {
    private final Frame frame;
    private final int[] operands;
    private final Host host;
    private final long[] key;
    private final NestArguments arguments;
    final boolean followsData;

    /** The pairs that follow data, and the others. */
    private final List<AccessPair> dataPairs = new ArrayList<>();

    private final List<AccessPair> pairs = new ArrayList<>();

    /** Whether the verdict so far holds for any launch with these numbers. */
    private boolean isLasting = true;

    Search(Frame frame, int[] operands, Host host, long[] key) {
      this.frame = frame;
      this.operands = operands;
      this.host = host;
      this.key = key;
      arguments = arguments(key);
      List<AccessPair> all = check.overlapCount() == 0 ? table.pairs() : new ArrayList<>();
      for (int i = 0; i < check.overlapCount(); i++) {
        if (overlap(i, 2) != Ops.CheckRaces.APART) {
          Value written = parameters.get((int) overlap(i, 0));
          all.addAll(table.pairs(written, parameters.get((int) overlap(i, 1)), overlap(i, 2)));
        }
      }
      for (AccessPair pair : all) {
        (table.followsData(pair) ? dataPairs : pairs).add(pair);
      }
      followsData = !dataPairs.isEmpty();
    }

    private long overlap(int number, int part) {
      return frame.bits[operands[check.overlapAt(number) + part]];
    }

    /** The launch's arguments, with those of the key replaced. */
    private NestArguments arguments(long[] numbers) {
      NestArguments all = new NestArguments(table, steering, new long[parameters.size()], 0, host);
      for (int i = 0; i < parameters.size(); i++) {
        all.bits[i] = frame.bits[operands[Ops.CheckRaces.ARGUMENTS + i]];
        all.objects[i] = frame.objects[operands[Ops.CheckRaces.ARGUMENTS + i]];
      }
      for (int i = 0; i < keyed.length - check.overlapCount(); i++) {
        all.bits[keyed[i] - Ops.CheckRaces.ARGUMENTS] = numbers[i];
      }
      for (int i = 0; i < check.overlapCount(); i++) {
        if (overlap(i, 2) != Ops.CheckRaces.APART) {
          all.overlap((int) overlap(i, 0), (int) overlap(i, 1), overlap(i, 2));
        }
      }
      return all;
    }

    /** Decides all the pairs that follow no data, and remembers numbers that pass. */
    @Nullable Race byNumbers() {
      Run ahead = cleared.propose(key);
      if (ahead != null) {
        for (long last = ahead.last(); last > 1; last /= ClearedLaunches.GROWTH) {
          Run run = new Run(key, ahead.step(), last, followsData);
          if (clears(run)) {
            cleared.add(run);
            return null;
          }
        }
        cleared.reject();
      }
      DependenceProblem.Poser poser = new DependenceProblem.Poser(table, arguments.forms());
      Map<AccessPair, DependenceProblem> undecided = new LinkedHashMap<>();
      for (AccessPair pair : pairs) {
        if (!isDue(pair)) {
          continue;
        }
        DependenceProblem problem = poser.pose(pair);
        Outcome outcome = problem.solve(IntegerSolver.Pick.LOW).outcome();
        if (outcome != Outcome.NONE) {
          Race race = outcome == Outcome.FOUND ? judge(pair, problem) : null;
          if (race != null) {
            return race;
          } else if (outcome == Outcome.UNKNOWN || !problem.isExact()) {
            undecided.put(pair, problem);
            doubt(pair);
          }
        }
      }
      Race race = scan(undecided, Contents.POSITIVE);
      race = race == null ? scan(meetingsOnAnyData(poser), Contents.REAL) : race;
      if (race == null && isLasting) {
        cleared.add(new Run(key, new long[key.length], 0, followsData));
      }
      return race;
    }

    /** Trying a pair that has no proof costs far more than a launch, so it must not be the rule. */
    private boolean isDue(AccessPair pair) {
      Long tries = doubts.computeIfPresent(pair, (same, count) -> count + 1);
      return tries == null || isTurn(tries, FIRST_TRIES);
    }

    private void doubt(AccessPair pair) {
      if (check.overlapCount() == 0) {
        doubts.putIfAbsent(pair, 1L);
      }
    }

    /**
     * The pairs that meet though data only move both accesses alike, or give their loop its count.
     * They are nearly always races, so they are worth a wait for the device.
     */
    private Map<AccessPair, DependenceProblem> meetingsOnAnyData(DependenceProblem.Poser poser) {
      Map<AccessPair, DependenceProblem> meetings = new LinkedHashMap<>();
      for (AccessPair pair : dataPairs) {
        if (check.hasAllArguments()
            && check.overlapCount() == 0
            && table.isUnconditional(pair)
            && isDue(pair)) {
          DependenceProblem problem = poser.pose(pair);
          if (problem.hasExactDistance()) {
            IntegerSolver.Answer answer = problem.solve(IntegerSolver.Pick.LOW);
            if (answer.outcome() != Outcome.NONE) {
              doubt(pair);
            }
            if (answer.outcome() == Outcome.FOUND
                && (problem.isExact() || isNear(pair, problem.meeting(answer.solution())))) {
              meetings.put(pair, problem);
            }
          }
        }
      }
      return meetings;
    }

    private boolean isNear(AccessPair pair, Meeting meeting) {
      return meeting.store().getOrDefault(pair.loop(), 0L) <= NEAR
          && meeting.other().getOrDefault(pair.loop(), 0L) <= NEAR;
    }

    /** Tries a meeting at each end and one in the middle, since an edge alone is often harmless. */
    private @Nullable Race judge(AccessPair pair, DependenceProblem problem) {
      for (IntegerSolver.Pick pick : IntegerSolver.Pick.values()) {
        IntegerSolver.Answer answer = problem.solve(pick);
        if (answer.outcome() == Outcome.FOUND) {
          Meeting meeting = problem.meeting(answer.solution());
          RaceTrial trial = trial(arguments);
          Race race = trial.onSamples(pair, meeting, problem.isExact());
          if (race != null) {
            // The data may see to it that a pivot stays, or that two sides agree at a corner.
            AccessPair racing = new AccessPair(race.store(), race.other(), race.loop(), 0);
            if (!(table.readsPivot(racing) || table.crosses(racing))
                || !trial.isHarmlessOnData(pair, meeting)) {
              return race;
            }
            isLasting = false;
          }
        }
      }
      return null;
    }

    /** Solves for a whole run of launches at once, with one more variable that numbers them. */
    private boolean clears(Run run) {
      AffineForm launch = AffineForm.of(new IntegerVariable(0, run.last()));
      Map<Value, AffineForm> forms = arguments.forms();
      for (int i = 0; i < keyed.length; i++) {
        long step = run.step()[i];
        if (step != 0) {
          if (i >= keyed.length - check.overlapCount()
              || step != (int) step
              || key[i] != (int) key[i]) {
            return false;
          }
          forms.put(
              parameters.get(keyed[i] - Ops.CheckRaces.ARGUMENTS), launch.times(step).plus(key[i]));
        }
      }
      DependenceProblem.Poser poser = new DependenceProblem.Poser(table, forms);
      for (AccessPair pair : pairs) {
        DependenceProblem problem = poser.pose(pair);
        for (IntegerSolver.Pick pick : IntegerSolver.Pick.values()) {
          IntegerSolver.Answer answer = problem.solve(pick);
          if (answer.outcome() == Outcome.NONE) {
            break;
          } else if (answer.outcome() == Outcome.UNKNOWN || !problem.isExact()) {
            return false;
          }
          long[] numbers = key.clone();
          for (int i = 0; i < numbers.length; i++) {
            numbers[i] += launch.at(answer.solution()) * run.step()[i];
          }
          Meeting meeting = problem.meeting(answer.solution());
          if (trial(arguments(numbers)).onSamples(pair, meeting, true) != null) {
            return false;
          }
        }
      }
      return true;
    }

    /** Decides the other pairs, by the solver if it can, and otherwise on the data. */
    @Nullable Race inData() {
      DependenceProblem.Poser poser = new DependenceProblem.Poser(table, arguments.forms());
      Map<AccessPair, DependenceProblem> undecided = new LinkedHashMap<>();
      for (AccessPair pair : dataPairs) {
        DependenceProblem problem = poser.pose(pair);
        if (problem.solve(IntegerSolver.Pick.LOW).outcome() != Outcome.NONE) {
          undecided.put(pair, problem);
        }
      }
      if (undecided.isEmpty() && isLasting) {
        cleared.add(new Run(key, new long[key.length], 0, false));
      }
      return scan(undecided, check.overlapCount() > 0 ? Contents.REAL : Contents.AT_HAND);
    }

    private @Nullable Race scan(Map<AccessPair, DependenceProblem> undecided, Contents contents) {
      Map<Instruction, Map<AccessPair, DependenceProblem>> byLoop = new LinkedHashMap<>();
      for (Map.Entry<AccessPair, DependenceProblem> entry : undecided.entrySet()) {
        byLoop
            .computeIfAbsent(entry.getKey().loop(), loop -> new LinkedHashMap<>())
            .put(entry.getKey(), entry.getValue());
      }
      for (Map.Entry<Instruction, Map<AccessPair, DependenceProblem>> entry : byLoop.entrySet()) {
        List<Instruction> loops = entry.getValue().keySet().iterator().next().store().loops;
        Map<Instruction, Long> around = new HashMap<>();
        for (Instruction outer : loops.subList(0, loops.indexOf(entry.getKey()))) {
          if (outer instanceof Ops.Parallel) {
            around.put(outer, 0L);
          }
        }
        Race race = trial(arguments).scan(entry.getKey(), around, entry.getValue(), contents);
        if (race != null) {
          return race;
        }
      }
      return null;
    }
  }
}
