package dev.merapi.translator.spirv;

import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvLoopControlUnrollMask;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One SPIR-V loop. Making it opens its header, and {@link Exits#close} ends it. */
final class Loop {
  final Exits.Exit end;
  final Exits.Exit nextTrip;

  /** The values of this trip; a counter comes first. */
  final int[] current;

  private final ShaderEmitter shader;
  private final int[] types;
  private final FunctionBuilder code;
  private final Exits exits;
  private final int header;
  private final List<FunctionBuilder.LoopPhi> phis = new ArrayList<>();

  Loop(
      FunctionEmitter function,
      int[] types,
      int[] initial,
      int[] nextTripTypes,
      int[] resultTypes) {
    this.types = types;
    shader = function.shader;
    code = function.code;
    exits = function.exits;
    header = function.module.newId();
    end = exits.newExit(resultTypes);
    nextTrip = exits.newExit(nextTripTypes);
    exits.openLoop(end, nextTrip);
    int entry = code.block();
    code.branch(header);
    code.begin(header);
    current = new int[types.length];
    for (int i = 0; i < types.length; i++) {
      phis.add(code.loopPhi(types[i], initial[i], entry, nextTrip.block()));
      current[i] = phis.get(i).id();
    }
  }

  int counter() {
    return current[0];
  }

  void enter() {
    int body = code.module.newId();
    code.effect(SpvOpLoopMerge, end.block(), nextTrip.block(), SpvLoopControlMaskNone);
    code.branch(body);
    code.begin(body);
  }

  /** If the condition fails, the values after the counter are the results. */
  void enterWhile(int condition, boolean unroll) {
    int body = code.module.newId();
    code.effect(
        SpvOpLoopMerge,
        end.block(),
        nextTrip.block(),
        unroll ? SpvLoopControlUnrollMask : SpvLoopControlMaskNone);
    exits.enterOrLeave(condition, body, Arrays.copyOfRange(current, 1, current.length));
    code.begin(body);
  }

  /** Ends the continue block. */
  void repeat(int[] next) {
    Map<Integer, Integer> positions = new HashMap<>();
    for (int i = 0; i < current.length; i++) {
      positions.put(current[i], i);
    }
    int[] values = next.clone();
    for (int i = 0; i < values.length; i++) {
      if (values[i] != current[i]
          && positions.containsKey(values[i])
          && mustHideMove(i, values, positions)) {
        int never = code.isNotZero(shader.hiddenZero(code));
        values[i] = code.select(types[i], never, current[i], values[i]);
      }
      code.setBackEdge(phis.get(i), values[i]);
    }
    code.branch(header);
  }

  /**
   * NVIDIA's compiler crashes on a loop whose phis swap booleans. So a phi does not take another's
   * value directly if it is a boolean, or to be safe if the move closes a circle of any scalars.
   */
  private boolean mustHideMove(int phi, int[] next, Map<Integer, Integer> positions) {
    Integer source = positions.get(next[phi]);
    for (int steps = 0; source != null && source != phi && steps < next.length; steps++) {
      source = positions.get(next[source]);
    }
    return types[phi] == code.module.boolType()
        || (source != null && source == phi && code.module.isScalar(types[phi]));
  }
}
