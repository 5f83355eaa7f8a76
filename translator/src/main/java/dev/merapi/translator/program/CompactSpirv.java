package dev.merapi.translator.program;

import static org.lwjgl.util.spvc.Spv.SpvOpCodeMask;
import static org.lwjgl.util.spvc.Spv.SpvOpConstantTrue;
import static org.lwjgl.util.spvc.Spv.SpvOpDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpMemberDecorate;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeFunction;
import static org.lwjgl.util.spvc.Spv.SpvOpTypeVoid;
import static org.lwjgl.util.spvc.Spv.SpvOpVariable;
import static org.lwjgl.util.spvc.Spv.SpvWordCountShift;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * A lossless encoding of SPIR-V that is small, and that a jar's compression does well on.
 *
 * <p>Raw modules compress badly because ids make similar code differ. Here a function's own ids are
 * written as distances from the newest one, so similar code gives the same bytes; types, constants
 * and literals are written as they are. A bit says which, so a wrong guess costs only space.
 */
final class CompactSpirv {
  private static final int HEADER_WORDS = 5;
  private static final int ID_BOUND = 3;

  /** An instruction's size shares a number with its opcode if it fits in this many bits. */
  private static final int SIZE_BITS = 3;

  private static final int SIZE_MASK = (1 << SIZE_BITS) - 1;

  /** Operands up to this are more often literals than ids. */
  private static final int LARGEST_LIKELY_LITERAL = 16;

  private final int[] module;

  /** When encoding, the ids that are declared outside all functions. */
  private final BitSet globals = new BitSet();

  private boolean inFunctions;
  private int opcode;
  private int newest;

  private CompactSpirv(int[] module) {
    this.module = module;
  }

  static void encode(int[] module, ByteArrayOutputStream out) {
    new CompactSpirv(module).write(out);
  }

  /** Throws an unchecked exception if the bytes are no encoding. */
  static int[] decode(ByteBuffer in) {
    return new CompactSpirv(new int[Varints.readCount(in)]).read(in);
  }

  private void write(ByteArrayOutputStream out) {
    Varints.write(module.length, out);
    for (int i = 0; i < HEADER_WORDS; i++) {
      Varints.write(Integer.toUnsignedLong(module[i]), out);
    }
    for (int at = HEADER_WORDS; at < module.length; ) {
      int size = module[at] >>> SpvWordCountShift;
      begin(module[at] & SpvOpCodeMask);
      Varints.write(opcode << SIZE_BITS | (size <= SIZE_MASK ? size : 0), out);
      if (size > SIZE_MASK) {
        Varints.write(size, out);
      }
      for (int position = 1; position < size; position++) {
        Varints.write(pack(module[at + position], position), out);
      }
      at += size;
    }
  }

  private int[] read(ByteBuffer in) {
    for (int i = 0; i < HEADER_WORDS; i++) {
      module[i] = (int) Varints.read(in);
    }
    for (int at = HEADER_WORDS; at < module.length; ) {
      int head = (int) Varints.read(in);
      int size = (head & SIZE_MASK) != 0 ? head & SIZE_MASK : (int) Varints.read(in);
      begin(head >>> SIZE_BITS);
      module[at++] = size << SpvWordCountShift | opcode;
      for (int position = 1; position < size; position++) {
        module[at++] = unpack(Varints.read(in));
      }
    }
    return module;
  }

  private void begin(int nextOpcode) {
    opcode = nextOpcode;
    inFunctions |= opcode == SpvOpFunction;
  }

  private long pack(int word, int position) {
    if (!isRelative(word, position)) {
      return Integer.toUnsignedLong(word) << 1;
    }
    int distance = word - newest;
    advance(word);
    return Integer.toUnsignedLong(distance << 1 ^ distance >> (Integer.SIZE - 1)) << 1 | 1;
  }

  private int unpack(long packed) {
    int number = (int) (packed >>> 1);
    if ((packed & 1) == 0) {
      return number;
    }
    int word = newest + (number >>> 1 ^ -(number & 1));
    advance(word);
    return word;
  }

  private void advance(int id) {
    if (id > newest || !inFunctions || opcode == SpvOpFunction) {
      newest = id;
    }
  }

  private boolean isRelative(int word, int position) {
    if (word <= 0 || word >= module[ID_BOUND]) {
      return false;
    } else if (inFunctions) {
      return !globals.get(word) && (word > LARGEST_LIKELY_LITERAL || opcode == SpvOpFunction);
    } else if (opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate) {
      return position == 1;
    }
    boolean isType = opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction;
    boolean isValue = opcode >= SpvOpConstantTrue && opcode <= SpvOpVariable;
    boolean declares = position == (isType ? 1 : isValue ? 2 : 0);
    if (declares) {
      globals.set(word);
    }
    return declares;
  }
}
