package dev.merapi.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.GpuException;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static Object read(String property, String value) {
    Properties saved = (Properties) System.getProperties().clone();
    System.setProperty(property, value);
    try {
      return switch (property) {
        case "merapi.timeout" -> Settings.timeoutNanos();
        case "merapi.memory" -> Settings.memoryLimit();
        case "merapi.queues" -> Settings.computeQueues();
        case "merapi.target" -> Settings.isMinimalTarget();
        default -> Settings.hiddenFeatures();
      };
    } finally {
      System.setProperties(saved);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "merapi.timeout, 1.5, 1500000000",
    "merapi.timeout, 0, 0",
    "merapi.memory, 4096, 4096",
    "merapi.memory, 1.5G, 1610612736",
    "merapi.queues, 4, 4",
    "merapi.target, minimal, true",
    "merapi.without, ' shaderFloat64,', [FLOAT64]"
  })
  void goodValuesAreRead(String property, String value, String expected) {
    assertThat(read(property, value)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "merapi.timeout, -1",
    "merapi.timeout, NaN",
    "merapi.memory, g",
    "merapi.memory, 0",
    "merapi.queues, 0",
    "merapi.queues, 1.5",
    "merapi.target, apple",
    "merapi.without, doubles"
  })
  void badValuesAreNamed(String property, String value) {
    assertThatThrownBy(() -> read(property, value))
        .isInstanceOf(GpuException.class)
        .hasMessageContainingAll(property, '"' + value + '"');
  }
}
