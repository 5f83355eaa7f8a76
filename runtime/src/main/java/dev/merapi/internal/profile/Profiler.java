package dev.merapi.internal.profile;

import dev.merapi.internal.Daemons;
import dev.merapi.internal.profile.Span.Activity;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes reports of work done. Call it only {@code if (Profiler.ON)}, a test that the JIT removes.
 * Times are on the clock of {@link System#nanoTime}.
 */
public final class Profiler {
  private static final @Nullable String SETTING = System.getProperty("merapi.profile");

  /** Whether {@code merapi.profile} is set. */
  public static final boolean ON = SETTING != null && !SETTING.equals("false");

  /** Holds what the setting asks for, which is made at the first report. */
  private static final class Sinks {
    static final List<Consumer<Span>> ALL = open(String.valueOf(SETTING));
  }

  /** Where a kernel's program came from. */
  public enum Origin {
    PRECOMPILED,
    CACHED,
    TRANSLATED
  }

  private Profiler() {}

  /** Reports that a kernel's program is ready. */
  public static void prepared(String kernel, Origin origin, long start) {
    Activity activity =
        switch (origin) {
          case PRECOMPILED -> Activity.LOAD;
          case CACHED -> Activity.LOAD_CACHED;
          case TRANSLATED -> Activity.TRANSLATE;
        };
    report(new Span(activity, kernel, start, System.nanoTime(), 0, null));
  }

  /** Reports a launch that has just ended, as the host saw it. */
  public static void launched(String kernel, long start) {
    report(new Span(Activity.LAUNCH, kernel, start, System.nanoTime(), 0, null));
  }

  /** Reports a dispatch, timed by the device. */
  public static void dispatched(String shader, long start, long end) {
    report(new Span(Activity.DISPATCH, shader, start, end, 0, null));
  }

  /** Reports a copy of a plain Java array, or of part of it, to or from a device. */
  public static void copied(Object array, boolean toDevice, long bytes, long start, long end) {
    Activity activity = toDevice ? Activity.COPY_IN : Activity.COPY_OUT;
    report(new Span(activity, Span.describe(array), start, end, bytes, array));
  }

  private static synchronized void report(Span span) {
    for (Consumer<Span> sink : Sinks.ALL) {
      sink.accept(span);
    }
  }

  private static List<Consumer<Span>> open(String setting) {
    List<Consumer<Span>> sinks = new ArrayList<>();
    for (String item : setting.split(",", -1)) {
      String output = item.strip();
      if (output.equals("jfr")) {
        sinks.add(FlightEvents::commit);
      } else if (output.endsWith(".json")) {
        TraceFile trace = new TraceFile(output);
        sinks.add(trace);
        atExit(trace::close);
      } else if (List.of("", "true", "summary").contains(output)) {
        Summary summary = new Summary();
        sinks.add(summary);
        atExit(() -> System.err.print(summary.table()));
      } else {
        warn("merapi.profile has \"" + output + "\", but takes summary, jfr and a .json file");
      }
    }
    return sinks;
  }

  /** A mistake in profiling is not worth failing a launch for. */
  static void warn(String message) {
    System.getLogger("dev.merapi").log(System.Logger.Level.WARNING, message);
  }

  private static void atExit(Runnable action) {
    Runnable exclusive =
        () -> {
          synchronized (Profiler.class) {
            action.run();
          }
        };
    Runtime.getRuntime().addShutdownHook(Daemons.create("merapi-profile", exclusive));
  }
}
