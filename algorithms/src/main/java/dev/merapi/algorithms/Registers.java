package dev.merapi.algorithms;

/**
 * An invocation's own complex numbers, and the short transforms on them. Every index and length
 * here must come from constants of the kernel: then no loop is left, and no array.
 */
record Registers<R extends Real<R>>(Real.Array<R> parts) {
  /** The longest transform. */
  static final int LARGEST_RADIX = 32;

  static <R extends Real<R>> Registers<R> allocate(Real.Array<R> precision, int length) {
    return new Registers<>(precision.scratch(2 * length));
  }

  Complex<R> get(int index) {
    return new Complex<>(part(index, 0), part(index, 1));
  }

  void set(int index, Complex<R> value) {
    setPart(index, 0, value.re());
    setPart(index, 1, value.im());
  }

  /** Part 0 is the real one. */
  R part(int index, int part) {
    return parts.get(2 * index + part);
  }

  void setPart(int index, int part, R value) {
    parts.set(2 * index + part, value);
  }

  /** Takes the first values of others. */
  void copy(int to, Registers<R> others, int count) {
    for (int index = 0; index < count; index++) {
      set(to + index, others.get(index));
    }
  }

  /**
   * Multiplies value {@code from + j}, for j below the radix, by the n-th root of unity to the
   * power {@code start + j * step}. Those two may differ among invocations.
   *
   * @param fromOne whether the start is zero, which saves products
   */
  void twiddle(int from, int radix, int start, int step, int n, boolean fromOne) {
    // Each bit of j has a fresh root, since the error of a root grows with every power of it.
    Registers<R> roots = allocate(parts, LARGEST_RADIX);
    Registers<R> factors = allocate(parts, LARGEST_RADIX);
    for (int j = fromOne ? 1 : 0; j < radix; j++) {
      int bit = Integer.lowestOneBit(j);
      if (j == bit) {
        roots.set(j, Complex.rootOfUnity(j == 0 ? start : j * step, n, parts.zero()));
      }
      boolean alone = j == 0 || (fromOne && j == bit);
      factors.set(j, alone ? roots.get(j) : factors.get(j - bit).times(roots.get(bit)));
      set(from + j, get(from + j).times(factors.get(j)));
    }
  }

  /** Transforms {@code radix} adjacent values, one prime factor at a time in Stockham's order. */
  void transform(int from, int radix) {
    Registers<R> joined = allocate(parts, LARGEST_RADIX);
    Registers<R> inputs = allocate(parts, LARGEST_RADIX);
    for (int done = 1; done < radix; ) {
      int rest = radix / done;
      // A number this small that none of these divides is a prime.
      int prime = rest % 2 == 0 ? 2 : rest % 3 == 0 ? 3 : rest % 5 == 0 ? 5 : rest;
      int spacing = radix / prime;
      for (int butterfly = 0; butterfly < spacing; butterfly++) {
        int k = butterfly % done;
        for (int j = 0; j < prime; j++) {
          inputs.set(j, turn(get(from + butterfly + j * spacing), j * k, done * prime));
        }
        inputs.transformPrime(prime, joined, (butterfly - k) * prime + k, done);
      }
      copy(from, joined, radix);
      done *= prime;
    }
  }

  /** A value times e^(-2 pi i k / n). */
  private static <R extends Real<R>> Complex<R> turn(Complex<R> value, int k, int n) {
    return k == 0
        ? value
        : 4 * k == n ? value.turned() : value.times(constantRoot(k, n, value.re()));
  }

  private static <R extends Real<R>> Complex<R> constantRoot(int k, int n, R precision) {
    // Small angles keep the rounding of pi out of a double's last bit.
    int quadrant = (4 * k + n / 2) / n;
    double angle = Math.PI / 2 * (quadrant * n - 4 * k) / n;
    return Complex.onCircle(
        -quadrant, precision.of(Math.cos(angle)), precision.of(Math.sin(angle)));
  }

  /** Opposite inputs share their cosines and sines, and so do opposite outputs. */
  private void transformPrime(int prime, Registers<R> target, int first, int step) {
    if (prime == 2) {
      target.set(first, get(0).plus(get(1)));
      target.set(first + step, get(0).minus(get(1)));
      return;
    }
    Complex<R> total = get(0);
    for (int j = 1; 2 * j < prime; j++) {
      Complex<R> sum = get(j).plus(get(prime - j));
      set(prime - j, get(prime - j).minus(get(j)).turned());
      set(j, sum);
      total = total.plus(sum);
    }
    target.set(first, total);
    for (int k = 1; 2 * k < prime; k++) {
      Complex<R> even = get(0);
      Complex<R> odd = even;
      for (int j = 1; 2 * j < prime; j++) {
        Complex<R> root = constantRoot(j * k % prime, prime, even.re());
        Complex<R> term = get(prime - j).times(root.im());
        even = even.plus(get(j).times(root.re()));
        odd = j == 1 ? term : odd.plus(term);
      }
      target.set(first + k * step, even.plus(odd));
      target.set(first + (prime - k) * step, even.minus(odd));
    }
  }
}
