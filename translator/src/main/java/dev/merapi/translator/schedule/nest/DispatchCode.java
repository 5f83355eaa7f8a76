package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.FootprintOperands;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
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
public record DispatchCode(List<Value> groups, int groupSize, @Nullable Slab slab, Region body) {
  /** A dispatch whose code {@code body} builds. */
  public static DispatchCode build(
      Builder host,
      List<Value> groups,
      int groupSize,
      @Nullable Slab slab,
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
    return new DispatchCode(groups, groupSize, slab, region);
  }

  public static Value localId(Builder device) {
    return device.emit(Opcode.LOCAL_ID, 0, Type.I32);
  }

  public static Value groupId(Builder device, int axis) {
    return device.emit(Opcode.GROUP_ID, axis, Type.I32);
  }

  /** A barrier that orders shared arrays. */
  public static void barrier(Builder device) {
    device.effect(Opcode.BARRIER, false);
  }

  public DispatchCode with(Region changed) {
    return new DispatchCode(groups, groupSize, slab, changed);
  }

  public void place(Builder host, List<FootprintOperands> footprints) {
    Value one = Value.of(1);
    List<Value> operands = new ArrayList<>(groups);
    operands.addAll(Collections.nCopies(3 - groups.size(), one));
    operands.addAll(List.of(Value.of(groupSize), one, one));
    for (FootprintOperands footprint : footprints) {
      operands.addAll(footprint.operands());
    }
    host.construct(Opcode.DISPATCH, null, new Label(), operands, List.of(), List.of(body));
  }

  /**
   * The groups numbered g along {@code groupAxis} take the indices along {@code nestAxis} from
   * {@code g * span - shift}, and {@code span} of them.
   */
  public record Slab(int groupAxis, int nestAxis, Value span, int shift) {
    /** The slab of a group that takes so many adjacent ones. */
    public Slab times(Builder host, Value count) {
      return new Slab(groupAxis, nestAxis, host.mul(span, count), shift);
    }
  }
}
