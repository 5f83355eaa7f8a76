package dev.merapi.internal.verify;

import dev.merapi.internal.residency.Operands;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.interpreter.GridHost;
import dev.merapi.translator.interpreter.Host;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Fault;
import dev.merapi.translator.ir.attribute.Fence;
import dev.merapi.translator.ir.attribute.Position;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches a kernel with {@link LoopMarkers} run, and stops at the first element that one {@link
 * Actor} writes while another may use it.
 */
final class RaceFinder implements GridHost {
  /** Two actors touched one element. */
  static final class Race extends RuntimeException {
    private static final long serialVersionUID = 1;

    Race(String message) {
      super(message);
    }
  }

  /** A kernel's own fault, which ends the search as it ends the kernel. */
  static final class Faulted extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Host host;
  final ShadowMemory memory = new ShadowMemory(this::note);
  private final Set<Object> exempt = Collections.newSetFromMap(new IdentityHashMap<>());
  private Actor.@Nullable Iteration iteration;
  private @Nullable Actor invocation;
  private long fences;

  RaceFinder(Host host) {
    this.host = host;
  }

  @Override
  public void switchTo(@Nullable Point point) {
    invocation = point == null ? null : new Actor.GridPoint(point);
  }

  @Override
  public void execute(Instruction instruction, Frame frame) {
    Object marker = instruction.attribute();
    if (marker == LoopMarkers.ENTER) {
      iteration = Actor.Iteration.beforeLoop(iteration);
    } else if (marker == LoopMarkers.NEXT) {
      iteration = Objects.requireNonNull(iteration).next();
    } else if (marker == LoopMarkers.LEAVE) {
      iteration = Objects.requireNonNull(iteration).outer();
    } else if (marker == LoopMarkers.REDUCED) {
      exempt(frame.object(0));
    } else if (instruction.opcode() == Opcode.FENCE) {
      fences += marker == Fence.RELEASE ? 0 : 1;
    } else if (instruction.opcode() != Opcode.PRINT && !memory.execute(instruction, frame)) {
      host.execute(instruction, frame);
    }
  }

  private void exempt(@Nullable Object array) {
    if (array instanceof Object[] rows) {
      Arrays.stream(rows).forEach(this::exempt);
    } else if (array != null) {
      exempt.add(Operands.root(array));
    }
  }

  private void note(
      Instruction instruction, Element.Use use, Object array, int index, Element element) {
    Actor actor = invocation != null ? invocation : iteration;
    if (actor == null || exempt.contains(Operands.root(array))) {
      return;
    }
    Element.Access access = new Element.Access(actor, use, instruction.position(), fences);
    Element.Access earlier = element.note(access);
    if (earlier != null) {
      throw new Race(
          actor.pair()
              + " touch element "
              + index
              + " of one array. Counting from 0, "
              + earlier
              + ", and "
              + access);
    }
  }

  @Override
  public Throwable fault(Fault fault, Position position, long[] arguments) {
    return new Faulted();
  }

  @Override
  public void poll() {
    host.poll();
  }
}
