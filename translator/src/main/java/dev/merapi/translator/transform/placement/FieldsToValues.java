package dev.merapi.translator.transform.placement;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.Narrowing;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.simplify.CarriedVariables;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the fields that a serial loop assigns in carried values, read before it and written after
 * it, so that the loop needs no host and {@link SerialCode} can move it to its arrays.
 *
 * <p>This is done where each field is primitive and reached through one object from outside. A
 * fault in the loop skips the writes, but a launch that faults keeps none anyway.
 */
public final class FieldsToValues extends CarriedVariables {
  private final EffectSummary.Cache summaries = new EffectSummary.Cache();

  /** The fields of the construct in hand by name, each with an instruction that assigns it. */
  private final Map<String, Ops.Field> writes = new LinkedHashMap<>();

  private final Map<String, Variable> variables = new LinkedHashMap<>();
  private boolean onDevice;

  private FieldsToValues() {}

  public static Function apply(Function function) {
    Region body = function.body();
    return body.contains(Opcode.PUT_FIELD) || body.contains(Opcode.PUT_STATIC)
        ? new FieldsToValues().run(function)
        : function;
  }

  @Override
  public List<Variable> assignedIn(Instruction construct) {
    return List.copyOf(variables.values());
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction instanceof Ops.Field access && variables.containsKey(access.member().name())) {
      Variable variable = variables.get(access.member().name());
      if (access.results().isEmpty()) {
        Value value = map(access.value());
        Narrowing narrowing = narrowing(access.member());
        variable.value = narrowing == null ? value : narrowing.apply(builder, value);
      } else {
        bind(access.result(), variable.value);
      }
    } else if (variables.isEmpty() && !onDevice && plan(instruction)) {
      promote(instruction);
    } else {
      boolean outside = onDevice;
      onDevice |= instruction.isParallel();
      super.rewrite(instruction);
      onDevice = outside;
    }
  }

  /** The object whose field is accessed, or nothing for a static. */
  private static List<Value> object(Instruction access) {
    return access.operands().subList(0, access.operands().size() + access.results().size() - 1);
  }

  private static @Nullable Narrowing narrowing(Member field) {
    int narrow = "ZBSC".indexOf(field.descriptor());
    return narrow < 0
        ? null
        : Narrowing.of(List.of(Kind.BOOL, Kind.BYTE, Kind.SHORT, Kind.CHAR).get(narrow));
  }

  /** Finds the fields to keep in values, and gives whether all that a construct assigns can be. */
  private boolean plan(Instruction construct) {
    EffectSummary summary = construct.regions().isEmpty() ? null : summaries.of(construct);
    if (summary == null || !summary.hasLoop() || summary.hasParallelWork() || summary.escapes()) {
      return false;
    }
    Region whole = new Region(List.of(), List.of(construct));
    List<Ops.Field> accesses = whole.flatten(Ops.Field.class);
    writes.clear();
    for (Ops.Field access : accesses) {
      if (access.results().isEmpty()) {
        writes.putIfAbsent(access.member().name(), access);
      }
    }
    Set<Value> inside = whole.definedValues();
    for (Ops.Field access : accesses) {
      Ops.Field write = writes.get(access.member().name());
      if (write == null
          || access.member().descriptor().length() > 1
          || !access.member().owner().equals(write.member().owner())
          || !object(access).equals(object(write))
          || !Collections.disjoint(inside, object(access))) {
        return false;
      }
    }
    return !writes.isEmpty();
  }

  private void promote(Instruction construct) {
    Map<String, Value> before = new HashMap<>();
    writes.forEach(
        (name, write) -> {
          Opcode read = write.opcode() == Opcode.PUT_FIELD ? Opcode.GET_FIELD : Opcode.GET_STATIC;
          Type type = write.value().type();
          List<Value> first =
              builder.instruction(read, write.attribute(), map(object(write)), List.of(type));
          before.put(name, first.get(0));
          variables.put(name, new Variable(first.get(0)));
        });
    super.rewrite(construct);
    variables.forEach(
        (name, variable) ->
            writeBack(
                Objects.requireNonNull(writes.get(name)),
                Objects.requireNonNull(before.get(name)),
                variable.value));
    variables.clear();
  }

  /** A field that the loop has not changed is left alone, since another thread may be using it. */
  private void writeBack(Ops.Field write, Value before, Value value) {
    List<Value> operands = map(object(write));
    Value exists =
        operands.isEmpty()
            ? Value.TRUE
            : builder.not(builder.emit(Opcode.IS_NULL, operands.get(0)));
    operands.add(value);
    builder.at(write.position());
    builder.when(
        builder.and(exists, builder.not(builder.eq(builder.bits(before), builder.bits(value)))),
        () -> builder.instruction(write.opcode(), write.attribute(), operands, List.of()));
  }
}
