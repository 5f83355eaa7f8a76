package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageBuffer16BitAccess;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityStorageBuffer8BitAccess;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicAnd;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicLoad;
import static org.lwjgl.util.spvc.Spv.SpvOpAtomicOr;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeConstruct;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeExtract;
import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpSConvert;
import static org.lwjgl.util.spvc.Spv.SpvOpShiftRightLogical;
import static org.lwjgl.util.spvc.Spv.SpvOpUConvert;

import dev.merapi.translator.backend.spirv.module.ArrayIds;
import dev.merapi.translator.backend.spirv.module.Cell;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.backend.spirv.module.ModuleBuilder;
import dev.merapi.translator.hardware.Feature;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Kind;
import org.jspecify.annotations.Nullable;

/** Loads and stores for an array, in one of the places where it may be. */
final class ArrayAccess {
  private static final int WORDS = 4;

  final Kind kind;

  private final ShaderEmitter shader;
  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final ElementBits elements;
  private final ArrayIds array;
  private final @Nullable ArrayVariable variable;
  private final GlobalMemory.Sharing sharing;

  /** A null {@code variable} stands for global memory. */
  ArrayAccess(FunctionEmitter function, Value array, @Nullable ArrayVariable variable) {
    this.array = function.values.array(array);
    this.variable = variable;
    kind = array.type().kind();
    shader = function.shader;
    module = function.module;
    code = function.code;
    elements = new ElementBits(shader, code);
    sharing = shader.globalMemory.sharing(array);
  }

  /** The same array, with its elements taken as another kind of the same size. */
  private ArrayAccess(ArrayAccess other, Kind kind) {
    this.kind = kind;
    shader = other.shader;
    module = other.module;
    code = other.code;
    elements = other.elements;
    array = other.array;
    variable = other.variable;
    sharing = other.sharing;
  }

  boolean isLocal() {
    return variable != null && !variable.isShared();
  }

  boolean isGlobal() {
    return variable == null;
  }

  /** The lower or the upper word of a global element of 64 bits. */
  Cell half(int index, int which) {
    int address =
        shader.globalMemory.address(code, address(index), module.intConstant(which), Integer.BYTES);
    return shader.globalMemory.at(code, address, module.intType(), Integer.BYTES, sharing);
  }

  int load(int index) {
    Cell cell = cell(index);
    if (isLocal()) {
      return cell.load(code);
    } else if (cell.isPacked()) {
      // Another invocation may be writing a neighbour, and that must not be a race.
      boolean steady = variable == null && sharing == GlobalMemory.Sharing.UNCHANGING;
      int word = steady ? cell.load(code) : cell.atomic(module, code, SpvOpAtomicLoad);
      return elements.decode(kind, word, cell.type(), cell.shift());
    } else if (ElementBits.isNarrow(kind)) {
      boolean signed = kind == Kind.BYTE || kind == Kind.SHORT;
      int bits = code.integer(signed ? SpvOpSConvert : SpvOpUConvert, cell.load(code));
      return kind == Kind.HALF
          ? elements.decode(kind, bits, module.intType(), module.intConstant(0))
          : bits;
    }
    return elements.decode(kind, cell.load(code), cell.type(), 0);
  }

  /** Stores at an index whose instruction may show a cheaper way to address it. */
  void store(Values values, Value index, int value) {
    Instruction sum = values.sum(index);
    if (variable != null
        && sum != null
        && sum.operand(1).isConstant()
        && variable.isWholeVectors(sum.operand(1).bits())) {
      int base = inVariable(values.id(sum.operand(0)));
      store(variable.element(code, base, (int) sum.operand(1).bits()), value);
    } else {
      store(values.id(index), value);
    }
  }

  void store(int index, int value) {
    store(cell(index), value);
  }

  private void store(Cell cell, int value) {
    if (isLocal()) {
      cell.store(code, elements.normalise(kind, value));
    } else if (cell.isPacked()) {
      // Rewriting the word would undo a neighbour's store. Between these two the element is still
      // a mixture of the old and new values, which only a race on that element could see.
      cell.atomic(
          module,
          code,
          SpvOpAtomicAnd,
          elements.insert(kind, module.intConstant(-1), value, cell.shift()));
      cell.atomic(
          module,
          code,
          SpvOpAtomicOr,
          elements.insert(kind, module.intConstant(0), value, cell.shift()));
    } else {
      int bits = elements.encode(kind, value, cell.type());
      cell.store(
          code, ElementBits.isNarrow(kind) ? code.value(SpvOpUConvert, cell.type(), bits) : bits);
    }
  }

  /** Loads adjacent elements that are aligned to their total size. */
  int[] loadWide(int index, int count) {
    int[] loaded = new int[count];
    int cells = wideCells(count);
    if (cells == 0) {
      for (int i = 0; i < count; i++) {
        loaded[i] = load(plus(index, i));
      }
      return loaded;
    }
    int vector = wide(index, cells).load(code);
    int perCell = count / cells;
    for (int lane = 0; lane < cells; lane++) {
      int content =
          cells == 1 ? vector : code.value(SpvOpCompositeExtract, laneType(), vector, lane);
      for (int i = 0; i < perCell; i++) {
        loaded[lane * perCell + i] = elements.decode(kind, content, laneType(), shiftOf(i));
      }
    }
    return loaded;
  }

  void storeWide(int index, int[] values) {
    int cells = wideCells(values.length);
    if (cells == 0) {
      for (int i = 0; i < values.length; i++) {
        store(plus(index, i), values[i]);
      }
      return;
    }
    int perCell = values.length / cells;
    int[] lanes = new int[cells];
    for (int lane = 0; lane < cells; lane++) {
      lanes[lane] = elements.encode(kind, values[lane * perCell], laneType());
      for (int i = 1; i < perCell; i++) {
        lanes[lane] = elements.insert(kind, lanes[lane], values[lane * perCell + i], shiftOf(i));
      }
    }
    Cell cell = wide(index, cells);
    cell.store(
        code, cells == 1 ? lanes[0] : code.value(SpvOpCompositeConstruct, cell.type(), lanes));
  }

  /** Loads the bits of 16 bytes of narrow elements. */
  int[] loadWords(int index, boolean aligned) {
    int[] words = new int[WORDS];
    int perWord = Integer.BYTES / kind.bytes();
    int vector = aligned && wideCells(WORDS * perWord) != 0 ? wide(index, WORDS).load(code) : 0;
    ArrayAccess bits = asBits();
    for (int word = 0; word < WORDS; word++) {
      words[word] =
          vector == 0 ? module.intConstant(0) : code.integer(SpvOpCompositeExtract, vector, word);
      for (int i = 0; vector == 0 && i < perWord; i++) {
        words[word] =
            elements.insert(
                bits.kind, words[word], bits.load(plus(index, word * perWord + i)), shiftOf(i));
      }
    }
    return words;
  }

  void storeWords(int index, int[] words, boolean aligned) {
    int perWord = Integer.BYTES / kind.bytes();
    if (aligned && wideCells(WORDS * perWord) != 0) {
      Cell cell = wide(index, WORDS);
      cell.store(code, code.value(SpvOpCompositeConstruct, cell.type(), words));
      return;
    }
    for (int i = 0; i < WORDS * perWord; i++) {
      asBits()
          .store(
              plus(index, i),
              code.integer(SpvOpShiftRightLogical, words[i / perWord], shiftOf(i % perWord)));
    }
  }

  private ArrayAccess asBits() {
    return kind == Kind.HALF ? new ArrayAccess(this, Kind.SHORT) : this;
  }

  /** The first of the runs that a matrix is addressed by, at an index aligned to some bytes. */
  Cell runAt(int index, int alignment) {
    if (variable != null) {
      return variable.vector(code, inVariable(index));
    }
    int run = module.vectorType(module.intType(), alignment / Integer.BYTES);
    return shader.globalMemory.element(
        code, address(index), module.intConstant(0), run, alignment, sharing);
  }

  /** The size of what {@link #runAt} points to. */
  int runBytes(int alignment) {
    return variable == null ? alignment : variable.lanes * laneBytes();
  }

  /**
   * The cell of an element of a global or shared array: of integers, unless it is shared floats.
   */
  Cell atomicCell(int index) {
    if (variable != null) {
      return cell(index);
    }
    return ElementBits.isNarrow(kind)
        ? wordAround(index)
        : global(index, module.intType(kind.bytes() * Byte.SIZE));
  }

  /** The cell through which the device adds to a float by itself, if it can. */
  @Nullable Cell floatAdditionCell(int index) {
    boolean able =
        variable == null
            ? shader.has(Feature.BUFFER_FLOAT32_ATOMIC_ADD)
            : variable.cellType != module.intType();
    return kind == Kind.F32 && able ? cell(index) : null;
  }

  private Cell cell(int index) {
    if (variable != null) {
      return variable.element(code, inVariable(index));
    } else if (!ElementBits.isNarrow(kind)) {
      return global(index, elements.valueType(kind));
    }
    boolean bytes = kind.bytes() == Byte.BYTES;
    Feature storage = bytes ? Feature.STORAGE_8_BIT : Feature.STORAGE_16_BIT;
    if (!shader.has(storage)) {
      return wordAround(index);
    }
    shader.require(
        storage,
        bytes ? SpvCapabilityStorageBuffer8BitAccess : SpvCapabilityStorageBuffer16BitAccess);
    return global(index, module.intType(kind.bytes() * Byte.SIZE));
  }

  private Cell global(int index, int type) {
    return shader.globalMemory.element(code, array.address(), index, type, kind.bytes(), sharing);
  }

  private Cell wordAround(int index) {
    return shader.globalMemory.wordAround(code, address(index), sharing);
  }

  private int address(int index) {
    return shader.globalMemory.address(code, array.address(), index, kind.bytes());
  }

  /** How many lanes the vector has that moves this many elements, or zero if none does. */
  private int wideCells(int count) {
    int cells = count * kind.bytes() / laneBytes();
    return variable == null || (variable.isShared() && variable.lanes == cells) ? cells : 0;
  }

  private Cell wide(int index, int cells) {
    if (variable != null) {
      return variable.vector(code, inVariable(index));
    }
    return shader.globalMemory.at(
        code, address(index), module.vectorType(laneType(), cells), cells * laneBytes(), sharing);
  }

  private int laneBytes() {
    return Math.max(kind.bytes(), Integer.BYTES);
  }

  private int laneType() {
    if (variable != null) {
      return variable.cellType;
    }
    return ElementBits.isNarrow(kind) ? module.intType() : elements.valueType(kind);
  }

  private int shiftOf(int element) {
    return module.intConstant(element * kind.bytes() * Byte.SIZE);
  }

  private int inVariable(int index) {
    return array.offset() == module.intConstant(0)
        ? index
        : code.integer(SpvOpIAdd, array.offset(), index);
  }

  private int plus(int index, int constant) {
    return constant == 0 ? index : code.withConstant(SpvOpIAdd, index, constant);
  }
}
