package dev.merapi.internal.residency;

import dev.merapi.GpuException;
import dev.merapi.internal.arrays.ArrayStorage;
import dev.merapi.internal.context.LaunchStatus;
import dev.merapi.internal.context.Recorder;
import dev.merapi.internal.copy.BaselineArena;
import dev.merapi.internal.device.Memory;
import dev.merapi.internal.transfer.TransferPool;
import dev.merapi.internal.transfer.Transfers;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Every array that one launch has touched. The same elements always have the same resident. */
public final class ResidentTable {
  /** The room that more residents than this took is not kept for the next launch. */
  private static final int MOST_KEPT = 64;

  final BaselineArena baselines = new BaselineArena();

  private final TransferPool device;
  private final AtomicTurns turns;
  private final List<Memory> owned = new ArrayList<>();
  private IdentityTable<Resident> byRoot = new IdentityTable<>();
  private List<Resident> all = new ArrayList<>();
  private boolean isQueued;
  private int tables;

  public ResidentTable(TransferPool device, LaunchStatus status) {
    turns = new AtomicTurns(status);
    this.device = device;
  }

  /** Starts a launch, which the engine's queue runs or else must wait its turn at device arrays. */
  public void begin(boolean queued) {
    isQueued = queued;
  }

  public Resident of(Object array) {
    Object root = Operands.root(array);
    Resident resident = root instanceof Resident temporary ? temporary : byRoot.get(root);
    if (resident instanceof ShortRows shortRows) {
      shortRows.split(this);
      return of(root);
    } else if (resident == null) {
      resident = create(root);
      register(root, resident);
    }
    return resident;
  }

  /** Waits until the launch may update an array atomically; see {@link AtomicTurns}. */
  void awaitTurn(Object array, Resident resident) {
    Object root = Operands.root(array);
    // A launch that has its turn may wait for the queue, so the queue must not wait for it.
    if (!isQueued && root.getClass().isArray()) {
      turns.await(root, resident.atomics == AtomicOperation.COMPARE_AND_EXCHANGE);
    }
  }

  void register(Object root, Resident resident) {
    byRoot.put(root, add(resident));
  }

  /** Keeps a resident that no array stands for. */
  <R extends Resident> R add(R resident) {
    all.add(resident);
    return resident;
  }

  /** Leaves a Java array to some short rows, unless the launch knows it already. */
  boolean claim(Object row, ShortRows shortRows) {
    if (byRoot.get(row) != null) {
      return false;
    }
    byRoot.put(row, shortRows);
    return true;
  }

  private Resident create(Object root) {
    if (root instanceof Object[] rows) {
      tables++;
      byRoot.reserve(rows.length);
      return new RowTable(rows, this);
    }
    if (!(root instanceof ArrayStorage storage)) {
      return new PlainResident(root);
    }
    if (!isQueued) {
      storage.awaitQueued();
    }
    Resident resident = new DeviceResident(storage, device);
    if (isQueued) {
      // Earlier calls of the queue may still be running on it.
      resident.usedIn = Resident.FIRST_EPOCH;
      resident.writtenIn = Resident.FIRST_EPOCH;
    }
    return resident;
  }

  public PlainResident newTemporary(Kind kind, int length, Allocation allocation) {
    return add(new PlainResident(kind, length, allocation));
  }

  public Object export(PlainResident temporary) {
    Object array = temporary.export();
    byRoot.put(array, temporary);
    return array;
  }

  /** Frees some memory when the launch ends. */
  Memory own(Memory memory) {
    owned.add(memory);
    return memory;
  }

  /** Frees the temporaries that a run can no longer reach. No command may be unfinished. */
  public void dropTemporaries(Frame frame) {
    drop(
        resident ->
            resident instanceof PlainResident plain && plain.mayBeDropped() && !frame.holds(plain));
  }

  public boolean hasTables() {
    return tables > 0;
  }

  /** Forgets every table, because a row is to be replaced. No command may be unfinished. */
  public void dropTables() {
    byRoot = byRoot.without(RowTable.class::isInstance);
    drop(RowTable.class::isInstance);
    tables = 0;
  }

  private void drop(Predicate<Resident> isUnwanted) {
    List<Resident> kept = new ArrayList<>();
    for (Resident resident : all) {
      if (isUnwanted.test(resident)) {
        resident.release();
      } else {
        kept.add(resident);
      }
    }
    all = kept;
  }

  public void recordReadbacks(Recorder recorder) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof PlainResident plain) {
        plain.recordReadback(recorder, device.context.allocator);
      }
    }
  }

  public void download(Transfers transfers) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof PlainResident plain) {
        plain.download(transfers);
      } else if (all.get(i) instanceof ShortRows shortRows) {
        shortRows.download(transfers);
      }
    }
    transfers.finish();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i) instanceof ShortRows shortRows) {
        shortRows.deliver();
      }
    }
  }

  /** Ends the launch. No command may be unfinished. */
  public void release() {
    turns.end();
    for (int i = 0; i < all.size(); i++) {
      try {
        all.get(i).release();
      } catch (GpuException e) {
        // Another thread's stores could not be written back. They stay in their pages.
      }
    }
    for (int i = 0; i < owned.size(); i++) {
      owned.get(i).free();
    }
    if (all.size() > MOST_KEPT) {
      all = new ArrayList<>();
    }
    byRoot.clear();
    all.clear();
    owned.clear();
    baselines.clear();
    tables = 0;
  }
}
