package dev.merapi.translator.numerics.lowering;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.type.Type;
import java.math.BigInteger;
import java.util.Random;

/**
 * Operands on which an approximate instruction goes wrong: special values, and those whose root,
 * quotient or rounding lies next to the midpoint of two neighbours, which random ones hardly ever
 * do. Each kind comes in a long run, so that it meets every lane.
 */
final class HardOperands {
  /** The operands of one case: three of the probe's type, and an integer. */
  static final int WIDTH = 4;

  private static final int FLOATING_CASES = 2816;
  private static final int INTEGER_CASES = 1024;

  private final Type type;
  private final int precision;
  private final Random random = new Random(1);
  private final long[] cases;
  private int size;

  HardOperands(Type type) {
    this.type = type;
    this.precision = type == Type.F32 ? 24 : 53;
    this.cases = new long[WIDTH * (type.isFloating() ? FLOATING_CASES : INTEGER_CASES)];
    if (type.isFloating()) {
      addNumbers();
    } else {
      addIntegers();
    }
  }

  /** The operands' bits, a case at a time. */
  long[] cases() {
    return cases;
  }

  private void addIntegers() {
    long[] edges = {0, 1, 2, 3, 0xffff, (1L << 31) - 1, 1L << 31, (1L << 32) - 1, Long.MAX_VALUE};
    for (long a : edges) {
      for (long b : edges) {
        addBits(a, b, a);
        addBits(~a, b, b);
        addBits(a, ~b, ~b);
        addBits(~a, ~b, ~a);
      }
    }
    while (size < cases.length) {
      long divisor = anyInteger();
      // A quotient is hardest when the remainder is least or greatest.
      addBits(divisor * anyInteger() - random.nextInt(2), divisor, anyInteger());
      addBits(anyInteger() << random.nextInt(Long.SIZE), random.nextLong(), anyInteger());
    }
  }

  private void addNumbers() {
    addSpecials();
    for (int distance = -1535; distance < 1536; distance += 8) {
      addHardRoots(distance);
    }
    for (int i = 0; i < 256; i++) {
      addHardQuotient();
    }
    for (int exponent = -2; exponent <= Long.SIZE; exponent++) {
      double power = Math.scalb(1.0, exponent);
      double whole = Math.floor(power * (1 + random.nextDouble()));
      addWithBothSigns(power);
      addWithBothSigns(power - Math.scalb(power, -precision));
      addWithBothSigns(whole + 0.25 + 0.5 * random.nextInt(2));
      addWithBothSigns(whole + 0.5);
      addWithBothSigns(whole + 1.5);
    }
    for (int i = 0; i < 256; i++) {
      // For the next narrower type, from below its subnormals to beyond its range.
      int exponent = type == Type.F32 ? random.nextInt(-26, 17) : random.nextInt(-151, 129);
      long midpoint = nearMidpoint(type == Type.F32 ? 11 : 24, precision);
      add(Math.scalb((double) midpoint, exponent + 1 - precision), anyNumber());
    }
    while (size < cases.length) {
      add(anyNumber(), anyNumber());
    }
  }

  private void addWithBothSigns(double x) {
    add(x, anyNumber());
    add(-x, anyNumber());
  }

  /** An integer of some length that is at most one from a tie, if rounded to fewer bits. */
  private long nearMidpoint(int kept, int length) {
    long leading = random.nextLong() >>> (Long.SIZE - kept) | 1L << (kept - 1);
    long near = ((2 * leading + 1) << (length - kept - 1)) + random.nextInt(-1, 2);
    return random.nextBoolean() ? near : -near;
  }

  private long anyInteger() {
    return random.nextLong() >> random.nextInt(Long.SIZE);
  }

  private void addSpecials() {
    boolean single = type == Type.F32;
    double[] specials = {
      0,
      single ? Float.MIN_VALUE : Double.MIN_VALUE,
      (single ? Float.MIN_NORMAL : Double.MIN_NORMAL) * 0.75,
      Float.MIN_VALUE * 5,
      1,
      4 - Math.scalb(1.0, 2 - precision),
      4 - Math.scalb(1.0, 3 - precision),
      single ? Float.MAX_VALUE : Double.MAX_VALUE,
      Double.POSITIVE_INFINITY,
      Double.NaN
    };
    for (double a : specials) {
      for (double b : specials) {
        add(a, b);
        add(-a, b);
        add(a, -b);
      }
    }
  }

  /** Adds the squares of midpoints, where they are this far from a number of the type. */
  private void addHardRoots(int distance) {
    // Hensel's lifting finds the square root of the distance modulo a power of two.
    long root = 1;
    for (int bit = 3; bit <= precision; bit++) {
      root += ((root * root - distance) >> bit & 1) << (bit - 1);
    }
    for (long midpoint : new long[] {(1L << precision) + root, (2L << precision) - root}) {
      add(BigInteger.valueOf(midpoint).pow(2).doubleValue(), anyNumber());
    }
  }

  /** Adds a divisor, and its product with a midpoint that is one off a number of the type. */
  private void addHardQuotient() {
    long divisor = random.nextLong() >>> (Long.SIZE - precision) | 1L << (precision - 1) | 1;
    BigInteger modulus = BigInteger.TWO.pow(precision + 1);
    BigInteger inverse = BigInteger.valueOf(divisor).modInverse(modulus);
    BigInteger midpoint = inverse.max(modulus.subtract(inverse));
    add(midpoint.multiply(BigInteger.valueOf(divisor)).doubleValue(), (double) divisor);
  }

  private double anyNumber() {
    return Arithmetic.number(type, random.nextLong());
  }

  /** The third operand cancels the rounded product, so that only a fused sum is not zero. */
  private void add(double first, double second) {
    double a = rounded(first);
    double b = rounded(second);
    addBits(Arithmetic.bits(type, a), Arithmetic.bits(type, b), Arithmetic.bits(type, -a * b));
  }

  private void addBits(long a, long b, long c) {
    cases[size++] = a;
    cases[size++] = b;
    cases[size++] = c;
    cases[size++] =
        random.nextBoolean()
            ? anyInteger()
            : nearMidpoint(precision, random.nextInt(precision + 1, Long.SIZE));
  }

  private double rounded(double x) {
    return type == Type.F32 ? (float) x : x;
  }
}
