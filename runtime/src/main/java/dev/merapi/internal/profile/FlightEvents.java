package dev.merapi.internal.profile;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** Spans as Flight Recorder events. Each is committed after the work, and holds the time taken. */
final class FlightEvents {
  @Category("Merapi")
  abstract static class Work extends Event {
    @Label("Activity")
    String activity = "";

    @Label("Subject")
    String subject = "";

    @Label("Time Taken")
    @Timespan
    long time;
  }

  @Name("dev.merapi.Translation")
  static final class Translation extends Work {}

  @Name("dev.merapi.Launch")
  static final class Launch extends Work {}

  @Name("dev.merapi.Dispatch")
  static final class Dispatch extends Work {}

  @Name("dev.merapi.Copy")
  static final class Copy extends Work {
    @Label("Size")
    @DataAmount
    final long bytes;

    Copy(long bytes) {
      this.bytes = bytes;
    }
  }

  private FlightEvents() {}

  static void commit(Span span) {
    Work event =
        switch (span.activity()) {
          case TRANSLATE, LOAD, LOAD_CACHED -> new Translation();
          case LAUNCH -> new Launch();
          case DISPATCH -> new Dispatch();
          case COPY_IN, COPY_OUT -> new Copy(span.bytes());
        };
    event.activity = span.activity().label;
    event.subject = span.subject();
    event.time = span.nanos();
    event.commit();
  }
}
