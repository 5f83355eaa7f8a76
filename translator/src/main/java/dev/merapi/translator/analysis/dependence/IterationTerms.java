package dev.merapi.translator.analysis.dependence;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.Updates;
import dev.merapi.translator.analysis.integer.AffineForm;
import dev.merapi.translator.analysis.integer.Constraint;
import dev.merapi.translator.analysis.integer.IntegerVariable;
import dev.merapi.translator.analysis.integer.QuasiAffine;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The integers and conditions of one iteration of a nest, in terms of a variable for each loop.
 *
 * <p>Java's overflow is kept: the form of an int equals it modulo 2^32, and is wrapped where its
 * high bits matter. What is not quasi-affine becomes an <i>opaque</i> variable, which may take any
 * value. That can only add solutions, so a proof of independence stays sound.
 */
final class IterationTerms {
  private static final int DEEPEST = 40;
  private static final AffineForm ZERO = AffineForm.of(0);
  private static final AffineForm ONE = AffineForm.of(1);

  /** No loop gets this far. */
  private static final long MOST_TRIPS = 1L << 60;

  final Set<IntegerVariable> opaque;
  private final DependenceTable table;
  private final QuasiAffine arithmetic;
  private final EffectSummary.Cache summaries;
  private final Map<List<Object>, AffineForm> results;
  private final Map<Value, AffineForm> forms = new HashMap<>();
  private final Map<Value, Constraint> conditions = new HashMap<>();
  private final Map<Instruction, Constraint> entries = new HashMap<>();
  private final Map<Instruction, Constraint> passes = new HashMap<>();
  private final @Nullable IterationTerms twin;
  private final Set<Value> own;
  private final int rowLength;
  private int depth;

  /** An iteration, given those of the function's parameters that are known. */
  IterationTerms(DependenceTable table, Map<Value, AffineForm> inputs, int rowLength) {
    this.rowLength = rowLength;
    this.table = table;
    opaque = new HashSet<>();
    arithmetic = new QuasiAffine();
    summaries = new EffectSummary.Cache();
    results = new HashMap<>();
    twin = null;
    own = Set.of();
    forms.putAll(inputs);
  }

  /** Another iteration of a loop, within the same iteration of the loops around it. */
  IterationTerms(IterationTerms twin, Instruction loop) {
    this.twin = twin;
    table = twin.table;
    rowLength = twin.rowLength;
    opaque = twin.opaque;
    arithmetic = twin.arithmetic;
    summaries = twin.summaries;
    results = twin.results;
    own = loop.body().definedValues();
  }

  /** The condition under which the iteration makes an access. */
  Constraint makes(NestAccess access) {
    Constraint all = Constraint.TRUE;
    for (Instruction loop : access.loops) {
      all = all.and(enters(loop));
    }
    for (Updates.Guard guard : access.guards) {
      Constraint condition = holds(guard.condition());
      all = all.and(guard.holds() ? condition : condition.not());
    }
    for (Instruction jump : access.jumps) {
      all = all.and(passes(jump));
    }
    return all;
  }

  /** The value of an integer. */
  AffineForm exact(Value value) {
    if (twin != null && !own.contains(value)) {
      return twin.exact(value);
    }
    AffineForm form = congruent(value);
    try {
      return value.type() == Type.I32 ? arithmetic.toInt(form) : form;
    } catch (ArithmeticException tooLarge) {
      AffineForm any = unknown(value.type());
      forms.put(value, any);
      return any;
    }
  }

  /** A form that equals an integer, modulo 2^32 if that is an int. */
  AffineForm congruent(Value value) {
    if (value.isConstant()) {
      return AffineForm.of(value.bits());
    } else if (twin != null && !own.contains(value)) {
      return twin.congruent(value);
    }
    Instruction loop = table.loopOf(value);
    if (loop != null) {
      enters(loop);
    }
    AffineForm form = forms.get(value);
    if (form == null) {
      Instruction step = value.definition();
      try {
        form = ++depth > DEEPEST || step == null ? null : compute(value, step);
      } catch (ArithmeticException tooLarge) {
        // It stays opaque.
      }
      depth--;
      form = form == null ? unknown(value.type()) : form;
      forms.put(value, form);
    }
    return form;
  }

  private AffineForm unknown(Type type) {
    return type == Type.BOOL
        ? unknown(0, 1)
        : type == Type.I32
            ? unknown(Integer.MIN_VALUE, Integer.MAX_VALUE)
            : unknown(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private AffineForm unknown(long low, long high) {
    IntegerVariable variable = new IntegerVariable(low, high);
    opaque.add(variable);
    return AffineForm.of(variable);
  }

  private Constraint undecided() {
    return Constraint.atMost(ONE, unknown(Type.BOOL));
  }

  private @Nullable AffineForm compute(Value value, Instruction step) {
    if (step instanceof Ops.If branch) {
      Value yes = yielded(branch, true, value);
      Value no = yielded(branch, false, value);
      if (yes == null || no == null) {
        return yes != null ? congruent(yes) : no != null ? congruent(no) : null;
      }
      return QuasiAffine.choose(holds(branch.condition()), congruent(yes), congruent(no));
    } else if (step instanceof Ops.Select select) {
      return QuasiAffine.choose(
          holds(select.condition()), congruent(select.ifTrue()), congruent(select.ifFalse()));
    } else if (step instanceof Ops.Length && rowLength > 0) {
      return AffineForm.of(rowLength);
    } else if (step instanceof Ops.Load load && !table.inside.contains(load.array())) {
      // Two iterations read the same from one element, or else they race on it.
      AffineForm fresh = unknown(value.type());
      AffineForm known = results.putIfAbsent(List.of(load, congruent(load.index())), fresh);
      return known == null ? fresh : known;
    } else if (!step.opcode().isArithmetic() || step.operand(0).type().isFloating()) {
      return null;
    } else if (step.operand(0).type() == Type.BOOL) {
      return QuasiAffine.choose(holds(step.operand(0)), ONE, ZERO);
    }
    // One form for both iterations shows that they share an offset such as from[0] % n.
    Value right = step.operand(step.operands().size() - 1);
    List<Object> key = List.of(step, congruent(step.operand(0)), congruent(right));
    AffineForm form = results.get(key);
    if (form == null) {
      form = calculate(step, step.operand(0), right);
      if (form != null) {
        results.put(key, form);
      }
    }
    return form;
  }

  private @Nullable AffineForm calculate(Instruction step, Value left, Value right) {
    Opcode opcode = step.opcode();
    Type type = step.result().type();
    AffineForm a = congruent(left);
    AffineForm b = congruent(right);
    if (a.isConstant() && b.isConstant()) {
      long x = exact(left).low();
      long y = exact(right).low();
      boolean faults = y == 0 && (opcode == Opcode.DIV || opcode == Opcode.REM);
      return faults
          ? null
          : AffineForm.of(Arithmetic.evaluate(opcode, null, left.type(), type, x, y, y));
    }
    boolean swapped = a.isConstant() && opcode.isCommutative();
    if (swapped || b.isConstant()) {
      AffineForm form =
          byConstant(opcode, swapped ? right : left, exact(swapped ? left : right).low());
      if (form != null) {
        return form;
      }
    }
    return switch (opcode) {
      case ADD -> a.plus(b);
      case SUB -> a.minus(b);
      case NEG -> a.times(-1);
      case NOT -> a.times(-1).plus(-1);
      case ABS -> QuasiAffine.max(exact(left), exact(left).times(-1));
      case MIN -> QuasiAffine.min(exact(left), exact(right));
      case MAX -> QuasiAffine.max(exact(left), exact(right));
      case CONVERT -> exact(left);
      case ZERO_EXTEND -> arithmetic.toUnsignedInt(a);
      case OR, XOR -> fitsUnder(a, b) || fitsUnder(b, a) ? a.plus(b) : null;
      default -> null;
    };
  }

  /** Whether all the bits of one number lie below those of another. */
  private static boolean fitsUnder(AffineForm low, AffineForm high) {
    return low.low() >= 0
        && Long.SIZE - Long.numberOfLeadingZeros(low.high()) <= high.trailingZeros();
  }

  private @Nullable AffineForm byConstant(Opcode opcode, Value value, long constant) {
    boolean narrow = value.type() == Type.I32;
    long power = 1L << (constant & (narrow ? Integer.SIZE - 1 : Long.SIZE - 1));
    AffineForm form = congruent(value);
    return switch (opcode) {
      case MUL -> form.times(constant);
      case SHL -> form.times(power);
      case SHR -> power < 0 ? null : arithmetic.floorDiv(exact(value), power);
      case UNSIGNED_SHR -> unsignedQuotient(value, power);
      case UNSIGNED_DIV -> unsignedQuotient(value, constant);
      case UNSIGNED_REM -> {
        AffineForm quotient = unsignedQuotient(value, constant);
        yield quotient == null ? null : form.minus(quotient.times(constant));
      }
      case DIV -> constant == 0 ? null : arithmetic.divide(exact(value), constant);
      case REM -> constant == 0 ? null : arithmetic.remainder(exact(value), constant);
      case AND -> arithmetic.mask(form, constant);
      case OR -> form.plus(constant).minus(arithmetic.mask(form, constant));
      case XOR -> form.plus(constant).minus(arithmetic.mask(form, constant).times(2));
      default -> null;
    };
  }

  private @Nullable AffineForm unsignedQuotient(Value value, long divisor) {
    AffineForm dividend = unsigned(value);
    return dividend == null || divisor <= 0 ? null : arithmetic.floorDiv(dividend, divisor);
  }

  private @Nullable AffineForm unsigned(Value value) {
    AffineForm form = congruent(value);
    return value.type() == Type.I32 ? arithmetic.toUnsignedInt(form) : form.low() < 0 ? null : form;
  }

  private static @Nullable Value yielded(Ops.If branch, boolean side, Value result) {
    Instruction exit = branch.side(side).terminator();
    return exit.opcode() == Opcode.YIELD ? exit.operand(branch.results().indexOf(result)) : null;
  }

  private Constraint holds(Value value) {
    if (value.isConstant()) {
      return value.is(0) ? Constraint.FALSE : Constraint.TRUE;
    } else if (twin != null && !own.contains(value)) {
      return twin.holds(value);
    }
    Constraint condition = conditions.get(value);
    if (condition == null) {
      Instruction step = value.definition();
      try {
        condition =
            ++depth > DEEPEST
                ? null
                : step == null ? Constraint.atMost(ONE, congruent(value)) : decide(value, step);
      } catch (ArithmeticException tooLarge) {
        // It stays opaque.
      }
      depth--;
      condition = condition == null ? undecided() : condition;
      conditions.put(value, condition);
    }
    return condition;
  }

  private @Nullable Constraint decide(Value value, Instruction step) {
    if (step instanceof Ops.If branch) {
      Value yes = yielded(branch, true, value);
      Value no = yielded(branch, false, value);
      return yes == null || no == null
          ? null
          : holds(branch.condition()).choose(holds(yes), holds(no));
    } else if (!step.opcode().isArithmetic() || step.operand(0).type().isFloating()) {
      return null;
    }
    Value left = step.operand(0);
    Value right = step.operand(step.operands().size() - 1);
    if (left.type() == Type.BOOL) {
      return switch (step.opcode()) {
        case NOT -> holds(left).not();
        case AND -> holds(left).and(holds(right));
        case OR -> holds(left).or(holds(right));
        case EQ -> holds(left).choose(holds(right), holds(right).not());
        case NE, XOR -> holds(left).choose(holds(right).not(), holds(right));
        case SELECT -> holds(left).choose(holds(step.operand(1)), holds(right));
        default -> null;
      };
    }
    return switch (step.opcode()) {
      case EQ -> Constraint.equal(exact(left), exact(right));
      case NE -> Constraint.equal(exact(left), exact(right)).not();
      case LT -> Constraint.less(exact(left), exact(right));
      case LE -> Constraint.atMost(exact(left), exact(right));
      case UNSIGNED_LT -> {
        AffineForm a = unsigned(left);
        AffineForm b = unsigned(right);
        yield a == null || b == null ? null : Constraint.less(a, b);
      }
      default -> null;
    };
  }

  /** Gives a loop's counter its form, and tells whether the loop has that iteration. */
  private Constraint enters(Instruction loop) {
    if (loop.opcode() == Opcode.LOOP) {
      return undecided();
    } else if (twin != null && !own.contains(loop.counter())) {
      return twin.enters(loop);
    }
    Constraint entry = entries.get(loop);
    if (entry == null) {
      try {
        entry = loop instanceof Ops.For serial ? count(serial) : number((Ops.Parallel) loop);
      } catch (ArithmeticException tooLarge) {
        // The counter stays opaque.
      }
      entry = entry == null ? undecided() : entry;
      entries.put(loop, entry);
    }
    return entry;
  }

  private Constraint number(Ops.Parallel loop) {
    AffineForm count = exact(loop.count());
    long most = loop.counter().type() == Type.I32 ? 1L << Integer.SIZE : MOST_TRIPS;
    AffineForm number = trips(Math.min(count.high(), most) - 1);
    forms.put(loop.counter(), number);
    return Constraint.less(number, count);
  }

  private @Nullable Constraint count(Ops.For loop) {
    AffineForm step = exact(loop.step());
    int sign = loop.test().isUpward() ? 1 : -1;
    if (!step.isConstant() || Long.signum(step.low()) != sign) {
      return null;
    }
    // With the signs turned, every loop counts up to its last value.
    AffineForm first = exact(loop.start()).times(sign);
    AffineForm last = exact(loop.end()).times(sign).plus(loop.test().isInclusive() ? 0 : -1);
    long stride = Math.absExact(step.low());
    AffineForm counter = first.plus(trips(last.minus(first).high() / stride).times(stride));
    forms.put(loop.counter(), counter.within(first.low(), last.high()).times(sign));
    return Constraint.atMost(counter, last);
  }

  private static AffineForm trips(long most) {
    return AffineForm.of(new IntegerVariable(0, Math.max(most, 0)));
  }

  /** The condition under which no jump leaves a construct, once it is reached. */
  private Constraint passes(Instruction construct) {
    Constraint known = passes.get(construct);
    if (known == null) {
      known = ends(construct, construct.label(), true);
      passes.put(construct, known);
    }
    return known;
  }

  /** The condition under which a construct ends by a break to a label or, if asked, by a yield. */
  private Constraint ends(Instruction construct, @Nullable Label label, boolean yields) {
    if (construct instanceof Ops.If branch) {
      return holds(branch.condition())
          .choose(ends(branch.then(), label, yields), ends(branch.otherwise(), label, yields));
    }
    return construct.opcode() == Opcode.BLOCK ? ends(construct.body(), label, yields) : undecided();
  }

  private Constraint ends(Region region, @Nullable Label label, boolean yields) {
    Constraint reached = Constraint.TRUE;
    Constraint ended = Constraint.FALSE;
    for (Instruction inner : region.leading()) {
      if (!inner.regions().isEmpty() && summaries.of(inner).escapes()) {
        ended = label == null ? ended : ended.or(reached.and(ends(inner, label, false)));
        reached = reached.and(passes(inner));
      }
    }
    Instruction exit = region.terminator();
    // A throw counts as going on, as every failed check does.
    boolean matches =
        exit.opcode() == Opcode.YIELD || exit.opcode() == Opcode.UNREACHABLE
            ? yields
            : exit.opcode() == Opcode.BREAK && label != null && label.equals(exit.label());
    return matches ? ended.or(reached) : ended;
  }
}
