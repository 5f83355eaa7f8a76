package dev.merapi.internal.verify;

import dev.merapi.internal.residency.Operands;
import dev.merapi.kernel.DeviceArray;
import dev.merapi.kernel.Half;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.type.Kind;
import dev.merapi.translator.ir.type.Type;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** Runs loads, stores and atomics on copies of a kernel's elements, and leaves its arrays alone. */
final class ShadowMemory {
  /** Is told of each element that an instruction uses. */
  interface Watcher {
    void uses(Instruction instruction, Element.Use use, Object array, int index, Element element);
  }

  private static final int WORDS = 4;

  private final IdentityHashMap<Object, @Nullable Element[]> elementsByRoot =
      new IdentityHashMap<>();
  private final IdentityHashMap<Object, Object> downloads = new IdentityHashMap<>();
  private final Watcher watcher;

  ShadowMemory(Watcher watcher) {
    this.watcher = watcher;
  }

  /** Carries out an instruction, or returns false if it is none on elements that are numbers. */
  boolean execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case NEW_ARRAY, SHARED_ARRAY ->
          frame.setResult(
              HeapArrays.allocate(instruction.result().type().kind(), frame.integer(0)));
      case LOAD, LOAD_WIDE -> {
        for (int index = 0; index < instruction.results().size(); index++) {
          frame.setResult(index, use(instruction, frame, index, Element.Use.READ).bits);
        }
      }
      case STORE, STORE_WIDE -> {
        if (((Ops.Access) instruction).values().get(0).type().isReference()) {
          return false;
        }
        for (int index = 0; index + 2 < instruction.operands().size(); index++) {
          use(instruction, frame, index, Element.Use.WRITE).bits =
              narrow(kind((Ops.Access) instruction), frame.bits(2 + index));
        }
      }
      case LOAD_WORDS -> loadWords((Ops.Wide) instruction, frame);
      case STORE_WORDS -> storeWords((Ops.Wide) instruction, frame);
      case ATOMIC -> update((Ops.Atomic) instruction, frame);
      default -> {
        return false;
      }
    }
    return true;
  }

  /** The indices at which a plain or device array has been written. */
  BitSet written(Object array) {
    @Nullable Element[] elements =
        elementsByRoot.getOrDefault(Operands.root(array), new Element[0]);
    int offset = Operands.offset(array);
    BitSet written = new BitSet();
    for (int i = Math.min(Operands.length(array), elements.length - offset) - 1; i >= 0; i--) {
      Element element = elements[offset + i];
      written.set(i, element != null && element.isWritten);
    }
    return written;
  }

  private void loadWords(Ops.Wide load, Frame frame) {
    int width = kind(load).bytes() * Byte.SIZE;
    int perWord = Integer.SIZE / width;
    for (int word = 0; word < WORDS; word++) {
      int packed = 0;
      for (int part = 0; part < perWord; part++) {
        long bits = use(load, frame, word * perWord + part, Element.Use.READ).bits;
        long raw =
            kind(load) == Kind.HALF ? Half.fromFloat(Float.intBitsToFloat((int) bits)) : bits;
        packed |= (int) (raw & ((1L << width) - 1)) << (part * width);
      }
      frame.setResult(word, packed);
    }
  }

  private void storeWords(Ops.Wide store, Frame frame) {
    int width = kind(store).bytes() * Byte.SIZE;
    int perWord = Integer.SIZE / width;
    for (int index = 0; index < WORDS * perWord; index++) {
      long raw = frame.bits(2 + index / perWord) >> (index % perWord * width);
      use(store, frame, index, Element.Use.WRITE).bits =
          kind(store) == Kind.HALF ? widen((short) raw) : narrow(kind(store), raw);
    }
  }

  private void update(Ops.Atomic atomic, Frame frame) {
    AtomicOperation operation = atomic.operation();
    Element.Use use =
        operation == AtomicOperation.LOAD ? Element.Use.ATOMIC_READ : Element.Use.ATOMIC_UPDATE;
    Element element = use(atomic, frame, 0, use);
    Type type = atomic.result().type();
    long old = element.bits;
    element.bits =
        switch (operation) {
          case LOAD -> old;
          case EXCHANGE -> frame.bits(2);
          case COMPARE_AND_EXCHANGE -> old == frame.bits(2) ? frame.bits(3) : old;
          default ->
              Arithmetic.evaluate(
                  Opcode.valueOf(operation.name()), null, type, type, old, frame.bits(2), 0);
        };
    frame.setResult(old);
  }

  /** The element that lies some way past an instruction's index. */
  private Element use(Instruction instruction, Frame frame, int past, Element.Use use) {
    Object array = frame.nonNull(0);
    int index = frame.integer(1) + past;
    Element element = find(array, index);
    element.isWritten |= use == Element.Use.WRITE || use == Element.Use.ATOMIC_UPDATE;
    watcher.uses(instruction, use, array, index, element);
    return element;
  }

  private Element find(Object array, int index) {
    Object root = Operands.root(array);
    int place = Operands.offset(array) + index;
    @Nullable Element[] elements = elementsByRoot.getOrDefault(root, new Element[0]);
    if (place >= elements.length) {
      elements = Arrays.copyOf(elements, (int) Math.min(2L * place + 1, Integer.MAX_VALUE - 8));
      elementsByRoot.put(root, elements);
    }
    Element element = elements[place];
    if (element == null) {
      element =
          new Element(
              array instanceof DeviceArray<?> view
                  ? HeapArrays.load(
                      downloads.computeIfAbsent(view, unused -> view.toArray()), index)
                  : HeapArrays.load(root, place));
      elements[place] = element;
    }
    return element;
  }

  private static Kind kind(Ops.Access access) {
    return access.array().type().kind();
  }

  /** What a load gives after a store of these bits. */
  private static long narrow(Kind kind, long bits) {
    return switch (kind) {
      case BOOL -> bits & 1;
      case BYTE -> (byte) bits;
      case SHORT -> (short) bits;
      case CHAR -> (char) bits;
      case HALF -> widen(Half.fromFloat(Float.intBitsToFloat((int) bits)));
      default -> bits;
    };
  }

  private static long widen(short half) {
    return Float.floatToRawIntBits(Half.toFloat(half));
  }
}
