package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.analysis.ranges.Polynomial;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a parallel loop picks one of several {@code @Reduce} arrays and stores to it, as in {@code
 * (v < 0 ? below : above)[bin]++}, makes a branch for each. {@link ArrayReductions} sees only
 * accesses to an array from outside the loop, or to its rows.
 */
public final class SplitArrayChoices extends Rewriter {
  /** Each choice whose accesses lie among another's doubles the code. */
  private static final int DEEPEST = 8;

  /** The arrays that each choice may be, those that are marked and from outside coming first. */
  private final Map<Value, List<Value>> choices = new NodeMap<>();

  private final Set<Value> settled = new NodeSet<>();

  private SplitArrayChoices() {}

  /** The rewritten function, or the same one if it has no such choice. */
  public static Function apply(Function function) {
    SplitArrayChoices pass = new SplitArrayChoices();
    if (function.body().contains(Opcode.REDUCED)) {
      pass.findNests(function.body());
    }
    return pass.choices.isEmpty() ? function : pass.run(function);
  }

  private void findNests(Region region) {
    for (Instruction instruction : region.instructions()) {
      if (instruction.opcode() == Opcode.PARALLEL) {
        findChoices(instruction.body());
      } else {
        for (Region inner : instruction.regions()) {
          findNests(inner);
        }
      }
    }
  }

  private void findChoices(Region nest) {
    Set<Value> inside = nest.definedValues();
    List<Ops.Store> stores = nest.flatten(Ops.Store.class);
    stores.removeIf(store -> !inside.contains(Aliases.origin(store.array(), inside)));
    if (stores.isEmpty()) {
      return;
    }
    ValueFlow flow = new ValueFlow(nest);
    for (Ops.Store store : stores) {
      Value array = Aliases.origin(store.array(), inside);
      List<Value> options = new ArrayList<>();
      boolean others = false;
      for (Value source : sources(array, flow, inside)) {
        if (Aliases.marker(source) != null && !inside.contains(source)) {
          options.add(source);
        } else {
          others = true;
          refuseIfRow(source, store, nest, inside);
        }
      }
      if (!options.isEmpty()) {
        options.addAll(others ? List.of(array) : List.of());
        choices.put(array, options);
      }
    }
  }

  /** A row that was taken in a branch cannot be named after it, so its updates would race. */
  private static void refuseIfRow(Value source, Ops.Store store, Region nest, Set<Value> inside) {
    if (source.definedBy(Opcode.ROW) == null || Aliases.marker(source) == null) {
      return;
    }
    Polynomial index = new Polynomial.Expander(inside).of(store.index());
    boolean ownElement = index.atoms().contains(nest.parameter(0));
    for (Ops.Load load : nest.flatten(Ops.Load.class)) {
      if (!ownElement && load.array().equals(store.array())) {
        throw new TranslationException(
            Diagnostic.UNSUPPORTED,
            store.position(),
            "a choice among rows of a @Reduce array, unless by its index, as in m[c ? i : j]");
      }
    }
  }

  /** The arrays that a value may be, through all choices and joins. */
  private static List<Value> sources(Value array, ValueFlow flow, Set<Value> inside) {
    List<Value> found = new ArrayList<>();
    Set<Value> seen = new NodeSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(array));
    while (!pending.isEmpty()) {
      Value next = pending.remove();
      if (!seen.add(next)) {
        continue;
      }
      List<Value> sources =
          inside.contains(next) && next.definition() instanceof Ops.Select select
              ? List.of(select.ifTrue(), select.ifFalse())
              : flow.sources(next);
      pending.addAll(sources);
      if (sources.isEmpty()) {
        found.add(next);
      }
    }
    return found;
  }

  @Override
  public Region rewriteRegion(Region region) {
    begin(region.parameters());
    split(region.leading());
    visit(List.of(region.terminator()));
    return builder.end();
  }

  private void split(List<Instruction> code) {
    int start = 0;
    while (start < code.size() && !builder.isTerminated()) {
      Instruction first = code.get(start);
      Value array = accessedBy(first);
      int end = start + 1;
      if (array == null || !choices.containsKey(array) || !settled.add(array)) {
        visit(first);
      } else if (settled.size() > DEEPEST) {
        throw new TranslationException(Diagnostic.TOO_COMPLEX, first.position());
      } else {
        end = start + reach(array, code.subList(start, code.size()));
        branch(array, code.subList(start, end));
        settled.remove(array);
      }
      start = end;
    }
  }

  private static @Nullable Value accessedBy(Instruction instruction) {
    return switch (instruction.opcode()) {
      case LOAD, STORE, ROW -> ((Ops.Access) instruction).array();
      default -> null;
    };
  }

  /** How many instructions it takes to cover every access to an array and its rows. */
  private static int reach(Value array, List<Instruction> code) {
    Set<Value> arrays = new NodeSet<>();
    arrays.add(array);
    int reach = 0;
    for (int i = 0; i < code.size(); i++) {
      for (Instruction inner : new Region(List.of(), code.subList(i, i + 1)).flatten()) {
        Value accessed = accessedBy(inner);
        if (accessed != null && arrays.contains(accessed)) {
          reach = i + 1;
          arrays.addAll(inner.opcode() == Opcode.ROW ? inner.results() : List.of());
        }
      }
    }
    return reach;
  }

  private void branch(Value array, List<Instruction> code) {
    List<Value> results = new ArrayList<>();
    for (Instruction instruction : code) {
      results.addAll(instruction.results());
    }
    Value chosen = map(array);
    List<Value> options = map(Objects.requireNonNull(choices.get(array)));
    Supplier<List<Value>> rest = null;
    for (int i = options.size() - 1; i >= 0; i--) {
      Value option = options.get(i);
      Supplier<List<Value>> own =
          () -> {
            bind(array, option);
            split(code);
            return map(results);
          };
      Supplier<List<Value>> otherwise = rest;
      rest =
          otherwise == null
              ? own
              : () -> builder.ifElse(builder.emit(Opcode.SAME, chosen, option), own, otherwise);
    }
    bind(results, Objects.requireNonNull(rest).get());
    bind(array, chosen);
  }
}
