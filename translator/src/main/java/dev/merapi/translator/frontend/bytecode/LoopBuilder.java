package dev.merapi.translator.frontend.bytecode;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.control.Control.Join;
import dev.merapi.translator.frontend.control.Template;
import dev.merapi.translator.frontend.flow.NaturalLoop;
import dev.merapi.translator.frontend.flow.Statement;
import dev.merapi.translator.frontend.heap.KeptArray;
import dev.merapi.translator.frontend.state.Findings;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Mutable;
import dev.merapi.translator.frontend.state.Retry;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds loops, and learns from those whose states do not settle. */
final class LoopBuilder {
  private static final int MAX_ATTEMPTS = 12;
  private static final int PRECISE_ATTEMPTS = 2;
  private static final int MAX_UNROLLED = 130;

  /** The body of a loop, which ends every path with a jump. */
  interface Body {
    void build(Join breaks, Join continues);
  }

  private final BytecodeMachine machine;
  private final Map<NaturalLoop, Map<Mutable, BitSet>> changingFields = new HashMap<>();

  LoopBuilder(BytecodeMachine machine) {
    this.machine = machine;
  }

  /**
   * Runs a loop. Its body is translated on a guess of what changes from one iteration to the next,
   * and again whenever a jump back shows that more does.
   */
  void loop(Statement.Repeat statement, @Nullable KeptArray kept, Body body) {
    State entry = machine.state;
    Template header = new Template(entry, statement.loop().header(), machine);
    NaturalLoop loop = statement.loop();
    header.startLoop(loop, changingFields.getOrDefault(loop, Map.of()));
    int copies = machine.helpers.mark();
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      List<Value> parameters = Value.parametersLike(header.valuesIn(entry));
      Join breaks = new Join(new Label());
      Join continues = new Join(breaks.label);
      Region region =
          machine.control.region(
              parameters,
              header.instantiate(parameters),
              () ->
                  machine.references.identities.inIteration(
                      parameters, () -> body.build(breaks, continues)),
              continues);
      if (loop.mark() != LoopMark.SERIAL && continues.exits.isEmpty()) {
        machine.traps.refuseAny(region);
      }
      List<State> arrivals = new ArrayList<>(continues.states);
      arrivals.add(0, entry);
      if (!header.widen(arrivals)) {
        machine.control.noteOperands(header, continues);
        if (machine.grid != null
            && machine.grid.keepsSharedArray(region, continues)
            && machine.findings.unrolled.add(loop)) {
          throw new Retry();
        }
        List<Value> initial = header.valuesIn(entry);
        changingFields.put(loop, header.changingFields());
        machine.control.close(
            Opcode.LOOP,
            markOf(loop, breaks, continues),
            initial,
            List.of(region),
            entry,
            statement.next(),
            breaks);
        return;
      }
      machine.helpers.forgetSince(copies);
      learnFrom(header, loop, kept, arrivals);
      if (attempt >= PRECISE_ATTEMPTS) {
        header.varyWholeObjects();
      }
    }
    tryUnrolling(loop);
    throw new Refusal(Diagnostic.UNBOUNDED_OBJECTS);
  }

  /** Starts the translation again, if unrolling a loop that piles up objects is yet to be tried. */
  private void tryUnrolling(NaturalLoop loop) {
    if (loop.mark() == LoopMark.SERIAL
        && loop.storesReferences()
        && machine.findings.unrolled.add(loop)) {
      throw new Retry();
    }
  }

  /** Runs a loop as one block for each iteration, whose continues are breaks out of that. */
  void unroll(Statement.Repeat statement, Body body) {
    machine.control.block(
        breaks -> {
          for (int done = 0; done < MAX_UNROLLED && breaks.states.isEmpty(); done++) {
            machine.control.block(
                continues -> body.build(breaks, continues), statement.loop().header());
          }
          machine.findings.notUnrollable.add(statement.loop());
          throw new Retry();
        },
        statement.next());
  }

  /**
   * A parallel loop whose every iteration faults, say on a null lambda, has no counter to
   * recognise. It runs as a serial loop.
   */
  private static LoopMark markOf(NaturalLoop loop, Join breaks, Join continues) {
    return continues.exits.isEmpty() && breaks.exits.size() <= 1 ? LoopMark.SERIAL : loop.mark();
  }

  /** Notes what a next translation should hold in another way, given a loop's entry and returns. */
  private void learnFrom(
      Template header, NaturalLoop loop, @Nullable KeptArray kept, List<State> arrivals) {
    for (Array outliving : header.innerLocalArrays()) {
      if (kept == null || !kept.isView(outliving)) {
        tryUnrolling(loop);
        Findings.Holder holder = KeptArray.holder(machine.builder, outliving, arrivals);
        if (holder != null
            && loop.mark() == LoopMark.SERIAL
            && machine.findings.buffered.putIfAbsent(loop, holder) == null) {
          throw new Retry();
        }
        throw machine.allocations.carry(outliving);
      }
    }
    for (String mixed : header.mixedClasses()) {
      if (machine.records.isStorable(mixed)) {
        machine.findings.copied.add(mixed);
      }
    }
    for (int i = 1; i < arrivals.size() && loop.mark() != LoopMark.SERIAL; i++) {
      machine.allocations.noteShared(arrivals.get(0), arrivals.get(i));
    }
  }
}
