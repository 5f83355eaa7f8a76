package dev.merapi.translator.frontend;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.frontend.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Fault;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state of one translation: the code built so far, the variables and stack, and the branches
 * and handlers that are open. Subclasses add objects, and then calls.
 */
abstract class Machine {
  /** The most bytecode instructions that a translation may run through. */
  private static final int MAX_INSTRUCTIONS = 1_000_000;

  final ClassPool classes;
  final Target target;
  final Prologue prologue;
  final Findings findings;
  final WorkBudget budget;
  final Handlers handlers = new Handlers(this);
  final Control control = new Control(this);

  Builder builder = new Builder();
  State state;

  /** How many parallel loops and dispatches enclose the current instruction. */
  int deviceDepth;

  /** Whether a parallel loop or a grid has been met; the loops that copy arrays do not count. */
  boolean reachedParallelWork;

  /** How many bytecode instructions have been run through. */
  int instructions;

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

  Activation.Options options() {
    return state.activation.options();
  }

  /**
   * Counts instructions towards the limit. Those of a shared helper count, as drivers inline it.
   */
  void count(int more) {
    instructions += more;
    if (instructions > MAX_INSTRUCTIONS) {
      throw new Refusal(Diagnostic.TOO_LARGE, MAX_INSTRUCTIONS, "instructions");
    }
  }

  /**
   * Translates code apart from its caller, into a builder of its own. Gives null if that fails,
   * which leaves no trace.
   */
  <T> @Nullable T apart(State start, Position position, Supplier<@Nullable T> translation) {
    Builder outer = builder;
    State caller = state;
    Runnable resume = control.isolate();
    builder = new Builder();
    builder.at(position);
    state = start;
    try {
      return translation.get();
    } catch (Refusal | TranslationException | DeadCode failure) {
      return null;
    } finally {
      builder = outer;
      state = caller;
      resume.run();
    }
  }

  void push(JavaValue value) {
    state.stack.add(value);
  }

  void push(Value value) {
    push(new Primitive(value));
  }

  JavaValue pop() {
    return state.stack.remove(state.stack.size() - 1);
  }

  /** The top entries of the stack, the deepest first. */
  List<JavaValue> pop(int count) {
    List<JavaValue> top = state.stack.subList(state.stack.size() - count, state.stack.size());
    List<JavaValue> popped = new ArrayList<>(top);
    top.clear();
    return popped;
  }

  Value popValue() {
    return JavaValue.valueOf(pop());
  }

  /** Faults unless a condition holds. Translation does not go on after a check that must fail. */
  void check(Value condition, Fault fault, Value... arguments) {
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
  DeadCode fail(Fault fault, Value... arguments) {
    if (handlers.catches(fault.exception())) {
      return handlers.enter(exceptionOf(fault, arguments));
    }
    builder.check(Value.FALSE, fault, arguments);
    return control.unreachable();
  }

  void checkIndex(Value index, Value length) {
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
