package dev.merapi.translator.frontend.state;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The top of the function, where the objects of a launch are read. What a kernel never writes is
 * read there once, so that device code sees only numbers and arrays, and one array has one name.
 */
public final class Prologue {
  private final Builder builder = new Builder();
  private final Set<Value> values = new HashSet<>();
  private final Map<Value, Map<String, Value>> reads = new HashMap<>();

  public Prologue(List<Value> parameters) {
    builder.begin(parameters);
    values.addAll(parameters);
  }

  /** Whether a value is a parameter or defined here, and so in scope everywhere. */
  public boolean contains(Value value) {
    return values.contains(value);
  }

  /**
   * Reads something that cannot change, here if its operands allow and otherwise in place.
   *
   * @param key tells this read from others of the same first operand
   */
  public Value read(
      Builder inPlace,
      String key,
      Opcode opcode,
      @Nullable Object attribute,
      Type type,
      Value... operands) {
    for (Value operand : operands) {
      if (!contains(operand)) {
        return inPlace.emit(opcode, attribute, type, operands);
      }
    }
    builder.at(inPlace.position());
    Value source = operands.length == 0 ? Value.FALSE : operands[0];
    Map<String, Value> known = reads.getOrDefault(source, new HashMap<>());
    reads.put(source, known);
    Value value = opcode.isPure() ? null : known.get(key);
    if (value == null) {
      value = builder.emit(opcode, attribute, type, operands);
      known.put(key, value);
      values.add(value);
    }
    return value;
  }

  /** A pure fact about objects of the host. */
  public Value ask(Builder inPlace, Opcode opcode, Type type, Value... operands) {
    return read(inPlace, "", opcode, null, type, operands);
  }

  /** Puts the prologue before a body. */
  public Region prepend(Region body) {
    for (Instruction instruction : body.instructions()) {
      builder.append(instruction);
    }
    return builder.end();
  }
}
