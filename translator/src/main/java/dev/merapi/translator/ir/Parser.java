package dev.merapi.translator.ir;

import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads what {@link Printer} writes. Values, labels and functions may have any names. */
public final class Parser {
  private final Tokens tokens;
  private final Map<String, Value> values = new HashMap<>();
  private final Map<String, Label> labels = new HashMap<>();
  private final Map<String, Function> functions = new HashMap<>();
  private final List<Position> places = new ArrayList<>();

  private Parser(Tokens tokens) {
    this.tokens = tokens;
  }

  /**
   * The last function of the text.
   *
   * @throws IllegalArgumentException if the text is malformed
   */
  public static Function parse(String text) {
    Parser parser = new Parser(new Tokens(text));
    Function last;
    do {
      last = parser.function();
    } while (!parser.tokens.peek().isEmpty());
    return last;
  }

  private Function function() {
    tokens.expect("func");
    String reference = tokens.next();
    String name = Attributes.read(String.class, tokens);
    tokens.expect("->");
    tokens.expect("(");
    List<Type> resultTypes = new ArrayList<>();
    while (!tokens.accept(")")) {
      resultTypes.add(Type.parse(tokens.next()));
      tokens.accept(",");
    }
    Function function = new Function(name, resultTypes, region());
    functions.put(reference, function);
    return function;
  }

  private Region region() {
    List<Value> parameters = new ArrayList<>();
    if (tokens.accept("(")) {
      for (Map.Entry<String, Type> definition : definitions(")").entrySet()) {
        Value parameter = Value.parameter(definition.getValue());
        values.put(definition.getKey(), parameter);
        parameters.add(parameter);
      }
    }
    tokens.expect("{");
    List<Instruction> instructions = new ArrayList<>();
    do {
      instructions.add(instruction());
    } while (!tokens.accept("}"));
    return new Region(parameters, instructions);
  }

  private Map<String, Type> definitions(String end) {
    Map<String, Type> definitions = new LinkedHashMap<>();
    while (!tokens.accept(end)) {
      String name = tokens.next();
      tokens.expect(":");
      definitions.put(name, Type.parse(tokens.next()));
      tokens.accept(",");
    }
    return definitions;
  }

  private Instruction instruction() {
    Map<String, Type> results = tokens.peek().startsWith("%") ? definitions("=") : Map.of();
    Opcode opcode = Opcode.valueOf(tokens.next().toUpperCase(Locale.ROOT));
    Label label = null;
    if (tokens.peek().startsWith("^") && opcode.isTerminator()) {
      label = known(labels);
    } else if (tokens.peek().startsWith("^")) {
      label = new Label();
      labels.put(tokens.next(), label);
    }
    Class<?> attributeType = opcode.attributeType();
    Object attribute = null;
    if (attributeType == Deferred.class) {
      attribute = new Deferred(known(functions), Attributes.read(Deferred.Terms.class, tokens));
    } else if (attributeType != null) {
      attribute =
          attributeType == Function.class
              ? known(functions)
              : Attributes.read(attributeType, tokens);
    }
    List<Value> operands = new ArrayList<>();
    tokens.expect("(");
    while (!tokens.accept(")")) {
      operands.add(tokens.peek().startsWith("%") ? known(values) : constant(tokens.next()));
      tokens.accept(",");
    }
    Position position = tokens.accept("at") ? position() : Position.UNKNOWN;
    List<Region> regions = new ArrayList<>();
    while (tokens.peek().equals("(") || tokens.peek().equals("{")) {
      regions.add(region());
    }
    Instruction instruction =
        Instruction.of(
            opcode, attribute, label, operands, List.copyOf(results.values()), regions, position);
    int index = 0;
    for (String name : results.keySet()) {
      values.put(name, instruction.results().get(index++));
    }
    return instruction;
  }

  private Position position() {
    if (!tokens.peek().equals("[")) {
      return places.get(Integer.parseInt(tokens.next()));
    }
    places.add(Attributes.read(Position.class, tokens));
    return places.get(places.size() - 1);
  }

  private Value constant(String literal) {
    if (literal.equals("null")) {
      tokens.expect(":");
      return Value.zero(Type.parse(tokens.next()));
    } else if (literal.equals("true") || literal.equals("false")) {
      return Value.of(literal.equals("true"));
    } else if (literal.endsWith("L")) {
      return Value.of(Long.parseLong(literal, 0, literal.length() - 1, 10));
    } else if (literal.endsWith("f")) {
      return Value.of(Float.parseFloat(literal.substring(0, literal.length() - 1)));
    } else if (literal.endsWith("d")) {
      return Value.of(Double.parseDouble(literal.substring(0, literal.length() - 1)));
    }
    return Value.of(Integer.parseInt(literal));
  }

  private <T> T known(Map<String, T> names) {
    T named = names.get(tokens.peek());
    if (named == null) {
      throw tokens.error("not defined");
    }
    tokens.next();
    return named;
  }
}
