package dev.merapi.translator.frontend.control;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.flow.BasicBlock;
import dev.merapi.translator.frontend.flow.StructuredMethod;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Choice;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Builds branches and blocks, and merges the states that leave them.
 *
 * <p>What an exit carries is known only when all exits to its target have been seen. Exits are
 * therefore appended bare, and {@link Finisher} gives them the operands noted here.
 */
public final class Control {

  /** The exits to one place, and the state at each. */
  public static final class Join {
    public final Label label;
    public final List<State> states = new ArrayList<>();
    public final List<Instruction> exits = new ArrayList<>();

    public Join(Label label) {
      this.label = label;
    }
  }

  public final Map<Instruction, List<Value>> exitOperands = new HashMap<>();

  private final Machine machine;
  private Map<Value, Value> known = new HashMap<>();
  private int depth;

  Control(Machine machine) {
    this.machine = machine;
  }

  /** Counts one more level of nesting, and gives the count to {@link #ascend} to. */
  public int descend() {
    if (depth >= StructuredMethod.MAX_NESTING) {
      throw new Refusal(Diagnostic.TOO_DEEP, StructuredMethod.MAX_NESTING);
    }
    return depth++;
  }

  public int depth() {
    return depth;
  }

  public void ascend(int outerDepth) {
    depth = outerDepth;
  }

  /** A condition, or its value if an enclosing branch has decided it. */
  Value decided(Value condition) {
    Instruction negation = condition.definedBy(Opcode.NOT);
    Value fact = negation == null ? condition : negation.operand(0);
    Value value = isRuledOut(fact) ? Value.FALSE : known.get(fact);
    return value == null ? condition : Value.of(value.is(1) == (negation == null));
  }

  /**
   * Whether a comparison contradicts one that holds, as {@code b <= a} does {@code a < b}, and
   * {@code -z < 0} does {@code z < 0}. That ends the usual recursions of numerical code.
   */
  private boolean isRuledOut(Value condition) {
    Instruction asked = order(condition);
    if (asked == null) {
      return false;
    }
    for (Map.Entry<Value, Value> fact : known.entrySet()) {
      Instruction holding = fact.getValue().is(1) ? order(fact.getKey()) : null;
      if (holding != null
          && (asked.opcode() == Opcode.LT || holding.opcode() == Opcode.LT)
          && isReversed(asked.operands(), holding.operands())) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Instruction order(Value condition) {
    Instruction less = condition.definedBy(Opcode.LT);
    return less != null ? less : condition.definedBy(Opcode.LE);
  }

  /** Whether two numbers are the other two, exchanged or negated. */
  private static boolean isReversed(List<Value> pair, List<Value> other) {
    return pair.get(0).equals(other.get(1)) && pair.get(1).equals(other.get(0))
        || isNegated(pair.get(0), other.get(0)) && isNegated(pair.get(1), other.get(1));
  }

  /** Only of floating-point numbers, since the least integer is its own negation. */
  private static boolean isNegated(Value value, Value original) {
    Instruction negation = value.definedBy(Opcode.NEG);
    return value.type().isFloating()
        && (value.is(0) && original.is(0)
            || negation != null && negation.operands().get(0).equals(original));
  }

  /** Ends the current region with a jump. */
  public UnreachableCode jump(Opcode opcode, Join join) {
    Label label = opcode == Opcode.YIELD ? null : join.label;
    Instruction exit =
        Instruction.of(
            opcode, null, label, List.of(), List.of(), List.of(), machine.builder.position());
    machine.builder.append(exit);
    join.exits.add(exit);
    join.states.add(machine.state);
    return new UnreachableCode();
  }

  /** Ends the current region at a point that control never reaches. */
  public UnreachableCode unreachable() {
    machine.builder.exit(Opcode.UNREACHABLE, null, List.of());
    return new UnreachableCode();
  }

  /**
   * Builds a region from a state of its own. If the body comes to its end, it yields to a join. If
   * it comes to code that cannot be translated, it may end in a trap.
   */
  public Region region(List<Value> parameters, State start, Runnable body, Join end) {
    Position position = machine.builder.position();
    int outerDepth = descend();
    machine.budget.spend(start.roots() + start.heap.size());
    machine.builder.begin(parameters);
    int open = machine.builder.depth();
    machine.state = start;
    try {
      body.run();
      throw jump(Opcode.YIELD, end);
    } catch (UnreachableCode ended) {
      // The region has its terminator.
    } catch (Refusal | TranslationException refusal) {
      machine.traps.set(refusal, open);
    }
    ascend(outerDepth);
    machine.builder.at(position);
    return machine.traps.prune(machine.builder.end());
  }

  /**
   * Runs one of two bodies.
   *
   * @param next where they meet, as for a {@link Template}
   */
  public void branch(Value test, Runnable yes, Runnable no, @Nullable BasicBlock next) {
    Value condition = decided(test);
    if (condition.isConstant()) {
      (condition.is(1) ? yes : no).run();
      return;
    }
    State entry = machine.state;
    Join join = new Join(new Label());
    Region first = arm(condition, true, entry, yes, join);
    if (onlyThrows(first)) {
      machine.state = entry;
      checkInstead(first, machine.builder.not(condition));
      no.run();
      return;
    }
    Region second = arm(condition, false, entry, no, join);
    if (join.states.size() == 2 && first.leading().isEmpty() && second.leading().isEmpty()) {
      select(condition, entry, next, join);
    } else {
      close(Opcode.IF, null, List.of(condition), List.of(first, second), entry, next, join);
    }
  }

  private Region arm(Value condition, boolean holds, State entry, Runnable body, Join join) {
    Instruction negation = condition.definedBy(Opcode.NOT);
    Value fact = negation == null ? condition : negation.operand(0);
    known.put(fact, Value.of(holds == (negation == null)));
    Region region = region(List.of(), entry.copy(), body, join);
    known.remove(fact);
    return region;
  }

  private static boolean onlyThrows(Region region) {
    List<Instruction> leading = region.leading();
    if (region.terminator().opcode() != Opcode.UNREACHABLE || leading.isEmpty()) {
      return false;
    }
    for (Instruction instruction : leading.subList(0, leading.size() - 1)) {
      if (!instruction.opcode().isPure()) {
        return false;
      }
    }
    Instruction last = leading.get(leading.size() - 1);
    return last instanceof Ops.Check check && check.condition().is(0);
  }

  /** Makes {@code if (bad) throw ...} one check, which passes can hoist or remove. */
  private void checkInstead(Region throwing, Value passes) {
    Builder builder = machine.builder;
    Position position = builder.position();
    for (Instruction instruction : throwing.leading()) {
      if (instruction instanceof Ops.Check check) {
        builder.at(check.position());
        builder.check(passes, check.fault(), check.arguments().toArray(new Value[0]));
      } else {
        builder.append(instruction);
      }
    }
    builder.at(position);
  }

  private void select(Value condition, State entry, @Nullable BasicBlock next, Join join) {
    Template template = new Template(entry, next, machine);
    template.assumeInScope();
    template.widen(join.states);
    machine.count(template.size());
    List<Value> yes = template.valuesIn(join.states.get(0));
    List<Value> no = template.valuesIn(join.states.get(1));
    List<Value> selected = new ArrayList<>();
    for (int i = 0; i < yes.size(); i++) {
      selected.add(machine.builder.select(condition, yes.get(i), no.get(i)));
    }
    machine.state = template.instantiate(selected);
  }

  /** Runs a body that may jump to its own end. */
  public void block(Consumer<Join> body, @Nullable BasicBlock next) {
    State entry = machine.state;
    Join join = new Join(new Label());
    Region region = region(List.of(), entry.copy(), () -> body.accept(join), join);
    close(Opcode.BLOCK, null, List.of(), List.of(region), entry, next, join);
  }

  /** Appends a construct, and goes on from the merge of the states that leave it. */
  public void close(
      Opcode opcode,
      @Nullable Object attribute,
      List<Value> operands,
      List<Region> regions,
      State entry,
      @Nullable BasicBlock next,
      Join join) {
    Template template = new Template(entry, next, machine);
    template.widen(join.states);
    machine.count(template.size());
    List<Type> types = noteOperands(template, join);
    Label label = opcode == Opcode.IF ? null : join.label;
    List<Value> results =
        machine.builder.construct(opcode, attribute, label, operands, types, regions);
    if (join.states.isEmpty()) {
      throw unreachable();
    }
    machine.state = template.instantiate(results);
  }

  /** Notes what each exit of a join carries, and gives the types. */
  public List<Type> noteOperands(Template template, Join join) {
    List<Value> values = List.of();
    for (int i = 0; i < join.exits.size(); i++) {
      values = template.valuesIn(join.states.get(i));
      exitOperands.put(join.exits.get(i), values);
    }
    return Value.types(values);
  }

  /** The result of one of two computations, inside an instruction. */
  public JavaValue choose(Value condition, Supplier<JavaValue> yes, Supplier<JavaValue> no) {
    branch(condition, () -> machine.push(yes.get()), () -> machine.push(no.get()), null);
    return machine.pop();
  }

  /** The result of one of {@code count} computations, by an index that is known to be in range. */
  public JavaValue chooseAt(Value index, int count, IntFunction<JavaValue> computation) {
    return chooseAt(index, 0, count, computation);
  }

  private JavaValue chooseAt(Value index, int from, int to, IntFunction<JavaValue> computation) {
    if (to == from) {
      throw unreachable();
    } else if (to - from == 1) {
      return computation.apply(from);
    }
    int middle = (from + to) / 2;
    return choose(
        machine.builder.lt(index, Value.of(middle)),
        () -> chooseAt(index, from, middle, computation),
        () -> chooseAt(index, middle, to, computation));
  }

  /** Applies an operation to a reference, or to whichever of a choice's options holds. */
  public JavaValue dispatch(JavaValue reference, UnaryOperator<JavaValue> operation) {
    return reference instanceof Choice choice
        ? dispatch(choice, 0, operation)
        : operation.apply(reference);
  }

  private JavaValue dispatch(Choice choice, int index, UnaryOperator<JavaValue> operation) {
    JavaValue option = choice.options().get(index);
    if (index == choice.options().size() - 1) {
      return operation.apply(option);
    }
    return choose(
        choice.guards().get(index),
        () -> operation.apply(option),
        () -> dispatch(choice, index + 1, operation));
  }

  /** As {@link #dispatch}, for a test. */
  public Value test(JavaValue reference, java.util.function.Function<JavaValue, Value> test) {
    return JavaValue.valueOf(dispatch(reference, option -> new Primitive(test.apply(option))));
  }

  /** Starts code that cannot rely on the branches around it, and gives what resumes them. */
  Runnable isolate() {
    Map<Value, Value> outer = known;
    int outerDepth = depth;
    known = new HashMap<>();
    return () -> {
      known = outer;
      depth = outerDepth;
    };
  }
}
