package dev.merapi.translator.analysis.dataflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.ir.Function;
import dev.merapi.translator.ir.IrVerifier;
import dev.merapi.translator.ir.Ops;
import dev.merapi.translator.ir.Parser;
import dev.merapi.translator.ir.Value;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DataflowTest {
  private static final int NODES = 12;

  @Test
  void aNodeHasTheFactsThatReachItInAnyOrderOfRules() {
    Random random = new Random(1);
    for (int graph = 0; graph < 100; graph++) {
      Dataflow<Integer, Integer> masks = new Dataflow<>(0, (a, b) -> a | b);
      for (int node = 0; node < NODES; node++) {
        masks.flow(random.nextInt(NODES), random.nextInt(NODES));
        masks.raise(node, 1 << node);
        masks.flow(random.nextInt(NODES), random.nextInt(NODES));
      }
      for (int node = 0; node < NODES; node++) {
        assertThat(masks.atLeast(1 << node)).isEqualTo(masks.reach(node));
      }
    }
  }

  @Test
  void arraysAreTracedThroughLoopsAndSelects() {
    Function shader =
        IrVerifier.verify(
            Parser.parse(
                """
                func @0 "f" -> () (%a: i32[], %b: i32[], %c: i32[], %d: i32[], %flag: bool) {
                  %p: i32[], %q: i32[] = for ^f [LT, false](0, 9, 1, %a, %b) (%i: i32, %x: i32[], %y: i32[]) {
                    %z: i32[] = select(%flag, %x, %c)
                    continue ^f(%y, %z)
                  }
                  %v: i32 = load(%d, 0)
                  store(%p, 0, %v)
                  return()
                }
                """));
    List<Value> arrays = shader.parameters();
    Provenance provenance = new Provenance(shader);
    Ops.Store store = shader.body().flatten(Ops.Store.class).get(0);
    assertThat(provenance.roots(store.array())).containsExactlyElementsOf(arrays.subList(0, 3));
    assertThat(arrays)
        .filteredOn(array -> provenance.has(array, Provenance.Use.WRITTEN))
        .isEqualTo(arrays.subList(0, 3));
  }
}
