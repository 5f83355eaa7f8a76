package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvOpIAdd;
import static org.lwjgl.util.spvc.Spv.SpvOpULessThan;

import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import dev.merapi.translator.ir.Instruction;
import dev.merapi.translator.ir.Opcode;
import dev.merapi.translator.ir.attribute.Quirk;
import dev.merapi.translator.ir.type.Type;
import java.util.function.IntUnaryOperator;

/**
 * Cuts a function, with code that never runs, wherever lavapipe's time to compile it would
 * otherwise grow faster than its size. For other drivers the cuts fold away.
 */
final class CompileTimeCuts {
  /** In a shader larger than {@link #UNCUT_SIZE}, how many instructions may follow each other. */
  private static final int LONGEST_RUN = 1024;

  private static final int UNCUT_SIZE = 4096;

  /** How many loops may follow each other. */
  private static final int LONGEST_CHAIN = 16;

  private final ShaderEmitter shader;
  private final FunctionBuilder code;
  private final Values values;

  /** The instructions since the last that lavapipe makes a new block for. */
  private int run;

  /** The loops since the last cut between loops. */
  private int chain;

  CompileTimeCuts(ShaderEmitter shader, FunctionBuilder code, Values values) {
    this.shader = shader;
    this.code = code;
    this.values = values;
  }

  /** Makes any cut that is due before an instruction. */
  void before(Instruction next) {
    Opcode opcode = next.opcode();
    if (opcode == Opcode.LOAD || opcode == Opcode.STORE || opcode.isLoop()) {
      run = 0;
    } else if (++run > LONGEST_RUN && shader.size.operations() > UNCUT_SIZE) {
      run = 0;
      cutRun();
    }
    if (chain >= LONGEST_CHAIN && (opcode.isLoop() || opcode == Opcode.CALL)) {
      chain = 0;
      cutChain();
    }
    chain += opcode.isLoop() ? 1 : 0;
  }

  /** Counts a function that is called here, as drivers inline it. */
  void call(CompileTimeCuts callee) {
    run += callee.run;
    chain += callee.chain;
  }

  private void cutRun() {
    int never = code.beginIf(code.isNotZero(values.hiddenZero(Type.I32, Quirk.SLOW_ON_LONG_RUNS)));
    shader.status.stop(code);
    code.endIf(never);
  }

  /**
   * All loops count down one cap, and LLVM follows that count from each loop into the next, in
   * cubic time. It loses track at a loop that holds another.
   */
  private void cutChain() {
    int zero = values.hiddenZero(Type.I32, Quirk.CAPS_LOOPS);
    int never = code.beginIf(code.isNotZero(zero));
    repeat(zero, zero, outer -> repeat(outer, zero, this::stop));
    code.endIf(never);
  }

  private int stop(int count) {
    shader.status.stop(code);
    return count;
  }

  /** Emits a loop whose trips the driver cannot know. */
  private int repeat(int start, int hidden, IntUnaryOperator body) {
    return code.doWhile(
        code.module.intType(),
        start,
        count -> {
          int next = code.integer(SpvOpIAdd, body.applyAsInt(count), hidden);
          return new FunctionBuilder.Repetition(next, code.test(SpvOpULessThan, next, hidden));
        });
  }
}
