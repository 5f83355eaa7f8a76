package dev.merapi.translator.transform.simplify;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Label;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.collect.NodeSet;
import dev.merapi.translator.transform.loops.UnrollSmallLoops;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries out all of a shader's control flow that follows from some of its arguments.
 *
 * <p>Input: an outlined shader, and constants for some of its parameters.
 *
 * <p>Output: a function with the same parameters, which is right for those constants only. A loop
 * or a block whose every exit they decide is straight code, as far as the limits here allow, and a
 * local array whose indices have thereby become constants is one value for each element.
 */
public final class Specialize extends Rewriter {
  private static final int MOST_ITERATIONS = 128;
  private static final int MOST_ELEMENTS = 256;

  /** After this many instructions, loops are left as they are. It bounds abandoned work too. */
  private static final int MOST_INSTRUCTIONS = 1 << 15;

  /** How straight code ends, with its rewritten values. */
  private record Exit(Opcode opcode, @Nullable Label label, List<Value> values) {}

  /** The constructs being straightened that have shown an exit which is taken at run time. */
  private final Set<Label> undecided = new NodeSet<>();

  private int instructions;

  private Specialize() {}

  /** Specialises a shader on constants for its parameters. */
  public static Function apply(Function shader, Map<Value, Value> constants) {
    Specialize pass = new Specialize();
    List<Value> parameters = Value.parametersLike(shader.parameters());
    pass.bind(shader.parameters(), parameters);
    constants.forEach(pass::bind);
    Function straight =
        new Function(shader.name(), shader.resultTypes(), pass.region(shader.body(), parameters));
    return DeadCode.remove(ScalarArrays.apply(straight, MOST_ELEMENTS));
  }

  @Override
  public Region rewriteRegion(Region region) {
    List<Value> parameters = Value.parametersLike(region.parameters());
    bind(region.parameters(), parameters);
    return region(region, parameters);
  }

  private Region region(Region original, List<Value> parameters) {
    builder.begin(parameters);
    Exit exit = follow(original);
    if (exit.label != null) {
      undecided.add(exit.label);
    }
    builder.exit(exit.opcode, exit.label == null ? null : map(exit.label), exit.values);
    return builder.end();
  }

  /** Rewrites a region into the current one, up to the exit that control is known to take. */
  private Exit follow(Region region) {
    for (Instruction instruction : region.leading()) {
      builder.at(instruction.position());
      Exit exit = instruction.regions().isEmpty() ? null : straighten(instruction);
      if (exit == null) {
        builder.at(instruction.position());
        copy(instruction);
        boolean folded = !instruction.results().isEmpty() && map(instruction.result()).isConstant();
        instructions += folded ? 0 : 1;
      } else if (exit.opcode == Opcode.YIELD || leaves(exit, instruction)) {
        bind(instruction.results(), exit.values);
      } else {
        return exit;
      }
    }
    Instruction last = region.terminator();
    builder.at(last.position());
    return new Exit(last.opcode(), last.label(), map(last.operands()));
  }

  private static boolean leaves(Exit exit, Instruction construct) {
    return exit.label != null && exit.label == construct.label();
  }

  /** Adds a construct as straight code and gives its exit, or else adds nothing and gives null. */
  private @Nullable Exit straighten(Instruction construct) {
    if (construct instanceof Ops.If branch) {
      Value condition = map(branch.condition());
      return condition.isConstant() ? follow(branch.side(condition.is(1))) : null;
    } else if (instructions > MOST_INSTRUCTIONS) {
      return null;
    }
    undecided.remove(Objects.requireNonNull(construct.label()));
    builder.begin(List.of());
    Exit exit = repeat(construct);
    Region code = builder.end();
    if (exit != null) {
      code.instructions().forEach(builder::append);
    }
    return exit;
  }

  /** Follows the body of a loop or a block for as long as it continues. */
  private @Nullable Exit repeat(Instruction construct) {
    List<Value> counters = null;
    if (construct instanceof Ops.For loop) {
      counters = UnrollSmallLoops.counters(loop, map(loop.controls()), MOST_ITERATIONS);
      if (counters == null) {
        return null;
      }
    }
    List<Value> carried = map(construct.initial());
    for (int trip = 0; trip <= MOST_ITERATIONS && instructions <= MOST_INSTRUCTIONS; trip++) {
      List<Value> arguments = new ArrayList<>(carried);
      if (counters != null) {
        if (trip == counters.size()) {
          return new Exit(Opcode.YIELD, null, carried);
        }
        arguments.add(0, counters.get(trip));
      }
      bind(construct.body().parameters(), arguments);
      Exit exit = follow(construct.body());
      if (undecided.contains(construct.label())) {
        return null;
      } else if (exit.opcode != Opcode.CONTINUE || !leaves(exit, construct)) {
        return exit;
      }
      carried = exit.values;
      instructions++;
    }
    return null;
  }
}
