package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.diagnostics.Diagnostic;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.bytecode.GridLaunch;
import dev.merapi.translator.frontend.classfile.Descriptors;
import dev.merapi.translator.frontend.classfile.Refusal;
import dev.merapi.translator.frontend.heap.Allocations;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Frozen;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Opaque;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Allocation;
import dev.merapi.translator.ir.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The primitives under the classes of {@code dev.merapi.kernel}, whose other code is inlined. */
final class GridIntrinsics {
  static final String PACKAGE = "dev/merapi/kernel/";

  private GridIntrinsics() {}

  static @Nullable JavaValue expand(CallSite call) {
    return switch (call.method().owner().substring(PACKAGE.length())) {
      case "Grid" -> onGrid(call);
      case "spi/GridPoint" -> onPoint(call);
      case "Subgroup", "Lanes" -> SubgroupIntrinsics.expand(call);
      case "Scratch" -> scratch(call);
      case "Atomic" -> AtomicIntrinsics.expand(call);
      case "Float2", "Float4", "Int2", "Int4", "Long2", "Double2", "Packed" ->
          VectorIntrinsics.expand(call);
      case "Fragment", "MatrixHardware" -> MatrixIntrinsics.expand(call);
      case "GroupLimits" -> call.name().equals("ofDevice") ? limits(call) : null;
      case "Elements" -> {
        call.machine().checkIndex(call.value(0), call.value(1));
        yield call.argument(0);
      }
      default -> call.machine().enums.expandStatic(call);
    };
  }

  private static JavaValue limits(CallSite call) {
    Target target = call.machine().target;
    List<Value> limits = List.of(Value.of(target.groupSize()), Value.of(target.sharedBytes()));
    return new Frozen(call.method().owner(), JavaValue.primitives(limits), null);
  }

  /**
   * Checked code is left to make zeroed arrays, so that it cannot see another launch's data. Device
   * code's own arrays are left to {@code new}, which may keep them in registers.
   */
  private static @Nullable JavaValue scratch(CallSite call) {
    if (call.machine().options().checked()) {
      return null;
    } else if (call.name().startsWith("shared")) {
      return onGrid(call);
    }
    return call.machine().deviceDepth > 0
        ? null
        : array(call, Opcode.NEW_ARRAY, Allocation.SCRATCH, call.value(0));
  }

  private static @Nullable JavaValue onGrid(CallSite call) {
    if (call.name().equals("constant") && call.descriptor().equals("(I)I")) {
      GridLaunch.of(call.machine()).specializes = true;
      return new Primitive(call.builder().emit(Opcode.SPECIALIZED, call.value(1)));
    } else if (!call.name().equals("point")
        && !call.name().equals("localIndex")
        && !call.name().startsWith("shared")) {
      return null;
    } else if (!(call.argument(0) instanceof Opaque running)) {
      throw new Refusal(Diagnostic.OUTSIDE_GRID);
    } else if (call.name().equals("point")) {
      return running;
    } else if (call.name().equals("sharedBarrier")) {
      call.builder().effect(Opcode.BARRIER, false);
      return Null.NULL;
    } else if (call.name().equals("localIndex")) {
      return new Primitive(call.builder().emit(Opcode.LOCAL_INDEX, null, Type.I32));
    }
    boolean cleared = !call.method().owner().endsWith("Scratch");
    return array(call, Opcode.SHARED_ARRAY, cleared ? 1 : 0, call.value(1));
  }

  private static JavaValue array(CallSite call, Opcode opcode, Object attribute, Value length) {
    String descriptor = Descriptors.result(call.descriptor());
    call.machine().check(call.builder().le(Value.of(0), length), Allocations.NEGATIVE_SIZE, length);
    Value array = call.builder().emit(opcode, attribute, Descriptors.type(descriptor), length);
    return call.machine()
        .references
        .identities
        .made(new Array(Descriptors.className(descriptor), array));
  }

  private static JavaValue onPoint(CallSite call) {
    GridLaunch grid = GridLaunch.of(call.machine());
    Builder builder = call.builder();
    if (call.name().equals("barrier")) {
      builder.effect(Opcode.BARRIER, true);
      return Null.NULL;
    } else if (call.name().equals("subgroupSize")) {
      return new Primitive(Value.of(grid.subgroupSize()));
    }
    int axis = (int) call.value(1).bits();
    return new Primitive(
        switch (call.name()) {
          case "size" -> grid.sizes.get(axis);
          case "localSize" -> grid.groupSizes.get(axis);
          case "localId" ->
              grid.groupSizes.get(axis).is(1)
                  ? Value.of(0)
                  : builder.emit(Opcode.LOCAL_ID, axis, Type.I32);
          default -> builder.emit(Opcode.GROUP_ID, axis, Type.I32);
        });
  }
}
