package dev.merapi.internal.launch;

import dev.merapi.GpuException;
import dev.merapi.internal.dispatch.Launch;
import dev.merapi.internal.engine.DeviceArrays;
import dev.merapi.kernel.IntArray;
import dev.merapi.translator.interpreter.Frame;
import dev.merapi.translator.ir.attribute.Printout;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one launch prints. The device's output is collected in a device array, which outlives a
 * fault, and appears when the launch has ended. The host's appears at once, unless it has to wait
 * its turn behind the device's.
 */
final class PrintLog {
  /** Output of the host, and how many words the device had logged before it. */
  private record Line(int after, boolean isError, String text) {}

  private final Map<Integer, Printout> printouts = new HashMap<>();
  private final Deque<Line> waiting = new ArrayDeque<>();
  private final Launch launch;
  private @Nullable IntArray log;
  private int waitingCharacters;
  private boolean hasDropped;

  PrintLog(Launch launch) {
    this.launch = launch;
  }

  /** The array that a dispatch with these printouts appends to. */
  IntArray open(Printout.Table table) {
    for (int i = 0; i < table.printouts().size(); i++) {
      printouts.put(table.first() + i, table.printouts().get(i));
    }
    if (log == null) {
      log = DeviceArrays.ints(null, Printout.LOG_WORDS);
    }
    return log;
  }

  /** Carries out a PRINT on the host. */
  void print(Printout printout, Frame frame) {
    long[] operands = new long[printout.operands()];
    Arrays.setAll(operands, frame::bits);
    // The JVM would not have come here after a fault in an earlier loop.
    launch.sync();
    String text = printout.text(operands);
    int logged = log == null ? 0 : (int) launch.load(log, 0);
    if (logged == 0) {
      write(printout.isError(), text);
    } else if (waitingCharacters < Printout.LOG_WORDS * Integer.BYTES) {
      waitingCharacters += text.length() + 1;
      waiting.add(new Line(logged, printout.isError(), text));
    } else {
      hasDropped = true;
    }
  }

  /** Prints what is outstanding. The launch must have ended, in whatever way. */
  void flush() {
    if (log == null) {
      return;
    }
    int[] words;
    try (IntArray ended = log) {
      log = null;
      words = ended.toArray();
    } catch (GpuException lost) {
      // The launch reports the loss of the device itself.
      return;
    }
    for (int at = 1; at < words.length && printouts.containsKey(words[at]); ) {
      writeWaiting(at - 1);
      at = writeEntry(words, at);
    }
    writeWaiting(Integer.MAX_VALUE);
    if (hasDropped || words[0] >= Printout.LOG_WORDS) {
      write(
          true,
          "Merapi: the kernel's output overflowed its buffer, and the rest was dropped"
              + System.lineSeparator());
    }
  }

  private int writeEntry(int[] words, int start) {
    Printout printout = Objects.requireNonNull(printouts.get(words[start]));
    long[] operands = new long[printout.operands()];
    int at = start + 1;
    for (int i = 0; i < operands.length; i++, at += 2) {
      operands[i] = Integer.toUnsignedLong(words[at]) | (long) words[at + 1] << Integer.SIZE;
    }
    write(printout.isError(), printout.text(operands));
    return at;
  }

  private void writeWaiting(int logged) {
    while (!waiting.isEmpty() && waiting.element().after() <= logged) {
      Line line = waiting.remove();
      write(line.isError(), line.text());
    }
  }

  private static void write(boolean isError, String text) {
    (isError ? System.err : System.out).print(text);
  }
}
