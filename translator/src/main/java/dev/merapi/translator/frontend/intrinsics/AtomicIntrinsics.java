package dev.merapi.translator.frontend.intrinsics;

import dev.merapi.translator.frontend.bytecode.BytecodeMachine;
import dev.merapi.translator.frontend.bytecode.CallSite;
import dev.merapi.translator.frontend.state.JavaValue;
import dev.merapi.translator.frontend.state.JavaValue.Array;
import dev.merapi.translator.frontend.state.JavaValue.Null;
import dev.merapi.translator.frontend.state.JavaValue.Primitive;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Fence;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The methods of {@code Atomic}. */
final class AtomicIntrinsics {
  private AtomicIntrinsics() {}

  static JavaValue expand(CallSite call) {
    return switch (call.name()) {
      case "acquireFence" -> fence(call, Fence.ACQUIRE);
      case "releaseFence" -> fence(call, Fence.RELEASE);
      case "fence" -> fence(call, Fence.BOTH);
      case "get" -> update(call, AtomicOperation.LOAD);
      case "getAcquire" -> {
        JavaValue value = update(call, AtomicOperation.LOAD);
        fence(call, Fence.ACQUIRE);
        yield value;
      }
      case "setRelease" -> {
        fence(call, Fence.RELEASE);
        update(call, AtomicOperation.EXCHANGE);
        yield Null.NULL;
      }
      case "compareAndExchange" -> update(call, AtomicOperation.COMPARE_AND_EXCHANGE);
      default -> update(call, AtomicOperation.valueOf(call.name().toUpperCase(Locale.ROOT)));
    };
  }

  private static JavaValue fence(CallSite call, Fence fence) {
    if (call.machine().deviceDepth > 0) {
      call.builder().effect(Opcode.FENCE, fence);
    }
    return Null.NULL;
  }

  private static JavaValue update(CallSite call, AtomicOperation operation) {
    BytecodeMachine machine = call.machine();
    Value index = call.value(1);
    List<Value> values = JavaValue.values(call.arguments().subList(2, call.arguments().size()));
    return machine.references.access(
        call.argument(0),
        array -> {
          machine.checkIndex(index, machine.elements.lengthOf(array));
          if (array instanceof Array memory && mayRace(machine, memory, operation)) {
            List<Value> operands = new ArrayList<>(List.of(memory.value(), index));
            operands.addAll(values);
            return new Primitive(
                call.builder()
                    .instruction(
                        Opcode.ATOMIC, operation, operands, List.of(memory.value().type().loaded()))
                    .get(0));
          }
          JavaValue old = machine.elements.loadUnchecked(array, index);
          if (operation != AtomicOperation.LOAD) {
            machine.elements.storeUnchecked(
                array,
                index,
                new Primitive(updated(call.builder(), operation, JavaValue.valueOf(old), values)));
          }
          return old;
        });
  }

  /** Serial code races too, with other threads, when it updates an array that it did not make. */
  private static boolean mayRace(BytecodeMachine machine, Array array, AtomicOperation operation) {
    return !array.local()
        && (machine.deviceDepth > 0
            || (operation != AtomicOperation.LOAD
                && array.value().definedBy(Opcode.NEW_ARRAY) == null));
  }

  private static Value updated(
      Builder builder, AtomicOperation operation, Value old, List<Value> values) {
    return switch (operation) {
      case EXCHANGE -> values.get(0);
      case COMPARE_AND_EXCHANGE ->
          builder.select(
              builder.eq(
                  SubgroupIntrinsics.bits(builder, old),
                  SubgroupIntrinsics.bits(builder, values.get(0))),
              values.get(1),
              old);
      default -> builder.emit(Opcode.valueOf(operation.name()), old, values.get(0));
    };
  }
}
