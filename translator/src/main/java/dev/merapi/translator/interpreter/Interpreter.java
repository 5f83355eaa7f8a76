package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.Counting;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one function. It is immutable, so threads may share it, and a run allocates only on a
 * frame's first way through a call. Parallel loops, and the invocations of a dispatch, run one
 * after another; for a {@link GridHost}, invocations run in {@link Lockstep}.
 */
public final class Interpreter {
  private static final int ITERATIONS_BETWEEN_POLLS = 1024;

  private final PlanStep[] body;
  private final long[] constants;
  private final int[] referenceSlots;
  private final int parameterCount;
  private final int[] usedParameters;
  private final int callSites;
  private final int firstSpare;

  public Interpreter(Function function) {
    this(function, new HashMap<>());
  }

  Interpreter(Function function, Map<Function, Interpreter> callees) {
    Slots slots = new Slots(function, callees);
    body = slots.steps(function.body());
    constants = slots.constants();
    referenceSlots = slots.references();
    firstSpare = slots.firstSpare();
    parameterCount = function.parameters().size();
    usedParameters = slots.readAmong(parameterCount);
    callSites = slots.callSites();
  }

  public Frame newFrame() {
    return new Frame(constants, referenceSlots, parameterCount, callSites);
  }

  /** Runs the function on the frame's parameters, and leaves its results there. */
  public void run(Frame frame, Host host) {
    run(body, frame, host);
  }

  /** Runs a region, and gives the exit that left it, whose values are already delivered. */
  PlanStep run(PlanStep[] steps, Frame frame, Host host) {
    long[] bits = frame.bits;
    for (PlanStep step : steps) {
      if (step.calculation != null) {
        step.calculation.run(bits);
      } else if (step.isArithmetic) {
        step.calculate(bits);
      } else if (step.opcode == Opcode.IF) {
        PlanStep[] taken = step.regions[bits[step.operands[0]] != 0 ? 0 : 1];
        // Most of a plan's branches guard something rare, and do nothing otherwise.
        PlanStep exit = taken[0].isBareYield ? taken[0] : run(taken, frame, host);
        if (exit.target != step) {
          return exit;
        }
      } else if (step.isBareYield) {
        return step;
      } else if (step.opcode.isTerminator()) {
        return exit(step, frame);
      } else if (step.regions.length == 0) {
        execute(step, frame, host);
      } else if (step.pureLoop != null) {
        if (!step.pureLoop.recall(bits)) {
          construct(step, frame, host);
          step.pureLoop.remember(bits);
        }
      } else {
        PlanStep exit = construct(step, frame, host);
        if (exit != null && exit.target != step) {
          return exit;
        }
      }
    }
    throw new IllegalStateException("a region has no terminator");
  }

  private PlanStep exit(PlanStep exit, Frame frame) {
    if (exit.opcode == Opcode.UNREACHABLE) {
      throw new IllegalStateException("reached the unreachable");
    }
    for (int i = 0; i < exit.operands.length; i++) {
      frame.move(frame, exit.operands[i], firstSpare + i);
    }
    for (int i = 0; i < exit.operands.length; i++) {
      frame.move(frame, firstSpare + i, exit.destinations[i]);
    }
    return exit;
  }

  private static void execute(PlanStep step, Frame frame, Host host) {
    long[] bits = frame.bits;
    int[] in = step.operands;
    switch (step.opcode) {
      case SELECT -> frame.move(frame, in[bits[in[0]] != 0 ? 1 : 2], step.results[0]);
      case REDUCED -> frame.move(frame, in[0], step.results[0]);
      case IS_NULL -> bits[step.results[0]] = frame.objects[in[0]] == null ? 1 : 0;
      case QUIRK -> bits[step.results[0]] = 0;
      case GROUP_ID -> bits[step.results[0]] = frame.ids[((Ops.Id) step.instruction).axis()];
      case LOCAL_ID -> bits[step.results[0]] = frame.ids[3 + ((Ops.Id) step.instruction).axis()];
      case CHECK -> {
        if (bits[in[0]] == 0) {
          fail(step, ((Ops.Check) step.instruction).fault(), frame, host);
        }
      }
      case CHECK_INDEX -> {
        if (bits[in[0]] < 0 || bits[in[0]] >= bits[in[1]]) {
          fail(step, Fault.INDEX, frame, host);
        }
      }
      case CHECK_RACES -> checkRaces(step, frame, host);
      case CALL, DEFERRED -> call(step, frame, host);
      default -> {
        frame.operands = in;
        frame.results = step.results;
        host.execute(step.instruction, frame);
      }
    }
  }

  private static void checkRaces(PlanStep step, Frame frame, Host host) {
    RaceTrial.Race race = step.raceCheck().find(frame, step.operands, host);
    if (race != null) {
      String message =
          "the iterations of a @Parallel loop overlap with these arguments: "
              .concat(race.describe())
              .concat(". Write to a second array, or mark the array @Reduce if they accumulate");
      Fault fault = new Fault(Fault.OVERLAP.exception(), message, "");
      Interpreter.<RuntimeException>raise(host.fault(fault, race.position(), new long[0]));
    }
  }

  private static void fail(PlanStep check, Fault fault, Frame frame, Host host) {
    if (host instanceof NestReplay replay && replay.forgives(check, fault)) {
      return;
    }
    long[] arguments = new long[fault.formats().length()];
    int first = check.operands.length - arguments.length;
    for (int i = 0; i < arguments.length; i++) {
      arguments[i] = frame.bits[check.operands[first + i]];
    }
    Interpreter.<RuntimeException>raise(host.fault(fault, check.instruction.position(), arguments));
  }

  // A kernel may throw an Error or a checked exception, and its caller must get that very object.
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> void raise(Throwable throwable) throws T {
    throw (T) throwable;
  }

  private static void call(PlanStep step, Frame frame, Host host) {
    Interpreter callee = step.callee(host);
    Frame inner = frame.enter(step.callSite, callee);
    for (int parameter : callee.usedParameters) {
      inner.move(frame, step.operands[parameter], parameter);
    }
    callee.run(inner, host);
    for (int i = 0; i < step.results.length; i++) {
      frame.move(inner, step.operands.length + i, step.results[i]);
    }
    frame.leave();
  }

  /** Gives the exit that ended the construct, or null if it ran to its end. */
  private @Nullable PlanStep construct(PlanStep step, Frame frame, Host host) {
    return switch (step.opcode) {
      case LOOP, FOR, PARALLEL ->
          host instanceof NestReplay replay && replay.steers(step)
              ? replay.steer(step)
              : loop(step, frame, host);
      case DISPATCH -> {
        if (host instanceof GridHost grid) {
          new Lockstep(this, step, frame, grid).run();
        } else {
          invocations(step, 0, frame, host);
        }
        yield null;
      }
      default -> run(step.regions[0], frame, host);
    };
  }

  private @Nullable PlanStep loop(PlanStep step, Frame frame, Host host) {
    int[] in = step.operands;
    int[] parameters = step.parameters[0];
    boolean counted = step.opcode != Opcode.LOOP;
    int carried = counted ? parameters.length - 1 : parameters.length;
    for (int i = 1; i <= carried; i++) {
      frame.move(frame, in[in.length - i], parameters[parameters.length - i]);
    }
    boolean serial = step.opcode == Opcode.FOR;
    boolean narrow = counted && step.instruction.counter().type() == Type.I32;
    Counting.Test test = step.instruction instanceof Ops.For loop ? loop.test() : Counting.Test.LT;
    long end = counted ? frame.bits[in[serial ? 1 : 0]] : 0;
    long increment = serial ? frame.bits[in[2]] : 1;
    long counter = serial ? frame.bits[in[0]] : 0;
    while (!counted || test.holds(counter, end)) {
      if (counted) {
        frame.bits[parameters[0]] = narrow ? (int) counter : counter;
      }
      PlanStep exit = run(step.regions[0], frame, host);
      if (exit.target != step || exit.opcode != Opcode.CONTINUE) {
        return exit;
      }
      if (++frame.iterations % ITERATIONS_BETWEEN_POLLS == 0) {
        host.poll();
      }
      counter = serial && narrow ? (int) (counter + increment) : counter + increment;
    }
    for (int i = 0; i < carried; i++) {
      frame.move(frame, parameters[1 + i], step.results[i]);
    }
    return null;
  }

  private void invocations(PlanStep dispatch, int axis, Frame frame, Host host) {
    if (axis == frame.ids.length) {
      run(dispatch.regions[0], frame, host);
      return;
    }
    for (int id = 0; id < frame.bits[dispatch.operands[axis]]; id++) {
      frame.ids[axis] = id;
      invocations(dispatch, axis + 1, frame, host);
    }
  }
}
