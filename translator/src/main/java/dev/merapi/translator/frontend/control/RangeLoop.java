package dev.merapi.translator.frontend.control;

import dev.merapi.translator.frontend.control.Control.Join;
import dev.merapi.translator.frontend.state.State;
import dev.merapi.translator.frontend.state.UnreachableCode;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.LoopMark;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.function.Consumer;

/** The loops that the front end writes itself, as when it copies an array. */
public final class RangeLoop {
  private RangeLoop() {}

  /** Runs a step, which changes no variable or object, for each index of a range. */
  public static void build(
      Machine machine, Value from, Value to, LoopMark mark, Consumer<Value> step) {
    Builder builder = machine.builder;
    State entry = machine.state;
    Label label = new Label();
    Value index = Value.parameter(Type.I32);
    builder.begin(List.of(index));
    Value more = builder.lt(index, to);
    Runnable iteration =
        () -> {
          step.accept(index);
          builder.exit(Opcode.CONTINUE, label, List.of(builder.add(index, 1)));
          throw new UnreachableCode();
        };
    Region body = machine.control.region(List.of(), entry.copy(), iteration, new Join(label));
    builder.begin(List.of());
    builder.exit(Opcode.BREAK, label, List.of());
    builder.construct(
        Opcode.IF, null, null, List.of(more), List.of(), List.of(body, builder.end()));
    builder.exit(Opcode.UNREACHABLE, null, List.of());
    builder.construct(Opcode.LOOP, mark, label, List.of(from), List.of(), List.of(builder.end()));
    machine.state = entry;
  }
}
