package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.List;

/** How a parallel loop's carried values combine. With none, every list here is empty. */
public final class NestReduction {
  public static final NestReduction NONE = new NestReduction(List.of(), List.of());

  private final List<Region> regions;
  private final List<Type> types;

  public NestReduction(Instruction loop) {
    this(loop.regions(), loop.resultTypes());
  }

  private NestReduction(List<Region> regions, List<Type> types) {
    this.regions = regions;
    this.types = types;
  }

  public boolean isEmpty() {
    return types.isEmpty();
  }

  /** Whether combining reads an array, as finding the index of a maximum does. */
  public boolean readsMemory() {
    return !isEmpty() && regions.get(2).contains(Opcode.LOAD);
  }

  /** Whether the result may depend on the order of combining. */
  public boolean isInexact() {
    return types.contains(Type.F32) || types.contains(Type.F64);
  }

  /** The regions for the identity and for combining. */
  public List<Region> code() {
    return isEmpty() ? List.of() : regions.subList(1, regions.size());
  }

  public List<Type> types() {
    return types;
  }

  public List<Value> identity(Builder builder) {
    return inline(builder, 1, List.of());
  }

  public List<Value> combine(Builder builder, List<Value> left, List<Value> right) {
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
  public List<Value> allocate(Builder builder, Opcode opcode, Object attribute, Value length) {
    List<Value> arrays = new ArrayList<>();
    for (Type type : types) {
      arrays.add(
          builder.emit(opcode, attribute, (type == Type.BOOL ? Type.I32 : type).array(), length));
    }
    return arrays;
  }

  public List<Value> load(Builder builder, List<Value> arrays, Value index) {
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < types.size(); i++) {
      Value element = builder.load(arrays.get(i), index);
      values.add(
          types.get(i) == Type.BOOL ? builder.emit(Opcode.NE, element, Value.of(0)) : element);
    }
    return values;
  }

  public void store(Builder builder, List<Value> arrays, Value index, List<Value> values) {
    for (int i = 0; i < types.size(); i++) {
      builder.store(
          arrays.get(i), index, builder.convert(values.get(i), arrays.get(i).type().loaded()));
    }
  }
}
