package dev.merapi.translator.analysis.dataflow;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Helpers for building and reading IFs. */
public final class Branches {
  private Branches() {}

  public static boolean yields(Region region) {
    return region.terminator().opcode() == Opcode.YIELD;
  }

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
    Region falling = yields(yes) ? yes : no;
    List<Type> types = yields(falling) ? Value.types(falling.terminator().operands()) : List.of();
    List<Value> results =
        builder.construct(Opcode.IF, null, null, List.of(condition), types, List.of(yes, no));
    if (!yields(falling)) {
      builder.exit(Opcode.UNREACHABLE, null, List.of());
    }
    return results;
  }

  /** The value that one branch of an IF yields for its result. */
  public static Value yielded(Ops.If branch, boolean holds, Value result) {
    return branch.side(holds).terminator().operand(branch.results().indexOf(result));
  }
}
