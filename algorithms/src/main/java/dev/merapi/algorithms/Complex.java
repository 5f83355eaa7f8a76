package dev.merapi.algorithms;

import dev.merapi.kernel.Grid;

/**
 * A complex number of either precision, so that a transform is written once. In a kernel it is two
 * registers.
 */
interface Complex<C extends Complex<C>> {
  C plus(C other);

  C minus(C other);

  C times(C other);

  C dividedBy(int divisor);

  /** This times -i. */
  C turned();

  /** Exchanging the parts before and after a forward transform makes it a backward one. */
  C swappedIf(boolean swap);

  /** An array of complex numbers, and the maker of others in its precision. */
  interface Array<C> {
    C get(int index);

    void set(int index, C value);

    /** The number of real and imaginary parts. */
    int partCount();

    void copyPart(int to, Array<C> source, int from);

    Array<C> allocate(int length);

    Array<C> allocateShared(Grid grid, int partCount);

    C zero();

    /** e^(-2 pi i k / n), for k from 0 to n. */
    C rootOfUnity(int k, int n);
  }
}
