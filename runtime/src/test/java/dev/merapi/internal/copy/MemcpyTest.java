package dev.merapi.internal.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.merapi.internal.engine.Rig;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.junit.jupiter.api.Test;
import org.lwjgl.system.MemoryUtil;

class MemcpyTest {
  @Test
  void copiesPartsOfArraysWithinTheirBounds() {
    assumeTrue(Runtime.version().feature() >= 22, "the foreign function API needs Java 22");
    Rig.engine();
    ByteBuffer memory = ByteBuffer.allocateDirect(16);
    long address = MemoryUtil.memAddress(memory);
    long[] values = {1, 2, 3, 4};
    Object segment = new Memcpy().segment(values);
    Memcpy.copy(true, segment, 16, address, 16);
    Memcpy.copy(false, segment, 8, address, 8);
    assertThat(values).containsExactly(1, 3, 3, 4);
    assertThatThrownBy(() -> Memcpy.copy(false, segment, 24, address, 16))
        .hasCauseInstanceOf(IndexOutOfBoundsException.class);
    assertThat(new Memcpy().segment(new boolean[8])).isNull();
    assertThat(memory.order(ByteOrder.nativeOrder()).getLong(8)).isEqualTo(4);
  }
}
