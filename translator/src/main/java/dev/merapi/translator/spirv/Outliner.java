package dev.merapi.translator.spirv;

import dev.merapi.translator.Diagnostic;
import dev.merapi.translator.Target;
import dev.merapi.translator.TranslationException;
import dev.merapi.translator.input.Assumption;
import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.Position;
import dev.merapi.translator.ir.Region;
import dev.merapi.translator.ir.Rewriter;
import dev.merapi.translator.ir.Value;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Splits a kernel into its host plan and its shaders.
 *
 * <p>Input: a scheduled function, all of whose device code is inside DISPATCH instructions.
 *
 * <p>Output: a program in whose plan each DISPATCH is a LAUNCH, with the host values that its
 * region used as arguments. No shader has been emitted yet.
 */
public final class Outliner extends Rewriter {
  /** A GPU sets this much aside for each of the many thousand invocations that it runs at once. */
  private static final int MAX_LOCAL_LENGTH = 4096;

  private final Target target;
  private final List<Shader> shaders;
  private final Map<Function, Function> callees;
  private final Disjointness disjointness = new Disjointness();

  private Outliner(Target target, List<Shader> shaders, Map<Function, Function> callees) {
    this.target = target;
    this.shaders = shaders;
    this.callees = callees;
  }

  public static Program outline(
      Function kernel, Target target, List<Assumption> assumptions, Map<String, Long> classHashes) {
    List<Shader> shaders = new ArrayList<>();
    Function plan = new Outliner(target, shaders, new HashMap<>()).run(kernel);
    return new Program(plan, List.copyOf(shaders), assumptions, classHashes);
  }

  @Override
  protected void rewrite(Instruction instruction) {
    switch (instruction.opcode()) {
      case DISPATCH -> launch(instruction);
      case CALL -> call(instruction);
      case IF -> {
        disjointness.expectBranches(instruction, map(instruction.operand(0)));
        copy(instruction);
      }
      case CHECK -> {
        disjointness.assume(map(instruction.operand(0)), true);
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

  private void call(Instruction call) {
    Function original = call.attribute(Function.class);
    Function callee = callees.get(original);
    if (callee == null) {
      callee = new Outliner(target, shaders, callees).run(original);
      callees.put(original, callee);
    }
    bind(
        call.results(),
        builder.instruction(Opcode.CALL, callee, map(call.operands()), callee.resultTypes()));
  }

  private static void refuseLargeLocals(Provenance provenance) {
    for (Value root : provenance.allRoots()) {
      Instruction local = root.definedBy(Opcode.NEW_ARRAY);
      if (local != null
          && (!local.operand(0).isConstant() || local.operand(0).bits() > MAX_LOCAL_LENGTH)) {
        throw new TranslationException(Diagnostic.ARRAY_SIZE, local.position(), MAX_LOCAL_LENGTH);
      }
    }
  }

  private void launch(Instruction dispatch) {
    Capture capture = new Capture(dispatch, this, builder);
    Position position = dispatch.position();
    String name =
        (position.method().isEmpty() ? "kernel" : position.method()) + '#' + shaders.size();
    Function body = capture.function(name);
    Provenance provenance = new Provenance(body);
    refuseLargeLocals(provenance);
    Shader.Signature signature =
        Layout.signature(
            body, position, provenance, capture.sizeArguments(), capture.groupSize(), target);
    BitSet unchanging = disjointness.unchanging(capture.arguments(), signature.arguments());

    List<Value> operands = map(dispatch.operands().subList(0, 3));
    operands.addAll(capture.arguments());
    builder.at(position);
    builder.instruction(Opcode.LAUNCH, shaders.size(), operands, List.of());
    shaders.add(new Shader(signature, new ShaderSource(body, signature, unchanging, target)));
  }
}
