package dev.merapi.translator.schedule;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Type;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/** How a parallel loop's carried values combine. With none, every list here is empty. */
final class Reduction {
  static final Reduction NONE = new Reduction(List.of(), List.of());

  private static final int FAN_IN = Crew.FEWEST_CHOSEN;

  private final List<Region> regions;
  private final List<Type> types;

  Reduction(Instruction loop) {
    this(loop.regions(), loop.resultTypes());
  }

  private Reduction(List<Region> regions, List<Type> types) {
    this.regions = regions;
    this.types = types;
  }

  boolean isEmpty() {
    return types.isEmpty();
  }

  /** Whether combining reads an array, as finding the index of a maximum does. */
  boolean readsMemory() {
    return !isEmpty() && regions.get(2).contains(Opcode.LOAD);
  }

  /** Whether the result may depend on the order of combining. */
  boolean isInexact() {
    return types.contains(Type.F32) || types.contains(Type.F64);
  }

  /** The code for the identity and for combining. */
  List<Region> code() {
    return isEmpty() ? List.of() : regions.subList(1, regions.size());
  }

  List<Type> types() {
    return types;
  }

  List<Value> identity(Builder builder) {
    return inline(builder, 1, List.of());
  }

  List<Value> combine(Builder builder, List<Value> left, List<Value> right) {
    List<Value> both = new ArrayList<>(left);
    both.addAll(right);
    return inline(builder, 2, both);
  }

  private List<Value> inline(Builder builder, int region, List<Value> arguments) {
    Position position = builder.position();
    List<Value> values =
        isEmpty() ? List.of() : new Rewriter(builder).inline(regions.get(region), arguments);
    builder.at(position);
    return values;
  }

  /** New arrays, one for each carried value, made by NEW_ARRAY or SHARED_ARRAY. */
  List<Value> allocate(Builder builder, Opcode opcode, Object attribute, Value length) {
    List<Value> arrays = new ArrayList<>();
    for (Type type : types) {
      arrays.add(
          builder.emit(opcode, attribute, (type == Type.BOOL ? Type.I32 : type).array(), length));
    }
    return arrays;
  }

  List<Value> load(Builder builder, List<Value> arrays, Value index) {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Value element = builder.load(arrays.get(i), index);
      values.add(
          types.get(i) == Type.BOOL ? builder.emit(Opcode.NE, element, Value.of(0)) : element);
    }
    return values;
  }

  void store(Builder builder, List<Value> arrays, Value index, List<Value> values) {
    for (int i = 0; i < types.size(); i++) {
      builder.store(
          arrays.get(i), index, builder.convert(values.get(i), arrays.get(i).type().loaded()));
    }
  }

  /**
   * Combines the values of each team's members, by a fixed tree, and gives each the result. Every
   * invocation of the group must get here.
   */
  List<Value> across(Builder device, Crew crew, List<Value> values) {
    if (isEmpty()) {
      return values;
    }
    Value own = Dispatch.localId(device);
    Value member = crew.member(device);
    List<Value> shared = allocate(device, Opcode.SHARED_ARRAY, 1, Value.of(crew.groupSize()));
    // In a loop, others may still be reading the last result.
    Dispatch.barrier(device);
    store(device, shared, own, values);
    Dispatch.barrier(device);
    Value spacing = crew.spacing(device);
    Value width = crew.size(device);
    // A size that the host chooses takes just one step.
    long most = width.isConstant() ? width.bits() : Crew.MOST_CHOSEN;
    for (; most > FAN_IN; most /= FAN_IN) {
      width = Indices.quotient(device, width, FAN_IN);
      Value stride = device.mul(width, spacing);
      device.when(
          device.lt(member, width),
          () -> {
            IntFunction<List<Value>> part =
                k -> load(device, shared, device.add(own, device.mul(stride, k)));
            store(device, shared, own, fold(device, part, 0, FAN_IN));
          });
      Dispatch.barrier(device);
    }
    return gather(device, shared, device.sub(own, device.mul(member, spacing)), width, spacing);
  }

  /** Combines up to {@link #FAN_IN} values. If their number varies, that many must be readable. */
  private List<Value> gather(
      Builder device, List<Value> arrays, Value first, Value count, Value spacing) {
    List<Value> identity = count.isConstant() ? List.of() : identity(device);
    IntFunction<List<Value>> part =
        k -> {
          List<Value> values = load(device, arrays, device.add(first, device.mul(spacing, k)));
          for (int i = 0; i < identity.size() && k > 0; i++) {
            values.set(
                i, device.select(device.lt(Value.of(k), count), values.get(i), identity.get(i)));
          }
          return values;
        };
    return fold(device, part, 0, count.isConstant() ? (int) count.bits() : FAN_IN);
  }

  private List<Value> fold(Builder device, IntFunction<List<Value>> part, int first, int count) {
    return count == 1
        ? part.apply(first)
        : combine(
            device,
            fold(device, part, first, count / 2),
            fold(device, part, first + count / 2, count / 2));
  }
}
