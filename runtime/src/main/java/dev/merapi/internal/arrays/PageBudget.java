package dev.merapi.internal.arrays;

import java.lang.ref.WeakReference;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps the pages of all device arrays together within a share of the heap. */
final class PageBudget {
  private static final long LIMIT_BYTES = Runtime.getRuntime().maxMemory() / 8;

  /** The bytes of each array's pages, oldest array first. */
  private static final Map<WeakReference<ArrayStorage>, Long> HOLDERS = new LinkedHashMap<>();

  private static long total;

  private PageBudget() {}

  static synchronized void add(WeakReference<ArrayStorage> holder, long bytes) {
    HOLDERS.put(holder, HOLDERS.getOrDefault(holder, 0L) + bytes);
    total += bytes;
  }

  static synchronized void remove(WeakReference<ArrayStorage> holder) {
    Long bytes = HOLDERS.remove(holder);
    total -= bytes == null ? 0 : bytes;
  }

  /** Makes arrays give up their pages until there is room. The caller holds no array's lock. */
  static void makeRoom() {
    for (var holder = pollExcess(); holder != null; holder = pollExcess()) {
      ArrayStorage storage = holder.get();
      if (storage != null) {
        storage.evictPages();
      }
    }
  }

  private static synchronized @Nullable WeakReference<ArrayStorage> pollExcess() {
    if (total <= LIMIT_BYTES) {
      return null;
    }
    WeakReference<ArrayStorage> oldest = HOLDERS.keySet().iterator().next();
    remove(oldest);
    return oldest;
  }
}
