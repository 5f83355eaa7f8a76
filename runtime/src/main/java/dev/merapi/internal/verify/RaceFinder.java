package dev.merapi.internal.verify;

import dev.merapi.internal.engine.Operands;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches a kernel with {@link LoopMarkers} run in order, and stops at the first element that one
 * iteration of a parallel loop writes and another reads or writes.
 *
 * <p>Two accesses for each element are enough: its last write, and a read that is replaced only by
 * one that is no less likely to conflict with what comes later.
 */
final class RaceFinder implements Host {
  /** Two iterations touched one element. */
  static final class Race extends RuntimeException {
    private static final long serialVersionUID = 1;

    Race(String message) {
      super(message);
    }
  }

  /** A kernel's own fault, which ends the search as it ends the kernel. */
  static final class Faulted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** One iteration of one run of a loop. {@code run} is the same object for all of that run's. */
  private record Iteration(Object run, long number, int depth, @Nullable Iteration outer) {}

  private record Access(Iteration iteration, Position position, boolean writes) {}

  /** The accesses that are remembered for each element of an array. */
  private static final class History {
    @Nullable Access[] reads = {};
    @Nullable Access[] writes = {};

    void reach(int index) {
      if (index >= reads.length) {
        int length = (int) Math.min(2L * index + 1, Integer.MAX_VALUE - 8);
        reads = Arrays.copyOf(reads, length);
        writes = Arrays.copyOf(writes, length);
      }
    }
  }

  private final Host host;
  private final IdentityHashMap<Object, History> histories = new IdentityHashMap<>();
  private final Set<Object> exempt = Collections.newSetFromMap(new IdentityHashMap<>());
  private @Nullable Iteration current;

  RaceFinder(Host host) {
    this.host = host;
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    Object marker = instruction.attribute();
    if (marker == LoopMarkers.ENTER) {
      current = new Iteration(new Object(), -1, current == null ? 0 : current.depth() + 1, current);
    } else if (marker == LoopMarkers.NEXT) {
      Iteration last = Objects.requireNonNull(current);
      current = new Iteration(last.run(), last.number() + 1, last.depth(), last.outer());
    } else if (marker == LoopMarkers.LEAVE) {
      current = Objects.requireNonNull(current).outer();
    } else if (marker == LoopMarkers.REDUCED) {
      exempt(frame.object(0));
    } else if (instruction.opcode() == Opcode.NEW_ARRAY) {
      frame.setResult(HeapArrays.allocate(instruction.result().type().kind(), frame.integer(0)));
    } else {
      if (current != null
          && (instruction.opcode() == Opcode.LOAD || instruction.opcode() == Opcode.STORE)) {
        boolean writes = instruction.opcode() == Opcode.STORE;
        note(
            new Access(current, instruction.position(), writes),
            frame.nonNull(0),
            frame.integer(1));
      }
      host.execute(instruction, frame);
    }
  }

  private void exempt(@Nullable Object array) {
    if (array instanceof Object[] rows) {
      Arrays.stream(rows).forEach(this::exempt);
    } else if (array != null) {
      exempt.add(Operands.root(array));
    }
  }

  private void note(Access access, Object array, int index) {
    Object root = Operands.root(array);
    if (exempt.contains(root)) {
      return;
    }
    int element = Operands.offset(array) + index;
    History history = histories.computeIfAbsent(root, unused -> new History());
    history.reach(element);
    check(history.writes[element], access, index);
    if (access.writes()) {
      check(history.reads[element], access, index);
      history.writes[element] = access;
    } else if (!areParallel(history.reads[element], access)) {
      history.reads[element] = access;
    }
  }

  private static void check(@Nullable Access earlier, Access later, int index) {
    if (earlier != null && areParallel(earlier, later)) {
      throw new Race(
          "two iterations of a @Parallel loop touch element "
              + index
              + " of one array. Counting from 0, "
              + describe(earlier)
              + ", and "
              + describe(later));
    }
  }

  /** Returns whether two accesses lie in different iterations of one run of a parallel loop. */
  private static boolean areParallel(@Nullable Access earlier, Access later) {
    Iteration a = earlier == null ? null : earlier.iteration();
    Iteration b = later.iteration();
    while (a != null && b != null && a.run() != b.run()) {
      if (a.depth() >= b.depth()) {
        a = a.outer();
      } else {
        b = b.outer();
      }
    }
    return a != null && b != null && a != b;
  }

  private static String describe(Access access) {
    StringBuilder numbers = new StringBuilder();
    for (Iteration each = access.iteration(); each != null; each = each.outer()) {
      numbers.insert(0, numbers.isEmpty() ? "" : ", ").insert(0, each.number());
    }
    StackTraceElement line = access.position().outsideKernelApi().stackTrace()[0];
    return "iteration (" + numbers + (access.writes() ? ") writes" : ") reads") + " it at " + line;
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new Faulted();
  }

  @Override
  public void poll() {
    host.poll();
  }
}
