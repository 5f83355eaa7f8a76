package dev.merapi.kernel;

import java.nio.Buffer;
import java.nio.ShortBuffer;

/** A group's shared array of halves, as the JVM runs it. It has what a kernel can use. */
final class SharedHalves implements HalfArray {
  private final ShortBuffer bits;

  SharedHalves(int length) {
    this(ShortBuffer.wrap(new short[length]));
  }

  private SharedHalves(ShortBuffer bits) {
    this.bits = bits;
  }

  @Override
  public int length() {
    return bits.capacity();
  }

  @Override
  public float get(int index) {
    return Half.toFloat(bits.get(Elements.checkIndex(index, length())));
  }

  @Override
  public void set(int index, float value) {
    bits.put(Elements.checkIndex(index, length()), Half.fromFloat(value));
  }

  @Override
  public HalfArray slice(int from, int to) {
    return new SharedHalves(bits.slice(from, to - from));
  }

  @Override
  public float[] asArray() {
    throw onlyElements();
  }

  @Override
  public float[] toArray() {
    throw onlyElements();
  }

  @Override
  public void copyFrom(float[] source) {
    throw onlyElements();
  }

  @Override
  public void copyFrom(Buffer source) {
    throw onlyElements();
  }

  @Override
  public void copyTo(float[] destination) {
    throw onlyElements();
  }

  @Override
  public void copyTo(Buffer destination) {
    throw onlyElements();
  }

  @Override
  public void close() {
    throw onlyElements();
  }

  private static UnsupportedOperationException onlyElements() {
    return new UnsupportedOperationException(
        "A shared array of halves has get, set, length and slice");
  }
}
