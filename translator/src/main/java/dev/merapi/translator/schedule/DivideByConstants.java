package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.Set;

/**
 * Replaces each division of an i32 by a value of the host with a multiplication and a shift, whose
 * operands the host computes. Drivers do this only for divisors that they can see.
 */
final class DivideByConstants extends Copier {
  private final Builder host;
  private final Set<Value> varying;

  private DivideByConstants(Builder host, Region body) {
    this.host = host;
    this.varying = body.definedValues();
  }

  static Nest apply(Builder host, Nest nest) {
    Region body = nest.body();
    boolean divides = body.contains(Opcode.DIV) || body.contains(Opcode.REM);
    return divides ? nest.with(new DivideByConstants(host, body).rewriteRegion(body)) : nest;
  }

  @Override
  protected void rewrite(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    if ((opcode != Opcode.DIV && opcode != Opcode.REM)
        || instruction.result().type() != Type.I32
        || instruction.operand(1).isConstant()
        || varying.contains(instruction.operand(1))) {
      copy(instruction);
      return;
    }
    Value dividend = map(instruction.operand(0));
    Value divisor = instruction.operand(1);
    Value quotient = quotient(dividend, divisor);
    bind(
        instruction.result(),
        opcode == Opcode.DIV ? quotient : builder.sub(dividend, builder.mul(quotient, divisor)));
  }

  // With s = 31 + ceil(log2 d) and m = ceil(2^s / d), n / d = n * m >>> s for all n up to 2^31.
  private Value quotient(Value dividend, Value divisor) {
    Value magnitude =
        host.max(host.emit(Opcode.ABS, host.convert(divisor, Type.I64)), Value.of(1L));
    Value shift =
        host.sub(Value.of(31 + 64), host.emit(Opcode.LEADING_ZEROS, host.add(magnitude, -1)));
    Value multiplier =
        host.convert(
            Indices.divideUp(host, host.emit(Opcode.SHL, Value.of(1L), shift), magnitude),
            Type.I32);
    Value product =
        builder.mul(
            builder.emit(Opcode.ZERO_EXTEND, builder.emit(Opcode.ABS, dividend)),
            builder.emit(Opcode.ZERO_EXTEND, multiplier));
    Value unsigned = builder.convert(builder.emit(Opcode.UNSIGNED_SHR, product, shift), Type.I32);
    Value sign =
        builder.emit(Opcode.SHR, builder.emit(Opcode.XOR, dividend, divisor), Value.of(31));
    return builder.sub(builder.emit(Opcode.XOR, unsigned, sign), sign);
  }
}
