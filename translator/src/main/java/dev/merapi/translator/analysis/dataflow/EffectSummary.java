package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a stretch of code does, at any depth, as seen from outside it. */
public final class EffectSummary {
  /** Summarises each construct and region once, so that asking at every level stays linear. */
  public static final class Cache {
    private final Map<Object, EffectSummary> known = new HashMap<>();

    public EffectSummary of(Region region) {
      EffectSummary summary = known.get(region);
      if (summary == null) {
        summary = new EffectSummary();
        for (Instruction instruction : region.instructions()) {
          if (instruction.regions().isEmpty()) {
            summary.add(instruction, this);
          } else {
            summary.add(of(instruction));
          }
        }
        known.put(region, summary);
      }
      return summary;
    }

    public EffectSummary of(Instruction instruction) {
      EffectSummary summary = known.get(instruction);
      if (summary == null) {
        summary = new EffectSummary();
        summary.add(instruction, this);
        for (Region region : instruction.regions()) {
          summary.add(of(region));
        }
        if (!instruction.regions().isEmpty()) {
          summary.breaks.remove(instruction.label());
          summary.continues.remove(instruction.label());
          known.put(instruction, summary);
        }
      }
      return summary;
    }
  }

  private final Set<Opcode> opcodes = EnumSet.noneOf(Opcode.class);
  private final Set<Label> breaks = new HashSet<>();
  private final Set<Label> continues = new HashSet<>();
  private final Set<Value> writtenArrays = new LinkedHashSet<>();
  private final Set<String> writtenFields = new HashSet<>();
  private boolean returns;
  private boolean synchronizes;
  private boolean parallel;
  private int size;

  private EffectSummary() {}

  private void add(Instruction instruction, Cache cache) {
    size++;
    opcodes.add(instruction.opcode());
    parallel |= instruction.isParallel();
    switch (instruction.opcode()) {
      case BREAK -> breaks.add(Objects.requireNonNull(instruction.label()));
      case CONTINUE -> continues.add(Objects.requireNonNull(instruction.label()));
      case RETURN -> returns = true;
      case STORE -> writtenArrays.add(((Ops.Store) instruction).array());
      case PUT_FIELD, PUT_STATIC -> writtenFields.add(((Ops.Field) instruction).member().name());
      case CALL -> addCall(instruction, cache.of(((Ops.Call) instruction).callee().body()));
      default -> synchronizes |= instruction.opcode().effect() == Opcode.Effect.WRITES;
    }
  }

  private void addCall(Instruction call, EffectSummary callee) {
    opcodes.addAll(callee.opcodes);
    writtenFields.addAll(callee.writtenFields);
    synchronizes |= callee.synchronizes;
    for (Value argument : call.operands()) {
      if (argument.type().isArray() && !callee.writtenArrays.isEmpty()) {
        writtenArrays.add(argument);
        synchronizes |= argument.type().rank() > 1;
      }
    }
  }

  private void add(EffectSummary inner) {
    opcodes.addAll(inner.opcodes);
    breaks.addAll(inner.breaks);
    continues.addAll(inner.continues);
    writtenArrays.addAll(inner.writtenArrays);
    writtenFields.addAll(inner.writtenFields);
    returns |= inner.returns;
    parallel |= inner.parallel;
    synchronizes |= inner.synchronizes;
    size += inner.size;
  }

  /** The number of instructions, not counting those of called functions. */
  public int size() {
    return size;
  }

  /** The opcodes used, in called functions too. */
  public Set<Opcode> opcodes() {
    return opcodes;
  }

  public boolean has(Opcode opcode) {
    return opcodes.contains(opcode);
  }

  public boolean hasLoop() {
    return has(Opcode.LOOP) || has(Opcode.FOR) || has(Opcode.PARALLEL);
  }

  public boolean mayFault() {
    return has(Opcode.CHECK) || has(Opcode.CHECK_INDEX);
  }

  /** Whether a BREAK, CONTINUE or RETURN, as {@code exit} says, leaves the code for this label. */
  public boolean leavesBy(Opcode exit, @Nullable Label label) {
    return exit == Opcode.RETURN
        ? returns
        : (exit == Opcode.BREAK ? breaks : continues).contains(label);
  }

  /** Whether control may leave other than by reaching the end or by a fault. */
  public boolean escapes() {
    return returns || !breaks.isEmpty() || !continues.isEmpty();
  }

  /** The arrays that it stores to, or hands to a function that stores. */
  public Set<Value> writtenArrays() {
    return writtenArrays;
  }

  /** Whether it holds a parallel loop, in either form, or a dispatch. */
  public boolean hasParallelWork() {
    return parallel;
  }

  public boolean writes() {
    return synchronizes || !writtenArrays.isEmpty() || !writtenFields.isEmpty();
  }

  /** Whether an element of the array may change, or another invocation's change come into view. */
  public boolean mayWrite(Value array, Aliases aliases) {
    for (Value written : writtenArrays) {
      if (aliases.mayOverlap(written, array)) {
        return true;
      }
    }
    return synchronizes;
  }

  /** Whether a field of this name is assigned. Its owner may be named by any subclass. */
  public boolean writesField(Member field) {
    return writtenFields.contains(field.name());
  }
}
