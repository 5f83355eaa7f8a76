package dev.merapi.translator.ir.attribute;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The exception that a failed check throws.
 *
 * @param exception the class's binary name
 * @param message a template with a {@link #ARGUMENT} for each of the check's arguments, or null
 * @param formats for each argument, the descriptor letter of the Java type that it prints as
 * @param steps how the host makes the exception from the arguments, if a message is not all
 */
public record Fault(
    String exception, @Nullable String message, String formats, List<HostStep> steps) {
  /** Stands for an argument, as in the recipes of string concatenation. */
  public static final char ARGUMENT = '\u0001';

  /** The most arguments that a shader can report. */
  public static final int MAX_ARGUMENTS = 31;

  public static final Fault INDEX =
      new Fault(
          "java.lang.ArrayIndexOutOfBoundsException",
          "Index " + ARGUMENT + " out of bounds for length " + ARGUMENT,
          "II");
  public static final Fault DIVISION = new Fault("java.lang.ArithmeticException", "/ by zero", "");

  /** A race that a launch's arguments would cause. The JVM would throw nothing. */
  public static final Fault OVERLAP =
      new Fault(
          "java.lang.IllegalArgumentException",
          "arrays or their ranges overlap, so one iteration of a @Parallel loop would write an element"
              + " that another uses: pass a copy",
          "");

  /** The exception for what Java allows and a device does not. */
  public static final String LIMIT = "dev.merapi.GpuException";

  public static final String NULL_POINTER = "java.lang.NullPointerException";

  public Fault(String exception, @Nullable String message, String formats) {
    this(exception, message, formats, List.of());
  }

  /** The message, given the bits of each argument. */
  public @Nullable String format(long... arguments) {
    return message == null ? null : fill(message, formats, arguments);
  }

  static String fill(String message, String formats, long[] arguments) {
    StringBuilder text = new StringBuilder();
    int next = 0;
    for (int i = 0; i < message.length(); i++) {
      if (message.charAt(i) == ARGUMENT && next < formats.length()) {
        text.append(box(formats.charAt(next), arguments[next]));
        next++;
      } else {
        text.append(message.charAt(i));
      }
    }
    return text.toString();
  }

  /** The value of the Java type that has this descriptor letter. */
  public static Object box(char format, long bits) {
    return switch (format) {
      case 'Z' -> (int) bits != 0;
      case 'C' -> (char) bits;
      case 'B' -> (byte) bits;
      case 'S' -> (short) bits;
      case 'J' -> bits;
      case 'F' -> Float.intBitsToFloat((int) bits);
      case 'D' -> Double.longBitsToDouble(bits);
      default -> (int) bits;
    };
  }
}
