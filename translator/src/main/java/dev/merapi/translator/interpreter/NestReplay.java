package dev.merapi.translator.interpreter;

import dev.merapi.translator.analysis.dependence.DependenceTable;
import dev.merapi.translator.analysis.dependence.NestAccess;
import dev.merapi.translator.interpreter.IterationTrace.Touch;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs chosen iterations of one loop of a nest on the host, and traces them. Their stores go to the
 * traces, and never to an array.
 */
final class NestReplay implements Host {
  /** Ends a replay, or one iteration of it. */
  static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Whether Java would not get further either, as opposed to the replay giving up. */
    final boolean isFault;

    Stop(boolean isFault) {
      super(null, null, false, false);
      this.isFault = isFault;
    }
  }

  /** What to do on reaching the loop, with {@link #iterate}. */
  interface Experiment {
    void run(NestReplay replay);
  }

  private static final int TRIPS_IN_A_POLL = 1024;

  private final DependenceTable table;
  private final Interpreter interpreter;
  private final ReplayMemory memory;
  private final Frame frame;
  private final Instruction loop;
  private final IterationTrace prelude = new IterationTrace(-1);
  private Map<Instruction, Long> pins;
  private @Nullable Experiment experiment;
  private @Nullable PlanStep reached;
  private IterationTrace current = prelude;
  private @Nullable IterationTrace visible;
  private long budget;

  /**
   * A replay of one loop.
   *
   * @param pins the iteration to take of each loop around it
   * @param budget the most accesses and trips
   */
  NestReplay(
      DependenceTable table,
      Interpreter interpreter,
      ReplayMemory memory,
      Instruction loop,
      Map<Instruction, Long> pins,
      long budget) {
    this.table = table;
    this.interpreter = interpreter;
    this.memory = memory;
    this.loop = loop;
    this.pins = pins;
    this.budget = budget;
    frame = interpreter.newFrame();
    memory.setParameters(frame);
  }

  /** Runs the nest up to the loop and then the experiment. Returns false if it had to give up. */
  boolean run(Experiment atLoop) {
    experiment = atLoop;
    try {
      interpreter.run(frame, this);
      return true;
    } catch (Stop stop) {
      return stop.isFault;
    }
  }

  long count() {
    return frame.bits[Objects.requireNonNull(reached).operands[0]];
  }

  /**
   * Runs one iteration.
   *
   * @param inner the iteration to take of inner loops; those left out run whole
   * @param earlier an iteration whose reductions it continues, or null
   * @param sees whether it also sees that one's stores
   */
  IterationTrace iterate(
      long number, Map<Instruction, Long> inner, @Nullable IterationTrace earlier, boolean sees) {
    PlanStep step = Objects.requireNonNull(reached);
    spend(1);
    pins = inner;
    visible = sees ? earlier : null;
    current = new IterationTrace(number);
    enter(step, number);
    int[] parameters = step.parameters[0];
    for (int i = 1; earlier != null && i < parameters.length; i++) {
      frame.bits[parameters[i]] = earlier.carried[i - 1];
    }
    interpreter.run(step.regions[0], frame, this);
    current.carried = new long[parameters.length - 1];
    for (int i = 1; i < parameters.length; i++) {
      current.carried[i - 1] = frame.bits[parameters[i]];
    }
    return current;
  }

  /** Whether the replay runs this loop itself. A serial one is cut short only if it can be. */
  boolean steers(PlanStep step) {
    return step.instruction == loop
        || (pins.containsKey(step.instruction)
            && (step.opcode == Opcode.PARALLEL
                || (memory.isPartial() && step.results.length == 0)));
  }

  /** Runs such a loop, and gives the exit that ended it, or null. */
  @Nullable PlanStep steer(PlanStep step) {
    if (step.instruction == loop) {
      reached = step;
      Objects.requireNonNull(experiment).run(this);
      throw new Stop(true);
    }
    enter(step, Objects.requireNonNull(pins.get(step.instruction)));
    PlanStep exit = interpreter.run(step.regions[0], frame, this);
    if (exit.target != step || exit.opcode != Opcode.CONTINUE) {
      return exit;
    }
    for (int i = 0; i < step.results.length; i++) {
      frame.move(frame, step.parameters[0][1 + i], step.results[i]);
    }
    return null;
  }

  private void enter(PlanStep step, long counter) {
    int[] in = step.operands;
    long[] bits = frame.bits;
    boolean exists = counter >= 0 && counter < bits[in[0]];
    if (step.instruction instanceof Ops.For serial) {
      long distance = counter - bits[in[0]];
      long stride = bits[in[2]];
      exists =
          serial.test().holds(counter, bits[in[1]])
              && (distance == 0
                  || (stride != 0 && distance % stride == 0 && distance / stride > 0));
    }
    if (!exists) {
      throw new Stop(true);
    }
    int[] parameters = step.parameters[0];
    bits[parameters[0]] = counter;
    for (int i = 1; i < parameters.length; i++) {
      frame.move(frame, in[in.length - i], parameters[parameters.length - i]);
    }
  }

  /** Whether to go on after a check that has failed, perhaps only because the data are made up. */
  boolean forgives(PlanStep check, Fault fault) {
    return memory.isSample()
        && !fault.equals(Fault.DIVISION)
        && (check.opcode == Opcode.CHECK_INDEX || !check.instruction.operand(0).isConstant());
  }

  @Override
  public void execute(Instruction instruction, Frame at) {
    switch (instruction.opcode()) {
      case LOAD -> at.setResult(load(instruction, view(at), at.integer(1)));
      case STORE -> store(instruction, view(at), at.integer(1), at.bits(2));
      case ROW -> at.setResult(memory.row(view(at), at.integer(1)));
      case LENGTH -> at.setResult(at.object(0) == null ? -1 : view(at).length());
      case NEW_ARRAY -> at.setResult(memory.local(instruction.result().type(), at.integer(0)));
      case PRINT -> {}
      case ATOMIC -> {
        // Atomics may show the order, so nothing that follows from one can be judged.
        if (table.usesAtomicResults()) {
          throw new Stop(false);
        }
      }
      default -> throw new Stop(false);
    }
  }

  private static ReplayMemory.View view(Frame at) {
    if (at.object(0) instanceof ReplayMemory.View view) {
      return view;
    }
    throw new Stop(true);
  }

  private long load(Instruction load, ReplayMemory.View array, int index) {
    spend(1);
    long cell = array.cell(index);
    Touch own = current.writes.get(cell);
    if (own != null) {
      return own.value;
    }
    long value = before(array, index);
    if (array.isShared() && array.has(index) && !current.reads.containsKey(cell)) {
      current.reads.put(cell, touch(load, array, index, value));
    }
    return value;
  }

  private void store(Instruction store, ReplayMemory.View array, int index, long bits) {
    spend(1);
    if (array.has(index)) {
      long value = narrowed(array.type().kind(), bits);
      Touch write = current.writes.get(array.cell(index));
      if (write == null) {
        write = touch(store, array, index, value);
        current.writes.put(array.cell(index), write);
      }
      write.changes |= array.isShared() && value != before(array, index);
      write.wavers |= value != write.value;
      write.value = value;
    }
  }

  /** What an element held when the iteration began. */
  private long before(ReplayMemory.View array, int index) {
    Touch write = visible == null ? null : visible.writes.get(array.cell(index));
    write = write == null && current != prelude ? prelude.writes.get(array.cell(index)) : write;
    return write != null ? write.value : memory.read(array, index);
  }

  private Touch touch(Instruction instruction, ReplayMemory.View array, int index, long value) {
    NestAccess access = table.accessBy(instruction);
    List<Long> element = new ArrayList<>(array.path());
    element.add((long) index);
    boolean judged = access != null && !(memory.isPartial() && table.followsData(access));
    return new Touch(judged ? access : null, element, value);
  }

  private static long narrowed(Kind kind, long bits) {
    return switch (kind) {
      case BOOL -> bits & 1;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      default -> bits;
    };
  }

  private void spend(int steps) {
    budget -= steps;
    if (budget < 0) {
      throw new Stop(false);
    }
  }

  @Override
  public void poll() {
    spend(TRIPS_IN_A_POLL);
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new Stop(true);
  }
}
