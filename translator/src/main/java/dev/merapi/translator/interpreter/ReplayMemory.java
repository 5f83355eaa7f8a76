package dev.merapi.translator.interpreter;

import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The arrays as a replay sees them: with the launch's shapes, and its elements or made-up ones. */
final class ReplayMemory {
  /** Where elements come from. */
  enum Contents {
    POSITIVE,
    NEGATIVE,
    FRACTIONS,
    /** The launch's, to check what the made-up ones showed. Reading may wait for the device. */
    CONFIRMING,
    /** The launch's. Reading may wait for the device. */
    REAL,
    /** Those of the launch's that can be read with no wait. */
    AT_HAND
  }

  /**
   * An array, a row or a local array.
   *
   * @param origin the number of its first element
   * @param path the indices by which it is a row of a parameter
   */
  record View(
      Type type,
      long origin,
      int length,
      @Nullable Object real,
      List<Long> path,
      boolean isShared) {
    long cell(int index) {
      return origin + index;
    }

    boolean has(int index) {
      return index >= 0 && index < length;
    }
  }

  private static final long ARRAY_SPACING = 1L << 36;

  private final NestArguments arguments;
  private final Contents contents;
  private final long seed;
  private final IdentityHashMap<Object, Long> realRows = new IdentityHashMap<>();
  private final Map<Long, Long> sampleRows = new HashMap<>();
  private final Map<Type, Instruction> loads = new HashMap<>();
  private final Frame question = Frame.forQuestions();
  private long arrays;

  ReplayMemory(NestArguments arguments, Contents contents, int seed) {
    this.arguments = arguments;
    this.contents = contents;
    this.seed = seed;
    arrays = arguments.bits.length;
  }

  boolean isSample() {
    return contents.compareTo(Contents.CONFIRMING) < 0;
  }

  /** Whether only the accesses that follow no data are judged, so that loops may run in part. */
  boolean isPartial() {
    return contents.compareTo(Contents.CONFIRMING) <= 0;
  }

  void setParameters(Frame frame) {
    List<Value> parameters = arguments.table.function.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      Type type = parameters.get(i).type();
      if (type.isArray()) {
        long origin = arguments.storage[i] * ARRAY_SPACING + arguments.offsets[i];
        int length = (int) arguments.bits[i + 1];
        frame.setParameter(
            i,
            length < 0
                ? null
                : new View(type, origin, length, arguments.objects[i], List.of(), true));
      } else {
        // A verdict on samples is remembered, so it must not rest on a factor that is zero today.
        boolean madeUp = isSample() && !arguments.steering.contains(parameters.get(i));
        frame.setParameter(i, madeUp ? sample(type.kind(), -1 - i) : arguments.bits[i]);
      }
    }
  }

  View local(Type type, int length) {
    return new View(type, arrays++ * ARRAY_SPACING, length, null, List.of(), false);
  }

  @Nullable View row(View table, int index) {
    if (!table.has(index)) {
      throw new NestReplay.Stop(true);
    }
    Type type = table.type.loaded();
    List<Long> path = new ArrayList<>(table.path);
    path.add((long) index);
    if (!(table.real instanceof Object[] rows)) {
      sampleRows.putIfAbsent(table.cell(index), arrays++ * ARRAY_SPACING);
      return new View(
          type,
          sampleRows.getOrDefault(table.cell(index), 0L),
          arguments.rowLength,
          null,
          path,
          true);
    }
    Object row = rows[index];
    if (row == null) {
      return null;
    }
    realRows.putIfAbsent(row, arrays++ * ARRAY_SPACING);
    int length = (int) ask(instruction(Opcode.LENGTH, Type.I32, Value.parameter(type)), row, 0);
    return new View(type, realRows.getOrDefault(row, 0L), length, row, path, true);
  }

  long read(View array, int index) {
    if (!array.isShared) {
      return 0;
    } else if (isSample()) {
      return sample(array.type.kind(), array.cell(index));
    } else if (!array.has(index)) {
      throw new NestReplay.Stop(true);
    } else if (array.real == null
        || (contents == Contents.AT_HAND
            && !(array.path.isEmpty() && arguments.host().isAtHand(array.real, index)))) {
      throw new NestReplay.Stop(false);
    }
    Instruction load = loads.get(array.type);
    if (load == null) {
      Value index0 = Value.parameter(Type.I32);
      load = instruction(Opcode.LOAD, array.type.loaded(), Value.parameter(array.type), index0);
      loads.put(array.type, load);
    }
    return ask(load, array.real, index);
  }

  private static Instruction instruction(Opcode opcode, Type result, Value... operands) {
    return Instruction.of(
        opcode, null, null, List.of(operands), List.of(result), List.of(), Position.UNKNOWN);
  }

  private long ask(Instruction instruction, Object array, int index) {
    question.objects[0] = array;
    question.bits[1] = index;
    arguments.host().execute(instruction, question);
    return question.bits[2];
  }

  /** A number other than zero, of any of several sizes, that is the same on every call. */
  private long sample(Kind kind, long cell) {
    long hash = (cell + 1) * 0x9E3779B97F4A7C15L + seed * 0xD1B54A32D192ED03L;
    hash = (hash ^ hash >>> 31) * 0xBF58476D1CE4E5B9L;
    hash ^= hash >>> 29;
    int bits = kind == Kind.BYTE ? 5 : 3 + (int) (hash >>> 61);
    long size = 2 + ((hash >>> 8) & ((1 << bits) - 1));
    long whole = contents == Contents.NEGATIVE && kind != Kind.CHAR ? -size : size;
    double number = contents == Contents.FRACTIONS ? 1.0 / size : whole + 0.25;
    return switch (kind) {
      case BOOL -> hash & 1;
      case F32, HALF -> Arithmetic.bits(Type.F32, number);
      case F64 -> Arithmetic.bits(Type.F64, number);
      default -> whole;
    };
  }
}
