package dev.merapi.translator.ir.collect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merapi.translator.ir.Value;
import dev.merapi.translator.ir.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NodeMapTest {
  @Test
  void agreesWithHashMap() {
    Random random = new Random(1);
    for (int count : new int[] {3, 20, 500}) {
      List<Value> parameters = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        parameters.add(Value.parameter(Type.I32));
      }
      Map<Value, Integer> expected = new HashMap<>();
      Map<Value, Integer> actual = new NodeMap<>(0);
      for (int step = 0; step < 5000; step++) {
        int pick = random.nextInt(count);
        // The two halves of such a long cancel in its hash, so these constants all collide.
        Value key = random.nextBoolean() ? parameters.get(pick) : Value.of(pick * 0x1_0000_0001L);
        assertThat(actual.get(key)).isEqualTo(expected.get(key));
        if (random.nextInt(3) == 0) {
          assertThat(actual.remove(key)).isEqualTo(expected.remove(key));
        } else {
          assertThat(actual.put(key, step)).isEqualTo(expected.put(key, step));
        }
      }
      assertThat(actual.size()).isEqualTo(expected.size());
      assertThat(actual.entrySet()).isEqualTo(expected.entrySet());
    }
  }
}
