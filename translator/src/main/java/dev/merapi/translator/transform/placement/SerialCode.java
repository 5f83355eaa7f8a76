package dev.merapi.translator.transform.placement;

import dev.merapi.translator.analysis.dataflow.EffectSummary;
import dev.merapi.translator.analysis.dataflow.UseCounts;
import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.transform.races.CheckDependences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Moves serial code that loops over arrays, or stores to them, into a DISPATCH of one invocation,
 * so that their elements stay on the device. Scalars that it leaves come back in RESULT arrays.
 *
 * <p>Code stays on the host if it only reads or only sets a few elements, only fills small new
 * arrays that the device never writes, or needs the host for something else.
 */
public final class SerialCode extends Rewriter {
  private static final int SMALL_ARRAY = 1024;

  private final EffectSummary.Cache summaries = new EffectSummary.Cache();
  private final UseCounts uses;
  private final Set<Value> writtenByDevice = new HashSet<>();
  private final boolean doubles;
  private final TranslationObserver observer;
  private boolean onDevice;

  private SerialCode(Function function, Target target, TranslationObserver observer) {
    this.observer = observer;
    doubles = target.has(Feature.FLOAT64);
    uses = new UseCounts(function.body().instructions());
    for (Instruction instruction : function.body().flatten()) {
      if (instruction.isParallel()) {
        writtenByDevice.addAll(summaries.of(instruction).writtenArrays());
      } else if (instruction instanceof Ops.Atomic atomic) {
        writtenByDevice.add(atomic.array());
      }
    }
  }

  public static Function apply(Function function, Target target, TranslationObserver observer) {
    return touchesArrays(function.body())
        ? new SerialCode(function, target, observer).run(function)
        : function;
  }

  private static boolean touchesArrays(Region host) {
    for (Instruction instruction : host.instructions()) {
      Opcode opcode = instruction.opcode();
      boolean touches =
          opcode == Opcode.LOAD
              || opcode == Opcode.STORE
              || opcode == Opcode.ATOMIC
              || opcode == Opcode.STAY_ON_HOST
              || opcode == Opcode.CALL;
      for (Region inner : instruction.isParallel() ? List.<Region>of() : instruction.regions()) {
        touches = touches || touchesArrays(inner);
      }
      if (touches) {
        return true;
      }
    }
    return false;
  }

  private static List<Instruction> flatten(List<Instruction> code) {
    return new Region(List.of(), code).flatten();
  }

  @Override
  protected void rewrite(Instruction instruction) {
    if (instruction.opcode() == Opcode.STAY_ON_HOST) {
      return;
    }
    boolean outside = onDevice;
    onDevice |= instruction.isParallel();
    copy(instruction);
    onDevice = outside;
  }

  @Override
  public Region rewriteRegion(Region region) {
    if (onDevice) {
      return super.rewriteRegion(region);
    }
    begin(region.parameters());
    List<Instruction> run = new ArrayList<>();
    Set<Value> fromRun = new HashSet<>();
    for (Instruction instruction : region.instructions()) {
      if (instruction.opcode().isPure() && Collections.disjoint(fromRun, instruction.operands())) {
        visit(List.of(instruction));
      } else if (isMovable(instruction) && (!run.isEmpty() || touchesDevice(instruction))) {
        run.add(instruction);
        fromRun.addAll(instruction.results());
      } else {
        flush(run);
        run.clear();
        fromRun.clear();
        visit(List.of(instruction));
      }
    }
    return builder.end();
  }

  private boolean isMovable(Instruction instruction) {
    if (instruction.opcode() == Opcode.ATOMIC) {
      // The host has none, so even one on doubles goes to a device that must emulate them.
      return true;
    }
    EffectSummary summary = summaries.of(instruction);
    if (instruction.opcode().isTerminator() || summary.hasParallelWork() || summary.escapes()) {
      return false;
    }
    for (Instruction part : flatten(List.of(instruction))) {

      if (CheckDependences.needsHost(part)
          || (part instanceof Ops.NewArray allocation
              && !(part != instruction
                  && allocation.length().isConstant()
                  && allocation.length().bits() <= SMALL_ARRAY))
          || (!doubles && usesDoubles(part))) {
        return false;
      }
    }
    return true;
  }

  private static boolean usesDoubles(Instruction instruction) {
    return instruction.opcode() == Opcode.CALL
        || Value.types(instruction.operands()).contains(Type.F64)
        || instruction.resultTypes().contains(Type.F64);
  }

  /** Whether it accesses an array that the device holds, or will. */
  private boolean touchesDevice(Instruction instruction) {
    for (Instruction part : flatten(List.of(instruction))) {
      for (Value operand : part.opcode().isPure() ? List.<Value>of() : part.operands()) {
        if (operand.type().isArray() && !isHostTable(operand)) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean isHostTable(Value array) {
    return array.definition() instanceof Ops.NewArray allocation
        && allocation.length().isConstant()
        && allocation.length().bits() <= SMALL_ARRAY
        && !writtenByDevice.contains(array);
  }

  private boolean wantsDevice(Instruction instruction) {
    EffectSummary summary = summaries.of(instruction);
    return (summary.writes() || summary.hasLoop()) && touchesDevice(instruction);
  }

  /** Copies a run of movable instructions, on the device as far as the last that wants it. */
  private void flush(List<Instruction> run) {
    int end = run.size();
    while (end > 0 && !wantsDevice(run.get(end - 1))) {
      end--;
    }
    if (!reads(run.subList(0, end))) {
      visit(run.subList(0, end));
    } else if (!dispatch(run.subList(0, end))) {
      for (Instruction instruction : run.subList(0, end)) {
        if (!(summaries.of(instruction).hasLoop() || instruction.opcode() == Opcode.ATOMIC)
            || !wantsDevice(instruction)
            || !dispatch(List.of(instruction))) {
          visit(List.of(instruction));
        }
      }
    }
    visit(run.subList(end, run.size()));
  }

  /** Whether the code does more than store a few values that the host has, which needs no wait. */
  private boolean reads(List<Instruction> code) {
    for (Instruction instruction : code) {
      EffectSummary summary = summaries.of(instruction);
      if ((summary.hasLoop() || summary.has(Opcode.LOAD) || summary.has(Opcode.ATOMIC))
          && touchesDevice(instruction)) {
        return true;
      }
    }
    return false;
  }

  /** Builds a dispatch for the code, unless later code needs an array that it chooses. */
  private boolean dispatch(List<Instruction> code) {
    UseCounts own = new UseCounts(code);
    Map<Type, List<Value>> results = new LinkedHashMap<>();
    for (Instruction instruction : code) {
      for (Value result : instruction.results()) {
        if (uses.of(result) > own.of(result)) {
          if (result.type().isReference()) {
            return false;
          }
          Type stored = result.type() == Type.BOOL ? Type.I32 : result.type();
          results.computeIfAbsent(stored, key -> new ArrayList<>()).add(result);
        }
      }
    }
    if (!builder.isTerminated()) {
      dispatch(code, results);
    }
    return true;
  }

  private void dispatch(List<Instruction> code, Map<Type, List<Value>> results) {
    builder.at(code.get(code.size() - 1).position());
    observer.remark(
        builder.position(), "serial code, run by one invocation to keep its arrays on the device");
    Map<Value, List<Value>> cells = new LinkedHashMap<>();
    for (Map.Entry<Type, List<Value>> each : results.entrySet()) {
      Value length = Value.of(each.getValue().size());
      cells.put(
          builder.emit(Opcode.NEW_ARRAY, Allocation.RESULT, each.getKey().array(), length),
          each.getValue());
    }
    onDevice = true;
    Region body =
        builder.yielding(
            List.of(),
            () -> {
              visit(code);
              cells.forEach(this::store);
              return List.of();
            });
    onDevice = false;
    List<Value> single = Collections.nCopies(6, Value.of(1));
    builder.construct(Opcode.DISPATCH, null, new Label(), single, List.of(), List.of(body));
    cells.forEach(this::load);
  }

  private void store(Value array, List<Value> values) {
    for (int i = 0; i < values.size() && !builder.isTerminated(); i++) {
      builder.store(array, Value.of(i), builder.convert(map(values.get(i)), array.type().loaded()));
    }
  }

  private void load(Value array, List<Value> values) {
    for (int i = 0; i < values.size(); i++) {
      Value loaded = builder.load(array, Value.of(i));
      bind(
          values.get(i),
          values.get(i).type() == Type.BOOL ? builder.eq(loaded, Value.of(1)) : loaded);
    }
  }
}
