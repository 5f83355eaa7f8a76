package dev.merapi.translator.backend.spirv.module;

import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpBranchConditional;
import static org.lwjgl.util.spvc.Spv.SpvOpCompositeConstruct;
import static org.lwjgl.util.spvc.Spv.SpvOpIEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpINotEqual;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpPhi;
import static org.lwjgl.util.spvc.Spv.SpvOpReturn;
import static org.lwjgl.util.spvc.Spv.SpvOpReturnValue;
import static org.lwjgl.util.spvc.Spv.SpvOpSelectionMerge;
import static org.lwjgl.util.spvc.Spv.SpvOpSwitch;
import static org.lwjgl.util.spvc.Spv.SpvOpUnreachable;
import static org.lwjgl.util.spvc.Spv.SpvSelectionControlMaskNone;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers one function's exits, which may leave any number of constructs, to SPIR-V's, which leave
 * one.
 *
 * <p>An exit that goes further breaks from the innermost construct all the same, carrying a code
 * that names its destination. After the merge, a test of that code sends it on. Values travel in
 * slots, named by type and rank, that all exits share, so a merge has no more phis than its largest
 * exits need.
 */
public final class Exits {
  /** A destination: the end of a construct, the next trip of a loop, or the function's end. */
  public final class Exit {
    private final int code = nextCode++;
    private final int[] types;

    /** Where edges to it meet. */
    private final int block = module.newId();

    private final List<Edge> edges = new ArrayList<>();

    private Exit(int[] types) {
      this.types = types;
    }

    public int block() {
      return block;
    }
  }

  /**
   * A branch to a merge block.
   *
   * @param destinations those that it may be bound for
   * @param code the id that says which, or zero if there is only one
   */
  private record Edge(int from, Set<Exit> destinations, int code, Map<Long, Integer> slots) {}

  /**
   * Something that a SPIR-V break can leave.
   *
   * @param next its next trip, if it is a loop
   * @param gathers whether nothing, not even a return, may pass its end by
   */
  private record Construct(Exit end, @Nullable Exit next, boolean gathers) {}

  /** A loop that runs once. */
  public record Once(Exit end, int header, Exit again) {}

  private final ModuleBuilder module;
  private final FunctionBuilder code;
  private final int resultType;
  private final Deque<Construct> open = new ArrayDeque<>();
  private final Exit functionEnd;
  private int nextCode;

  /** The function returns one value of {@code resultType}, which may be void or a structure. */
  public Exits(ModuleBuilder module, FunctionBuilder code, int resultType, int[] resultTypes) {
    this.module = module;
    this.code = code;
    this.resultType = resultType;
    functionEnd = new Exit(resultTypes);
  }

  public Exit functionEnd() {
    return functionEnd;
  }

  public Exit newExit(int[] types) {
    return new Exit(types);
  }

  /** Opens a loop, whose header the caller writes. */
  public void openLoop(Exit end, Exit next) {
    open.push(new Construct(end, next, false));
    code.loops.enter();
  }

  /**
   * Opens code that runs once, as a switch with no cases.
   *
   * @param gathers whether every invocation is to reach its end, even one that gives up
   */
  public Exit openBlock(int[] types, boolean gathers) {
    Exit end = new Exit(types);
    int body = module.newId();
    code.effect(SpvOpSelectionMerge, end.block, SpvSelectionControlMaskNone);
    code.terminate(SpvOpSwitch, module.intConstant(0), body);
    code.begin(body);
    open.push(new Construct(end, null, gathers));
    return end;
  }

  /**
   * As {@link #openBlock}, but as a loop that runs once; {@link
   * dev.merapi.translator.analysis.cost.Nesting} says why.
   */
  public Once openOnce(int[] types, boolean gathers) {
    Once once = new Once(new Exit(types), module.newId(), new Exit(new int[0]));
    int body = module.newId();
    code.branch(once.header());
    code.begin(once.header());
    code.effect(SpvOpLoopMerge, once.end().block, once.again().block, SpvLoopControlMaskNone);
    code.branch(body);
    code.begin(body);
    open.push(new Construct(once.end(), once.again(), gathers));
    code.loops.enter();
    return once;
  }

  /** Adds the back edge of such a loop, which is never taken. {@link #close} comes next. */
  public void repeat(Once once) {
    if (code.isReachable()) {
      code.branch(once.again().block);
    }
    code.begin(once.again().block);
    code.branch(once.header());
  }

  /** Ends the current block with an exit. */
  public void jump(Exit exit, int[] ids) {
    follow(new Edge(code.block(), Set.of(exit), 0, slots(exit, ids)));
  }

  /** Ends a loop's header: to {@code body} if the condition holds, and else to the loop's end. */
  public void enterOrLeave(int condition, int body, int[] results) {
    Exit end = open.element().end();
    end.edges.add(new Edge(code.block(), Set.of(end), 0, slots(end, results)));
    code.terminate(SpvOpBranchConditional, condition, body, end.block);
  }

  /** Leaves, with no values, for the next place where the group gathers, or else the caller. */
  public void giveUp() {
    for (Construct construct : open) {
      if (construct.gathers()) {
        jump(construct.end(), new int[0]);
        return;
      }
    }
    jump(functionEnd, new int[0]);
  }

  /** Begins a loop's continue block, and returns the values that reach it. */
  public int[] beginNextTrip(Exit next) {
    code.begin(next.block);
    return unpack(next, merge(next.edges).slots());
  }

  /**
   * Closes the innermost construct, and returns its results. If nothing is bound for its end, the
   * code after it is left unreachable.
   *
   * @param atEnd adds code that all exits run before they part again
   */
  public int[] close(@Nullable Runnable atEnd) {
    Construct closed = open.pop();
    if (closed.next() != null) {
      code.loops.leave();
    }
    Exit end = closed.end();
    code.begin(end.block);
    if (end.edges.isEmpty()) {
      code.terminate(SpvOpUnreachable);
      return new int[0];
    }
    Edge merged = merge(end.edges);
    if (atEnd != null) {
      atEnd.run();
    }
    sendOn(merged, end);
    return unpack(end, merged.slots());
  }

  private void sendOn(Edge merged, Exit end) {
    Set<Exit> remaining = new LinkedHashSet<>(merged.destinations());
    for (Exit exit : merged.destinations()) {
      if (remaining.size() > 1 && isImmediate(exit)) {
        int taken =
            code.beginIf(code.test(SpvOpIEqual, merged.code(), module.intConstant(exit.code)));
        follow(new Edge(code.block(), Set.of(exit), 0, merged.slots()));
        code.endIf(taken);
        remaining.remove(exit);
      }
    }
    if (!remaining.remove(end)) {
      follow(new Edge(code.block(), remaining, merged.code(), merged.slots()));
    } else if (!remaining.isEmpty()) {
      int taken =
          code.beginIf(code.test(SpvOpINotEqual, merged.code(), module.intConstant(end.code)));
      follow(new Edge(code.block(), remaining, merged.code(), merged.slots()));
      code.endIf(taken);
    }
  }

  /** Whether SPIR-V can go there at once, and not by way of the innermost construct's end. */
  private boolean isImmediate(Exit exit) {
    for (Construct construct : open) {
      if (construct.gathers()) {
        return false;
      } else if (construct.next() != null && exit != functionEnd) {
        return construct.next() == exit;
      }
    }
    return exit == functionEnd;
  }

  private void follow(Edge edge) {
    Exit first = edge.destinations().iterator().next();
    Exit via = edge.destinations().size() == 1 && isImmediate(first) ? first : open.element().end();
    if (via == functionEnd) {
      returnValues(unpack(via, edge.slots()));
    } else {
      via.edges.add(edge);
      code.branch(via.block);
    }
  }

  private void returnValues(int[] ids) {
    if (ids.length == 0) {
      code.terminate(SpvOpReturn);
    } else {
      code.terminate(
          SpvOpReturnValue,
          ids.length == 1 ? ids[0] : code.value(SpvOpCompositeConstruct, resultType, ids));
    }
  }

  /** Adds the phis of a block that these edges reach, and returns the edge that they make. */
  private Edge merge(List<Edge> edges) {
    Set<Exit> destinations = new LinkedHashSet<>();
    Map<Long, Integer> slots = new LinkedHashMap<>();
    for (Edge edge : edges) {
      destinations.addAll(edge.destinations());
      slots.putAll(edge.slots());
    }
    int[] incoming = new int[edges.size()];
    for (Map.Entry<Long, Integer> slot : slots.entrySet()) {
      for (int i = 0; i < incoming.length; i++) {
        incoming[i] = edges.get(i).slots().getOrDefault(slot.getKey(), 0);
      }
      slot.setValue(phi((int) (slot.getKey() >>> Integer.SIZE), edges, incoming));
    }
    int which = 0;
    if (destinations.size() > 1) {
      for (int i = 0; i < incoming.length; i++) {
        Set<Exit> bound = edges.get(i).destinations();
        incoming[i] =
            bound.size() > 1
                ? edges.get(i).code()
                : module.intConstant(bound.iterator().next().code);
      }
      which = phi(module.intType(), edges, incoming);
    }
    return new Edge(code.block(), destinations, which, slots);
  }

  /** An incoming zero stands for an edge on which the value does not matter. */
  private int phi(int type, List<Edge> edges, int[] incoming) {
    int only = 0;
    boolean varies = false;
    boolean missing = false;
    for (int id : incoming) {
      missing |= id == 0;
      varies |= id != 0 && only != 0 && id != only;
      only = id == 0 ? only : id;
    }
    if (!varies && (!missing || module.isGlobal(only))) {
      return only;
    }
    Words operands = new Words();
    for (int i = 0; i < incoming.length; i++) {
      operands.append(incoming[i] == 0 ? module.undefined(type) : incoming[i], edges.get(i).from());
    }
    return code.value(SpvOpPhi, type, operands.toArray());
  }

  private static Map<Long, Integer> slots(Exit exit, int[] ids) {
    Map<Long, Integer> slots = new LinkedHashMap<>();
    long[] names = slotNames(exit.types);
    for (int i = 0; i < ids.length; i++) {
      slots.put(names[i], ids[i]);
    }
    return slots;
  }

  private int[] unpack(Exit exit, Map<Long, Integer> slots) {
    long[] names = slotNames(exit.types);
    int[] ids = new int[names.length];
    for (int i = 0; i < ids.length; i++) {
      Integer id = slots.get(names[i]);
      ids[i] = id == null ? module.undefined(exit.types[i]) : id;
    }
    return ids;
  }

  private static long[] slotNames(int[] types) {
    Map<Integer, Integer> counts = new HashMap<>();
    long[] names = new long[types.length];
    for (int i = 0; i < types.length; i++) {
      int rank = counts.getOrDefault(types[i], 0);
      counts.put(types[i], rank + 1);
      names[i] = (long) types[i] << Integer.SIZE | rank;
    }
    return names;
  }
}
