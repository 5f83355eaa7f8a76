package dev.merapi.internal.engine;

import static dev.merapi.internal.engine.Rig.ramp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.IntArray;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** Device arrays as the host uses them, with a device and without. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class DeviceArrayTest {
  private final Engine engine;

  DeviceArrayTest(boolean onDevice) {
    engine = onDevice ? Rig.engine() : null;
  }

  @Test
  void everyTypeKeepsItsValues() {
    assertThat(DeviceArrays.floats(engine, new float[] {1.5f, -0f}).toArray())
        .containsExactly(1.5f, -0f);
    assertThat(DeviceArrays.doubles(engine, new double[] {0, 1e300}).get(1)).isEqualTo(1e300);
    assertThat(DeviceArrays.longs(engine, new long[] {1L << 40}).get(0)).isEqualTo(1L << 40);
    assertThat(DeviceArrays.shorts(engine, new short[] {3, -7}).slice(1, 2).get(0))
        .isEqualTo((short) -7);
    assertThat(DeviceArrays.ints(engine, 0).toArray()).isEmpty();
    HalfArray halves = DeviceArrays.halves(engine, new float[] {0.1f, 0});
    halves.set(1, 1e6f);
    assertThat(halves.toArray())
        .containsExactly(Half.toFloat(Half.fromFloat(0.1f)), Float.POSITIVE_INFINITY);
  }

  @Test
  void aByteSliceAtAnOddOffsetLeavesItsNeighbours() {
    ByteArray bytes = DeviceArrays.bytes(engine, new byte[] {1, 2, 3, 4, 5});
    bytes.slice(1, 3).copyFrom(new byte[] {8, 9});
    bytes.slice(3, 5).set(0, (byte) 7);
    assertThat(bytes.toArray()).containsExactly(1, 8, 9, 7, 5);
  }

  @Test
  void loopsOfGetAndSetAgreeWithLaunches() {
    IntArray array = DeviceArrays.ints(engine, 200_001);
    IntStream.range(0, array.length()).parallel().forEach(i -> array.set(i, i));
    Rig.launch(launch -> Shaders.dispatch(launch, Shaders.ADD, array, array, 1));
    assertArrayEquals(
        ramp(array.length(), 2, 0), IntStream.range(0, array.length()).map(array::get).toArray());
  }

  @Test
  void aSliceHasItsOwnBoundsAndLife() {
    IntArray array = DeviceArrays.ints(engine, 8);
    IntArray slice = array.slice(2, 6);
    slice.set(0, 5);
    assertThat(array.get(2)).isEqualTo(5);
    assertThatThrownBy(() -> slice.get(4))
        .isInstanceOf(ArrayIndexOutOfBoundsException.class)
        .hasMessage("Index 4 out of bounds for length 4");
    assertThatThrownBy(() -> slice.slice(1, 5)).isInstanceOf(IndexOutOfBoundsException.class);
    slice.close();
    assertThatIllegalStateException().isThrownBy(() -> slice.get(0));
    IntArray earlier = array.slice(2, 3);
    assertThat(earlier.get(0)).isEqualTo(5);
    array.close();
    array.close();
    assertThatIllegalStateException().isThrownBy(() -> earlier.get(0));
    assertThatIllegalStateException().isThrownBy(array::toArray);
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                Rig.launch(
                    launch -> Shaders.dispatch(launch, Shaders.SET, earlier, new int[1], 0)));
  }

  @Test
  void buffersOfEveryLayoutCopyBothWays() {
    int[] values = ramp(300_000, 7, 1);
    int bytes = (values.length + 1) * Integer.BYTES;
    for (ByteBuffer buffer :
        List.of(
            ByteBuffer.allocate(bytes),
            ByteBuffer.allocateDirect(bytes),
            ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder()))) {
      IntArray array = DeviceArrays.ints(engine, values);
      array.copyTo(buffer.position(Integer.BYTES));
      assertThat(buffer.hasRemaining()).isFalse();
      assertThat(buffer.getInt(2 * Integer.BYTES)).isEqualTo(values[1]);
      array.copyFrom(new int[values.length]);
      array.copyFrom(buffer.position(Integer.BYTES).asIntBuffer().asReadOnlyBuffer());
      assertArrayEquals(values, array.toArray());
    }
  }

  @Test
  void aMappedFileCopiesIn(@TempDir Path folder) throws IOException {
    byte[] contents = new byte[1_000_003];
    new Random(1).nextBytes(contents);
    Path file = Files.write(folder.resolve("weights"), contents);
    ByteArray array = DeviceArrays.bytes(engine, contents.length);
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, contents.length);
      assertThatThrownBy(() -> array.copyTo(mapped)).isInstanceOf(ReadOnlyBufferException.class);
      array.copyFrom(mapped);
    }
    assertArrayEquals(contents, array.toArray());
  }

  @Test
  void badCopiesAreRefused() {
    IntArray array = DeviceArrays.ints(engine, 4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> array.copyFrom(new int[3]))
        .withMessageContainingAll("3", "4");
    assertThatIllegalArgumentException().isThrownBy(() -> array.copyFrom(FloatBuffer.allocate(4)));
    assertThatIllegalArgumentException().isThrownBy(() -> array.copyTo(ByteBuffer.allocate(15)));
    assertThatIllegalStateException().isThrownBy(array::asArray);
    assertThatThrownBy(() -> DeviceArrays.ints(engine, -1))
        .isInstanceOf(NegativeArraySizeException.class);
  }

  @Test
  void farMoreArraysThanVulkanAllowsAllocations() {
    List<IntArray> arrays =
        IntStream.range(0, 10_000).mapToObj(i -> DeviceArrays.ints(engine, new int[] {i})).toList();
    assertArrayEquals(
        ramp(arrays.size(), 1, 0), arrays.stream().mapToInt(array -> array.get(0)).toArray());
    arrays.forEach(IntArray::close);
  }
}
