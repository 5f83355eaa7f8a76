package dev.merapi.internal.program;

import dev.merapi.translator.analysis.dataflow.Dataflow;
import dev.merapi.translator.analysis.dataflow.ReferenceFlow;
import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Column;
import dev.merapi.translator.ir.attribute.Member;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Program;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Which fields a plan uses, and through which parameters and fields it may write. A queued call
 * needs both before it runs.
 *
 * <p>A write is traced back along every way by which the plan may have come to what it writes. So
 * in {@code out.data[i] = in.data[i]}, both {@code out} and the field {@code data} lead to a write,
 * and {@code in} does not. Only what is reached by such steps alone can be written.
 */
public final class PlanEffects {
  /** The most that a plan may do to an array or object, or to anything that it leads to. */
  public enum Change {
    NONE,
    /** Write fields, and the elements of arrays of primitives. */
    VALUES,
    /** Replace the elements of arrays of rows or of objects, too. */
    REFERENCES;

    public Change atMost(Change limit) {
      return compareTo(limit) <= 0 ? this : limit;
    }

    /** Whether an array's own elements may be written. */
    public boolean writes(Object array) {
      return array instanceof Object[] ? this == REFERENCES : this != NONE;
    }
  }

  /**
   * A field that the plan uses.
   *
   * @param isReadAlone whether it is read other than from all the elements of an array
   * @param isStored whether serial code stores to it
   * @param isScattered whether it is written in all the elements of an array
   * @param change what the plan may do through its value
   */
  public record FieldUse(
      String owner,
      String name,
      boolean isStatic,
      boolean isRead,
      boolean isReadAlone,
      boolean isStored,
      boolean isScattered,
      Change change) {}

  private record Named(String owner, String name, boolean isStatic) {}

  private static final Set<Opcode> CHOICES =
      EnumSet.of(Opcode.ROW, Opcode.SELECT, Opcode.IF, Opcode.BLOCK);

  private final Program program;

  // Fields are known by their keys.
  private final Map<String, Named> named = new LinkedHashMap<>();
  private final Set<String> read = new HashSet<>();
  private final Set<String> readAlone = new HashSet<>();
  private final Set<String> stored = new HashSet<>();
  private final Set<String> scattered = new HashSet<>();

  /** The change to a value or a field's key. It flows back to whatever that came by way of. */
  private final Dataflow<Object, Change> changes = Dataflow.ordered(Change.NONE);

  private final List<Value> chosen = new ArrayList<>();
  private final List<FieldUse> fields = new ArrayList<>();
  private final Change[] parameters;
  private final boolean choosesOutput;
  private boolean scatters;

  PlanEffects(Program program) {
    this.program = program;
    for (Instruction instruction : ReferenceFlow.backward(program.plan().body(), changes)) {
      note(instruction);
    }
    choosesOutput = changes.ofAll(chosen) != Change.NONE;
    for (Map.Entry<String, Named> entry : named.entrySet()) {
      String key = entry.getKey();
      Named field = entry.getValue();
      fields.add(
          new FieldUse(
              field.owner(),
              field.name(),
              field.isStatic(),
              read.contains(key),
              readAlone.contains(key),
              stored.contains(key),
              scattered.contains(key),
              changes.of(key)));
    }
    parameters = new Change[program.plan().parameters().size()];
    for (int index = 0; index < parameters.length; index++) {
      parameters[index] = changes.of(program.plan().parameters().get(index));
    }
  }

  /** Returns whether the plan picks a row, or one of several arrays, and then writes to it. */
  public boolean choosesOutput() {
    return choosesOutput;
  }

  /** Returns whether the plan writes a column of an array of objects. */
  public boolean scatters() {
    return scatters;
  }

  public List<FieldUse> fields() {
    return fields;
  }

  public Change changeOfParameter(int index) {
    return parameters[index];
  }

  private void note(Instruction instruction) {
    List<Value> operands = instruction.operands();
    if (CHOICES.contains(instruction.opcode())) {
      chosen.addAll(instruction.results());
    }
    switch (instruction.opcode()) {
      case STORE -> noteStore((Ops.Store) instruction);
      case LAUNCH -> noteLaunch((Ops.Launch) instruction);
      case DEFERRED -> noteDeferred((Ops.Variant) instruction);
      case GET_FIELD, GET_STATIC -> {
        Member member = ((Ops.Field) instruction).member();
        String key = name(member.owner(), member.name(), operands.isEmpty());
        noteRead(key, true, instruction.result());
        flowEach(operands, instruction.result());
      }
      case PUT_FIELD, PUT_STATIC -> {
        Member member = ((Ops.Field) instruction).member();
        String key = name(member.owner(), member.name(), operands.size() == 1);
        stored.add(key);
        flow(operands.get(operands.size() - 1), key);
        changes.raiseAll(operands.subList(0, operands.size() - 1), Change.VALUES);
      }
      case GATHER -> noteGather((Ops.Gather) instruction);
      case CALL, SELECT, LOOP, FOR -> {}
      default -> {
        for (Value result : instruction.results()) {
          flowEach(operands, result);
        }
      }
    }
  }

  private void noteStore(Ops.Store store) {
    boolean isReference = store.value().type().isReference();
    changes.raise(store.array(), isReference ? Change.REFERENCES : Change.VALUES);
    flow(store.value(), store.array());
  }

  private void noteRead(String key, boolean isAlone, Value result) {
    read.add(key);
    if (isAlone) {
      readAlone.add(key);
    }
    flow(key, result);
  }

  private void noteGather(Ops.Gather gather) {
    Column column = gather.column();
    boolean inElements = false;
    String lastField = null;
    for (Step step : column.steps()) {
      inElements |= step.isElement();
      lastField = step.isElement() ? null : name(step.owner(), step.name(), false);
      if (lastField != null) {
        noteRead(lastField, !inElements, gather.result());
      }
    }
    flow(gather.source(), gather.result());
    if (column.written()) {
      scatters = true;
      changes.raise(gather.result(), lastField == null ? Change.REFERENCES : Change.VALUES);
      if (lastField != null) {
        scattered.add(lastField);
      }
    }
  }

  private void noteLaunch(Ops.Launch launch) {
    List<Argument> arguments = program.shaders().get(launch.shader()).arguments();
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index).writes()) {
        changes.raise(launch.argument(index), Change.VALUES);
      }
    }
  }

  private void noteDeferred(Ops.Variant call) {
    for (int index : call.deferred().terms().written()) {
      changes.raise(call.operand(index), Change.VALUES);
    }
  }

  private void flowEach(List<Value> from, Object to) {
    for (Value value : from) {
      flow(value, to);
    }
  }

  private void flow(Object from, Object to) {
    if (!(from instanceof Value value) || value.type().isReference()) {
      changes.flow(to, from);
    }
  }

  /** Notes a field, and returns its key. */
  private String name(String owner, String name, boolean isStatic) {
    String key = owner.concat(".").concat(name);
    named.putIfAbsent(key, new Named(owner, name, isStatic));
    return key;
  }
}
