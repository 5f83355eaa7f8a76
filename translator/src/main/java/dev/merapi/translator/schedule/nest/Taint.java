package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.dataflow.Dataflow;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import java.util.List;

/**
 * Taint analysis: for each value of a region, a mask of the seed values that it is computed from.
 */
public final class Taint {
  /** The bit for depending on memory. */
  private static final int MEMORY = 1 << 29;

  /** The bit for passing through a construct, or through any parameter that is not a seed. */
  static final int CONTROL = 1 << 30;

  private final Dataflow<Value, Integer> bits = new Dataflow<>(0, (a, b) -> a | b);

  /** Seed {@code i} is bit {@code 1 << i}. */
  public Taint(Region region, List<Value> seeds) {
    for (int i = 0; i < seeds.size(); i++) {
      bits.raise(seeds.get(i), 1 << i);
    }
    walk(region, 0);
  }

  public int of(Value value) {
    return bits.of(value);
  }

  public boolean readsMemory(Value value) {
    return (of(value) & MEMORY) != 0;
  }

  /** Whether any of the values depends on this seed. */
  public boolean uses(List<Value> values, int seed) {
    return (bits.ofAll(values) & 1 << seed) != 0;
  }

  /**
   * Whether the values follow from the seeds, and from values outside the region, by arithmetic.
   */
  public boolean isBySeeds(List<Value> values) {
    return bits.ofAll(values) < MEMORY;
  }

  /** Propagates the masks, and gives the union of those that reach the region's exits. */
  private int walk(Region region, int entry) {
    for (Value parameter : region.parameters()) {
      bits.raise(parameter, of(parameter) == 0 ? entry | CONTROL : 0);
    }
    int exits = 0;
    for (Instruction instruction : region.instructions()) {
      int sources = bits.ofAll(instruction.operands());
      int operands = sources;
      for (Region inner : instruction.regions()) {
        sources |= CONTROL | walk(inner, operands);
      }
      if (instruction.regions().isEmpty() && !instruction.opcode().isPure()) {
        sources |= instruction.opcode().effect() == Opcode.Effect.READS ? MEMORY : CONTROL;
      }
      bits.raiseAll(instruction.results(), sources);
      exits |=
          instruction.opcode().isTerminator() || !instruction.regions().isEmpty() ? sources : 0;
    }
    return exits;
  }
}
