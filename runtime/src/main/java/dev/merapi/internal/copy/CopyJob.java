package dev.merapi.internal.copy;

import dev.merapi.GpuException;
import dev.merapi.internal.Threads;
import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Copies in one direction between data and native memory, cut into pieces. Any thread may take a
 * share: one long piece, or a run of short ones. Its owner adds to it, starts it, and may use it
 * again once it is done.
 */
public final class CopyJob {
  /**
   * Small enough to share out the arrays of a short launch, and to keep the owner quick to return
   * to its device.
   */
  private static final int PIECE_BYTES = 64 << 10;

  /** Up to this size, a copy is not worth sharing. */
  public static final long SOLO_BYTES = PIECE_BYTES;

  /** However short a piece is, it takes about as long as copying this much. */
  private static final int LEAST_PIECE_COST = 256;

  private static final class Piece {
    @Nullable Object data;
    @Nullable Object segment;
    Kind kind = Kind.BYTE;
    int from;
    int count;
    long address;
  }

  private final List<Piece> pieces = new ArrayList<>();
  private final AtomicInteger unclaimed = new AtomicInteger();
  private final AtomicInteger unfinished = new AtomicInteger();
  private final boolean toNative;
  private final Memcpy memcpy;
  private int size;

  /** Where in the pieces each share ends. */
  private int[] shareEnds = new int[16];

  private int shares;
  private int lastShareCost;
  private long bytes;
  private volatile @Nullable Throwable failure;

  public CopyJob(boolean toNative, Memcpy memcpy) {
    this.memcpy = memcpy;
    this.toNative = toNative;
  }

  public void add(Object data, int from, int count, Kind kind, long address) {
    int step = PIECE_BYTES / kind.bytes();
    Object segment = count >= step ? memcpy.segment(data) : null;
    for (long done = 0; done < count; done += step) {
      if (size == pieces.size()) {
        pieces.add(new Piece());
      }
      Piece piece = pieces.get(size++);
      piece.data = data;
      piece.segment = segment;
      piece.kind = kind;
      piece.from = (int) (from + done);
      piece.count = (int) Math.min(step, count - done);
      piece.address = address + done * kind.bytes();
      shareLastPiece(Math.max(piece.count * kind.bytes(), LEAST_PIECE_COST));
    }
    bytes += (long) count * kind.bytes();
  }

  private void shareLastPiece(int cost) {
    if (shares == 0 || lastShareCost + cost > PIECE_BYTES) {
      if (shares == shareEnds.length) {
        shareEnds = Arrays.copyOf(shareEnds, 2 * shares);
      }
      shares++;
      lastShareCost = 0;
    }
    shareEnds[shares - 1] = size;
    lastShareCost += cost;
  }

  public void start() {
    unfinished.set(shares);
    unclaimed.set(shares);
    if (bytes > SOLO_BYTES) {
      CopyThreads.share(this);
    }
  }

  boolean hasUnclaimed() {
    return unclaimed.get() > 0;
  }

  /** Copies one share, or returns false if all are taken. */
  public boolean help() {
    int left;
    do {
      left = unclaimed.get();
      if (left == 0) {
        return false;
      }
    } while (!unclaimed.compareAndSet(left, left - 1));
    int share = shares - left;
    try {
      for (int i = share == 0 ? 0 : shareEnds[share - 1]; i < shareEnds[share]; i++) {
        copy(pieces.get(i));
      }
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      unfinished.decrementAndGet();
    }
    return true;
  }

  private void copy(Piece piece) {
    Object data = Objects.requireNonNull(piece.data);
    long size = piece.kind.bytes();
    if (piece.segment != null) {
      Memcpy.copy(toNative, piece.segment, piece.from * size, piece.address, piece.count * size);
    } else if (toNative) {
      HostCopy.toNative(data, piece.from, piece.count, piece.kind, piece.address);
    } else {
      HostCopy.fromNative(data, piece.from, piece.count, piece.kind, piece.address);
    }
  }

  /** Whether every piece has been copied. */
  public boolean isDone() {
    if (unfinished.get() > 0) {
      return false;
    }
    Throwable thrown = failure;
    if (thrown instanceof IllegalStateException || thrown instanceof GpuException) {
      // A closed arena, or a clash of atomics: the caller gets the same from a short copy.
      throw (RuntimeException) thrown;
    } else if (thrown != null) {
      throw new GpuException("Copying failed: " + thrown, thrown);
    }
    return true;
  }

  /** Empties the job, after dropping the shares that nobody has taken and awaiting the others. */
  public void clear() {
    unfinished.addAndGet(-unclaimed.getAndSet(0));
    while (unfinished.get() > 0) {
      Threads.giveWay();
    }
    if (bytes > SOLO_BYTES) {
      CopyThreads.withdraw(this);
    }
    for (int i = 0; i < size; i++) {
      pieces.get(i).data = null;
      pieces.get(i).segment = null;
    }
    size = 0;
    shares = 0;
    bytes = 0;
    failure = null;
  }
}
