package dev.merapi.internal.launch;

import dev.merapi.internal.context.DispatchSize;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.program.Variant;
import dev.merapi.internal.residency.Coverage;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.FootprintOperands;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.program.Program;
import dev.merapi.translator.program.Shader;
import org.jspecify.annotations.Nullable;

/** Carries out a plan's instructions on arrays and shaders, through the engine. */
final class HostArrays {
  /** How many operands of a LAUNCH come before the shader's arguments. */
  static final int GROUP_COUNTS = DispatchSize.AXES;

  private final ArrayShapes shapes = new ArrayShapes();
  private final Launch launch;
  private final Program program;
  private final Variant.Workspace workspace;

  HostArrays(Launch launch, Program program, Variant.Workspace workspace) {
    this.launch = launch;
    this.program = program;
    this.workspace = workspace;
  }

  void execute(Instruction instruction, Frame frame) {
    switch (instruction.opcode()) {
      case PROCESSORS -> frame.setResult(launch.processors());
      case NEW_ARRAY -> frame.setResult(newArray((Ops.NewArray) instruction, frame));
      case LOAD -> frame.setResult(launch.load(frame.nonNull(0), frame.integer(1)));
      case STORE -> store((Ops.Store) instruction, frame);
      case LAUNCH -> dispatch(instruction, frame);
      default -> shapes.execute(instruction, frame);
    }
  }

  private Object newArray(Ops.NewArray instruction, Frame frame) {
    return launch.newArray(
        instruction.result().type().kind(),
        frame.integer(0),
        instruction.allocation(),
        workspace.frame());
  }

  private void store(Ops.Store instruction, Frame frame) {
    if (instruction.value().type().isReference()) {
      launch.storeRow((Object[]) frame.nonNull(0), frame.integer(1), frame.object(2));
    } else {
      launch.store(frame.nonNull(0), frame.integer(1), frame.bits(2));
    }
  }

  /** Announces the {@link FootprintOperands} that start at this operand. */
  private void footprint(int at, Frame frame) {
    launch.footprint(
        frame.object(at),
        frame.bits(at + 2) != 0
            ? Coverage.OVERWRITE
            : frame.bits(at + 1) != 0 ? Coverage.FULL : Coverage.PARTIAL,
        frame.bits(at + 3),
        frame.bits(at + 4),
        frame.integer(at + 5),
        frame.bits(at + 6),
        frame.bits(at + 7),
        frame.bits(at + 8));
  }

  private void dispatch(Instruction instruction, Frame frame) {
    Shader shader = program.shaders().get(((Ops.Launch) instruction).shader());
    for (int at = GROUP_COUNTS + shader.arguments().size();
        at < instruction.operands().size();
        at += FootprintOperands.COUNT) {
      footprint(at, frame);
    }
    workspace.reserve(shader.arguments().size());
    long[] bits = workspace.argumentBits;
    @Nullable Object[] arrays = workspace.argumentArrays;
    for (int index = shader.arguments().size() - 1; index >= 0; index--) {
      bits[index] = frame.bits(GROUP_COUNTS + index);
      arrays[index] = frame.object(GROUP_COUNTS + index);
    }
    launch.dispatch(
        shader.versionFor(bits),
        frame.integer(0),
        frame.integer(1),
        frame.integer(2),
        bits,
        arrays);
  }
}
