package dev.merapi.samples.llama;

import dev.merapi.kernel.ByteArray;
import dev.merapi.kernel.FloatArray;
import dev.merapi.kernel.Half;
import dev.merapi.kernel.HalfArray;
import dev.merapi.kernel.Kernel;
import dev.merapi.kernel.Parallel;
import dev.merapi.kernel.Reduce;

/** A tensor on the device, in rows. */
interface Weights {
  float get(int index);

  /** Returns one row times a vector. */
  default float dot(int row, FloatArray vector) {
    @Reduce float sum = 0;
    for (@Parallel int column = 0; column < vector.length(); column++) {
      sum += get(row * vector.length() + column) * vector.get(column);
    }
    return sum;
  }

  record Floats(FloatArray values) implements Weights {
    @Override
    public float get(int index) {
      return values.get(index);
    }
  }

  record Halves(HalfArray values) implements Weights {
    @Override
    public float get(int index) {
      return values.get(index);
    }
  }

  /** Bytes, with a scale for every 32. */
  record Quantised(ByteArray levels, HalfArray scales) implements Weights {
    @Override
    public float get(int index) {
      return levels.get(index) * scales.get(index >>> 5);
    }

    /** Takes the file's blocks apart, because their 34 bytes would keep every load narrow. */
    @Kernel
    void unpack(ByteArray blocks) {
      for (@Parallel int block = 0; block < scales.length(); block++) {
        int start = block * 34;
        scales.set(
            block, Half.toFloat((short) (blocks.get(start) & 255 | blocks.get(start + 1) << 8)));
        for (int i = 0; i < 32; i++) {
          levels.set(block * 32 + i, blocks.get(start + 2 + i));
        }
      }
    }
  }
}
