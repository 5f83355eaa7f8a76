package dev.merapi.samples;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/** Writes uncompressed TIFFs of one row, in sample formats that Java's own writer lacks. */
final class RawTiff {
  static final int PHOTOMETRIC = 262;
  static final int EXTRA_SAMPLES = 338;
  static final int NO_DATA = 42113;

  private static final int HEADER = 8;
  private static final short SHORT = 3;
  private static final short TEXT = 2;

  private RawTiff() {}

  /**
   * Returns the bytes of a file.
   *
   * @param format u, s or f for unsigned, signed or floating-point, and then the bits
   * @param tags further tags, each a number or a text of three characters
   */
  static byte[] of(String format, int bands, double[] samples, Map<Integer, Object> tags) {
    int bits = Integer.parseInt(format.substring(1));
    int length = samples.length * bits / Byte.SIZE;
    ByteBuffer file = ByteBuffer.allocate(length + 256);
    file.put((byte) 'M').put((byte) 'M').putShort((short) 42).putInt(HEADER + length);
    for (double sample : samples) {
      long encoded = encode(format, sample);
      for (int shift = bits - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
        file.put((byte) (encoded >> shift));
      }
    }
    Map<Integer, Object> all = new TreeMap<>();
    all.put(256, samples.length / bands); // Width
    all.put(257, 1); // Height
    all.put(258, bits);
    all.put(259, 1); // No compression
    all.put(PHOTOMETRIC, bands < 3 ? 1 : 2);
    all.put(273, HEADER); // Where the strip starts
    all.put(277, bands);
    all.put(278, 1); // Rows in the strip
    all.put(279, length);
    all.put(339, 1 + "usf".indexOf(format.charAt(0)));
    all.putAll(tags);
    file.putShort((short) all.size());
    all.forEach(
        (tag, value) -> {
          file.putShort(tag.shortValue());
          if (value instanceof String text) {
            file.putShort(TEXT).putInt(4);
            (text + '\0').chars().forEach(letter -> file.put((byte) letter));
          } else {
            file.putShort(SHORT).putInt(1).putInt((Integer) value << Short.SIZE);
          }
        });
    return file.array();
  }

  private static long encode(String format, double sample) {
    int single = Float.floatToIntBits((float) sample);
    return switch (format) {
      case "f64" -> Double.doubleToLongBits(sample);
      case "f32" -> single;
      // Right for zero, and for positive numbers that a half holds exactly.
      case "f16" -> sample == 0 ? 0 : (single >> 13) - (127 - 15 << 10);
      default -> (long) sample;
    };
  }
}
