package dev.merapi.translator.lowering;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Type;
import java.math.BigInteger;
import java.util.Random;

/**
 * Operands on which an approximate instruction goes wrong: special values, and those whose root or
 * quotient lies next to the midpoint of two neighbours, which random ones hardly ever do.
 */
final class HardOperands {
  static final int COUNT = 2048;

  private final Type type;
  private final int precision;
  private final Random random = new Random(1);
  private final double[] triples = new double[3 * COUNT];
  private int size;

  HardOperands(Type type) {
    this.type = type;
    this.precision = type == Type.F32 ? 24 : 53;
    addSpecials();
    for (int distance = -1535; distance < 1536; distance += 8) {
      addHardRoots(distance);
    }
    for (int i = 0; i < 256; i++) {
      addHardQuotient();
    }
    while (size < triples.length) {
      add(anyNumber(), anyNumber());
    }
  }

  /** Numbers of the type, three at a time. */
  double[] triples() {
    return triples;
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
    triples[size++] = a;
    triples[size++] = b;
    triples[size++] = rounded(-a * b);
  }

  private double rounded(double x) {
    return type == Type.F32 ? (float) x : x;
  }
}
