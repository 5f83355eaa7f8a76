package dev.merapi.translator.schedule;

import dev.merapi.translator.diagnostics.TranslationObserver;
import dev.merapi.translator.frontend.Frontend;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.ClassOracle;
import dev.merapi.translator.input.ClassSource;
import dev.merapi.translator.input.KernelSource;
import dev.merapi.translator.input.MethodName;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.GridHost;
import dev.merapi.translator.interpreter.HeapArrays;
import dev.merapi.translator.interpreter.Interpreter;
import dev.merapi.translator.ir.Arithmetic;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.AtomicOperation;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.ir.type.Type;
import dev.merapi.translator.schedule.generate.Generator;
import dev.merapi.translator.transform.Pipeline;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs a scheduled kernel in the interpreter, on plain arrays. It fails where a device would go
 * wrong unseen: on an access out of bounds or misaligned, and on a race in shared memory.
 */
class SimulatedDevice implements GridHost {
  private static final int PROCESSORS = 132;

  /** The schedules of the variants that were reached, in order. */
  final List<String> schedules = new ArrayList<>();

  /** For each shared array, the last invocations to write and to read each element. */
  private final IdentityHashMap<Object, Point[][]> shared = new IdentityHashMap<>();

  private final Map<List<Object>, Object> sharedArrays = new HashMap<>();
  private final boolean aligned;
  private Point point;

  SimulatedDevice(boolean aligned) {
    this.aligned = aligned;
  }

  /** A static method as the scheduler gets it. */
  static Function simplify(Method method) {
    Class<?> owner = method.getDeclaringClass();
    MethodName name =
        new MethodName(
            owner.getName().replace('.', '/'),
            method.getName(),
            org.objectweb.asm.Type.getMethodDescriptor(method));
    KernelSource source =
        new KernelSource(name, ClassSource.of(owner.getClassLoader()), ClassOracle.UNKNOWN);
    return Pipeline.run(
        Frontend.read(source, Target.BASELINE).function(),
        Target.BASELINE,
        TranslationObserver.NONE);
  }

  /** Runs a function of arrays and ints, and gives its frame. */
  final Frame run(Function scheduled, Object... arguments) {
    Interpreter interpreter = new Interpreter(scheduled);
    Frame frame = interpreter.newFrame();
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Integer number) {
        frame.setParameter(i, number.longValue());
      } else {
        frame.setParameter(i, arguments[i]);
      }
    }
    interpreter.run(frame, this);
    return frame;
  }

  @Override
  public Function build(Deferred variant) {
    schedules.add(variant.terms().schedule());
    return IrVerifier.verify(Generator.generate(variant, Target.BASELINE));
  }

  @Override
  public void switchTo(Point next) {
    point = next;
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case LENGTH -> frame.setResult(Array.getLength(frame.nonNull(0)));
      case SAME, OVERLAP -> frame.setResult(frame.object(0) == frame.object(1));
      case ALIGNED -> frame.setResult(aligned);
      case OFFSET -> frame.setResult(0);
      case PROCESSORS -> frame.setResult(PROCESSORS);
      case TUNING -> frame.setResult(frame.integer(1));

      case NEW_ARRAY, SHARED_ARRAY -> frame.setResult(allocate(instruction, frame.integer(0)));
      case LOAD -> frame.setResult(load(frame.nonNull(0), frame.integer(1)));
      case LOAD_WIDE -> {
        int width = requireAligned(frame.integer(1), instruction.results().size());
        for (int i = 0; i < width; i++) {
          frame.setResult(i, load(frame.nonNull(0), frame.integer(1) + i));
        }
      }
      case STORE, STORE_WIDE -> {
        int width = requireAligned(frame.integer(1), instruction.operands().size() - 2);
        for (int i = 0; i < width; i++) {
          store(frame.nonNull(0), frame.integer(1) + i, frame.bits(2 + i));
        }
      }
      case ATOMIC -> frame.setResult(update(instruction, frame));
      default -> throw new UnsupportedOperationException(instruction.toString());
    }
  }

  private Object allocate(Instruction allocation, int length) {
    if (allocation.opcode() == Opcode.NEW_ARRAY) {
      return HeapArrays.allocate(allocation.result().type().kind(), length);
    }
    // On a device, a loop's shared array is the same one each time round.
    return sharedArrays.computeIfAbsent(
        List.of(allocation, point.dispatch(), point.group()), key -> poisoned(allocation, length));
  }

  private Object poisoned(Instruction allocation, int length) {
    Object array = HeapArrays.allocate(allocation.result().type().kind(), length);
    for (int i = 0; i < length; i++) {
      HeapArrays.store(array, i, 0x5A5A5A5A);
    }
    shared.put(array, new Point[2][length]);
    return array;
  }

  private static int requireAligned(int index, int width) {
    if (index % width != 0) {
      throw new AssertionError(width + " elements from " + index);
    }
    return width;
  }

  private long load(Object array, int index) {
    Point[][] last = shared.get(array);
    if (last != null) {
      requireOrdered(last[0][index]);
      last[1][index] = point;
    }
    return HeapArrays.load(array, index);
  }

  private void store(Object array, int index, long bits) {
    Point[][] last = shared.get(array);
    if (last != null && HeapArrays.load(array, index) != bits) {
      requireOrdered(last[0][index]);
      requireOrdered(last[1][index]);
      last[0][index] = point;
    }
    HeapArrays.store(array, index, bits);
  }

  private void requireOrdered(Point earlier) {
    if (earlier != null && earlier.isConcurrentWith(point)) {
      throw new AssertionError("two invocations meet in shared memory with no barrier between");
    }
  }

  private static long update(Instruction atomic, Frame frame) {
    AtomicOperation operation = atomic.attribute(AtomicOperation.class);
    Type type = atomic.result().type();
    long old = HeapArrays.load(frame.nonNull(0), frame.integer(1));
    long updated =
        switch (operation) {
          case LOAD -> old;
          case COMPARE_AND_EXCHANGE -> old == frame.bits(2) ? frame.bits(3) : old;
          default ->
              Arithmetic.evaluate(
                  Opcode.valueOf(operation.name()), null, type, type, old, frame.bits(2), 0);
        };
    HeapArrays.store(frame.nonNull(0), frame.integer(1), updated);
    return old;
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new AssertionError(fault.format(arguments) + " at " + position);
  }
}
