package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Reduces into arrays of longs and doubles on a device that has no 64-bit atomics. Locks will not
 * do, since such a device does not promise that their holder runs.
 *
 * <p>Input: the output of {@link ArrayReductions}, with its dependences checked.
 *
 * <p>Output: the only atomics on such elements are the user's own, and those that can be done to
 * each half of a long. A loop that had others is cut into stretches, each with {@link
 * PrivateCopies} of the arrays. If too few copies fit, or rows are shared, it runs in order.
 */
public final class AvoidWideAtomics extends Rewriter {
  /** Enough invocations to fill the devices that need this. */
  private static final long MOST_COPIES = 1 << 15;

  /** With fewer invocations than this, copies gain nothing. */
  private static final long FEWEST_COPIES = 8;

  /** The copies' elements in all are held to a number for each iteration, within these bounds. */
  private static final long MOST_ELEMENTS = 1 << 24;

  private static final long LEAST_ELEMENTS = 1 << 18;
  private static final long ELEMENTS_PER_ITERATION = 32;

  private record Site(Position position, Type type) {}

  private record Destination(Value array, Opcode operator) {}

  private final Set<Site> explicit = new HashSet<>();
  private final Target target;
  private final TranslationObserver observer;

  /** Takes the kernel before {@link ArrayReductions}, when all its atomics are the user's own. */
  public AvoidWideAtomics(Function kernel, Target target, TranslationObserver observer) {
    this.target = target;
    this.observer = observer;
    if (applies(kernel)) {
      for (Instruction instruction : kernel.body().flatten()) {
        if (instruction instanceof Ops.Atomic) {
          explicit.add(new Site(instruction.position(), instruction.result().type()));
        }
      }
    }
  }

  public Function apply(Function kernel) {
    return applies(kernel) ? run(kernel) : kernel;
  }

  private boolean applies(Function kernel) {
    return !target.has(Feature.BUFFER_INT64_ATOMICS) && kernel.body().contains(Opcode.ATOMIC);
  }

  private boolean isReduction(Ops.Atomic atomic) {
    return !explicit.contains(new Site(atomic.position(), atomic.result().type()));
  }

  private boolean isTooWide(Ops.Atomic atomic) {
    Type type = atomic.result().type();
    return isReduction(atomic)
        && switch (atomic.operation()) {
          case MUL, MIN, MAX -> type == Type.I64 || type == Type.F64;
          default -> type == Type.F64;
        };
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction instanceof Ops.Parallel loop && !wideAtomics(loop).isEmpty()) {
      bind(loop.results(), replace((Ops.Parallel) copyAside(loop)));
    } else {
      copy(instruction);
    }
  }

  private List<Ops.Atomic> wideAtomics(Ops.Parallel loop) {
    List<Ops.Atomic> atomics = new ArrayList<>();
    for (Instruction instruction : loop.body().flatten()) {
      if (instruction instanceof Ops.Atomic atomic && isTooWide(atomic)) {
        atomics.add(atomic);
      }
    }
    return atomics;
  }

  private List<Value> replace(Ops.Parallel loop) {
    Set<Value> inside = loop.body().definedValues();
    Map<Destination, PrivateCopies> arrays = new LinkedHashMap<>();
    for (Ops.Atomic atomic : wideAtomics(loop)) {
      Destination destination = destination(atomic, inside);
      if (inside.contains(destination.array())) {
        observer.remark(loop.position(), "runs in order: the device has no 64-bit atomics");
        return inOrder(loop);
      }
      arrays.computeIfAbsent(
          destination, key -> new PrivateCopies(builder, key.array(), key.operator()));
    }
    observer.remark(loop.position(), "reduces into copies: the device has no 64-bit atomics");
    Value size = Value.of(1L);
    Value shared = Value.FALSE;
    for (PrivateCopies copies : arrays.values()) {
      size = builder.add(size, copies.size());
      shared = builder.or(shared, copies.hasSharedRows());
    }
    Value earned = builder.mul(loop.count(), ELEMENTS_PER_ITERATION);
    Value room =
        builder.min(builder.max(earned, Value.of(LEAST_ELEMENTS)), Value.of(MOST_ELEMENTS));
    Value fitting = builder.min(builder.emit(Opcode.DIV, room, size), Value.of(MOST_COPIES));
    return builder.ifElse(
        builder.or(shared, builder.lt(fitting, Value.of(FEWEST_COPIES))),
        () -> inOrder(loop),
        () -> inCopies(loop, inside, arrays, fitting));
  }

  /** The atomic's array, or the table that the loop takes it from. */
  private static Destination destination(Ops.Atomic atomic, Set<Value> inside) {
    Ops.Row row = pickedRow(atomic, inside);
    return new Destination(row != null ? row.array() : atomic.array(), operator(atomic));
  }

  private static Ops.@Nullable Row pickedRow(Ops.Atomic atomic, Set<Value> inside) {
    return inside.contains(atomic.array()) ? atomic.array().definedBy(Ops.Row.class) : null;
  }

  private static Opcode operator(Ops.Atomic atomic) {
    return Opcode.valueOf(atomic.operation().name());
  }

  private List<Value> inOrder(Ops.Parallel loop) {
    InOrder serial = new InOrder(builder);
    Region body =
        new AtomicReplacer(this::isReduction) {
          @Override
          void update(Ops.Atomic atomic, Value index, Value value) {
            Value array = map(atomic.array());
            Value old = this.builder.load(array, index);
            this.builder.store(array, index, this.builder.emit(operator(atomic), old, value));
          }
        }.rewriteRegion(loop.body());
    builder.at(loop.position());
    return serial.batches(body, loop.count(), loop.initial());
  }

  private List<Value> inCopies(
      Ops.Parallel loop, Set<Value> inside, Map<Destination, PrivateCopies> arrays, Value fitting) {
    Value count = builder.max(loop.count(), Value.of(0L));
    Value stretch = builder.max(divideUpward(count, fitting), Value.of(1L));
    Value stretches = divideUpward(count, stretch);
    arrays.values().forEach(copies -> copies.allocate(builder.convert(stretches, Type.I32)));

    List<Value> parameters = new ArrayList<>(List.of(Value.parameter(Type.I32)));
    parameters.addAll(Value.parametersLike(loop.initial()));
    builder.begin(parameters);
    Value copy = parameters.get(0);
    Region body =
        new AtomicReplacer(this::isTooWide) {
          @Override
          void update(Ops.Atomic atomic, Value index, Value value) {
            Ops.Row row = pickedRow(atomic, inside);
            Objects.requireNonNull(arrays.get(destination(atomic, inside)))
                .update(copy, row != null ? map(row.index()) : Value.of(0), index, value);
          }
        }.rewriteRegion(loop.body());
    builder.at(loop.position());
    Value start = builder.mul(builder.convert(copy, Type.I64), stretch);
    Value end = builder.min(builder.add(start, stretch), count);
    List<Value> carried = parameters.subList(1, parameters.size());
    Label label = new Label();
    builder.exit(Opcode.CONTINUE, label, new InOrder(builder).range(body, start, end, carried));
    List<Region> regions = new ArrayList<>(List.of(builder.end()));
    for (Region region : loop.regions().subList(1, loop.regions().size())) {
      regions.add(new Rewriter(builder).rewriteRegion(region));
    }
    List<Value> operands = new ArrayList<>(List.of(stretches));
    operands.addAll(loop.initial());
    builder.at(loop.position());
    List<Value> results =
        builder.construct(
            Opcode.PARALLEL, loop.attribute(), label, operands, loop.resultTypes(), regions);
    arrays.values().forEach(PrivateCopies::merge);
    return results;
  }

  private Value divideUpward(Value dividend, Value divisor) {
    return builder.emit(Opcode.DIV, builder.add(dividend, builder.add(divisor, -1)), divisor);
  }

  /** Copies code, with plain updates for some of its atomics, whose results are unused. */
  private abstract class AtomicReplacer extends Rewriter {
    private final Predicate<Ops.Atomic> replaces;

    AtomicReplacer(Predicate<Ops.Atomic> replaces) {
      super(AvoidWideAtomics.this.builder);
      this.replaces = replaces;
    }

    abstract void update(Ops.Atomic atomic, Value index, Value value);

    @Override
    protected void rewrite(Instruction instruction) {
      if (instruction instanceof Ops.Atomic atomic && replaces.test(atomic)) {
        update(atomic, map(atomic.index()), map(atomic.values().get(0)));
      } else {
        copy(instruction);
      }
    }
  }
}
