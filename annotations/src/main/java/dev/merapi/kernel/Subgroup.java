package dev.merapi.kernel;

/**
 * The invocations of a group that run in step, and the operations that they execute together.
 *
 * <p>A group is cut into subgroups in the order of {@link Grid#localIndex()}. An operation involves
 * the <em>active</em> lanes: those that reach it along the same path, in the same iteration of
 * every loop. Lanes that branch apart rejoin after the {@code if} or the loop. A value read from a
 * lane that is not active is unspecified.
 */
public final class Subgroup {
  private final Grid grid;

  Subgroup(Grid grid) {
    this.grid = grid;
  }

  /** {@return the number of lanes, a power of two} */
  public int size() {
    return grid.point().subgroupSize();
  }

  /** {@return this invocation's place in the subgroup} */
  public int lane() {
    return grid.localIndex() & (size() - 1);
  }

  /** {@return this subgroup's place in its group} */
  public int index() {
    return grid.localIndex() / size();
  }

  /** {@return the number of subgroups in a group} */
  public int count() {
    return (grid.localCount() + size() - 1) / size();
  }

  /** Waits for the active lanes, and makes what they have written visible to each other. */
  public void barrier() {
    grid.point().gather(this);
  }

  /** {@return true in the lowest active lane alone} */
  public boolean elect() {
    return ballot(true).first() == lane();
  }

  /** {@return whether the condition holds in every active lane} */
  public boolean all(boolean condition) {
    return !any(!condition);
  }

  /** {@return whether the condition holds in some active lane} */
  public boolean any(boolean condition) {
    return ballot(condition).count() > 0;
  }

  /** {@return the active lanes in which the condition holds} */
  public Ballot ballot(boolean condition) {
    return new Ballot(Lanes.ballot(this, condition), lane());
  }

  /** {@return the set of lanes whose bits are set, lane 0 in the lowest bit of the first word} */
  public Ballot ballotOf(Int4 words) {
    return new Ballot(words, lane());
  }

  /** {@return whether {@code ==} holds between the values of all active lanes} */
  public boolean allEqual(int value) {
    return all(value == broadcastFirst(value));
  }

  /** {@return as {@link #allEqual(int)}, for a {@code long}} */
  public boolean allEqual(long value) {
    return all(value == broadcastFirst(value));
  }

  /** {@return as {@link #allEqual(int)}, for a {@code float}} */
  public boolean allEqual(float value) {
    return all(value == broadcastFirst(value));
  }

  /** {@return as {@link #allEqual(int)}, for a {@code double}} */
  public boolean allEqual(double value) {
    return all(value == broadcastFirst(value));
  }

  /** {@return as {@link #allEqual(int)}, for a {@code boolean}} */
  public boolean allEqual(boolean value) {
    return all(value == broadcastFirst(value));
  }

  /** {@return the value of the lowest active lane} */
  public int broadcastFirst(int value) {
    return Lanes.first(this, value);
  }

  /** {@return as {@link #broadcastFirst(int)}, for a {@code long}} */
  public long broadcastFirst(long value) {
    return Lanes.first(this, value);
  }

  /** {@return as {@link #broadcastFirst(int)}, for a {@code float}} */
  public float broadcastFirst(float value) {
    return Lanes.first(this, value);
  }

  /** {@return as {@link #broadcastFirst(int)}, for a {@code double}} */
  public double broadcastFirst(double value) {
    return Lanes.first(this, value);
  }

  /** {@return as {@link #broadcastFirst(int)}, for a {@code boolean}} */
  public boolean broadcastFirst(boolean value) {
    return Lanes.first(this, value);
  }

  /** {@return the value of one lane, the same for all} Its number is taken modulo the size. */
  public int broadcast(int value, int lane) {
    return shuffle(value, lane);
  }

  /** {@return as {@link #broadcast(int, int)}, for a {@code long}} */
  public long broadcast(long value, int lane) {
    return shuffle(value, lane);
  }

  /** {@return as {@link #broadcast(int, int)}, for a {@code float}} */
  public float broadcast(float value, int lane) {
    return shuffle(value, lane);
  }

  /** {@return as {@link #broadcast(int, int)}, for a {@code double}} */
  public double broadcast(double value, int lane) {
    return shuffle(value, lane);
  }

  /** {@return as {@link #broadcast(int, int)}, for a {@code boolean}} */
  public boolean broadcast(boolean value, int lane) {
    return shuffle(value, lane);
  }

  /** {@return the value of the lane that each lane names} Its number is taken modulo the size. */
  public int shuffle(int value, int lane) {
    return Lanes.shuffle(this, value, lane & (size() - 1));
  }

  /** {@return as {@link #shuffle(int, int)}, for a {@code long}} */
  public long shuffle(long value, int lane) {
    return Lanes.shuffle(this, value, lane & (size() - 1));
  }

  /** {@return as {@link #shuffle(int, int)}, for a {@code float}} */
  public float shuffle(float value, int lane) {
    return Lanes.shuffle(this, value, lane & (size() - 1));
  }

  /** {@return as {@link #shuffle(int, int)}, for a {@code double}} */
  public double shuffle(double value, int lane) {
    return Lanes.shuffle(this, value, lane & (size() - 1));
  }

  /** {@return as {@link #shuffle(int, int)}, for a {@code boolean}} */
  public boolean shuffle(boolean value, int lane) {
    return Lanes.shuffle(this, value, lane & (size() - 1));
  }

  /** {@return the value of lane {@code lane() ^ mask}, modulo the size} */
  public int shuffleXor(int value, int mask) {
    return Lanes.shuffleXor(this, value, mask & (size() - 1));
  }

  /** {@return as {@link #shuffleXor(int, int)}, for a {@code long}} */
  public long shuffleXor(long value, int mask) {
    return Lanes.shuffleXor(this, value, mask & (size() - 1));
  }

  /** {@return as {@link #shuffleXor(int, int)}, for a {@code float}} */
  public float shuffleXor(float value, int mask) {
    return Lanes.shuffleXor(this, value, mask & (size() - 1));
  }

  /** {@return as {@link #shuffleXor(int, int)}, for a {@code double}} */
  public double shuffleXor(double value, int mask) {
    return Lanes.shuffleXor(this, value, mask & (size() - 1));
  }

  /** {@return as {@link #shuffleXor(int, int)}, for a {@code boolean}} */
  public boolean shuffleXor(boolean value, int mask) {
    return Lanes.shuffleXor(this, value, mask & (size() - 1));
  }

  /** {@return the value of lane {@code lane() - distance}, or this lane's own if there is none} */
  public int shuffleUp(int value, int distance) {
    return shuffle(value, orOwn(lane() - distance));
  }

  /** {@return as {@link #shuffleUp(int, int)}, for a {@code long}} */
  public long shuffleUp(long value, int distance) {
    return shuffle(value, orOwn(lane() - distance));
  }

  /** {@return as {@link #shuffleUp(int, int)}, for a {@code float}} */
  public float shuffleUp(float value, int distance) {
    return shuffle(value, orOwn(lane() - distance));
  }

  /** {@return as {@link #shuffleUp(int, int)}, for a {@code double}} */
  public double shuffleUp(double value, int distance) {
    return shuffle(value, orOwn(lane() - distance));
  }

  /** {@return the value of lane {@code lane() + distance}, or this lane's own if there is none} */
  public int shuffleDown(int value, int distance) {
    return shuffle(value, orOwn(lane() + distance));
  }

  /** {@return as {@link #shuffleDown(int, int)}, for a {@code long}} */
  public long shuffleDown(long value, int distance) {
    return shuffle(value, orOwn(lane() + distance));
  }

  /** {@return as {@link #shuffleDown(int, int)}, for a {@code float}} */
  public float shuffleDown(float value, int distance) {
    return shuffle(value, orOwn(lane() + distance));
  }

  /** {@return as {@link #shuffleDown(int, int)}, for a {@code double}} */
  public double shuffleDown(double value, int distance) {
    return shuffle(value, orOwn(lane() + distance));
  }

  /** {@return the value of lane {@code lane() + distance}, modulo the size} */
  public int rotate(int value, int distance) {
    return shuffle(value, lane() + distance);
  }

  /** {@return as {@link #rotate(int, int)}, for a {@code long}} */
  public long rotate(long value, int distance) {
    return shuffle(value, lane() + distance);
  }

  /** {@return as {@link #rotate(int, int)}, for a {@code float}} */
  public float rotate(float value, int distance) {
    return shuffle(value, lane() + distance);
  }

  /** {@return as {@link #rotate(int, int)}, for a {@code double}} */
  public double rotate(double value, int distance) {
    return shuffle(value, lane() + distance);
  }

  /** {@return the value of one of the four lanes in this lane's quad} */
  public int quadBroadcast(int value, int member) {
    return shuffle(value, lane() & ~3 | member & 3);
  }

  /** {@return as {@link #quadBroadcast(int, int)}, for a {@code long}} */
  public long quadBroadcast(long value, int member) {
    return shuffle(value, lane() & ~3 | member & 3);
  }

  /** {@return as {@link #quadBroadcast(int, int)}, for a {@code float}} */
  public float quadBroadcast(float value, int member) {
    return shuffle(value, lane() & ~3 | member & 3);
  }

  /** {@return as {@link #quadBroadcast(int, int)}, for a {@code double}} */
  public double quadBroadcast(double value, int member) {
    return shuffle(value, lane() & ~3 | member & 3);
  }

  /**
   * {@return the value across this lane's quad: horizontally (direction 0), vertically (1) or
   * diagonally (2)}
   */
  public int quadSwap(int value, int direction) {
    return shuffleXor(value, (direction + 1) & 3);
  }

  /** {@return as {@link #quadSwap(int, int)}, for a {@code long}} */
  public long quadSwap(long value, int direction) {
    return shuffleXor(value, (direction + 1) & 3);
  }

  /** {@return as {@link #quadSwap(int, int)}, for a {@code float}} */
  public float quadSwap(float value, int direction) {
    return shuffleXor(value, (direction + 1) & 3);
  }

  /** {@return as {@link #quadSwap(int, int)}, for a {@code double}} */
  public double quadSwap(double value, int direction) {
    return shuffleXor(value, (direction + 1) & 3);
  }

  /** {@return the combination of the values of all active lanes, in an unspecified order} */
  public int reduce(Op op, int value) {
    return Lanes.reduce(this, op, value);
  }

  /** {@return as {@link #reduce(Op, int)}, for a {@code long}} */
  public long reduce(Op op, long value) {
    return Lanes.reduce(this, op, value);
  }

  /** {@return as {@link #reduce(Op, int)}, for a {@code float}} */
  public float reduce(Op op, float value) {
    return Lanes.reduce(this, op, value);
  }

  /** {@return as {@link #reduce(Op, int)}, for a {@code double}} */
  public double reduce(Op op, double value) {
    return Lanes.reduce(this, op, value);
  }

  /** {@return as {@link #reduce(Op, int)}, for a {@code boolean}} */
  public boolean reduce(Op op, boolean value) {
    return reduce(logical(op), value ? -1 : 0) != 0;
  }

  /** {@return the combination of the values of the active lanes up to and including this one} */
  public int inclusiveScan(Op op, int value) {
    return Lanes.inclusiveScan(this, op, value);
  }

  /** {@return as {@link #inclusiveScan(Op, int)}, for a {@code long}} */
  public long inclusiveScan(Op op, long value) {
    return Lanes.inclusiveScan(this, op, value);
  }

  /** {@return as {@link #inclusiveScan(Op, int)}, for a {@code float}} */
  public float inclusiveScan(Op op, float value) {
    return Lanes.inclusiveScan(this, op, value);
  }

  /** {@return as {@link #inclusiveScan(Op, int)}, for a {@code double}} */
  public double inclusiveScan(Op op, double value) {
    return Lanes.inclusiveScan(this, op, value);
  }

  /** {@return as {@link #inclusiveScan(Op, int)}, for a {@code boolean}} */
  public boolean inclusiveScan(Op op, boolean value) {
    return inclusiveScan(logical(op), value ? -1 : 0) != 0;
  }

  /**
   * {@return the combination of the values of the active lanes before this one} The first gets the
   * operation's identity.
   */
  public int exclusiveScan(Op op, int value) {
    return Lanes.exclusiveScan(this, op, value);
  }

  /** {@return as {@link #exclusiveScan(Op, int)}, for a {@code long}} */
  public long exclusiveScan(Op op, long value) {
    return Lanes.exclusiveScan(this, op, value);
  }

  /** {@return as {@link #exclusiveScan(Op, int)}, for a {@code float}} */
  public float exclusiveScan(Op op, float value) {
    return Lanes.exclusiveScan(this, op, value);
  }

  /** {@return as {@link #exclusiveScan(Op, int)}, for a {@code double}} */
  public double exclusiveScan(Op op, double value) {
    return Lanes.exclusiveScan(this, op, value);
  }

  /** {@return as {@link #exclusiveScan(Op, int)}, for a {@code boolean}} */
  public boolean exclusiveScan(Op op, boolean value) {
    return exclusiveScan(logical(op), value ? -1 : 0) != 0;
  }

  /**
   * {@return the combination of the active values in this lane's run of {@code clusterSize} lanes}
   * That size is a constant power of two, at most the subgroup's.
   */
  public int clusteredReduce(Op op, int value, int clusterSize) {
    return Lanes.clusteredReduce(this, op, value, cluster(clusterSize));
  }

  /** {@return as {@link #clusteredReduce(Op, int, int)}, for a {@code long}} */
  public long clusteredReduce(Op op, long value, int clusterSize) {
    return Lanes.clusteredReduce(this, op, value, cluster(clusterSize));
  }

  /** {@return as {@link #clusteredReduce(Op, int, int)}, for a {@code float}} */
  public float clusteredReduce(Op op, float value, int clusterSize) {
    return Lanes.clusteredReduce(this, op, value, cluster(clusterSize));
  }

  /** {@return as {@link #clusteredReduce(Op, int, int)}, for a {@code double}} */
  public double clusteredReduce(Op op, double value, int clusterSize) {
    return Lanes.clusteredReduce(this, op, value, cluster(clusterSize));
  }

  /** {@return as {@link #clusteredReduce(Op, int, int)}, for a {@code boolean}} */
  public boolean clusteredReduce(Op op, boolean value, int clusterSize) {
    return clusteredReduce(logical(op), value ? -1 : 0, clusterSize) != 0;
  }

  /** {@return the shape that runs best on this device for an input} */
  public MatrixShape matrixShape(MatrixShape.Input input) {
    return Fragment.preferredShape(input);
  }

  /** {@return a new left matrix of a product, m by k} */
  public Factor leftMatrix(MatrixShape shape) {
    return new Factor(this, shape, Fragment.LEFT);
  }

  /** {@return a new right matrix of a product, k by n} */
  public Factor rightMatrix(MatrixShape shape) {
    return new Factor(this, shape, Fragment.RIGHT);
  }

  /** {@return a new sum of products of halves or of bfloat16 values, m by n} */
  public FloatMatrix floatMatrix(MatrixShape shape) {
    return new FloatMatrix(this, shape);
  }

  /** {@return a new sum of products of bytes, m by n} */
  public IntMatrix intMatrix(MatrixShape shape) {
    return new IntMatrix(this, shape);
  }

  Grid grid() {
    return grid;
  }

  private int orOwn(int lane) {
    return lane >= 0 && lane < size() ? lane : lane();
  }

  private int cluster(int clusterSize) {
    if (clusterSize < 1 || clusterSize > size() || (clusterSize & (clusterSize - 1)) != 0) {
      throw new IllegalArgumentException(
          "A cluster's size is a power of two, at most the subgroup's");
    }
    return clusterSize;
  }

  private static Op logical(Op op) {
    if (op != Op.AND && op != Op.OR && op != Op.XOR) {
      throw new IllegalArgumentException("Booleans combine with AND, OR or XOR");
    }
    return op;
  }
}
