package dev.merapi.translator.ir;

import dev.merapi.translator.ir.type.Type;
import java.util.List;

/**
 * What a dispatch touches of an array, as some of its last operands. Through this array value it
 * touches only the elements in [from, to) that the array has. Of an array of arrays, this says only
 * that it stores to at least {@code extent} elements in each of at least {@code to} rows.
 *
 * @param filled whether it stores to all of those elements
 * @param overwritten whether it also reads none
 * @param stride if positive, the groups numbered g along {@code axis} touch only the {@code extent}
 *     elements from {@code first + g * stride}
 */
public record FootprintOperands(
    Value array,
    Value filled,
    Value overwritten,
    Value from,
    Value to,
    Value axis,
    Value first,
    Value stride,
    Value extent) {
  public static final int COUNT = 9;

  /** The types of all but the array. */
  private static final List<Type> TYPES =
      List.of(Type.BOOL, Type.BOOL, Type.I64, Type.I64, Type.I32, Type.I64, Type.I64, Type.I64);

  public List<Value> operands() {
    return List.of(array, filled, overwritten, from, to, axis, first, stride, extent);
  }

  /** Whether these are the types of any number of footprints. */
  static boolean fit(List<Type> types) {
    boolean fit = types.size() % COUNT == 0;
    for (int first = 0; fit && first < types.size(); first += COUNT) {
      fit = types.get(first).isArray() && types.subList(first + 1, first + COUNT).equals(TYPES);
    }
    return fit;
  }
}
