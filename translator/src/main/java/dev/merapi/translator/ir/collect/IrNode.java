package dev.merapi.translator.ir.collect;

import org.jspecify.annotations.Nullable;

/** A piece of the IR, which carries its own hash and so can be a key of a {@link NodeMap}. */
public abstract class IrNode {
  /** Successive multiples of the golden ratio spread evenly over a table of any size. */
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  /** Races do no harm: hashes need not be distinct. */
  private static int latestHash;

  /** It is odd if the node may equal another. */
  final int hash;

  /** A node that is equal only to itself. */
  protected IrNode() {
    hash = (latestHash += GOLDEN_RATIO) & ~1;
  }

  /** A node that may equal others, all of which have the same content. */
  protected IrNode(int content) {
    hash = content * GOLDEN_RATIO | 1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public final int hashCode() {
    return hash;
  }
}
