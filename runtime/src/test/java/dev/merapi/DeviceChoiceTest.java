package dev.merapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The list of preferences in {@code merapi.device}. */
class DeviceChoiceTest {
  private final Device first = Gpu.devices().get(0);

  @Test
  void namesADeviceByIndexKindOrName() {
    assertThat(Devices.choose("0")).isSameAs(first);
    assertThat(Devices.choose(first.kind().name())).isSameAs(first);
    assertThat(Devices.choose(first.name().substring(1, 7))).isSameAs(first);
    assertThat(Devices.choose("JVM")).isSameAs(Gpu.jvm());
  }

  @Test
  void takesTheFirstPreferenceThatMatches() {
    assertThat(Devices.choose("99, abacus,,jvm,0")).isSameAs(Gpu.jvm());
  }

  @Test
  void saysWhatThereIsWhenNoneMatches() {
    assertThatThrownBy(() -> Devices.choose("abacus"))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll("abacus", "merapi.device", first.name());
  }
}
