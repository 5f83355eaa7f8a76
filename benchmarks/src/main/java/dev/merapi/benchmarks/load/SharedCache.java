package dev.merapi.benchmarks.load;

import static dev.merapi.benchmarks.load.Trial.check;

import dev.merapi.Gpu;
import dev.merapi.benchmarks.Processes;
import dev.merapi.kernel.Grid;
import dev.merapi.kernel.Kernel;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Processes that fill one cache at once, while others of them die in the middle of a write. */
final class SharedCache {
  private static final int KILLED = 137;
  private static final String CACHE = "merapi.cache";

  private SharedCache() {}

  static void run(Trial trial) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("merapi-load");
    int sizes = trial.size(3, 32);
    try {
      List<Process> survivors = new ArrayList<>();
      for (int i = 0; i < trial.size(1, 3); i++) {
        survivors.add(start(folder, 1, sizes, false));
      }
      List<Process> victims = new ArrayList<>();
      for (int i = 0; i < trial.size(1, 3); i++) {
        victims.add(start(folder, 1 + (i + 1) * sizes, sizes, true));
      }
      for (Process survivor : survivors) {
        check(survivor.waitFor() == 0, "a process that shared the cache failed");
      }
      long killed =
          victims.stream().filter(each -> each.onExit().join().exitValue() == KILLED).count();
      long drafts = drafts(folder);
      trial.expect(drafts > 0, "no process died in mid-write");
      trial.expect(
          trial.small() || start(folder, 1, 4 * sizes, false).waitFor() == 0,
          "the cache failed a later process");
      trial.report(
          "%d processes got right results, while %d died and left %d unfinished files",
          survivors.size(), killed, drafts);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static Process start(Path folder, int first, int count, boolean dies) throws IOException {
    return Processes.start(
        Processes.java(
            List.of("-D" + CACHE + "=" + folder, "-XX:TieredStopAtLevel=1"),
            SharedCache.class,
            Integer.toString(first),
            Integer.toString(count),
            Boolean.toString(dies)));
  }

  /** How many entries are being written, or were when their process died. */
  private static long drafts(Path folder) {
    String[] names =
        new File(folder.toFile(), "devices").list((in, name) -> name.endsWith(".draft"));
    return names == null ? 0 : names.length;
  }

  @Kernel
  private static void number(Grid g, int[] out) {
    out[g.x()] = g.localX();
  }

  /** Launches with so many group sizes from a first one, each of which needs a pipeline. */
  public static void main(String[] arguments) {
    if (Boolean.parseBoolean(arguments[2])) {
      Thread killer = new Thread(() -> dieAtNextDraft(Path.of(System.getProperty(CACHE))));
      killer.setDaemon(true);
      killer.start();
    }
    int first = Integer.parseInt(arguments[0]);
    for (int size = first; size < first + Integer.parseInt(arguments[1]); size++) {
      int[] out = new int[2 * size];
      Gpu.launch(SharedCache::number, Grid.groups(2).localSize(size), out);
      check(out[2 * size - 1] == size - 1 && out[size] == 0, "a result is wrong");
    }
  }

  /** A write is over too soon for another process to aim a signal at it. */
  private static void dieAtNextDraft(Path folder) {
    Gpu.device();
    long before = drafts(folder);
    while (drafts(folder) <= before) {
      Thread.onSpinWait();
    }
    Runtime.getRuntime().halt(KILLED);
  }
}
