package dev.merapi.translator.interpreter;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The values of one run of a function. It can be used again for the next run, by one thread at a
 * time. A {@link Host} sees through it the operands and results of the instruction in hand.
 */
public final class Frame {
  final long[] bits;
  final @Nullable Object[] objects;

  /** The group and the place in it along each axis, shared with the frames of calls. */
  int[] ids = new int[6];

  int[] operands = {};
  int[] results = {};
  int iterations;
  private final int[] referenceSlots;
  private final int parameterCount;
  private long @Nullable [][] scratch;

  /** By call site, kept for what their calculations remember. */
  private final @Nullable Frame[] callees;

  private @Nullable Frame running;

  /** Parameters take the first slots, and the function's results the next. */
  Frame(long[] constants, int[] referenceSlots, int parameterCount, int callSites) {
    this.callees = new Frame[callSites];
    this.referenceSlots = referenceSlots;
    this.bits = constants.clone();
    this.objects = new Object[constants.length];
    this.parameterCount = parameterCount;
  }

  /** A frame in which to ask a host about an array and an index, in slots 0 and 1, for slot 2. */
  static Frame forQuestions() {
    Frame frame = new Frame(new long[3], new int[0], 0, 0);
    frame.operands = new int[] {0, 1};
    frame.results = new int[] {2};
    return frame;
  }

  /** A frame with the same values, for one invocation of a dispatch. */
  Frame copy() {
    Frame copy = new Frame(bits, referenceSlots, parameterCount, callees.length);
    System.arraycopy(objects, 0, copy.objects, 0, objects.length);
    return copy;
  }

  /** Sets a scalar parameter, to bits as {@code Value} holds them. */
  public void setParameter(int index, long value) {
    bits[index] = value;
  }

  public void setParameter(int index, @Nullable Object value) {
    objects[index] = value;
  }

  public long returnedBits(int index) {
    return bits[parameterCount + index];
  }

  public @Nullable Object returnedObject(int index) {
    return objects[parameterCount + index];
  }

  /** Forgets every object, so that a kept frame holds none alive. */
  public void clear() {
    for (int slot : referenceSlots) {
      objects[slot] = null;
    }
    leave();
  }

  /** Whether any value is this object: if none is, the run can never use it again. */
  public boolean holds(Object object) {
    for (int slot : referenceSlots) {
      if (objects[slot] == object) {
        return true;
      }
    }
    return running != null && running.holds(object);
  }

  /** The frame for a call, which counts as part of this one until {@link #leave}. */
  Frame enter(int callSite, Interpreter callee) {
    Frame inner = callees[callSite];
    if (inner == null) {
      inner = callee.newFrame();
      inner.ids = ids;
      callees[callSite] = inner;
    }
    running = inner;
    return inner;
  }

  void leave() {
    if (running != null) {
      running.clear();
      running = null;
    }
  }

  public long bits(int operand) {
    return bits[operands[operand]];
  }

  public int integer(int operand) {
    return (int) bits[operands[operand]];
  }

  public @Nullable Object object(int operand) {
    return objects[operands[operand]];
  }

  /** An operand that an earlier check has shown not to be null. */
  public Object nonNull(int operand) {
    return Objects.requireNonNull(object(operand));
  }

  public void setResult(long value) {
    bits[results[0]] = value;
  }

  /** Sets one of an instruction's several results. */
  public void setResult(int index, long value) {
    bits[results[index]] = value;
  }

  public void setResult(boolean value) {
    bits[results[0]] = value ? 1 : 0;
  }

  public void setResult(@Nullable Object value) {
    objects[results[0]] = value;
  }

  /** An array of this length, which the frame keeps so that a launch need not allocate it. */
  long[] scratch(int length) {
    if (scratch == null || scratch.length <= length) {
      scratch = new long[length + 1][];
    }
    if (scratch[length] == null) {
      scratch[length] = new long[length];
    }
    return scratch[length];
  }

  void move(Frame source, int from, int to) {
    bits[to] = source.bits[from];
    objects[to] = source.objects[from];
  }
}
