package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.collect.IrNode;
import dev.merapi.translator.ir.collect.NodeMap;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a stretch of code does, at any depth, as seen from outside it. */
public final class EffectSummary {
  /** Summarises each construct and region once, so that asking at every level stays linear. */
  public static final class Cache {
    private final Map<IrNode, EffectSummary> known = new NodeMap<>();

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
          if (!summary.breaks.isEmpty()) {
            summary.breaks.remove(instruction.label());
          }
          if (!summary.continues.isEmpty()) {
            summary.continues.remove(instruction.label());
          }
          known.put(instruction, summary);
        }
      }
      return summary;
    }
  }

  private final Set<Opcode> opcodes = EnumSet.noneOf(Opcode.class);

  // Most of these stay empty, and many summaries are made.
  private Set<Label> breaks = Set.of();
  private Set<Label> continues = Set.of();
  private Set<Value> writtenArrays = Collections.emptySet();
  private Set<String> writtenFields = Set.of();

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
      case BREAK -> breaks = union(breaks, Set.of(Objects.requireNonNull(instruction.label())));
      case CONTINUE ->
          continues = union(continues, Set.of(Objects.requireNonNull(instruction.label())));
      case RETURN -> returns = true;
      case STORE -> writtenArrays = union(writtenArrays, Set.of(((Ops.Store) instruction).array()));
      case PUT_FIELD, PUT_STATIC ->
          writtenFields = union(writtenFields, Set.of(((Ops.Field) instruction).member().name()));
      case CALL -> addCall(instruction, cache.of(((Ops.Call) instruction).callee().body()));
      default -> synchronizes |= instruction.opcode().effect() == Opcode.Effect.WRITES;
    }
  }

  private void addCall(Instruction call, EffectSummary callee) {
    opcodes.addAll(callee.opcodes);
    writtenFields = union(writtenFields, callee.writtenFields);
    synchronizes |= callee.synchronizes;
    for (Value argument : call.operands()) {
      if (argument.type().isArray() && !callee.writtenArrays.isEmpty()) {
        writtenArrays = union(writtenArrays, Set.of(argument));
        synchronizes |= argument.type().rank() > 1;
      }
    }
  }

  private void add(EffectSummary inner) {
    opcodes.addAll(inner.opcodes);
    breaks = union(breaks, inner.breaks);
    continues = union(continues, inner.continues);
    writtenArrays = union(writtenArrays, inner.writtenArrays);
    writtenFields = union(writtenFields, inner.writtenFields);
    returns |= inner.returns;
    parallel |= inner.parallel;
    synchronizes |= inner.synchronizes;
    size += inner.size;
  }

  private static <T> Set<T> union(Set<T> own, Set<T> more) {
    if (more.isEmpty()) {
      return own;
    }
    Set<T> all = own.isEmpty() ? new LinkedHashSet<>() : own;
    all.addAll(more);
    return all;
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
    return has(Opcode.CHECK) || has(Opcode.CHECK_INDEX) || has(Opcode.CHECK_RACES);
  }

  /** Whether a BREAK, CONTINUE or RETURN, as {@code exit} says, leaves the code for this label. */
  public boolean leavesBy(Opcode exit, @Nullable Label label) {
    return exit == Opcode.RETURN
        ? returns
        : label != null && (exit == Opcode.BREAK ? breaks : continues).contains(label);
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
