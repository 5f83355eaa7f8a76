package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import java.util.List;

/** Small pieces of index arithmetic. */
public final class Indices {
  private Indices() {}

  /** The quotient rounded up, of a number that is not negative by a positive one. */
  public static Value divideUp(Builder builder, Value number, Value divisor) {
    return builder.emit(
        Opcode.UNSIGNED_DIV, builder.add(builder.add(number, divisor), -1), divisor);
  }

  /** The index if the array, which is not empty, has it; otherwise 0. */
  public static Value safeIndex(Builder builder, Value array, Value index) {
    return builder.select(
        builder.emit(Opcode.UNSIGNED_LT, index, builder.length(array)), index, Value.of(0));
  }

  public static Value quotient(Builder builder, Value number, int powerOfTwo) {
    return builder.emit(Opcode.UNSIGNED_SHR, number, Value.of(log2(powerOfTwo)));
  }

  public static Value remainder(Builder builder, Value number, int powerOfTwo) {
    return builder.and(number, Value.of(powerOfTwo - 1));
  }

  public static int log2(int powerOfTwo) {
    return Integer.numberOfTrailingZeros(powerOfTwo);
  }

  /** The least power whose two to the power is at least this i32, or 1. */
  public static Value log2Up(Builder builder, Value number) {
    Value below = builder.add(builder.max(number, Value.of(1)), -1);
    return builder.sub(Value.of(32), builder.emit(Opcode.LEADING_ZEROS, below));
  }

  public static Value product(Builder builder, List<Value> factors) {
    Value product = Value.of(1);
    for (Value factor : factors) {
      product = builder.mul(product, factor);
    }
    return product;
  }
}
