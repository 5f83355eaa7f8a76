package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A dispatch that is built but not yet placed in the host's code. Its groups are one-dimensional.
 *
 * @param groups the number of groups along each of up to three axes
 * @param slab which iterations each group takes, if it takes one slab of them
 */
record Dispatch(List<Value> groups, int groupSize, Work.@Nullable Slab slab, Region body) {
  /** A dispatch whose code {@code body} builds. */
  static Dispatch build(
      Builder host,
      List<Value> groups,
      int groupSize,
      Work.@Nullable Slab slab,
      Consumer<Builder> body) {
    Builder device = new Builder();
    device.at(host.position());
    Region region =
        device.yielding(
            List.of(),
            () -> {
              body.accept(device);
              return List.of();
            });
    return new Dispatch(groups, groupSize, slab, region);
  }

  static Value localId(Builder device) {
    return device.emit(Opcode.LOCAL_ID, 0, Type.I32);
  }

  static Value groupId(Builder device, int axis) {
    return device.emit(Opcode.GROUP_ID, axis, Type.I32);
  }

  /** A barrier that orders shared arrays. */
  static void barrier(Builder device) {
    device.effect(Opcode.BARRIER, false);
  }

  Dispatch with(Region changed) {
    return new Dispatch(groups, groupSize, slab, changed);
  }

  void place(Builder host) {
    Value one = Value.of(1);
    List<Value> operands = new ArrayList<>(groups);
    operands.addAll(Collections.nCopies(3 - groups.size(), one));
    operands.addAll(List.of(Value.of(groupSize), one, one));
    host.construct(Opcode.DISPATCH, null, new Label(), operands, List.of(), List.of(body));
  }
}
