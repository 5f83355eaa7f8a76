package dev.merapi.internal.launch;

import dev.merapi.translator.input.AccessPath.Step;
import dev.merapi.translator.ir.Column;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Member;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.program.Argument;
import dev.merapi.translator.program.Program;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which fields a plan may read, and which parameters and fields hold arrays that it may write. A
 * queued call needs both before it runs.
 */
final class PlanEffects {
  /**
   * A field that the plan reads.
   *
   * @param inElements whether it is read only from the elements of arrays, which belong to the call
   * @param arrayWritten whether the plan may write the array found there
   */
  record FieldRead(
      String owner, String name, boolean isStatic, boolean inElements, boolean arrayWritten) {}

  private final Program program;
  private final Map<String, FieldRead> reads = new LinkedHashMap<>();
  private final Map<Label, Instruction> constructs = new HashMap<>();
  private final Set<Function> visited = new HashSet<>();

  /** For a value or a field's key, the values and fields that its array may have come from. */
  private final Map<Object, List<Object>> sources = new HashMap<>();

  private final Set<Object> written = new HashSet<>();
  private final List<FieldRead> fields = new ArrayList<>();
  private boolean scatters;

  PlanEffects(Program program) {
    this.program = program;
    visit(program.plan().body(), null, program.plan());
    Deque<Object> pending = new ArrayDeque<>(written);
    while (!pending.isEmpty()) {
      for (Object source : sources.getOrDefault(pending.pop(), List.of())) {
        if (written.add(source)) {
          pending.push(source);
        }
      }
    }
    for (FieldRead read : reads.values()) {
      boolean arrayWritten = written.contains(key(read.owner(), read.name()));
      fields.add(
          new FieldRead(
              read.owner(), read.name(), read.isStatic(), read.inElements(), arrayWritten));
    }
  }

  /** Returns whether the plan writes a column of an array of objects. */
  boolean scatters() {
    return scatters;
  }

  List<FieldRead> fieldsRead() {
    return fields;
  }

  /** Returns whether the plan may write the array that a parameter holds, or one of its rows. */
  boolean writesParameter(int index) {
    return written.contains(program.plan().parameters().get(index));
  }

  private void visit(Region region, @Nullable Instruction parent, Function function) {
    for (Instruction instruction : region.instructions()) {
      if (instruction.label() != null && !instruction.opcode().isTerminator()) {
        constructs.put(instruction.label(), instruction);
      }
      note(instruction, parent, function);
      for (Region inner : instruction.regions()) {
        visit(inner, instruction, function);
      }
    }
  }

  private void note(Instruction instruction, @Nullable Instruction parent, Function function) {
    List<Value> operands = instruction.operands();
    switch (instruction.opcode()) {
      case STORE -> written.add(operands.get(0));
      case LAUNCH -> noteLaunch(instruction);
      case DEFERRED -> noteDeferred(instruction);
      case GET_FIELD, GET_STATIC -> {
        Member member = instruction.attribute(Member.class);
        FieldRead read =
            new FieldRead(member.owner(), member.name(), operands.isEmpty(), false, false);
        noteRead(read, instruction.result());
      }
      case PUT_FIELD, PUT_STATIC -> {
        Member member = instruction.attribute(Member.class);
        flow(operands.get(operands.size() - 1), key(member.owner(), member.name()));
      }
      case GATHER -> noteGather(instruction);
      case CALL -> noteCall(instruction);
      case RETURN -> flowEach(operands, function);
      case YIELD, BREAK, CONTINUE -> {
        Instruction target =
            instruction.opcode() == Opcode.YIELD ? parent : constructs.get(instruction.label());
        if (target != null) {
          carry(operands, target);
        }
      }
      case LOOP, FOR, PARALLEL -> carry(operands, instruction);
      default -> {
        for (Value result : instruction.results()) {
          flowEach(operands, result);
        }
      }
    }
  }

  private void noteRead(FieldRead read, Value result) {
    String key = key(read.owner(), read.name());
    if (!read.inElements() || !reads.containsKey(key)) {
      reads.put(key, read);
    }
    flow(key, result);
  }

  private void noteGather(Instruction gather) {
    Column column = gather.attribute(Column.class);
    boolean inElements = false;
    for (Step step : column.steps()) {
      inElements |= step.isElement();
      if (!step.isElement()) {
        noteRead(
            new FieldRead(step.owner(), step.name(), false, inElements, false), gather.result());
      }
    }
    flow(gather.operand(0), gather.result());
    if (column.written()) {
      scatters = true;
      written.add(gather.result());
    }
  }

  private void noteLaunch(Instruction launch) {
    List<Argument> arguments = program.shaders().get(launch.attribute(Integer.class)).arguments();
    for (int index = 0; index < arguments.size(); index++) {
      if (arguments.get(index).writes()) {
        written.add(launch.operand(HostArrays.GROUP_COUNTS + index));
      }
    }
  }

  private void noteDeferred(Instruction call) {
    for (int index = 0; index < call.operands().size(); index++) {
      if (call.attribute(Deferred.class).writes(index)) {
        written.add(call.operand(index));
      }
    }
  }

  private void noteCall(Instruction call) {
    Function callee = call.attribute(Function.class);
    flowLast(call.operands(), callee.parameters());
    for (Value result : call.results()) {
      flow(callee, result);
    }
    if (visited.add(callee)) {
      visit(callee.body(), null, callee);
    }
  }

  /** What enters or leaves a construct may become its carried values or its results. */
  private void carry(List<Value> values, Instruction construct) {
    flowLast(values, construct.body().parameters());
    flowLast(values, construct.results());
  }

  /** Pairs two lists from their ends, since a loop's bounds and counter come first. */
  private void flowLast(List<Value> from, List<Value> to) {
    for (int back = 1; back <= Math.min(from.size(), to.size()); back++) {
      flow(from.get(from.size() - back), to.get(to.size() - back));
    }
  }

  private void flowEach(List<Value> from, Object to) {
    for (Value value : from) {
      flow(value, to);
    }
  }

  private void flow(Object from, Object to) {
    if (!(from instanceof Value value) || value.type().isReference()) {
      sources.putIfAbsent(to, new ArrayList<>());
      sources.get(to).add(from);
    }
  }

  private static String key(String owner, String name) {
    return owner.concat(".").concat(name);
  }
}
