package dev.merapi.translator.schedule.nest;

import dev.merapi.translator.analysis.ranges.Proof;
import dev.merapi.translator.analysis.ranges.Ranges;
import dev.merapi.translator.ir.Builder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What an iteration's indices must satisfy for it to be in a nest's {@link Interior}. The caller
 * asks only about pure functions of the indices, of the host's values, and of the counters of loops
 * that it has entered.
 */
final class EdgeTests {
  private final Region whole;
  private final Builder builder = new Builder();
  private final List<Value> tests = new ArrayList<>();
  private final Set<Instruction> code = new LinkedHashSet<>();

  /** For the outermost loop around the place in hand, over all of which a test must hold. */
  private @Nullable Ranges window;

  private boolean spansLoop;

  EdgeTests(Region whole) {
    this.whole = whole;
    builder.begin(List.of());
  }

  void enter(Instruction loop) {
    if (window == null) {
      window = new Ranges(builder, new Region(List.of(), List.of(loop)));
    }
    window.enter(loop, loop.body());
  }

  void leaveLoops() {
    window = null;
  }

  /** Whether a value changes within the loops that have been entered. */
  boolean varies(Value value) {
    return window != null && window.varies(value);
  }

  /** Whether some test stands for one in each trip of a loop. */
  boolean spansLoop() {
    return spansLoop;
  }

  /** Adds the test that a condition has this truth, if one is known. */
  boolean assume(Value condition, boolean truth) {
    return window == null
        ? add(truth ? condition : builder.not(condition))
        : addSpanning(Proof.always(builder, window, condition, truth));
  }

  /** Adds the test that {@code lesser <= greater}, if one is known. */
  boolean assumeOrder(Value lesser, Value greater) {
    return window == null
        ? add(builder.le(lesser, greater))
        : addSpanning(Proof.ordered(builder, window, lesser, greater));
  }

  /** Adds the test that counting from one i32 to another, and one past it, cannot overflow. */
  void assumeCountable(Value start, Value end) {
    Value most = Value.of(Integer.MAX_VALUE);
    Value span = builder.sub(end, start);
    tests.add(builder.and(builder.le(start, end), builder.lt(end, most)));
    tests.add(builder.and(builder.le(Value.of(0), span), builder.lt(span, most)));
  }

  private boolean addSpanning(Value test) {
    spansLoop |= !test.is(0);
    return add(test);
  }

  private boolean add(Value test) {
    return !test.is(0) && tests.add(test);
  }

  /** Ends the adding of tests. */
  void finish() {
    Set<Value> defined = whole.definedValues();
    defined.addAll(builder.end().definedValues());
    for (Value test : tests) {
      LoopForms.slice(test, defined, code);
    }
  }

  /** Whether the iteration at these indices passes them all. */
  Value pass(Builder device, List<Value> indices) {
    Rewriter rewriter = new Rewriter(device);
    rewriter.bind(whole.parameters(), indices);
    rewriter.visit(new ArrayList<>(code));
    Value all = Value.TRUE;
    for (Value test : rewriter.map(tests)) {
      all = device.and(all, test);
    }
    return all;
  }
}
