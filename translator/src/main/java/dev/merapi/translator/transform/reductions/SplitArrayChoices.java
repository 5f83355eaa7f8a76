package dev.merapi.translator.transform.reductions;

import dev.merapi.translator.analysis.dataflow.Aliases;
import dev.merapi.translator.analysis.dataflow.ValueFlow;
import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeMap;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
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
    Set<Value> stored = new LinkedHashSet<>();
    for (Instruction instruction : nest.flatten()) {
      if (instruction.opcode() == Opcode.STORE) {
        stored.add(Aliases.origin(instruction.operand(0), inside));
      }
    }
    stored.removeIf(array -> !inside.contains(array));
    ValueFlow flow = stored.isEmpty() ? null : new ValueFlow(nest);
    for (Value array : stored) {
      List<Value> options = options(array, Objects.requireNonNull(flow), inside);
      if (!options.isEmpty() && !options.get(0).equals(array)) {
        choices.put(array, options);
      }
    }
  }

  /** The marked arrays from outside that a value may be, and then itself if it may be another. */
  private static List<Value> options(Value array, ValueFlow flow, Set<Value> inside) {
    List<Value> options = new ArrayList<>();
    boolean others = false;
    Set<Value> seen = new NodeSet<>();
    Deque<Value> pending = new ArrayDeque<>(List.of(array));
    while (!pending.isEmpty()) {
      Value next = pending.remove();
      if (!seen.add(next)) {
        continue;
      }
      Instruction select = inside.contains(next) ? next.definedBy(Opcode.SELECT) : null;
      List<Value> sources = select == null ? flow.sources(next) : select.operandsFrom(1);
      if (!sources.isEmpty()) {
        pending.addAll(sources);
      } else if (!inside.contains(next) && Aliases.marker(next) != null) {
        options.add(next);
      } else {
        others = true;
      }
    }
    if (others) {
      options.add(array);
    }
    return options;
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
      case LOAD, STORE, ROW -> instruction.operand(0);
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
