package dev.merapi.translator.schedule.generate;

import dev.merapi.translator.analysis.Provenance;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.passes.DeadCode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Puts off building a variant of some device code until a launch picks it, since few ever are.
 *
 * <p>The variant becomes a function over the host's values that the code uses, and those that they
 * were computed from. Any other that it uses must be a pure function of these, and is computed
 * again.
 */
final class Deferral {
  private static final List<Type> GROUP_COUNT = List.of(Type.I32);

  private final Builder host;
  private final List<Value> inputs;
  private final BitSet written = new BitSet();

  /**
   * Prepares for the variants of some regions.
   *
   * @param others what the variants need besides the values that the regions use
   */
  Deferral(Builder host, List<Region> code, List<Value> others) {
    this.host = host;
    Set<Value> found = new LinkedHashSet<>();
    for (Region region : code) {
      for (Value free : region.freeValues()) {
        addWithSources(free, found);
      }
    }
    for (Value other : others) {
      addWithSources(other, found);
    }
    inputs = List.copyOf(found);
    Provenance provenance = new Provenance(inputs, code.get(0));
    for (int i = 0; i < inputs.size(); i++) {
      written.set(i, provenance.has(inputs.get(i), Provenance.Use.WRITTEN));
    }
  }

  private static void addWithSources(Value first, Set<Value> found) {
    List<Value> pending = new ArrayList<>(List.of(first));
    while (!pending.isEmpty()) {
      Value value = pending.remove(pending.size() - 1);
      Instruction definition = value.definition();
      if (!value.isConstant()
          && found.add(value)
          && definition != null
          && isSeenThrough(definition.opcode())) {
        pending.addAll(definition.operands());
      }
    }
  }

  /** Whether an analysis may reach the operands, as for the length of a new array or a row. */
  private static boolean isSeenThrough(Opcode opcode) {
    return opcode.isPure() || opcode == Opcode.NEW_ARRAY || opcode == Opcode.ROW;
  }

  /** Stands for the host code that {@code variant} builds, which gives its number of groups. */
  List<Value> defer(Supplier<List<Value>> variant) {
    Position position = host.position();
    Deferred deferred = new Deferred(written, () -> close(build(position, variant)));
    return host.instruction(Opcode.DEFERRED, deferred, inputs, GROUP_COUNT);
  }

  /** A kernel's variants share its builder and its analyses, so they are built in turn. */
  private Region build(Position position, Supplier<List<Value>> variant) {
    synchronized (host) {
      host.at(position);
      return host.yielding(List.of(), variant);
    }
  }

  private Function close(Region region) {
    Builder builder = new Builder();
    Rewriter rewriter = new Rewriter(builder);
    List<Value> parameters = Value.parametersLike(inputs);
    rewriter.bind(inputs, parameters);
    builder.begin(parameters);
    Set<Value> known = new HashSet<>(inputs);
    for (Value free : region.freeValues()) {
      recompute(free, known, rewriter);
    }
    builder.exit(Opcode.RETURN, null, rewriter.inline(region, List.of()));
    return DeadCode.remove(new Function("variant", GROUP_COUNT, builder.end()));
  }

  private static void recompute(Value value, Set<Value> known, Rewriter rewriter) {
    if (value.isConstant() || !known.add(value)) {
      return;
    }
    Instruction definition = value.definition();
    if (definition == null || !definition.opcode().isPure()) {
      throw new IllegalStateException("a variant uses what it was not given: " + definition);
    }
    for (Value operand : definition.operands()) {
      recompute(operand, known, rewriter);
    }
    rewriter.visit(definition);
  }
}
