package dev.merapi.internal.engine;

import static dev.merapi.internal.engine.Rig.launch;
import static dev.merapi.internal.engine.Rig.ramp;
import static dev.merapi.internal.engine.Shaders.*;
import static dev.merapi.internal.engine.Shaders.dispatchWithWindows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.lwjgl.vulkan.VK10.VK_ERROR_DEVICE_LOST;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INITIALIZATION_FAILED;
import static org.lwjgl.vulkan.VK10.VK_ERROR_OUT_OF_HOST_MEMORY;

import dev.merapi.GpuException;
import dev.merapi.internal.device.Adapter;
import dev.merapi.internal.vulkan.FailingCall;
import dev.merapi.kernel.IntArray;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Vulkan calls that fail, each on a device of its own. */
class DriverFailureTest {
  /** Without unified memory, copies too make Vulkan calls. */
  private final Engine engine = Rig.separateEngine("merapi.target", "minimal");

  private final int[] x = ramp(100_000, 1, 0);
  private final int[] y = new int[x.length];

  @AfterEach
  void close() {
    Rig.close(engine);
  }

  private void add() {
    launch(engine, launch -> dispatch(launch, ADD, x, y, 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "vkCreateBuffer",
        "vkAllocateMemory",
        "vkBindBufferMemory",
        "vkMapMemory",
        "vkCreateShaderModule",
        "vkCreateComputePipelines",
        "vkCreateCommandPool",
        "vkCreateSemaphore",
        "vkAllocateCommandBuffers",
        "vkResetCommandPool",
        "vkBeginCommandBuffer",
        "vkEndCommandBuffer",
        "vkQueueSubmit"
      })
  void aFailedCallFailsOnlyItsLaunch(String function) throws ReflectiveOperationException {
    try (FailingCall call =
        new FailingCall(engine.context().device, function, VK_ERROR_OUT_OF_HOST_MEMORY)) {
      assertThatThrownBy(this::add).isInstanceOf(GpuException.class).hasMessageContaining("memory");
      assertThatThrownBy(Rig.submit(engine, ADD, x, y, 1)::join)
          .hasCauseInstanceOf(GpuException.class);
      assertThat(call.wasCalled()).isTrue();
    }
    assertArrayEquals(new int[x.length], y);
    add();
    assertArrayEquals(x, y);
    assertThat(engine.context().device.memory().local().used()).isZero();
  }

  /** Each place that submits: filling and copying a device array, a stream, and a dispatch. */
  @ParameterizedTest
  @ValueSource(strings = {"vkBeginCommandBuffer", "vkEndCommandBuffer", "vkQueueSubmit"})
  void aFailedSubmissionLeavesArraysAsPromised(String function)
      throws ReflectiveOperationException {
    try (IntArray array = DeviceArrays.ints(engine, x)) {
      launch(engine, launch -> {}); // The first launch makes a workspace, which is kept.
      long used = engine.memory().used();
      try (FailingCall call =
          new FailingCall(engine.context().device, function, VK_ERROR_OUT_OF_HOST_MEMORY)) {
        for (ThrowingCallable use :
            List.<ThrowingCallable>of(
                () -> DeviceArrays.ints(engine, x.length),
                array::toArray,
                () -> launch(engine, launch -> dispatchWithWindows(launch, ADD, x, y, 1)),
                () -> launch(engine, launch -> dispatch(launch, ADD, array, array, 1)))) {
          assertThatThrownBy(use).isInstanceOf(GpuException.class).hasMessageContaining(function);
        }
        assertThat(call.wasCalled()).isTrue();
      }
      assertThat(engine.memory().used()).isEqualTo(used);
      assertArrayEquals(new int[x.length], y);
      assertArrayEquals(x, array.toArray());
    }
  }

  @Test
  void aDeviceThatFailedToOpenIsTriedAgain() throws ReflectiveOperationException {
    Adapter adapter = engine.context().device.adapter();
    Rig.close(engine);
    try (FailingCall call =
        new FailingCall(adapter, "vkCreateDevice", VK_ERROR_INITIALIZATION_FAILED)) {
      assertThatThrownBy(this::add)
          .isInstanceOf(GpuException.class)
          .hasMessageContaining("vkCreateDevice");
      assertThatThrownBy(Rig.submit(engine, ADD, x, y, 1)::join)
          .hasCauseInstanceOf(GpuException.class);
      assertThat(call.wasCalled()).isTrue();
    }
    add();
    assertArrayEquals(x, y);
  }

  @ParameterizedTest
  @ValueSource(strings = {"vkCreatePipelineCache", "vkGetPipelineCacheData"})
  void aFailedCacheFailsNothing(String function) throws ReflectiveOperationException {
    try (FailingCall call =
        new FailingCall(engine.context().device, function, VK_ERROR_OUT_OF_HOST_MEMORY)) {
      add();
      assertThat(call.wasCalled()).isTrue();
    }
    assertArrayEquals(x, y);
  }

  @ParameterizedTest
  @CsvSource({"vkQueueSubmit, vkWaitSemaphores", "vkGetSemaphoreCounterValue, vkWaitSemaphores"})
  void aLostDeviceFailsItsWorkAndIsOpenedAgain(String function, String wait)
      throws ReflectiveOperationException {
    IntArray array = DeviceArrays.ints(engine, 10);
    try (FailingCall call =
            new FailingCall(engine.context().device, function, VK_ERROR_DEVICE_LOST);
        FailingCall other = new FailingCall(engine.context().device, wait, VK_ERROR_DEVICE_LOST)) {
      List<CompletableFuture<Object>> pending = new ArrayList<>();
      for (int i = 0; i < 20; i++) {
        pending.add(Rig.submit(engine, ADD, array, array, 1));
      }
      for (CompletableFuture<Object> future : pending) {
        assertThat(catchThrowable(future::join))
            .cause()
            .isInstanceOf(GpuException.class)
            .hasMessageContaining("lost");
      }
      assertThat(call.wasCalled() || other.wasCalled()).isTrue();
    }
    assertThatThrownBy(array::toArray)
        .isInstanceOf(GpuException.class)
        .hasMessageContaining("lost");
    array.close();
    add();
    assertArrayEquals(x, y);
  }
}
