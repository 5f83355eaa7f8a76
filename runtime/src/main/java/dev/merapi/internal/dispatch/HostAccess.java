package dev.merapi.internal.dispatch;

import dev.merapi.internal.context.Allocator;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.internal.residency.DeviceResident;
import dev.merapi.internal.residency.PlainResident;
import dev.merapi.internal.residency.Resident;
import dev.merapi.kernel.Half;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.type.Kind;

/** The loads and stores of a kernel's serial code, which move single elements and never arrays. */
public final class HostAccess {
  private final Workspace workspace;

  HostAccess(Workspace workspace) {
    this.workspace = workspace;
  }

  long load(Resident array, int index) {
    if (array.writtenIn == workspace.sequencer.epoch()) {
      workspace.sequencer.sync();
    }
    long bits =
        array instanceof PlainResident plain && !plain.isDirty(index)
            ? plain.loadOnHost(index)
            : array.read(index, workspace.transfers);
    return array.kind == Kind.HALF ? Float.floatToRawIntBits(Half.toFloat((short) bits)) : bits;
  }

  boolean isAtHand(Resident array, int index) {
    return array instanceof PlainResident plain
        && plain.hasArray()
        && array.writtenIn != workspace.sequencer.epoch()
        && !plain.isDirty(index);
  }

  void store(Resident array, int index, long value) {
    long bits = array.kind == Kind.HALF ? Half.fromFloat(Float.intBitsToFloat((int) value)) : value;
    if (array.usedIn == workspace.sequencer.epoch()) {
      workspace.sequencer.record(false);
    }
    if (array instanceof PlainResident plain && !plain.isValid(index)) {
      if (plain.hasArray() || plain.bytes() <= Allocator.SMALL_BYTES) {
        workspace.hostWrites.store(plain, index, bits);
        return;
      }
      // Zeroing a large temporary on the device is quicker than making it on the heap to upload.
      workspace.placement.bring(plain, 0, plain.length, Coverage.PARTIAL);
      plain.use(true, workspace.sequencer.epoch());
    }
    storeOnDevice(array, index, bits);
  }

  private void storeOnDevice(Resident array, int index, long bits) {
    Sequencer sequencer = workspace.sequencer;
    // A fault stops what follows it, and others can see whether this store was made.
    if (array instanceof DeviceResident && sequencer.mayFault()) {
      sequencer.sync();
    }
    array.change(index, bits, workspace.hostWrites);
    boolean isBusy = array.usedIn == sequencer.epoch();
    if (array.kind.bytes() >= Integer.BYTES && (isBusy || !array.memory().isMapped())) {
      for (int word = 0; word < array.kind.bytes(); word += Integer.BYTES) {
        int part = (int) (bits >>> (word * Byte.SIZE));
        workspace
            .recorder()
            .fill(array.memory(), array.offsetOf(index) + word, Integer.BYTES, part);
      }
      array.use(true, sequencer.epoch());
      workspace.recorder().charge(1.0 / 1024, workspace.status);
      return;
    }
    if (isBusy) {
      sequencer.sync();
    }
    Object element = HeapArrays.allocate(array.kind, 1);
    HeapArrays.store(element, 0, bits);
    workspace.transfers.upload(element, 0, 1, array.kind, array.memory(), array.offsetOf(index));
    workspace.transfers.finish();
  }
}
