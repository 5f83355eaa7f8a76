package dev.merapi.kernel;

/** A set of the lanes of a subgroup, as {@link Subgroup#ballot} gives it to one of them. */
public final class Ballot {
  // Four words hold Vulkan's largest subgroup; a driver drops those that its own never uses.
  private final Int4 words;
  private final int ownLane;

  Ballot(Int4 words, int ownLane) {
    this.words = words;
    this.ownLane = ownLane;
  }

  /** {@return the number of lanes in the set} */
  public int count() {
    return count(words);
  }

  /** {@return the number of lanes in the set that come before this one} */
  public int countBelow() {
    return count(words.and(new Int4(below(0), below(32), below(64), below(96))));
  }

  /** {@return the number of lanes in the set up to and including this one} */
  public int countThrough() {
    return countBelow() + (mine() ? 1 : 0);
  }

  /** {@return whether a lane is in the set} One that does not exist is not. */
  public boolean get(int lane) {
    return (word(lane >> 5) >>> lane & 1) != 0;
  }

  /** {@return whether this lane is in the set} */
  public boolean mine() {
    return get(ownLane);
  }

  /** {@return the lowest lane in the set, or -1 if it is empty} */
  public int first() {
    return lowest(
        words.x(), 0, lowest(words.y(), 32, lowest(words.z(), 64, lowest(words.w(), 96, -1))));
  }

  /** {@return the highest lane in the set, or -1 if it is empty} */
  public int last() {
    return highest(
        words.w(), 96, highest(words.z(), 64, highest(words.y(), 32, highest(words.x(), 0, -1))));
  }

  /** {@return the bits of the 32 lanes from {@code 32 * index} on, the first in the lowest bit} */
  public int word(int index) {
    return words.component(index);
  }

  /** {@return the lanes that are in both sets} */
  public Ballot and(Ballot other) {
    return new Ballot(words.and(other.words), ownLane);
  }

  /** {@return the lanes that are in either set} */
  public Ballot or(Ballot other) {
    return new Ballot(words.or(other.words), ownLane);
  }

  /** {@return the lanes that are in this set and not in the other} */
  public Ballot andNot(Ballot other) {
    return new Ballot(words.and(other.words.xor(Int4.of(-1))), ownLane);
  }

  private int below(int firstLane) {
    int lanes = Math.max(ownLane - firstLane, 0);
    return lanes >= 32 ? -1 : ~(-1 << lanes);
  }

  private static int count(Int4 bits) {
    return Integer.bitCount(bits.x())
        + Integer.bitCount(bits.y())
        + Integer.bitCount(bits.z())
        + Integer.bitCount(bits.w());
  }

  private static int lowest(int word, int firstLane, int otherwise) {
    return word == 0 ? otherwise : firstLane + Integer.numberOfTrailingZeros(word);
  }

  private static int highest(int word, int firstLane, int otherwise) {
    return word == 0 ? otherwise : firstLane + 31 - Integer.numberOfLeadingZeros(word);
  }
}
