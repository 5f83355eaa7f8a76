package dev.merapi.internal.program;

import dev.merapi.internal.reflect.ClassSpace;
import dev.merapi.translator.VariantCompiler;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.program.Program;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One translation of a kernel, ready to run, and the conditions under which it serves a launch. */
public final class Variant {
  /** The memory that one run of the plan works in. */
  public static final class Workspace {
    private final Frame frame;
    public long[] argumentBits = {};
    public @Nullable Object[] argumentArrays = {};

    private Workspace(Frame frame) {
      this.frame = frame;
    }

    public Frame frame() {
      return frame;
    }

    /** Makes room for a shader's arguments. */
    public void reserve(int arguments) {
      if (argumentBits.length < arguments) {
        argumentBits = new long[arguments];
        argumentArrays = new Object[arguments];
      }
    }
  }

  private final Program program;
  private final Interpreter interpreter;
  private final PlanEffects effects;
  private final VariantCompiler compiler;
  private final TuningTable tunings;
  private final ClassSpace space;
  private final Guard[] guards;
  private final String name;
  private final boolean fastMath;
  private final boolean unchecked;
  private final Deque<Workspace> idle = new ArrayDeque<>();
  private final Target target;

  /** The last device that was found to run a program made for the baseline. */
  private volatile @Nullable Target adopter;

  public Variant(
      Program program, Target target, Invocation invocation, List<Guard> guards, ClassSpace space) {
    this.program = program;
    this.interpreter = new Interpreter(program.plan());
    this.effects = new PlanEffects(program);
    this.compiler = new VariantCompiler(program);
    this.tunings = new TuningTable(program);
    this.target = target;
    this.name = invocation.method().name();
    this.fastMath = invocation.fastMath();
    this.unchecked = invocation.unchecked();
    this.guards = guards.toArray(new Guard[0]);
    this.space = space;
  }

  /** Returns whether this variant is right for a launch on a device. */
  boolean serves(Invocation invocation, @Nullable Object[] operands, Target device) {
    // One object may be the body of several kinds of loop, so the name matters too.
    if (!invocation.method().name().equals(name)
        || invocation.fastMath() != fastMath
        || invocation.unchecked() != unchecked) {
      return false;
    }
    for (Guard guard : guards) {
      if (!guard.holds(operands)) {
        return false;
      }
    }
    if (device == target || device == adopter) {
      return true;
    }
    if (target != Target.BASELINE || !program.runsOn(device)) {
      return false;
    }
    adopter = device;
    return true;
  }

  public Program program() {
    return program;
  }

  public Interpreter interpreter() {
    return interpreter;
  }

  public ClassSpace space() {
    return space;
  }

  public VariantCompiler compiler() {
    return compiler;
  }

  public TuningTable tunings() {
    return tunings;
  }

  public PlanEffects effects() {
    return effects;
  }

  public synchronized Workspace borrow() {
    Workspace workspace = idle.pollLast();
    return workspace != null ? workspace : new Workspace(interpreter.newFrame());
  }

  /** Keeps a workspace for the next run, emptied so that it holds no argument alive. */
  public synchronized void giveBack(Workspace workspace) {
    workspace.frame().clear();
    Arrays.fill(workspace.argumentArrays, null);
    idle.addLast(workspace);
  }
}
