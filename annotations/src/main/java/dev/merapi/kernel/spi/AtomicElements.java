package dev.merapi.kernel.spi;

/** A device array whose elements the host can update without losing a kernel's updates. */
public interface AtomicElements {
  /** An atomic update of an element of a plain array. */
  @FunctionalInterface
  interface PlainUpdate {
    /** {@return the old value} */
    Number apply(Object array, int index);
  }

  /** {@return the old value} Updates the host's copy of an element while no device writes. */
  Number update(int index, PlainUpdate update);
}
