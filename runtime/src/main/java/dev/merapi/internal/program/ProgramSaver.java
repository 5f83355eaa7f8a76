package dev.merapi.internal.program;

import dev.merapi.internal.Daemons;
import dev.merapi.internal.Threads;
import dev.merapi.internal.cache.DiskCache;
import dev.merapi.translator.VariantCompiler;
import dev.merapi.translator.diagnostics.TranslationException;
import dev.merapi.translator.program.Precompiled;
import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Writes programs to the disk cache, off the path of any launch: shortly after each is made, and
 * again as the JVM exits if launches have built more of its variants since.
 */
final class ProgramSaver {
  /** Long enough for a kernel's first launches to have picked their variants. */
  private static final long DELAY_MILLIS = 2000;

  /** Saving emits the shaders that no launch has, which must not hold up an exit for long. */
  private static final int MOST_SHADERS = 256;

  private static final int UNSAVED = -1;

  private static final class Entry {
    final DiskCache cache;
    final String name;
    volatile int savedGrowth;

    Entry(DiskCache cache, String name, int savedGrowth) {
      this.cache = cache;
      this.name = name;
      this.savedGrowth = savedGrowth;
    }
  }

  private static final Map<VariantCompiler, Entry> ENTRIES = new WeakHashMap<>();
  private static final Object SAVING = new Object();
  private static boolean isScheduled;

  static {
    try {
      Runtime.getRuntime().addShutdownHook(Daemons.create("merapi-cache", ProgramSaver::saveAll));
    } catch (IllegalStateException exiting) {
      // The next run translates its programs again.
    }
  }

  private ProgramSaver() {}

  /**
   * Keeps a cache's entry up to date with a program, for as long as that is in use.
   *
   * @param isStored whether the program has just been read from there
   */
  static synchronized void keep(
      VariantCompiler compiler, DiskCache cache, String name, boolean isStored) {
    ENTRIES.put(compiler, new Entry(cache, name, isStored ? compiler.program().growth() : UNSAVED));
    if (!isStored && !isScheduled) {
      isScheduled = true;
      Threads.start("merapi-cache", ProgramSaver::saveSoon);
    }
  }

  /** Whether a program of this process is yet to be saved under a name. */
  static synchronized boolean isSavingTo(String name) {
    for (Entry entry : ENTRIES.values()) {
      if (entry.savedGrowth == UNSAVED && entry.name.equals(name)) {
        return true;
      }
    }
    return false;
  }

  private static void saveSoon() {
    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(DELAY_MILLIS));
    saveAll();
  }

  private static synchronized Map<VariantCompiler, Entry> takeEntries() {
    isScheduled = false;
    return new HashMap<>(ENTRIES);
  }

  private static void saveAll() {
    synchronized (SAVING) {
      takeEntries().forEach(ProgramSaver::save);
    }
  }

  private static void save(VariantCompiler compiler, Entry entry) {
    int growth = compiler.program().growth();
    if (growth != entry.savedGrowth && growth <= MOST_SHADERS) {
      try {
        entry.cache.write(entry.name, Precompiled.write(compiler.snapshot()));
      } catch (TranslationException refused) {
        // A launch that needs the shader reports this.
      }
      entry.savedGrowth = growth;
    }
  }
}
