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

/** Processes that fill one cache at once, while another is killed in the middle of a write. */
final class SharedCache {
  private static final int MOST_GROUP_SIZE = 48;
  private static final int MOST_VICTIMS = 8;

  private SharedCache() {}

  static void run(Trial trial) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("merapi-load");
    try {
      List<Process> survivors = new ArrayList<>();
      for (int i = 0; i < trial.size(1, 3); i++) {
        survivors.add(start(folder, trial.size(3, MOST_GROUP_SIZE / 2), true));
      }
      int killed = 0;
      boolean hit = false;
      while (!hit && killed < trial.size(1, MOST_VICTIMS)) {
        killed++;
        hit = killInMidWrite(start(folder, MOST_GROUP_SIZE, false), folder);
      }
      if (!trial.small()) {
        survivors.add(start(folder, MOST_GROUP_SIZE, false));
      }
      for (Process survivor : survivors) {
        check(survivor.waitFor() == 0, "a process that shared the cache failed");
      }
      trial.expect(hit, "no process was killed in mid-write");
      trial.report(
          "%d processes got right results; of %d killed, %d left an unfinished file",
          survivors.size(), killed, hit ? 1 : 0);
    } finally {
      try (Stream<Path> files = Files.walk(folder)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static Process start(Path folder, int count, boolean upward) throws IOException {
    return Processes.start(
        Processes.java(
            List.of("-Dmerapi.cache=" + folder, "-XX:TieredStopAtLevel=1"),
            SharedCache.class,
            Integer.toString(count),
            Boolean.toString(upward)));
  }

  /** Returns whether the draft that was seen was the victim's, and was still unfinished. */
  private static boolean killInMidWrite(Process victim, Path folder) throws InterruptedException {
    File entries = folder.resolve("devices").toFile();
    while (victim.isAlive()) {
      File[] drafts = entries.listFiles((in, name) -> name.endsWith(".draft"));
      if (drafts != null && drafts.length > 0) {
        victim.destroyForcibly().waitFor();
        Thread.sleep(100);
        return Stream.of(drafts).anyMatch(File::exists);
      }
    }
    return false;
  }

  @Kernel
  private static void number(Grid g, int[] out) {
    out[g.x()] = g.localX();
  }

  /** Launches with so many group sizes, upward or downward, each of which needs a pipeline. */
  public static void main(String[] arguments) {
    int count = Integer.parseInt(arguments[0]);
    boolean upward = Boolean.parseBoolean(arguments[1]);
    for (int i = 0; i < count; i++) {
      int size = upward ? i + 1 : count - i;
      int[] out = new int[2 * size];
      Gpu.launch(SharedCache::number, Grid.groups(2).localSize(size), out);
      check(out[2 * size - 1] == size - 1 && out[size] == 0, "a result is wrong");
    }
  }
}
