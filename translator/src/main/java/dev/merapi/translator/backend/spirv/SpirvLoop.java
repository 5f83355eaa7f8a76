package dev.merapi.translator.backend.spirv;

import static org.lwjgl.util.spvc.Spv.SpvLoopControlMaskNone;
import static org.lwjgl.util.spvc.Spv.SpvOpCopyObject;
import static org.lwjgl.util.spvc.Spv.SpvOpLoopMerge;

import dev.merapi.translator.backend.spirv.module.Exits;
import dev.merapi.translator.backend.spirv.module.FunctionBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One SPIR-V loop. Making it opens its header, and {@link
 * dev.merapi.translator.backend.spirv.module.Exits#close} ends it.
 */
final class SpirvLoop {
  final Exits.Exit end;
  final Exits.Exit nextTrip;

  /** The values of this trip; a counter comes first. */
  final int[] current;

  private final int[] types;
  private final FunctionBuilder code;
  private final Exits exits;
  private final int header;
  private final List<FunctionBuilder.LoopPhi> phis = new ArrayList<>();

  SpirvLoop(
      FunctionEmitter function,
      int[] types,
      int[] initial,
      int[] nextTripTypes,
      int[] resultTypes) {
    this.types = types;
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
  void enterWhile(int condition, int hint) {
    int body = code.module.newId();
    code.effect(SpvOpLoopMerge, end.block(), nextTrip.block(), hint);
    exits.enterOrLeave(condition, body, Arrays.copyOfRange(current, 1, current.length));
    code.begin(body);
  }

  /** Ends the continue block. */
  void repeat(int[] next) {
    Set<Integer> ofHeader = new HashSet<>();
    for (int id : current) {
      ofHeader.add(id);
    }
    for (int i = 0; i < next.length; i++) {
      // NVIDIA's compiler crashes on a boolean phi that takes an earlier one of its own block.
      boolean moves = next[i] != current[i] && ofHeader.contains(next[i]);
      code.setBackEdge(
          phis.get(i), moves ? code.value(SpvOpCopyObject, types[i], next[i]) : next[i]);
    }
    code.branch(header);
  }
}
