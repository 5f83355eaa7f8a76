package dev.merapi.translator.ir;

import dev.merapi.translator.ir.collect.FixedList;
import dev.merapi.translator.ir.collect.IrNode;
import dev.merapi.translator.ir.collect.NodeSet;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Instructions in order, of which the last, and only the last, is a terminator. They may use the
 * region's parameters, and any value defined earlier in an enclosing region.
 */
public final class Region extends IrNode {
  private final FixedList<Value> parameters;
  private final FixedList<Instruction> instructions;
  private final int size;

  /** A bit for each opcode at any depth, by its ordinal. */
  private final long[] opcodes = new long[2];

  private @Nullable FixedList<Instruction> flattened;

  public Region(List<Value> parameters, List<Instruction> instructions) {
    this.parameters = FixedList.copyOf(parameters);
    this.instructions = FixedList.copyOf(instructions);
    int count = instructions.size();
    for (Instruction instruction : this.instructions) {
      int ordinal = instruction.opcode().ordinal();
      opcodes[ordinal / Long.SIZE] |= 1L << ordinal;
      for (int i = 0; i < instruction.regions().size(); i++) {
        Region inner = instruction.regions().get(i);
        opcodes[0] |= inner.opcodes[0];
        opcodes[1] |= inner.opcodes[1];
        count += inner.size;
      }
    }
    this.size = count;
  }

  boolean matches(Region other) {
    return has(other.parameters, other.instructions);
  }

  boolean has(FixedList<Value> parameters, FixedList<Instruction> instructions) {
    return this.parameters.matches(parameters) && this.instructions.matches(instructions);
  }

  /** The number of instructions at any depth. */
  public int size() {
    return size;
  }

  public List<Value> parameters() {
    return parameters;
  }

  public Value parameter(int index) {
    return parameters.get(index);
  }

  /** The parameters from {@code first} on. */
  public List<Value> parametersFrom(int first) {
    return parameters.subList(first, parameters.size());
  }

  public List<Instruction> instructions() {
    return instructions;
  }

  /** The instructions before the terminator. */
  public List<Instruction> leading() {
    return instructions.subList(0, instructions.size() - 1);
  }

  public Instruction terminator() {
    return instructions.get(instructions.size() - 1);
  }

  /** Whether control falls out of its end, into the code after its construct. */
  public boolean yields() {
    return terminator().opcode() == Opcode.YIELD;
  }

  /** Every instruction at any depth, each before those in its own regions. It is immutable. */
  public List<Instruction> flatten() {
    FixedList<Instruction> known = size == instructions.size() ? instructions : flattened;
    if (known == null) {
      Instruction[] all = new Instruction[size];
      flattenInto(all, 0);
      flattened = known = FixedList.wrap(all);
    }
    return known;
  }

  /** Those of one class. */
  public <T extends Instruction> List<T> flatten(Class<T> type) {
    List<T> found = new ArrayList<>();
    for (Instruction instruction : flatten()) {
      if (type.isInstance(instruction)) {
        found.add(type.cast(instruction));
      }
    }
    return found;
  }

  private void flattenInto(Instruction[] all, int start) {
    int next = start;
    for (Instruction instruction : instructions) {
      all[next++] = instruction;
      for (int i = 0; i < instruction.regions().size(); i++) {
        Region inner = instruction.regions().get(i);
        inner.flattenInto(all, next);
        next += inner.size;
      }
    }
  }

  /** Whether an instruction at any depth has this opcode. */
  public boolean contains(Opcode opcode) {
    return (opcodes[opcode.ordinal() / Long.SIZE] & 1L << opcode.ordinal()) != 0;
  }

  /** The parameters and results at any depth. */
  public Set<Value> definedValues() {
    NodeSet<Value> defined = new NodeSet<>(size);
    addAll(defined, parameters);
    for (Instruction instruction : flatten()) {
      addAll(defined, instruction.results());
      for (int i = 0; i < instruction.regions().size(); i++) {
        addAll(defined, instruction.regions().get(i).parameters);
      }
    }
    return defined;
  }

  private static void addAll(NodeSet<Value> set, List<Value> values) {
    for (int i = 0; i < values.size(); i++) {
      set.add(values.get(i));
    }
  }

  /** The values from outside that it uses, constants aside, in order of first use. */
  public Set<Value> freeValues() {
    Set<Value> defined = definedValues();
    Set<Value> free = new LinkedHashSet<>();
    for (Instruction instruction : flatten()) {
      for (Value operand : instruction.operands()) {
        if (!operand.isConstant() && !defined.contains(operand)) {
          free.add(operand);
        }
      }
    }
    return free;
  }
}
