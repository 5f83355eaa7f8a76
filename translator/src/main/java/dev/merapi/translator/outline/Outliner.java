package dev.merapi.translator.outline;

import dev.merapi.translator.analysis.dataflow.Provenance;
import dev.merapi.translator.hardware.Target;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Deferred;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.attribute.Position;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Splits a kernel into its host plan and its shaders.
 *
 * <p>Input: a scheduled function, all of whose device code is inside DISPATCH instructions.
 *
 * <p>Output: a program in whose plan each DISPATCH is a LAUNCH, with the host values that its
 * region used as arguments. Where the host may find its loops short, it chooses between two
 * shaders, of which the second does not poll. No shader has been emitted yet. A DEFERRED variant is
 * outlined once it is generated, and then adds its shaders to the program.
 */
public final class Outliner extends Rewriter {
  private final Target target;
  private final List<Shader> shaders;
  private final Map<Function, Function> callees;
  private final Disjointness disjointness;

  private Outliner(
      Target target,
      List<Shader> shaders,
      Map<Function, Function> callees,
      Disjointness disjointness) {
    this.disjointness = disjointness;
    this.target = target;
    this.shaders = shaders;
    this.callees = callees;
  }

  public static Program outline(
      Function kernel, Target target, List<Assumption> assumptions, Map<String, Long> classHashes) {
    List<Shader> shaders = new CopyOnWriteArrayList<>();
    Function plan = new Outliner(target, shaders, new HashMap<>(), new Disjointness()).run(kernel);
    return new Program(
        plan,
        shaders,
        assumptions,
        classHashes,
        plan.body().contains(Opcode.DEFERRED) ? new Program.Unbuilt(target, target) : null,
        false);
  }

  /** Outlines the code of a deferred variant, and adds its shaders to a program's. */
  public static Function outline(
      Deferred variant, Function code, Target target, List<Shader> shaders) {
    List<Value> parameters = Value.parametersLike(code.parameters());
    Outliner outliner =
        new Outliner(target, shaders, new HashMap<>(), Disjointness.of(variant, parameters));
    outliner.builder.begin(parameters);
    outliner.inline(code.body(), parameters);
    return new Function(code.name(), code.resultTypes(), outliner.builder.end());
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case DISPATCH -> launch((Ops.Dispatch) instruction);
      case CALL -> call((Ops.Call) instruction);
      case DEFERRED -> defer((Ops.Variant) instruction);
      case IF -> {
        disjointness.expectBranches((Ops.If) instruction, map(((Ops.If) instruction).condition()));
        copy(instruction);
      }
      case CHECK -> {
        disjointness.assume(map(((Ops.Check) instruction).condition()), true);
        copy(instruction);
      }
      default -> copy(instruction);
    }
  }

  @Override
  public Region rewriteRegion(Region region) {
    int outside = disjointness.enter(region);
    Region rewritten = super.rewriteRegion(region);
    disjointness.leave(outside);
    return rewritten;
  }

  private void call(Ops.Call call) {
    Function original = call.callee();
    Function callee = callees.get(original);
    if (callee == null) {
      callee = new Outliner(target, shaders, callees, new Disjointness()).run(original);
      callees.put(original, callee);
    }
    bind(
        call.results(),
        builder.instruction(Opcode.CALL, callee, map(call.operands()), callee.resultTypes()));
  }

  private void defer(Ops.Variant call) {
    List<Value> arguments = map(call.operands());
    Deferred outlined = call.deferred().withDisjoint(disjointness.among(arguments));
    bind(
        call.results(),
        builder.instruction(Opcode.DEFERRED, outlined, arguments, call.resultTypes()));
  }

  private void launch(Ops.Dispatch dispatch) {
    Capture capture = new Capture(dispatch, this, builder);
    Position position = origin(dispatch);
    String name =
        (position.method().isEmpty() ? "kernel" : position.method()) + '#' + shaders.size();
    Function body = capture.function(name);
    Provenance provenance = new Provenance(body);

    Shader.Signature signature =
        ArgumentLayout.signature(
            body, position, provenance, capture.sizeArguments(), capture.groupSize(), target);
    BitSet unchanging = disjointness.unchanging(capture.arguments(), signature.arguments());

    List<Value> operands = map(dispatch.operands().subList(0, 3));
    operands.addAll(capture.arguments());
    operands.addAll(map(dispatch.footprints()));
    builder.at(dispatch.position());
    Value isShort =
        WorkBound.isShort(
            builder,
            body,
            provenance,
            target,
            capture.arguments(),
            map(dispatch.operands().subList(0, 6)));
    Shader.Signature twin = signature.named(name + " (short loops)");
    builder.ifElse(
        builder.not(isShort),
        () ->
            launch(new ShaderSource(body, signature, unchanging, target, false), capture, operands),
        () -> launch(new ShaderSource(body, twin, unchanging, target, true), capture, operands));
  }

  private List<Value> launch(ShaderSource source, Capture capture, List<Value> operands) {
    int index = shaders.size();
    shaders.add(source.shader(capture.constantArguments()));
    return builder.instruction(Opcode.LAUNCH, index, operands, List.of());
  }

  /** The user's line for a dispatch. A forEach that is launched by itself has only its body's. */
  private static Position origin(Ops.Dispatch dispatch) {
    Position origin = dispatch.position().outsideKernelApi();
    if (origin.isKernelApi()) {
      for (Instruction instruction : dispatch.body().flatten()) {
        for (Position frame = instruction.position();
            frame.caller() != null;
            frame = frame.caller()) {
          if (frame.caller().caller() == null) {
            return frame;
          }
        }
      }
    }
    return origin;
  }
}
