package dev.merapi.translator.ir;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Writes the text form, which {@link Parser} reads. A function follows those that it calls, and an
 * instruction is
 *
 * <pre>{@code results = opcode ^label attribute(operands) at position (parameters) {...}...}</pre>
 */
public final class Printer {
  private final StringBuilder out = new StringBuilder();
  private final Map<Object, Integer> values = new HashMap<>();
  private final Map<Object, Integer> labels = new HashMap<>();
  private final Map<Object, Integer> functions = new HashMap<>();
  private final Map<Object, Integer> places = new HashMap<>();
  private final boolean positions;

  /** Whether the function in hand is yet to be compiled, which takes every position. */
  private boolean isSource;

  private Printer(boolean positions) {
    this.positions = positions;
  }

  public static String print(Function function) {
    return new Printer(false).function(function, false).toString();
  }

  /** Also writes the positions that a stored plan needs. One that recurs is given by its number. */
  public static String printWithPositions(Function function) {
    return new Printer(true).function(function, false).toString();
  }

  static String print(Instruction instruction) {
    Printer printer = new Printer(false);
    printer.instruction(instruction, "");
    return printer.out.toString().strip();
  }

  private StringBuilder function(Function function, boolean source) {
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.attribute() instanceof Function callee && !functions.containsKey(callee)) {
        function(callee, source);
      } else if (instruction.attribute() instanceof Deferred variant
          && !functions.containsKey(variant.nest())) {
        function(variant.nest(), true);
      }
    }
    isSource = source;
    values.clear();
    labels.clear();
    out.append("func @").append(number(functions, function)).append(' ');
    Tokens.quote(function.name(), out);
    out.append(" -> ");
    Attributes.write(function.resultTypes(), out);
    region(function.body(), "");
    return out.append('\n');
  }

  private void region(Region region, String indent) {
    if (!region.parameters().isEmpty()) {
      out.append(" (");
      definitions(region.parameters());
      out.append(')');
    }
    out.append(" {\n");
    for (Instruction instruction : region.instructions()) {
      instruction(instruction, indent + "  ");
    }
    out.append(indent).append('}');
  }

  private void instruction(Instruction instruction, String indent) {
    out.append(indent);
    definitions(instruction.results());
    out.append(instruction.results().isEmpty() ? "" : " = ");
    out.append(instruction.opcode().name().toLowerCase(Locale.ROOT));
    Label label = instruction.label();
    if (label != null) {
      out.append(" ^").append(number(labels, label));
    }
    if (instruction.attribute() instanceof Function callee) {
      out.append(" @").append(number(functions, callee));
    } else if (instruction.attribute() instanceof Deferred variant) {
      Attributes.write(
          variant.terms(), out.append(" @").append(number(functions, variant.nest())).append(' '));
    } else if (instruction.attribute() != null) {
      Attributes.write(instruction.attribute(), out.append(' '));
    }
    out.append('(');
    String separator = "";
    for (Value operand : instruction.operands()) {
      out.append(separator).append(operand.isConstant() ? operand : "%" + number(values, operand));
      separator = ", ";
    }
    out.append(')');
    if (positions
        && (isSource || !instruction.opcode().isPure())
        && !instruction.opcode().isTerminator()) {
      Integer known = places.putIfAbsent(instruction.position(), places.size());
      Attributes.write(known != null ? known : instruction.position(), out.append(" at "));
    }
    for (Region region : instruction.regions()) {
      region(region, indent);
    }
    out.append('\n');
  }

  private void definitions(List<Value> defined) {
    String separator = "";
    for (Value value : defined) {
      out.append(separator).append('%').append(number(values, value));
      out.append(": ").append(value.type());
      separator = ", ";
    }
  }

  private static int number(Map<Object, Integer> numbers, Object key) {
    Integer known = numbers.putIfAbsent(key, numbers.size());
    return known == null ? numbers.size() - 1 : known;
  }
}
