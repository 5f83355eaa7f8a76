package dev.merapi.translator.ir.attribute;

/** The functions of {@link Math} that have no opcode of their own. */
public enum MathFunction {
  FLOOR,
  CEIL,
  RINT,
  EXP,
  EXPM1,
  LOG,
  LOG10,
  LOG1P,
  POW,
  CBRT,
  HYPOT,
  SIN,
  COS,
  TAN,
  ASIN,
  ACOS,
  ATAN,
  ATAN2,
  SINH,
  COSH,
  TANH,
  IEEE_REMAINDER;

  /** How many arguments it takes. */
  public int arity() {
    return switch (this) {
      case POW, HYPOT, ATAN2, IEEE_REMAINDER -> 2;
      default -> 1;
    };
  }

  /** The function's value; one of a single argument ignores {@code y}. */
  public double apply(double x, double y) {
    return switch (this) {
      case FLOOR -> Math.floor(x);
      case CEIL -> Math.ceil(x);
      case RINT -> Math.rint(x);
      case EXP -> Math.exp(x);
      case EXPM1 -> Math.expm1(x);
      case LOG -> Math.log(x);
      case LOG10 -> Math.log10(x);
      case LOG1P -> Math.log1p(x);
      case POW -> Math.pow(x, y);
      case CBRT -> Math.cbrt(x);
      case HYPOT -> Math.hypot(x, y);
      case SIN -> Math.sin(x);
      case COS -> Math.cos(x);
      case TAN -> Math.tan(x);
      case ASIN -> Math.asin(x);
      case ACOS -> Math.acos(x);
      case ATAN -> Math.atan(x);
      case ATAN2 -> Math.atan2(x, y);
      case SINH -> Math.sinh(x);
      case COSH -> Math.cosh(x);
      case TANH -> Math.tanh(x);
      case IEEE_REMAINDER -> Math.IEEEremainder(x, y);
    };
  }
}
