package dev.merapi.translator.frontend.control;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.ClassPool;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.state.Activation;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.Prologue;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.frontend.state.WorkBudget;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one translation: the code built so far, the variables and stack, and the branches
 * and handlers that are open. Subclasses add objects, and then calls.
 */
public abstract class Machine {
  /** The most bytecode instructions that a translation may run through. */
  private static final int MAX_INSTRUCTIONS = 1_000_000;

  public final ClassPool classes;
  public final Target target;
  public final Prologue prologue;
  public final Findings findings;
  public final WorkBudget budget;
  public final Handlers handlers = new Handlers(this);
  public final Control control = new Control(this);

  public final Traps traps = new Traps(this);
  public Builder builder = new Builder();
  public State state;

  /** How many parallel loops and dispatches enclose the current instruction. */
  public int deviceDepth;

  /** Whether a parallel loop or a grid has been met; the loops that copy arrays do not count. */
  public boolean reachedParallelWork;

  /** How many bytecode instructions have been run through. */
  public int instructions;

  private boolean isApart;

  protected Machine(
      ClassPool classes,
      Target target,
      Prologue prologue,
      Findings findings,
      WorkBudget budget,
      State state) {
    this.target = target;

    this.classes = classes;
    this.prologue = prologue;
    this.findings = findings;
    this.budget = budget;
    this.state = state;
  }

  /** The object that a handler gets for a fault. */
  protected abstract JavaValue.Mutable exceptionOf(Fault fault, Value[] arguments);

  public Activation.Options options() {
    return state.activation.options();
  }

  /**
   * Counts instructions towards the limit. Those of a shared helper count, as drivers inline it.
   */
  public void count(int more) {
    instructions += more;
    if (instructions > MAX_INSTRUCTIONS) {
      throw new Refusal(Diagnostic.TOO_LARGE, MAX_INSTRUCTIONS, "instructions");
    }
  }

  /**
   * Translates code apart from its caller, into a builder of its own. Gives null if that fails,
   * which leaves no trace.
   */
  public <T> @Nullable T apart(State start, Position position, Supplier<@Nullable T> translation) {
    Builder outer = builder;
    State caller = state;
    boolean wasApart = isApart;
    isApart = true;
    Runnable resume = control.isolate();
    builder = new Builder();
    builder.at(position);
    state = start;
    try {
      return translation.get();
    } catch (Refusal | TranslationException | UnreachableCode failure) {
      return null;
    } finally {
      builder = outer;
      state = caller;
      isApart = wasApart;
      resume.run();
    }
  }

  /** Whether the code in hand is being translated {@link #apart}. */
  public boolean isApart() {
    return isApart;
  }

  public void push(JavaValue value) {
    state.stack.add(value);
  }

  public void push(Value value) {
    push(new Primitive(value));
  }

  public JavaValue pop() {
    return state.stack.remove(state.stack.size() - 1);
  }

  /** The top entries of the stack, the deepest first. */
  public List<JavaValue> pop(int count) {
    List<JavaValue> top = state.stack.subList(state.stack.size() - count, state.stack.size());
    List<JavaValue> popped = new ArrayList<>(top);
    top.clear();
    return popped;
  }

  public Value popValue() {
    return JavaValue.valueOf(pop());
  }

  /** Faults unless a condition holds. Translation does not go on after a check that must fail. */
  public void check(Value condition, Fault fault, Value... arguments) {
    Value decided = control.decided(condition);
    if (decided.is(0)) {
      throw fail(fault, arguments);
    } else if (decided.is(1) || !handlers.catches(fault.exception())) {
      builder.check(decided, fault, arguments);
      return;
    }
    Runnable failure =
        () -> {
          throw fail(fault, arguments);
        };
    control.branch(decided, () -> {}, failure, null);
  }

  /** Faults, and so ends the current region. */
  public UnreachableCode fail(Fault fault, Value... arguments) {
    if (handlers.catches(fault.exception())) {
      return handlers.enter(exceptionOf(fault, arguments));
    }
    builder.check(Value.FALSE, fault, arguments);
    return control.unreachable();
  }

  public void checkIndex(Value index, Value length) {
    if (!options().checked()) {
      return;
    } else if (handlers.catches(Fault.INDEX.exception())) {
      Value inside = builder.and(builder.le(Value.of(0), index), builder.lt(index, length));
      check(inside, Fault.INDEX, index, length);
    } else {
      builder.effect(Opcode.CHECK_INDEX, null, index, length);
    }
  }
}
