package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Helpers for building IFs. */
public final class Branches {
  private Branches() {}

  /** As {@link Builder#ifElse}, but terminates the current region if neither branch yields. */
  public static List<Value> choose(
      Builder builder, Value condition, Supplier<List<Value>> yes, Supplier<List<Value>> no) {
    if (condition.isConstant()) {
      return builder.ifElse(condition, yes, no);
    }
    return join(
        builder, condition, builder.yielding(List.of(), yes), builder.yielding(List.of(), no));
  }

  /** An IF of two finished regions, after which the current one ends if neither yields. */
  public static List<Value> join(Builder builder, Value condition, Region yes, Region no) {
    Region falling = yes.yields() ? yes : no;
    List<Type> types = falling.yields() ? Value.types(falling.terminator().operands()) : List.of();
    List<Value> results =
        builder.construct(Opcode.IF, null, null, List.of(condition), types, List.of(yes, no));
    if (!falling.yields()) {
      builder.exit(Opcode.UNREACHABLE, null, List.of());
    }
    return results;
  }
}
