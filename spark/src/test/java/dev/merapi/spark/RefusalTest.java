package dev.merapi.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.merapi.Device;
import dev.merapi.Gpu;
import dev.merapi.GpuException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an executor refuses, which needs no cluster to show. */
class RefusalTest {
  @Test
  void anAddressMustBeTheIndexOfADevice() {
    List<Device> devices = List.of(Gpu.devices().get(0), Gpu.jvm());
    assertThat(TaskDevice.at("0", devices, true)).isSameAs(devices.get(0));
    assertThat(TaskDevice.at("1", devices, true)).isSameAs(devices.get(1));
    for (String address : List.of("2", "-1", "GPU-5f3a", "")) {
      assertThatThrownBy(() -> TaskDevice.at(address, devices, true))
          .isInstanceOf(GpuException.class)
          .hasMessageContaining('"' + address + '"');
    }
  }

  @Test
  void orItsUuid() {
    Device device = Gpu.devices().get(0);
    String uuid = device.uuid().orElseThrow().toString();
    for (String address : List.of(uuid, "GPU-" + uuid, "MIG-" + uuid)) {
      assertThat(TaskDevice.at(address, List.of(Gpu.jvm(), device), true)).isSameAs(device);
    }
  }

  @Test
  void onlyAGpuStandsForAGpu() {
    assertThatThrownBy(() -> TaskDevice.at("0", List.of(Gpu.jvm()), false))
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("spark.merapi.allowSoftware");
  }

  @Test
  void aBatchGivesOnlyItsColumnsInTheirTypes() {
    Batch batch = new Batch(1, Map.of("x", new float[1]));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> batch.floats("y"))
        .withMessageContaining("no column y, only [x]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> batch.doubles("x"))
        .withMessage("The column x is a float[], not a double[]");
  }
}
