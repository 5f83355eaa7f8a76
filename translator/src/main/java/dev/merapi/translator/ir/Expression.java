package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What two instructions must share for one to stand for the other. Every pass makes many. */
final class Expression {
  private final Opcode opcode;
  private final @Nullable Object attribute;
  private final List<Value> operands;
  private final List<Type> types;
  private final boolean fast;
  private final int hash;

  Expression(
      Opcode opcode,
      @Nullable Object attribute,
      List<Value> operands,
      List<Type> types,
      boolean fast) {
    this.opcode = opcode;
    this.attribute = attribute;
    this.operands = operands;
    this.types = types;
    this.fast = fast;
    int mixed = opcode.ordinal();
    for (int i = 0; i < operands.size(); i++) {
      mixed = mixed * 0x9E3779B9 + operands.get(i).hashCode();
    }
    this.hash = mixed;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Expression that
        && opcode == that.opcode
        && fast == that.fast
        && Objects.equals(attribute, that.attribute)
        && operands.equals(that.operands)
        && types.equals(that.types);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
