package dev.merapi.translator.ir.attribute;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an instruction came from.
 *
 * @param className the binary name of the method's class
 * @param file the source file's name, if the class file has it
 * @param line the source line, or -1
 * @param fastMath whether arithmetic here may be fused, reordered and approximate
 * @param caller the call that this method was inlined at
 */
public record Position(
    String className,
    String method,
    @Nullable String file,
    int line,
    boolean fastMath,
    @Nullable Position caller) {
  public static final Position UNKNOWN = new Position("", "", null, -1, false, null);

  /** The inlining chain, innermost first. */
  public StackTraceElement[] stackTrace() {
    List<StackTraceElement> frames = new ArrayList<>();
    for (Position frame = this; frame != null; frame = frame.caller) {
      frames.add(new StackTraceElement(frame.className, frame.method, frame.file, frame.line));
    }
    return frames.toArray(new StackTraceElement[0]);
  }

  /** The call that led into the JDK or Merapi's own code, or this if it is outside them. */
  public Position outsideKernelApi() {
    return caller != null && isKernelApi() ? caller.outsideKernelApi() : this;
  }

  /** Whether this is in the JDK, in {@code dev.merapi.kernel} or in the loop of a forEach. */
  public boolean isKernelApi() {
    return className.startsWith("dev.merapi.kernel.")
        || className.startsWith("java.")
        || className.equals("dev.merapi.internal.ForEach");
  }

  /** As {@code Kernels.java:12}, or as much of that as the class file has. */
  public String location() {
    String place = file != null ? file : className;
    return line > 0 ? place + ':' + line : place;
  }
}
