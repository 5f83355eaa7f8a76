package dev.merapi.translator.ir.attribute;

/** A floating-point instruction of the device, which promises only what Vulkan says of it. */
public enum NativeFunction {
  DIVIDE,
  SQRT,
  INVERSE_SQRT,
  /** a * b + c, with one rounding or two. */
  FMA,
  FLOOR,
  CEIL,
  RINT,
  /** Either operand if one is NaN or both are zeros, as for MAX. */
  MIN,
  MAX,
  /** On f32 only, as are LOG2, SIN and COS. */
  EXP2,
  LOG2,
  SIN,
  COS;

  /** How many arguments it takes. */
  public int arity() {
    return switch (this) {
      case FMA -> 3;
      case DIVIDE, MIN, MAX -> 2;
      default -> 1;
    };
  }
}
