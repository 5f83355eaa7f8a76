package dev.merapi.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SmallTypesTest {
  @Test
  void halvesHaveTheirKnownValues() {
    assertThat(Half.toFloat((short) 0x3c00)).isEqualTo(1f);
    assertThat(Half.toFloat((short) 0x7bff)).isEqualTo(65504f);
    assertThat(Half.toFloat((short) 0x8001)).isEqualTo(-0x1p-24f);
    assertThat(Half.toFloat(Half.fromFloat(65520f))).isEqualTo(Float.POSITIVE_INFINITY);
    assertThat(Half.toFloat(Half.fromFloat(Float.NaN))).isNaN();
  }

  @Test
  void everyHalfIsTheNearestAndTiesGoToEven() {
    List<Integer> wrong = new ArrayList<>();
    for (int bits = 0; bits < 0x7bff; bits++) {
      float halfway = (Half.toFloat((short) bits) + Half.toFloat((short) (bits + 1))) / 2;
      if (Half.fromFloat(Math.nextDown(halfway)) != bits
          || Half.fromFloat(Math.nextUp(halfway)) != bits + 1
          || Half.fromFloat(halfway) != bits + (bits & 1)) {
        wrong.add(bits);
      }
    }
    assertThat(wrong).isEmpty();
  }

  @Test
  void bfloat16RoundsTiesToEvenAndKeepsNan() {
    assertThat(BFloat16.toFloat(BFloat16.fromFloat(257f))).isEqualTo(256f);
    assertThat(BFloat16.toFloat(BFloat16.fromFloat(-259f))).isEqualTo(-260f);
    assertThat(BFloat16.toFloat(BFloat16.fromFloat(Float.intBitsToFloat(0x7f800001)))).isNaN();
  }

  @Test
  void packedBytesMultiplyWithTheirSigns() {
    int packed = Packed.bytes(1, -2, 3, -4);
    assertThat(Packed.dot(packed, packed)).isEqualTo(30);
    assertThat(Packed.dotUnsigned(packed, packed)).isEqualTo(10 + 254 * 254 + 252 * 252);
    assertThat(Packed.dotMixed(packed, packed)).isEqualTo(10 - 2 * 254 - 4 * 252);
  }
}
