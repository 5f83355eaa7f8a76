package dev.merapi.translator.ir;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Instructions in order, of which the last, and only the last, is a terminator. They may use the
 * region's parameters, and any value defined earlier in an enclosing region.
 */
public final class Region {
  private final List<Value> parameters;
  private final List<Instruction> instructions;
  private final int size;
  private final Set<Opcode> opcodes = EnumSet.noneOf(Opcode.class);

  public Region(List<Value> parameters, List<Instruction> instructions) {
    this.parameters = List.copyOf(parameters);
    this.instructions = List.copyOf(instructions);
    int count = instructions.size();
    for (int i = 0; i < instructions.size(); i++) {
      Instruction instruction = instructions.get(i);
      opcodes.add(instruction.opcode());
      for (int j = 0; j < instruction.regions().size(); j++) {
        Region inner = instruction.regions().get(j);
        opcodes.addAll(inner.opcodes);
        count += inner.size;
      }
    }
    this.size = count;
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

  /** Every instruction at any depth, each before those in its own regions. */
  public List<Instruction> flatten() {
    List<Instruction> all = new ArrayList<>(size);
    flattenInto(all);
    return all;
  }

  private void flattenInto(List<Instruction> all) {
    for (int i = 0; i < instructions.size(); i++) {
      Instruction instruction = instructions.get(i);
      all.add(instruction);
      for (int j = 0; j < instruction.regions().size(); j++) {
        instruction.regions().get(j).flattenInto(all);
      }
    }
  }

  /** Whether an instruction at any depth has this opcode. */
  public boolean contains(Opcode opcode) {
    return opcodes.contains(opcode);
  }

  /** The parameters and results at any depth. */
  public Set<Value> definedValues() {
    Set<Value> defined = new HashSet<>(2 * size);
    defined.addAll(parameters);
    for (Instruction instruction : flatten()) {
      defined.addAll(instruction.results());
      for (Region region : instruction.regions()) {
        defined.addAll(region.parameters);
      }
    }
    return defined;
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
