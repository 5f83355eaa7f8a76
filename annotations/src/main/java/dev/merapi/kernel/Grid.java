package dev.merapi.kernel;

import dev.merapi.kernel.spi.GridPoint;
import org.jspecify.annotations.Nullable;

/**
 * The points at which a grid kernel runs and, inside the kernel, the point at which it is running.
 *
 * <p>A kernel whose first parameter is a {@code Grid} runs once for each point, in any order. The
 * invocations form groups, which have barriers and shared arrays. The caller makes a grid with
 * {@link #of(int)} or {@link #groups(int)}; the methods that describe an invocation work only on
 * the grid that the kernel receives.
 */
public final class Grid {
  private final boolean countsGroups;
  private final int countX;
  private final int countY;
  private final int countZ;

  // All zero where the kernel's annotation decides.
  private final int chosenX;
  private final int chosenY;
  private final int chosenZ;

  private final @Nullable GridPoint point;

  private Grid(
      boolean countsGroups,
      int countX,
      int countY,
      int countZ,
      int chosenX,
      int chosenY,
      int chosenZ,
      @Nullable GridPoint point) {
    if ((countX | countY | countZ) < 0) {
      throw new IllegalArgumentException("A grid's size cannot be negative");
    }
    this.countsGroups = countsGroups;
    this.countX = countX;
    this.countY = countY;
    this.countZ = countZ;
    this.chosenX = chosenX;
    this.chosenY = chosenY;
    this.chosenZ = chosenZ;
    this.point = point;
  }

  /** {@return a grid of exactly {@code x} invocations} */
  public static Grid of(int x) {
    return of(x, 1, 1);
  }

  /** {@return a grid of exactly {@code x} by {@code y} invocations} */
  public static Grid of(int x, int y) {
    return of(x, y, 1);
  }

  /** {@return a grid of exactly {@code x} by {@code y} by {@code z} invocations} */
  public static Grid of(int x, int y, int z) {
    return new Grid(false, x, y, z, 0, 0, 0, null);
  }

  /** {@return a grid of {@code x} whole groups} */
  public static Grid groups(int x) {
    return groups(x, 1, 1);
  }

  /** {@return a grid of {@code x} by {@code y} whole groups} */
  public static Grid groups(int x, int y) {
    return groups(x, y, 1);
  }

  /** {@return a grid of {@code x} by {@code y} by {@code z} whole groups} */
  public static Grid groups(int x, int y, int z) {
    return new Grid(true, x, y, z, 0, 0, 0, null);
  }

  /** {@return this grid with groups of {@code x} invocations, whatever the annotation says} */
  public Grid localSize(int x) {
    return localSize(x, 1, 1);
  }

  /**
   * {@return this grid with groups of {@code x} by {@code y} invocations, whatever the annotation
   * says}
   */
  public Grid localSize(int x, int y) {
    return localSize(x, y, 1);
  }

  /**
   * {@return this grid with groups of {@code x} by {@code y} by {@code z} invocations, whatever the
   * annotation says}
   */
  public Grid localSize(int x, int y, int z) {
    if (x < 1 || y < 1 || z < 1) {
      throw new IllegalArgumentException("A local size must be positive");
    }
    return new Grid(countsGroups, countX, countY, countZ, x, y, z, null);
  }

  /** {@return this invocation's place in the grid along x} */
  public int x() {
    return groupX() * localSizeX() + localX();
  }

  /** {@return this invocation's place in the grid along y} */
  public int y() {
    return groupY() * localSizeY() + localY();
  }

  /** {@return this invocation's place in the grid along z} */
  public int z() {
    return groupZ() * localSizeZ() + localZ();
  }

  /** {@return the number of invocations in the grid along x} */
  public int sizeX() {
    return point().size(0);
  }

  /** {@return the number of invocations in the grid along y} */
  public int sizeY() {
    return point().size(1);
  }

  /** {@return the number of invocations in the grid along z} */
  public int sizeZ() {
    return point().size(2);
  }

  /** {@return this invocation's place in its group along x} */
  public int localX() {
    return point().localId(0);
  }

  /** {@return this invocation's place in its group along y} */
  public int localY() {
    return point().localId(1);
  }

  /** {@return this invocation's place in its group along z} */
  public int localZ() {
    return point().localId(2);
  }

  /** {@return the number of invocations in a group along x} */
  public int localSizeX() {
    return point().localSize(0);
  }

  /** {@return the number of invocations in a group along y} */
  public int localSizeY() {
    return point().localSize(1);
  }

  /** {@return the number of invocations in a group along z} */
  public int localSizeZ() {
    return point().localSize(2);
  }

  /** {@return this group's place in the grid along x} */
  public int groupX() {
    return point().groupId(0);
  }

  /** {@return this group's place in the grid along y} */
  public int groupY() {
    return point().groupId(1);
  }

  /** {@return this group's place in the grid along z} */
  public int groupZ() {
    return point().groupId(2);
  }

  /** {@return the number of groups along x} */
  public int groupCountX() {
    return (sizeX() - 1) / localSizeX() + 1;
  }

  /** {@return the number of groups along y} */
  public int groupCountY() {
    return (sizeY() - 1) / localSizeY() + 1;
  }

  /** {@return the number of groups along z} */
  public int groupCountZ() {
    return (sizeZ() - 1) / localSizeZ() + 1;
  }

  /** {@return this invocation's number in its group, counted along x first} */
  public int localIndex() {
    return (localZ() * localSizeY() + localY()) * localSizeX() + localX();
  }

  /** {@return the number of invocations in a group} */
  public int localCount() {
    return localSizeX() * localSizeY() * localSizeZ();
  }

  /**
   * Waits for the whole group, and makes what it has written visible to all of it. Every invocation
   * of the group must reach the same call, so the grid must be a whole number of groups.
   */
  public void barrier() {
    point().barrier();
  }

  /**
   * As {@link #barrier}, but orders only the accesses to shared arrays. That is faster in a kernel
   * that both reads and writes other arrays, if no invocation touches what another writes there.
   */
  public void sharedBarrier() {
    barrier();
  }

  /**
   * {@return the same value, as a constant of the kernel's code} The kernel is compiled once more
   * for each combination of such values. Branches on them go, loops that they bound are unrolled,
   * and a local array that is then indexed by constants lives in registers.
   *
   * @param value computed from the kernel's arguments and the local size
   */
  public int constant(int value) {
    return value;
  }

  /** {@return as {@link #constant(int)}, a {@code long}} */
  public long constant(long value) {
    return (long) constant((int) (value >> 32)) << 32
        | Integer.toUnsignedLong(constant((int) value));
  }

  /** {@return as {@link #constant(int)}, a condition} */
  public boolean constant(boolean value) {
    return constant(value ? 1 : 0) != 0;
  }

  /** {@return the invocations that run in step with this one} */
  public Subgroup subgroup() {
    return new Subgroup(this);
  }

  /**
   * {@return a zeroed array that the group shares} Every invocation of the group must reach the
   * same call.
   *
   * @param length a constant, or computed from the kernel's arguments and the local size
   */
  public float[] sharedFloats(int length) {
    return point().shared(() -> new float[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code double}} */
  public double[] sharedDoubles(int length) {
    return point().shared(() -> new double[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code int}} */
  public int[] sharedInts(int length) {
    return point().shared(() -> new int[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code long}} */
  public long[] sharedLongs(int length) {
    return point().shared(() -> new long[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code short}} */
  public short[] sharedShorts(int length) {
    return point().shared(() -> new short[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code char}} */
  public char[] sharedChars(int length) {
    return point().shared(() -> new char[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code byte}} */
  public byte[] sharedBytes(int length) {
    return point().shared(() -> new byte[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of {@code boolean}} */
  public boolean[] sharedBooleans(int length) {
    return point().shared(() -> new boolean[length]);
  }

  /** {@return as {@link #sharedFloats}, an array of halves} */
  public HalfArray sharedHalves(int length) {
    return point().shared(() -> new SharedHalves(length));
  }

  GridPoint point() {
    if (point == null) {
      throw new IllegalStateException(
          "This grid is not running: launch the kernel with Gpu.launch, or on Gpu.jvm()");
    }
    return point;
  }

  /** What a device needs of a grid to start a kernel on it. Applications have no use for it. */
  public static final class Launch {
    private Launch() {}

    /** {@return the size of a group along an axis, given what the kernel's annotation says} */
    public static int localSize(Grid grid, int axis, int annotated) {
      return grid.chosenZ == 0
          ? annotated
          : axis == 0 ? grid.chosenX : axis == 1 ? grid.chosenY : grid.chosenZ;
    }

    /** {@return the number of invocations along an axis, given the size of a group} */
    public static int size(Grid grid, int axis, int localSize) {
      long count = axis == 0 ? grid.countX : axis == 1 ? grid.countY : grid.countZ;
      long size = grid.countsGroups ? count * localSize : count;
      if (size > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "A grid has at most 2147483647 invocations along an axis");
      }
      return (int) size;
    }

    /** {@return the grid that one invocation receives} */
    public static Grid at(GridPoint point) {
      return new Grid(false, 0, 0, 0, 0, 0, 0, point);
    }
  }
}
