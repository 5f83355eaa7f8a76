package dev.merapi.internal.device;

import java.util.Arrays;

/**
 * A list of commands as plain numbers.
 *
 * <p>Comparing two lists is much cheaper than recording one, so a {@link Batch} that is given the
 * same commands again resubmits its command buffer as it is.
 */
public final class Commands {
  /** What a driver implements to record a list. Buffers, pipelines and stamps are its handles. */
  public interface Sink {
    /** The push constants are {@code count} of {@code words}, from {@code first} on. */
    void dispatch(long pipeline, long[] words, int first, int count, int x, int y, int z);

    void copy(long source, long from, long destination, long to, long bytes);

    void fill(long destination, long to, long bytes, int word);

    void timestamp(long stamps, int index);

    void barrier();
  }

  /** Buffers of several gibibytes are rare enough that a driver may count a fill in 32 bits. */
  private static final long LARGEST_FILL = 1 << 30;

  private static final int DISPATCH = 0;
  private static final int COPY = 1;
  private static final int FILL = 2;
  private static final int TIMESTAMP = 3;
  private static final int BARRIER = 4;

  private long[] words = new long[64];
  private int size;

  /** Whether there is nothing to run. */
  public boolean isEmpty() {
    return size == 0;
  }

  /** Forgets every command. */
  public void clear() {
    size = 0;
  }

  /** Runs a grid of groups, with the first {@code count} words of {@code push} as constants. */
  public void dispatch(long pipeline, long[] push, int count, int x, int y, int z) {
    add(DISPATCH, pipeline, x, y, z, count);
    reserve(count);
    System.arraycopy(push, 0, words, size, count);
    size += count;
  }

  /** Copies bytes between ranges that do not overlap. */
  public void copy(Memory source, long from, Memory destination, long to, long bytes) {
    add(
        COPY,
        source.block.buffer(),
        source.offset + from,
        destination.block.buffer(),
        destination.offset + to,
        bytes);
  }

  /** Repeats a 32-bit word. The offset and the size are multiples of four. */
  public void fill(Memory destination, long to, long bytes, int word) {
    for (long done = 0; done < bytes; done += LARGEST_FILL) {
      long part = Math.min(bytes - done, LARGEST_FILL);
      add(FILL, destination.block.buffer(), destination.offset + to + done, part, word, 0);
    }
  }

  /** Writes the time at which all earlier commands have ended. */
  public void timestamp(Timestamps stamps, int index) {
    add(TIMESTAMP, stamps.handle(), index, 0, 0, 0);
  }

  /** Makes later commands wait for the earlier ones, and see what they wrote. */
  public void barrier() {
    add(BARRIER, 0, 0, 0, 0, 0);
  }

  private void add(int command, long a, long b, long c, long d, long e) {
    reserve(6);
    words[size++] = command;
    words[size++] = a;
    words[size++] = b;
    words[size++] = c;
    words[size++] = d;
    words[size++] = e;
  }

  private void reserve(int count) {
    if (size + count > words.length) {
      words = Arrays.copyOf(words, 2 * (size + count));
    }
  }

  /** Whether another list holds the same commands. */
  public boolean isSameAs(Commands other) {
    return Arrays.equals(words, 0, size, other.words, 0, other.size);
  }

  /** Adds another list's commands. */
  public void addAll(Commands other) {
    reserve(other.size);
    System.arraycopy(other.words, 0, words, size, other.size);
    size += other.size;
  }

  /** Hands each command to a sink, in order. */
  public void replay(Sink sink) {
    int at = 0;
    while (at < size) {
      int command = (int) words[at++];
      long a = words[at++];
      long b = words[at++];
      long c = words[at++];
      long d = words[at++];
      long e = words[at++];
      switch (command) {
        case DISPATCH -> {
          sink.dispatch(a, words, at, (int) e, (int) b, (int) c, (int) d);
          at += (int) e;
        }
        case COPY -> sink.copy(a, b, c, d, e);
        case FILL -> sink.fill(a, b, c, (int) d);
        case TIMESTAMP -> sink.timestamp(a, (int) b);
        default -> sink.barrier();
      }
    }
  }
}
